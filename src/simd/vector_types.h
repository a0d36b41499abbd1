/* The part of the vocabulary that the compiler's own vector types give, for VECTOR_BYTES. */
#ifndef SHOAL_SIMD_VECTOR_TYPES_H
#define SHOAL_SIMD_VECTOR_TYPES_H

enum { LANES = VECTOR_BYTES / sizeof(word), PACK_LANES = 16 / sizeof(word) };

typedef word vec __attribute__((vector_size(VECTOR_BYTES)));
typedef signed_word signed_vec __attribute__((vector_size(VECTOR_BYTES)));

ALWAYS_INLINE vec vec_splat(word value)
{
    return (vec){0} + value;
}

ALWAYS_INLINE vec vec_equal(vec a, vec b)
{
    return (vec)(a == b);
}

ALWAYS_INLINE vec vec_sign(vec v)
{
    return (vec)((signed_vec)v < 0);
}

/* For each value of vec_partition's `bits`, a vector of indices for a shuffle that moves
 * `unit_bytes` at a time. */
static inline void fill_partition_shuffles(vec *shuffles, size_t unit_bytes)
{
    size_t units = sizeof(word) / unit_bytes;
    for (unsigned bits = 0; bits < 1U << LANES; bits++) {
        uint8_t *index = (uint8_t *)&shuffles[bits];
        for (unsigned side = 0; side < 2; side++)
            for (size_t unit = 0; unit < LANES * units; unit++)
                if ((bits >> (unit / units) & 1) == side) {
                    *index = (uint8_t)unit;
                    index += unit_bytes;
                }
    }
}

#endif
