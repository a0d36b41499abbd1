/* The types that a CUDA program gets from the system's headers and the runtime's, and that may turn
 * up in a kernel or in a struct that it is given. */
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned long ulong;
typedef long ssize_t;

typedef void *cudaStream_t;
typedef void *cudaEvent_t;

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
