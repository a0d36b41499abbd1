/* The passes around a sort. They are bound by memory, so one program serves items of every size.
 * Each is right for any grid and block. */

__device__ __forceinline__ shoal_range share_of(size_t n)
{
    return shoal_split(n, gridDim.x, blockIdx.x, 256);
}

__device__ __forceinline__ uint64_t load(const uint8_t *items, size_t index, uint bytes)
{
    if (bytes == 4)
        return ((const uint32_t *)items)[index];
    if (bytes == 8)
        return ((const uint64_t *)items)[index];
    return bytes == 2 ? ((const uint16_t *)items)[index] : items[index];
}

__device__ __forceinline__ void store(uint8_t *items, size_t index, uint bytes, uint64_t item)
{
    if (bytes == 4)
        ((uint32_t *)items)[index] = (uint32_t)item;
    else if (bytes == 8)
        ((uint64_t *)items)[index] = item;
    else if (bytes == 2)
        ((uint16_t *)items)[index] = (uint16_t)item;
    else
        items[index] = (uint8_t)item;
}

__global__ void number(uint8_t *indices, uint index_bytes, size_t n)
{
    shoal_range share = share_of(n);
    SHOAL_FOR(within, share.length)
    {
        size_t i = share.offset + within;
        store(indices, i, index_bytes, i);
    }
}

/* Takes the low `bits` of every `step`th item. */
__global__ void extract(uint8_t *to, uint to_bytes, const uint8_t *from, uint from_bytes, uint step,
                        uint bits, size_t n)
{
    shoal_range share = share_of(n);
    SHOAL_FOR(within, share.length)
    {
        size_t i = share.offset + within;
        store(to, i, to_bytes, load(from, i * step, from_bytes) & ~(uint64_t)0 >> (64 - bits));
    }
}

/* Item i becomes item indices[i]. An item is `units` units. */
__global__ void gather(uint8_t *to, const uint8_t *from, uint unit_bytes, size_t units,
                       const uint8_t *indices, uint index_bytes, size_t n)
{
    shoal_range share = share_of(n * units);
    SHOAL_FOR(within, share.length)
    {
        size_t unit = share.offset + within;
        size_t i = units == 1 ? unit : unit / units;
        size_t source = load(indices, i, index_bytes) * units + (unit - i * units);
        store(to, unit, unit_bytes, load(from, source, unit_bytes));
    }
}
