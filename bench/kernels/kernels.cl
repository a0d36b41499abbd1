/* The kernels of kernels.cu, as one would write them for PoCL. */
#define EACH_OF_MY_PART(i, n)                                                                      \
    size_t length = ((n + 63) / 64 + get_num_groups(0) - 1) / get_num_groups(0) * 64;              \
    size_t end = min((size_t)n, (get_group_id(0) + 1) * length);                                   \
    for (size_t i = get_group_id(0) * length + get_local_id(0); i < end; i += get_local_size(0))

__kernel void add(__global const float *x, __global const float *y, __global float *sum, uint n)
{
    EACH_OF_MY_PART(i, n)
        sum[i] = x[i] + y[i];
}

__kernel void histogram(__global const uchar *x, __global uint *counts, uint n)
{
    __local uint bins[256];
    for (size_t bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_OF_MY_PART(i, n)
        atomic_inc(&bins[x[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        atomic_add(&counts[bin], bins[bin]);
}

__kernel void add_each(__global const float *x, __global const float *y, __global float *sum, uint n)
{
    size_t i = get_global_id(0);
    if (i < n)
        sum[i] = x[i] + y[i];
}

__kernel void reduce_each(__global const uint *x, __global uint *total, uint n)
{
    __local uint sums[1024];
    size_t thread = get_local_id(0), i = get_global_id(0);
    sums[thread] = i < n ? x[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (thread < step)
            sums[thread] += sums[thread + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (thread == 0)
        atomic_add(total, sums[0]);
}

__kernel void tick(__global uint *count)
{
    ++*count;
}
