/* z = x + y, with one thread for each element: the simplest kernel.
 *
 * $ shoal run examples/vector_add.cu --items 4 x=iota:4 y=list:10,20,30,40 z=out:4 n=4 --print z
 * z = 10 21 32 43
 */

__global__ void add(const float *x, const float *y, float *z, size_t n)
{
    // Threads come in blocks of blockDim.x, so the last block may have some to spare.
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        z[i] = x[i] + y[i];
}
