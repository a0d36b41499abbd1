#include "base/isa.h"

#include <pthread.h>

#include <shoal/base.h>

#include "base/environment.h"

#if defined(__x86_64__)

#include <cpuid.h>

enum {
    FEATURES_LEAF = 1,
    EXTENDED_FEATURES_LEAF = 7,
    XMM_AND_YMM_STATE = 0x6, /* in XCR0: the registers that the kernel saves */
    MASK_AND_ZMM_STATE = 0xE0
};

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

static shoal_isa_id best_up_to(shoal_isa_id ceiling)
{
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    if (ceiling < SHOAL_ISA_AVX2 || !__get_cpuid(FEATURES_LEAF, &eax, &ebx, &ecx, &edx) ||
        !has_all(ecx, bit_OSXSAVE | bit_AVX | bit_POPCNT))
        return SHOAL_ISA_SCALAR;
    unsigned saved_state;
    __asm__ volatile("xgetbv" : "=a"(saved_state), "=d"(edx) : "c"(0));
    if (!has_all(saved_state, XMM_AND_YMM_STATE) ||
        !__get_cpuid_count(EXTENDED_FEATURES_LEAF, 0, &eax, &ebx, &ecx, &edx) ||
        !has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2))
        return SHOAL_ISA_SCALAR;
    bool has_avx512 = has_all(saved_state, MASK_AND_ZMM_STATE) &&
                      has_all(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL);
    return has_avx512 && ceiling >= SHOAL_ISA_AVX512 ? SHOAL_ISA_AVX512 : SHOAL_ISA_AVX2;
}

#elif defined(__aarch64__)

/* Linux's AArch64 calling convention already requires NEON. */
static shoal_isa_id best_up_to(shoal_isa_id ceiling)
{
    return ceiling >= SHOAL_ISA_NEON ? SHOAL_ISA_NEON : SHOAL_ISA_SCALAR;
}

#else

static shoal_isa_id best_up_to(shoal_isa_id ceiling)
{
    (void)ceiling;
    return SHOAL_ISA_SCALAR;
}

#endif

static pthread_once_t once = PTHREAD_ONCE_INIT;
static shoal_isa_id chosen;

static void choose(void)
{
    chosen = best_up_to(shoal_get_environment()->isa_ceiling);
}

shoal_isa_id shoal_chosen_isa(void)
{
    (void)pthread_once(&once, choose);
    return chosen;
}

const char *shoal_isa(void)
{
    return shoal_isa_name(shoal_chosen_isa());
}
