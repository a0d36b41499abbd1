// Matrices as structs that hold a pointer, passed by value.
#include <stdlib.h>

const int SIDE = 4;

typedef struct {
    short rows;
    int columns;
    float *cells;
} Matrix;

__device__ float cell(const Matrix m, int row, int column)
{
    return m.cells[row * m.columns + column];
}

__global__ void product(const Matrix A, const Matrix B, Matrix C)
{
    int row = blockIdx.y * SIDE + threadIdx.y;
    int column = blockIdx.x * SIDE + threadIdx.x;
    if (row >= C.rows || column >= C.columns)
        return;
    float sum = 0;
    for (int k = 0; k < A.columns; k++)
        sum += cell(A, row, k) * cell(B, k, column);
    C.cells[row * C.columns + column] = sum;
}

Matrix on_device(short rows, int columns)
{
    Matrix made = {rows, columns, NULL};
    cudaMalloc((void **)&made.cells, rows * columns * sizeof(float));
    return made;
}

int main(void)
{
    product<<<dim3(2, 2), dim3(SIDE, SIDE)>>>(on_device(8, 3), on_device(3, 8), on_device(8, 8));
    return cudaDeviceSynchronize();
}
