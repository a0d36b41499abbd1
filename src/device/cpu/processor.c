#include "device/cpu/processor.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/isa.h"

static shoal_processor processor = {.name = "CPU"};

static inline void add_flag(const char *flag)
{
    const char **end = processor.flags;
    while (*end)
        end++;
    *end = flag;
}

#if defined(__x86_64__)

#include <cpuid.h>

#define MORE_FEATURES_LEAF 0x80000001U
#define FIRST_NAME_LEAF 0x80000002U

enum { FEATURES_LEAF = 1, NAME_LEAVES = 3, DEFAULT_MXCSR = 0x1F80 };

typedef struct leaf {
    unsigned eax, ebx, ecx, edx;
} leaf;

static leaf read_leaf(unsigned number)
{
    leaf found = {0, 0, 0, 0};
    (void)__get_cpuid_count(number, 0, &found.eax, &found.ebx, &found.ecx, &found.edx);
    return found;
}

static void read_name(void)
{
    leaf leaves[NAME_LEAVES + 1] = {0};
    for (unsigned i = 0; i < NAME_LEAVES; i++)
        leaves[i] = read_leaf(FIRST_NAME_LEAF + i);
    const char *name = (const char *)leaves;
    name += strspn(name, " ");
    int length = (int)strlen(name);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    if (length > 0)
        (void)snprintf(processor.name, sizeof processor.name, "%.*s", length, name);
}

static void examine(void)
{
    read_name();
    add_flag("-march=x86-64");
    add_flag("-fcf-protection=none"); /* fibers don't keep a shadow stack */
    if (shoal_chosen_isa() < SHOAL_ISA_AVX2)
        return;
    add_flag("-mavx2");
    add_flag("-mbmi");
    add_flag("-mbmi2");
    add_flag("-mpopcnt");
    bool has_fma = read_leaf(FEATURES_LEAF).ecx & bit_FMA;
    bool has_lzcnt = read_leaf(MORE_FEATURES_LEAF).ecx & bit_LZCNT;
    if (has_fma && has_lzcnt)
        processor.level =
            shoal_chosen_isa() < SHOAL_ISA_AVX512 ? SHOAL_LEVEL_AVX2 : SHOAL_LEVEL_AVX512;
    if (has_fma)
        add_flag("-mfma");
    if (has_lzcnt)
        add_flag("-mlzcnt");
    if (shoal_chosen_isa() < SHOAL_ISA_AVX512)
        return;
    add_flag("-mavx512dq");
    add_flag("-mavx512bw");
    add_flag("-mavx512vl");
    add_flag("-mprefer-vector-width=256"); /* wider ones lower the clock of some CPUs */
}

shoal_float_state shoal_reset_float_state(void)
{
    shoal_float_state state = {__builtin_ia32_stmxcsr(), 0};
    __builtin_ia32_ldmxcsr(DEFAULT_MXCSR);
    return state;
}

void shoal_restore_float_state(shoal_float_state state)
{
    __builtin_ia32_ldmxcsr((unsigned)state.control);
}

#elif defined(__aarch64__)

#include <sys/auxv.h>

static void examine(void)
{
    (void)strcpy(processor.name, "AArch64 CPU");
    add_flag(getauxval(AT_HWCAP) & HWCAP_ATOMICS ? "-march=armv8-a+lse" : "-march=armv8-a");
    add_flag("-mbranch-protection=none"); /* fibers resume in the middle of a function */
}

shoal_float_state shoal_reset_float_state(void)
{
    shoal_float_state state;
    __asm__ volatile("mrs %0, fpcr\n mrs %1, fpsr" : "=r"(state.control), "=r"(state.status));
    if (state.control != 0)
        __asm__ volatile("msr fpcr, xzr");
    return state;
}

void shoal_restore_float_state(shoal_float_state state)
{
    if (state.control != 0)
        __asm__ volatile("msr fpcr, %0" : : "r"(state.control));
    __asm__ volatile("msr fpsr, %0" : : "r"(state.status));
}

#else

static void examine(void)
{
}

shoal_float_state shoal_reset_float_state(void)
{
    return (shoal_float_state){0, 0};
}

void shoal_restore_float_state(shoal_float_state state)
{
    (void)state;
}

#endif

const shoal_processor *shoal_get_processor(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, examine);
    return &processor;
}
