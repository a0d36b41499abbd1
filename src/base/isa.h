/* Choosing the instruction set at run time. */
#ifndef SHOAL_BASE_ISA_H
#define SHOAL_BASE_ISA_H

/* In order of vector width, which is how a ceiling compares sets of different architectures: neon
 * allows only scalar code on x86-64, and avx2 allows NEON on AArch64. */
typedef enum shoal_isa_id {
    SHOAL_ISA_SCALAR,
    SHOAL_ISA_NEON,
    SHOAL_ISA_AVX2,
    SHOAL_ISA_AVX512,
    SHOAL_ISA_WIDEST = SHOAL_ISA_AVX512
} shoal_isa_id;

/* The best set that this CPU and SHOAL_ISA allow. AVX2 implies BMI1, BMI2 and POPCNT; AVX-512 is
 * F, BW, DQ and VL. */
shoal_isa_id shoal_chosen_isa(void);

static inline const char *shoal_isa_name(shoal_isa_id isa)
{
    static const char *const names[SHOAL_ISA_WIDEST + 1] = {"scalar", "neon", "avx2", "avx512"};
    return names[isa];
}

#endif
