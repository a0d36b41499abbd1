/* Those of CUDA's intrinsics that plain C can say, for the other targets. */
#define SHOAL_REINTERPRET(result, name, type)                                                      \
    static inline result name(type value)                                                          \
    {                                                                                              \
        union {                                                                                    \
            type given;                                                                            \
            result wanted;                                                                         \
        } both = {value};                                                                          \
        return both.wanted;                                                                        \
    }
SHOAL_REINTERPRET(int, __float_as_int, float)
SHOAL_REINTERPRET(unsigned, __float_as_uint, float)
SHOAL_REINTERPRET(float, __int_as_float, int)
SHOAL_REINTERPRET(float, __uint_as_float, unsigned)
SHOAL_REINTERPRET(long long, __double_as_longlong, double)
SHOAL_REINTERPRET(double, __longlong_as_double, long long)
#undef SHOAL_REINTERPRET

static inline unsigned __brev(unsigned bits)
{
    bits = (bits >> 1 & 0x55555555) | (bits & 0x55555555) << 1;
    bits = (bits >> 2 & 0x33333333) | (bits & 0x33333333) << 2;
    bits = (bits >> 4 & 0x0F0F0F0F) | (bits & 0x0F0F0F0F) << 4;
    bits = (bits >> 8 & 0x00FF00FF) | (bits & 0x00FF00FF) << 8;
    return bits >> 16 | bits << 16;
}

static inline uint64_t __brevll(uint64_t bits)
{
    return (uint64_t)__brev((unsigned)bits) << 32 | __brev((unsigned)(bits >> 32));
}

static inline unsigned __umulhi(unsigned a, unsigned b)
{
    return (unsigned)((uint64_t)a * b >> 32);
}

static inline uint64_t __umul64hi(uint64_t a, uint64_t b)
{
    uint64_t middle = (a >> 32) * (unsigned)b + __umulhi((unsigned)a, (unsigned)b);
    uint64_t carried = (unsigned)a * (b >> 32) + (unsigned)middle;
    return (a >> 32) * (b >> 32) + (middle >> 32) + (carried >> 32);
}

/* Structs on OpenCL too, since a member of its own vectors has no address. */
#define SHOAL_VECTORS(name, type)                                                                  \
    typedef struct {                                                                               \
        type x __align__(2 * sizeof(type)), y;                                                     \
    } name##2;                                                                                     \
    typedef struct {                                                                               \
        type x __align__(4 * sizeof(type)), y, z, w;                                               \
    } name##4;                                                                                     \
    static inline name##2 make_##name##2(type x, type y)                                           \
    {                                                                                              \
        name##2 made = {x, y};                                                                     \
        return made;                                                                               \
    }                                                                                              \
    static inline name##4 make_##name##4(type x, type y, type z, type w)                           \
    {                                                                                              \
        name##4 made = {x, y, z, w};                                                               \
        return made;                                                                               \
    }
SHOAL_VECTORS(uchar, unsigned char)
SHOAL_VECTORS(int, int)
SHOAL_VECTORS(uint, unsigned)
SHOAL_VECTORS(float, float)
#undef SHOAL_VECTORS

typedef uint3 dim3;

/* Under another name, since a compiler may turn a sine and a cosine into a call of sincos. */
#define SHOAL_SINCOS(name, type)                                                                   \
    static inline void name(type angle, type *sine, type *cosine)                                  \
    {                                                                                              \
        *sine = sin(angle);                                                                        \
        *cosine = cos(angle);                                                                      \
    }
SHOAL_SINCOS(shoal_sincosf, float)
SHOAL_SINCOS(shoal_sincos, double)
#undef SHOAL_SINCOS
#define sincosf(angle, sine, cosine) shoal_sincosf(angle, sine, cosine)
#define sincos(angle, sine, cosine) shoal_sincos(angle, sine, cosine)
#define __sincosf sincosf

#define lrint(x) ((long)rint(x))
#define lrintf(x) ((long)rintf(x))
#define lround(x) ((long)round(x))
#define lroundf(x) ((long)roundf(x))
#define llrint(x) ((long long)rint(x))
#define llrintf(x) ((long long)rintf(x))
#define llround(x) ((long long)round(x))
#define llroundf(x) ((long long)roundf(x))

#define offsetof __builtin_offsetof
#define __ldg(address) (*(address))
#define __expf expf
#define __logf logf
#define __sinf sinf
#define __cosf cosf
#define __powf powf
#define __fdividef(x, y) ((float)(x) / (float)(y))
