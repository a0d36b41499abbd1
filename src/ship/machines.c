#include "ship/machines.h"

#include <elf.h>

/* What compilers use for position-independent code in the small model, and for debug information.
 */
/* clang-format off */
#define X86(name) {R_X86_64_##name, "R_X86_64_" #name}
#define ARM(name) {R_AARCH64_##name, "R_AARCH64_" #name}

static const shoal_relocation_name x86_relocations[] = {
    X86(64), X86(32), X86(PC32), X86(PC64), X86(PLT32),
    X86(GOTPCREL), X86(GOTPCRELX), X86(REX_GOTPCRELX),
    X86(TLSGD), X86(TLSLD), X86(DTPOFF32), X86(DTPOFF64), X86(GOTPC32_TLSDESC), X86(TLSDESC_CALL),
    {0, NULL}};

static const shoal_relocation_name arm_relocations[] = {
    ARM(ABS64), ARM(ABS32), ARM(PREL64), ARM(PREL32),
    ARM(CALL26), ARM(JUMP26), ARM(CONDBR19), ARM(TSTBR14),
    ARM(ADR_PREL_LO21), ARM(ADR_PREL_PG_HI21), ARM(ADD_ABS_LO12_NC), ARM(LD_PREL_LO19),
    ARM(LDST8_ABS_LO12_NC), ARM(LDST16_ABS_LO12_NC), ARM(LDST32_ABS_LO12_NC),
    ARM(LDST64_ABS_LO12_NC), ARM(LDST128_ABS_LO12_NC), ARM(ADR_GOT_PAGE), ARM(LD64_GOT_LO12_NC),
    ARM(TLSDESC_ADR_PAGE21), ARM(TLSDESC_LD64_LO12), ARM(TLSDESC_ADD_LO12), ARM(TLSDESC_CALL),
    {0, NULL}};
/* clang-format on */

static const char *const x86_flags[] = {"-march=x86-64", "-fcf-protection=none", NULL};
static const char *const avx2_flags[] = {"-mavx2", "-mbmi",   "-mbmi2", "-mpopcnt",
                                         "-mfma",  "-mlzcnt", NULL};
static const char *const avx512_flags[] = {"-mavx512dq", "-mavx512bw", "-mavx512vl",
                                           "-mprefer-vector-width=256", NULL};

/* The compilers' atomics find out for themselves whether the CPU has LSE. */
static const char *const arm_flags[] = {"-march=armv8-a", "-mbranch-protection=none", NULL};

static const shoal_machine machines[] = {
    {EM_X86_64,
     "x86-64",
     "__x86_64__",
     "-mtls-dialect=gnu2",
     SHOAL_PROCESSOR_LEVELS,
     {x86_flags, avx2_flags, avx512_flags},
     x86_relocations},
    {EM_AARCH64, "AArch64", "__aarch64__", NULL, 1, {arm_flags}, arm_relocations},
};

const shoal_machine *shoal_find_machine(uint16_t number)
{
    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++)
        if (machines[i].number == number)
            return &machines[i];
    return NULL;
}

const char *shoal_name_relocation(const shoal_machine *machine, uint32_t type)
{
    const shoal_relocation_name *each = machine->relocations;
    while (each->name && each->type != type)
        each++;
    return each->name;
}
