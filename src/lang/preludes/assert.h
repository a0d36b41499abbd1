/* A kernel's <assert.h>. NVRTC has its own assert, and OpenCL has no way to stop a kernel. */
#undef assert
#if defined(NDEBUG)
#define assert(condition) ((void)0)
#elif defined(SHOAL_TARGET_CPU)
#define assert(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : (dprintf(2, "%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #condition),   \
                    __builtin_abort()))
#elif defined(SHOAL_TARGET_OPENCL)
#define assert(condition)                                                                          \
    ((void)((condition) || printf("%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #condition)))
#endif
