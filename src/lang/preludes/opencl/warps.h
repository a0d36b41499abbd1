/* Warps as Intel's subgroups of 32. All of a warp's threads must reach each call together, so a
 * mask only says whose votes count. */
#pragma OPENCL EXTENSION cl_intel_subgroups : enable

#define SHOAL_IN_WARPS __attribute__((intel_reqd_sub_group_size(32)))

#define SHOAL_SHUFFLE(name, lane_of, type)                                                         \
    SHOAL_OVERLOAD type name(uint mask, type value, uint operand, int width)                       \
    {                                                                                              \
        uint own = get_sub_group_local_id();                                                       \
        uint lane = lane_of(own, operand, (uint)width);                                            \
        return intel_sub_group_shuffle(value, lane < get_sub_group_size() ? lane : own);           \
    }                                                                                              \
    SHOAL_OVERLOAD type name(uint mask, type value, uint operand)                                  \
    {                                                                                              \
        return name(mask, value, operand, warpSize);                                               \
    }
#define SHOAL_SHUFFLES(type)                                                                       \
    SHOAL_SHUFFLE(__shfl_sync, shoal_lane_at, type)                                                \
    SHOAL_SHUFFLE(__shfl_up_sync, shoal_lane_up, type)                                             \
    SHOAL_SHUFFLE(__shfl_down_sync, shoal_lane_down, type)                                         \
    SHOAL_SHUFFLE(__shfl_xor_sync, shoal_lane_xor, type)
SHOAL_SHUFFLES(int)
SHOAL_SHUFFLES(uint)
SHOAL_SHUFFLES(long)
SHOAL_SHUFFLES(ulong)
SHOAL_SHUFFLES(float)
SHOAL_IF_DOUBLE(SHOAL_SHUFFLES(double))

SHOAL_INLINE uint __ballot_sync(uint mask, int predicate)
{
    return mask & sub_group_reduce_add((uint)(predicate != 0) << get_sub_group_local_id());
}

#define __activemask() __ballot_sync(~0U, 1)

SHOAL_INLINE int __any_sync(uint mask, int predicate)
{
    return __ballot_sync(mask, predicate) != 0;
}

SHOAL_INLINE int __all_sync(uint mask, int predicate)
{
    return __ballot_sync(mask, !predicate) == 0;
}

SHOAL_OVERLOAD void __syncwarp(void)
{
    sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

SHOAL_OVERLOAD void __syncwarp(uint mask)
{
    __syncwarp();
}
