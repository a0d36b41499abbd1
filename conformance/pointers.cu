// Pointers with no address space written, which OpenCL has to be told.

__global__ void pointer_locals(int *out, const int *in)
{
    __shared__ int staged[64];
    int own[2] = {0, 1000};
    const int *source = in + threadIdx.x;
    int *slot = &staged[threadIdx.x];
    int *second = own + 1;
    *slot = *source + *second;
    __syncthreads();

    int sum = 0;
    for (const int *p = staged; p <= slot; p++)
        sum += *p;
    int *const result = out + threadIdx.x;
    int *alias = result;
    *alias = sum;
}

__device__ void add_into(int *to, const int *from)
{
    *to += *from;
}

__device__ int sum_of_pair(const int *pair)
{
    int sum = 0;
    const int *second = pair + 1;
    add_into(&sum, pair);
    add_into(&sum, second);
    return sum;
}

__global__ void pointer_parameters(int *out, const int *in)
{
    __shared__ int staged[64][2];
    int i = threadIdx.x;
    int own[2] = {1, 2};
    staged[i][0] = 10;
    staged[i][1] = 20;
    add_into(staged[i], in + i);   // block from global
    add_into(own, staged[i]);      // private from block
    add_into(&out[i], own);        // global from private
    add_into(&out[i], &in[i]);     // global from global
    out[i] += 1000 * (sum_of_pair(in) + sum_of_pair(staged[i]) + sum_of_pair(own));
}

// Where no initialiser tells the address space, the Ascend qualifiers do.
__device__ __gm__ int *row_of(__gm__ int *matrix, int row)
{
    return matrix + 2 * row;
}

__global__ void pointer_qualifiers(int *out)
{
    __shared__ int staged[64];
    __ubuf__ int *slot;
    __gm__ int *row;
    slot = staged + threadIdx.x;
    row = row_of(out, threadIdx.x);
    *slot = 5 * threadIdx.x;
    row[1] = *slot;
}

__global__ void offset_buffers(uint8_t *bytes, const int *from, int *to, const int *absent)
{
    bytes[threadIdx.x] = 1;
    to[threadIdx.x] = absent ? -1 : from[threadIdx.x];
}

struct strided {
    char step;
    int2 limits;
    int *cells;
};

__global__ void pointer_members(struct strided rows, short2 added)
{
    rows.cells[threadIdx.x * rows.step] = min((int)threadIdx.x, rows.limits.y) + added.y;
}

__constant__ int factors[] = {2, 3};
__device__ int running_total;

__device__ void add_to_total(const int *factor)
{
    atomicAdd(&running_total, *factor);
}

__global__ void pointers_to_variables(int *out)
{
    add_to_total(factors + threadIdx.x % 2);
    out[threadIdx.x] = factors[0];
}
