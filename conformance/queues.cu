// Steps that don't commute, so that their order shows.
__global__ void advance(uint *values, uint addend, uint repeats)
{
    uint i = blockIdx.x * blockDim.x + threadIdx.x;
    uint value = values[i];
    for (uint repeat = 0; repeat < repeats; repeat++)
        value = (value ^ value >> 7) * 3 + addend;
    values[i] = value;
}
