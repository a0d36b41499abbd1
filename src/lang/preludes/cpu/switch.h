/* The register switch between fibers.
 *
 * It is inlined, and tells the compiler that it destroys all registers but the few that it saves.
 * So only live values are kept, and each barrier has a jump of its own for the CPU to predict. */
#if SHOAL_FIBERS

typedef struct shoal_fiber {
    void *resume;
    void *stack;
    uint64_t registers[6]; /* x86-64 uses four: saving more costs it more than it spares */
} shoal_fiber;

/* NOLINTBEGIN(bugprone-macro-parentheses): `kind` is a string, joined to another */
#define SHOAL_8_REGISTERS(kind, a, b, c, d, e, f, g, h)                                            \
    kind #a, kind #b, kind #c, kind #d, kind #e, kind #f, kind #g, kind #h
/* NOLINTEND(bugprone-macro-parentheses) */
#define SHOAL_LOW_VECTORS(kind)                                                                    \
    SHOAL_8_REGISTERS(kind, 0, 1, 2, 3, 4, 5, 6, 7),                                               \
        SHOAL_8_REGISTERS(kind, 8, 9, 10, 11, 12, 13, 14, 15)
#define SHOAL_HIGH_VECTORS(kind)                                                                   \
    SHOAL_8_REGISTERS(kind, 16, 17, 18, 19, 20, 21, 22, 23),                                       \
        SHOAL_8_REGISTERS(kind, 24, 25, 26, 27, 28, 29, 30, 31)

/* shoal_switch saves this fiber in `from` and resumes `to`. It returns `from`, once that is
 * resumed. A fiber starts as a function whose argument is the fiber, with SHOAL_CALL_BYTES on its
 * stack. */
#if defined(__x86_64__)

enum { SHOAL_CALL_BYTES = 8 };

/* The next fiber mostly waits at the switch before this one or, in a loop, at this one, and direct
 * jumps there are quicker. This label stands before the first switch. */
__asm__(".pushsection .text\n 77: ud2\n .popsection");

SHOAL_INLINE shoal_fiber *shoal_switch(shoal_fiber *from, shoal_fiber *to)
{
    __asm__ volatile(
        "lea 77f(%%rip), %%rax\n"
        "mov %%rax, 0(%1)\n  mov %%rsp, 8(%1)\n"
        "mov %%rbp, 16(%1)\n mov %%rbx, 24(%1)\n"
        "mov %%r12, 32(%1)\n mov %%r13, 40(%1)\n"
        "mov 8(%0), %%rsp\n"
        "mov 16(%0), %%rbp\n mov 24(%0), %%rbx\n"
        "mov 32(%0), %%r12\n mov 40(%0), %%r13\n"
        "lea 77b(%%rip), %%rcx\n"
        "cmp %%rcx, 0(%0)\n je 77b\n"
        "cmp %%rax, 0(%0)\n je 77f\n"
        "jmp *0(%0)\n"
        "77:"
        : "+D"(to), "+S"(from)
        :
        : "rax", "rcx", "rdx", "r8", "r9", "r10", "r11", "r14", "r15", SHOAL_LOW_VECTORS("xmm"),
#ifdef __AVX512F__
          SHOAL_HIGH_VECTORS("xmm"), SHOAL_8_REGISTERS("k", 0, 1, 2, 3, 4, 5, 6, 7),
#endif
          "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "cc", "memory");
    return to;
}

#elif defined(__aarch64__)

enum { SHOAL_CALL_BYTES = 0 };

SHOAL_INLINE shoal_fiber *shoal_switch(shoal_fiber *from, shoal_fiber *to)
{
    register shoal_fiber *x0 __asm__("x0") = to;
    register shoal_fiber *x1 __asm__("x1") = from;
    __asm__ volatile("adr x2, 1f\n mov x3, sp\n"
                     "stp x2, x3, [x1]\n        stp x29, x19, [x1, 16]\n"
                     "stp x20, x21, [x1, 32]\n  stp x22, x23, [x1, 48]\n"
                     "ldp x2, x3, [x0]\n        ldp x29, x19, [x0, 16]\n"
                     "ldp x20, x21, [x0, 32]\n  ldp x22, x23, [x0, 48]\n"
                     "mov sp, x3\n br x2\n"
                     "1:"
                     : "+r"(x0), "+r"(x1)
                     :
                     : SHOAL_8_REGISTERS("x", 2, 3, 4, 5, 6, 7, 8, 9),
                       SHOAL_8_REGISTERS("x", 10, 11, 12, 13, 14, 15, 16, 17), "x18", "x24", "x25",
                       "x26", "x27", "x28", "x30", SHOAL_LOW_VECTORS("v"), SHOAL_HIGH_VECTORS("v"),
#ifdef __ARM_FEATURE_SVE
                       SHOAL_LOW_VECTORS("p"),
#endif
                       "cc", "memory");
    return x0;
}

#else
#error "on this architecture, barriers and warp functions need a block of one thread"
#endif

#endif
