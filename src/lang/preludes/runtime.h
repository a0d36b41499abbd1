/* The types that a CUDA program gets from the system's headers and the runtime's, and that may turn
 * up in a kernel or in a struct that it is given. */
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned long ulong;
typedef unsigned char u_char;
typedef unsigned short u_short;
typedef unsigned u_int;
typedef unsigned long u_long;
typedef long ssize_t;
typedef long off_t;
typedef long intmax_t;
typedef unsigned long uintmax_t;

#define SHOAL_WIDTH(bits, fast)                                                                    \
    typedef uint##bits##_t u_int##bits##_t;                                                        \
    typedef int##bits##_t __int##bits##_t;                                                         \
    typedef uint##bits##_t __uint##bits##_t;                                                       \
    typedef int##bits##_t int_least##bits##_t;                                                     \
    typedef uint##bits##_t uint_least##bits##_t;                                                   \
    typedef int##fast##_t int_fast##bits##_t;                                                      \
    typedef uint##fast##_t uint_fast##bits##_t;
SHOAL_WIDTH(8, 8)
SHOAL_WIDTH(16, 64)
SHOAL_WIDTH(32, 64)
SHOAL_WIDTH(64, 64)
#undef SHOAL_WIDTH

typedef void *cudaStream_t;
typedef void *cudaEvent_t;

#ifndef SHOAL_TARGET_CUDA
typedef enum cudaError {
    cudaSuccess = 0,
    cudaErrorInvalidValue = 1,
    cudaErrorMemoryAllocation = 2,
    cudaErrorInvalidConfiguration = 9,
    cudaErrorNotReady = 600,
    cudaErrorLaunchFailure = 719,
    cudaErrorNotSupported = 801,
    cudaErrorUnknown = 999
} cudaError_t;
#else
__shoal_native__ typedef int cudaError_t;
#endif

struct cudaPitchedPtr {
    void *ptr;
    size_t pitch, xsize, ysize;
};

struct cudaExtent {
    size_t width, height, depth;
};

#ifdef SHOAL_TARGET_CUDA
__shoal_native__ typedef unsigned long long cudaTextureObject_t;
__shoal_native__ typedef unsigned long long cudaSurfaceObject_t;
__shoal_native__ typedef long clock_t;
#else
typedef long clock_t;
#endif

#ifdef SHOAL_TARGET_CPU
#define clock() shoal_clock()
#define clock64() ((long long)shoal_clock())
#endif
