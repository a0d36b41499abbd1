/* The network form for instruction sets with a quick vec_min and vec_max: words as they are. */
#ifndef SHOAL_SIMD_NATIVE_NETWORK_H
#define SHOAL_SIMD_NATIVE_NETWORK_H

#define NARROW_RANGE WORD_MAX
#define NARROW_IS_QUICKER false

ALWAYS_INLINE vec vec_to_network(vec v, word base, bool narrow)
{
    (void)base, (void)narrow;
    return v;
}

ALWAYS_INLINE vec vec_from_network(vec v, word base, bool narrow)
{
    (void)base, (void)narrow;
    return v;
}

ALWAYS_INLINE vec vec_pad(vec v, vec keep, bool narrow)
{
    (void)narrow;
    return v | ~keep;
}

ALWAYS_INLINE void vec_order(vec *a, vec *b, bool narrow)
{
    (void)narrow;
    vec low = vec_min(*a, *b);
    *b = vec_max(*a, *b);
    *a = low;
}

#endif
