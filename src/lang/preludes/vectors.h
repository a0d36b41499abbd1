/* CUDA's vector types. They are structs on OpenCL too, since a member of its own vectors has no
 * address. Where a target has one already, it is declared only for the sake of its layout. */
#ifdef SHOAL_TARGET_CUDA
#define SHOAL_NATIVE __shoal_native__
#else
#define SHOAL_NATIVE
#endif

#define SHOAL_MAKER(name, parameters, ...)                                                         \
    SHOAL_NATIVE static inline name make_##name parameters                                         \
    {                                                                                              \
        name made = {__VA_ARGS__};                                                                 \
        return made;                                                                               \
    }
#define SHOAL_VECTORS(name, type, bytes_2, bytes_4, native_3)                                      \
    SHOAL_NATIVE typedef struct name##1                                                            \
    {                                                                                              \
        type x;                                                                                    \
    }                                                                                              \
    name##1;                                                                                       \
    SHOAL_NATIVE typedef struct name##2                                                            \
    {                                                                                              \
        type x __align__(bytes_2), y;                                                              \
    }                                                                                              \
    name##2;                                                                                       \
    native_3 typedef struct name##3                                                                \
    {                                                                                              \
        type x, y, z;                                                                              \
    }                                                                                              \
    name##3;                                                                                       \
    SHOAL_NATIVE typedef struct name##4                                                            \
    {                                                                                              \
        type x __align__(bytes_4), y, z, w;                                                        \
    }                                                                                              \
    name##4;                                                                                       \
    SHOAL_MAKER(name##1, (type x), x)                                                              \
    SHOAL_MAKER(name##2, (type x, type y), x, y)                                                   \
    SHOAL_MAKER(name##3, (type x, type y, type z), x, y, z)                                        \
    SHOAL_MAKER(name##4, (type x, type y, type z, type w), x, y, z, w)

SHOAL_VECTORS(char, signed char, 2, 4, SHOAL_NATIVE)
SHOAL_VECTORS(uchar, unsigned char, 2, 4, SHOAL_NATIVE)
SHOAL_VECTORS(short, short, 4, 8, SHOAL_NATIVE)
SHOAL_VECTORS(ushort, unsigned short, 4, 8, SHOAL_NATIVE)
SHOAL_VECTORS(int, int, 8, 16, SHOAL_NATIVE)
SHOAL_VECTORS(long, long, 16, 16, SHOAL_NATIVE)
SHOAL_VECTORS(ulong, unsigned long, 16, 16, SHOAL_NATIVE)
SHOAL_VECTORS(longlong, long long, 16, 16, SHOAL_NATIVE)
SHOAL_VECTORS(ulonglong, unsigned long long, 16, 16, SHOAL_NATIVE)
SHOAL_VECTORS(float, float, 8, 16, SHOAL_NATIVE)
SHOAL_VECTORS(double, double, 16, 16, SHOAL_NATIVE)
#ifdef SHOAL_TARGET_OPENCL
SHOAL_VECTORS(uint, unsigned, 8, 16, SHOAL_NATIVE)
#else
SHOAL_VECTORS(uint, unsigned, 8, 16, __shoal_native__)
#endif

/* CUDA 13's, which NVRTC has from then on. */
#define SHOAL_WIDE(name, type, bytes)                                                              \
    SHOAL_NATIVE typedef struct name##4_##bytes##a                                                 \
    {                                                                                              \
        type x __align__(bytes), y, z, w;                                                          \
    }                                                                                              \
    name##4_##bytes##a;                                                                            \
    SHOAL_MAKER(name##4_##bytes##a, (type x, type y, type z, type w), x, y, z, w)
#define SHOAL_WIDE_VECTORS(name, type) SHOAL_WIDE(name, type, 16) SHOAL_WIDE(name, type, 32)
SHOAL_WIDE_VECTORS(long, long)
SHOAL_WIDE_VECTORS(ulong, unsigned long)
SHOAL_WIDE_VECTORS(longlong, long long)
SHOAL_WIDE_VECTORS(ulonglong, unsigned long long)
SHOAL_WIDE_VECTORS(double, double)
#undef SHOAL_WIDE_VECTORS
#undef SHOAL_WIDE

#ifdef __cplusplus
SHOAL_NATIVE struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned a = 1, unsigned b = 1, unsigned c = 1) : x(a), y(b), z(c)
    {
    }
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z)
    {
    }
    constexpr operator uint3() const
    {
        return uint3{x, y, z};
    }
};
#else
typedef uint3 dim3;
#endif

#undef SHOAL_NATIVE
#undef SHOAL_MAKER
#undef SHOAL_VECTORS
