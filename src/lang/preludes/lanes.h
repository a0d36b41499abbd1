/* The lane that each kind of shuffle reads, for a target that defines uint and SHOAL_INLINE. A warp
 * is cut into segments of `width` lanes, a power of two. */
SHOAL_INLINE uint shoal_lane_at(uint lane, uint index, uint width)
{
    return (lane & ~(width - 1)) | (index & (width - 1));
}

SHOAL_INLINE uint shoal_lane_up(uint lane, uint distance, uint width)
{
    return distance <= (lane & (width - 1)) ? lane - distance : lane;
}

SHOAL_INLINE uint shoal_lane_down(uint lane, uint distance, uint width)
{
    return distance < width - (lane & (width - 1)) ? lane + distance : lane;
}

SHOAL_INLINE uint shoal_lane_xor(uint lane, uint flip, uint width)
{
    return (lane ^ flip) <= (lane | (width - 1)) ? lane ^ flip : lane;
}
