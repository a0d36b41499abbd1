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

static inline int __mulhi(int a, int b)
{
    return (int)((long)a * b >> 32);
}

static inline long long __mul64hi(long long a, long long b)
{
    return (long long)(__umul64hi(a, b) - (a < 0 ? (uint64_t)b : 0) - (b < 0 ? (uint64_t)a : 0));
}

static inline unsigned __umul24(unsigned a, unsigned b)
{
    return (a & 0xFFFFFF) * (b & 0xFFFFFF);
}

static inline int __mul24(int a, int b)
{
    return (int)((unsigned)((int)((unsigned)a << 8) >> 8) *
                 (unsigned)((int)((unsigned)b << 8) >> 8));
}

static inline unsigned __sad(int a, int b, unsigned sum)
{
    return sum + (a < b ? (unsigned)b - (unsigned)a : (unsigned)a - (unsigned)b);
}

static inline unsigned __usad(unsigned a, unsigned b, unsigned sum)
{
    return sum + (a < b ? b - a : a - b);
}

static inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choices)
{
    unsigned bytes = 0;
    for (int i = 0; i < 4; i++)
        bytes |= (unsigned)(((uint64_t)high << 32 | low) >> 8 * (choices >> 4 * i & 7) & 0xFF)
                 << 8 * i;
    return bytes;
}

static inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by)
{
    return (unsigned)(((uint64_t)high << 32 | low) << (by & 31) >> 32);
}

static inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by)
{
    return (unsigned)(((uint64_t)high << 32 | low) >> (by & 31));
}

static inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by)
{
    return by < 32 ? __funnelshift_l(low, high, by) : low;
}

static inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by)
{
    return by < 32 ? __funnelshift_r(low, high, by) : high;
}

/* Where the `count`th set bit is, from `base` upwards, or downwards for a count below 0. */
static inline unsigned __fns(unsigned bits, unsigned base, int count)
{
    if (count == 0)
        return base < 32 && (bits >> base & 1) ? base : UINT_MAX;
    for (int step = count > 0 ? 1 : -1; base < 32; base += step)
        if ((bits >> base & 1) && (count -= step) == 0)
            return base;
    return UINT_MAX;
}

#define SHOAL_MEAN(name, type, up)                                                                 \
    static inline type name(type a, type b)                                                        \
    {                                                                                              \
        return (type)(((long)a + b + up) >> 1);                                                    \
    }
SHOAL_MEAN(__hadd, int, 0)
SHOAL_MEAN(__rhadd, int, 1)
SHOAL_MEAN(__uhadd, unsigned, 0)
SHOAL_MEAN(__urhadd, unsigned, 1)
#undef SHOAL_MEAN

static inline float __saturatef(float x)
{
    return x > 0 ? fminf(x, 1) : 0;
}

static inline int __double2hiint(double x)
{
    return (int)(__double_as_longlong(x) >> 32);
}

static inline int __double2loint(double x)
{
    return (int)__double_as_longlong(x);
}

static inline double __hiloint2double(int high, int low)
{
    return __longlong_as_double((long long)((uint64_t)(unsigned)high << 32 | (unsigned)low));
}

/* As on a GPU they saturate, where C leaves a number out of range undefined. A NaN becomes 0
 * from 32 bits to 32, and otherwise the highest bit alone. */
#define SHOAL_ROUNDING(name, from, to, least, most, rounded)                                       \
    static inline to name(from x)                                                                  \
    {                                                                                              \
        from y = rounded(x);                                                                       \
        if (y != y)                                                                                \
            return sizeof(from) + sizeof(to) == 8 ? 0 : (to)(1UL << (8 * sizeof(to) - 1));         \
        return y >= (from)most ? most : y > (from)least ? (to)y : least;                           \
    }
#define SHOAL_TO_INTEGER(name, from, to, least, most)                                              \
    SHOAL_ROUNDING(name##_rn, from, to, least, most, rint)                                         \
    SHOAL_ROUNDING(name##_rz, from, to, least, most, trunc)                                        \
    SHOAL_ROUNDING(name##_ru, from, to, least, most, ceil)                                         \
    SHOAL_ROUNDING(name##_rd, from, to, least, most, floor)
SHOAL_TO_INTEGER(__float2int, float, int, INT_MIN, INT_MAX)
SHOAL_TO_INTEGER(__float2uint, float, unsigned, 0, UINT_MAX)
SHOAL_TO_INTEGER(__float2ll, float, long long, LLONG_MIN, LLONG_MAX)
SHOAL_TO_INTEGER(__double2int, double, int, INT_MIN, INT_MAX)
SHOAL_TO_INTEGER(__float2ull, float, unsigned long long, 0, ULLONG_MAX)
SHOAL_TO_INTEGER(__double2uint, double, unsigned, 0, UINT_MAX)
SHOAL_TO_INTEGER(__double2ll, double, long long, LLONG_MIN, LLONG_MAX)
SHOAL_TO_INTEGER(__double2ull, double, unsigned long long, 0, ULLONG_MAX)
#undef SHOAL_TO_INTEGER
#undef SHOAL_ROUNDING

#define SHOAL_HALF_TURNS(f, type)                                                                  \
    static inline type shoal_sinpi##f(type x)                                                      \
    {                                                                                              \
        type near = remainder##f(x, (type)2);                                                      \
        return sin##f((type)M_PI *                                                                 \
                      (fabs##f(near) > 0.5F ? copysign##f((type)1, near) - near : near));          \
    }                                                                                              \
    static inline type shoal_cospi##f(type x)                                                      \
    {                                                                                              \
        return shoal_sinpi##f(0.5F - fabs##f(remainder##f(x, (type)2)));                           \
    }                                                                                              \
    static inline void shoal_sincospi##f(type x, type *sine, type *cosine)                         \
    {                                                                                              \
        *sine = shoal_sinpi##f(x);                                                                 \
        *cosine = shoal_cospi##f(x);                                                               \
    }
SHOAL_HALF_TURNS(f, float)
SHOAL_HALF_TURNS(, double)
#undef SHOAL_HALF_TURNS
#ifdef __cplusplus /* templates, so that an integer still goes by double */
/* clang-format off */
template <class = void> float shoal_sinpi(float x) { return shoal_sinpif(x); }
template <class = void> float shoal_cospi(float x) { return shoal_cospif(x); }
inline void shoal_sincospi(float x, float *sine, float *cosine) { shoal_sincospif(x, sine, cosine); }
/* clang-format on */
#endif
#define sinpif(x) shoal_sinpif(x)
#define cospif(x) shoal_cospif(x)
#define sincospif(x, sine, cosine) shoal_sincospif(x, sine, cosine)
#define sinpi(x) shoal_sinpi(x)
#define cospi(x) shoal_cospi(x)
#define sincospi(x, sine, cosine) shoal_sincospi(x, sine, cosine)
#define umin(a, b) min((unsigned)(a), (unsigned)(b))
#define umax(a, b) max((unsigned)(a), (unsigned)(b))
#define llmin(a, b) min((long long)(a), (long long)(b))
#define llmax(a, b) max((long long)(a), (long long)(b))
#define ullmin(a, b) min((unsigned long long)(a), (unsigned long long)(b))
#define ullmax(a, b) max((unsigned long long)(a), (unsigned long long)(b))
#define nanf(tag) NAN

/* Under another name, since a compiler may turn a sine and a cosine into a call of sincos. */
#define SHOAL_SINCOS(name, type)                                                                   \
    static inline void name(type angle, type *sine, type *cosine)                                  \
    {                                                                                              \
        *sine = sin(angle);                                                                        \
        *cosine = cos(angle);                                                                      \
    }
SHOAL_SINCOS(shoal_sincosf, float)
#ifdef __cplusplus
SHOAL_SINCOS(shoal_sincos, float)
SHOAL_SINCOS(shoal_sincos, double)
#else
#define shoal_sincos(angle, sine, cosine)                                                          \
    ({                                                                                             \
        __typeof__(*(sine) + 0) shoal_angle = (angle);                                             \
        *(sine) = sin(shoal_angle);                                                                \
        (void)(*(cosine) = cos(shoal_angle));                                                      \
    })
#endif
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

#define __isnan isnan
#define __isnanf isnan
#define __isinf isinf
#define __isinff isinf
#define __finite isfinite
#define __finitef isfinite
#define __signbit signbit
#define __signbitf signbit

#define __nv_bswap16(x) ((unsigned short)__byte_perm(x, 0, 0x01))
#define __nv_bswap32(x) __byte_perm(x, 0, 0x0123)
#define __nv_bswap64(x) __builtin_bswap64(x)

#define offsetof __builtin_offsetof

/* Hints about caches, and about what is likely. */
#define __ldg(...) (*(__VA_ARGS__))
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
#define __ldlu __ldg
#define __ldcv __ldg
#define __stwb(address, ...) ((void)(*(address) = (__VA_ARGS__)))
#define __stcg __stwb
#define __stcs __stwb
#define __stwt __stwb
#define __builtin_assume(condition) ((void)0)
#define __assume __builtin_assume
#define __nanosleep(time) ((void)(time))
#ifdef SHOAL_TARGET_CPU
#define __trap() __builtin_abort()
#endif

/* A GPU's quick forms are exact here. */
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __powf powf
#define __fdividef __fdiv_rn
#define fdividef __fdiv_rn

#define __fadd_rn(x, y) ((float)(x) + (float)(y))
#define __fsub_rn(x, y) ((float)(x) - (float)(y))
#define __fmul_rn(x, y) ((float)(x) * (float)(y))
#define __fdiv_rn(x, y) ((float)(x) / (float)(y))
#define __frcp_rn(x) (1 / (float)(x))
#define __fmaf_rn fmaf
#define __fmaf_ieee_rn fmaf
#define __fsqrt_rn sqrtf
#define __frsqrt_rn rsqrtf
#define __dadd_rn(x, y) ((double)(x) + (double)(y))
#define __dsub_rn(x, y) ((double)(x) - (double)(y))
#define __dmul_rn(x, y) ((double)(x) * (double)(y))
#define __ddiv_rn(x, y) ((double)(x) / (double)(y))
#define __drcp_rn(x) (1 / (double)(x))
#define __fma_rn(x, y, z) fma((double)(x), (double)(y), (double)(z))
#define __dsqrt_rn(x) sqrt((double)(x))
#define __int2float_rn(x) ((float)(int)(x))
#define __uint2float_rn(x) ((float)(unsigned)(x))
#define __ll2float_rn(x) ((float)(long long)(x))
#define __ull2float_rn(x) ((float)(unsigned long long)(x))
#define __ll2double_rn(x) ((double)(long long)(x))
#define __ull2double_rn(x) ((double)(unsigned long long)(x))
#define __int2double_rn(x) ((double)(int)(x))
#define __uint2double_rn(x) ((double)(unsigned)(x))
#define __double2float_rn(x) ((float)(double)(x))

/* An atomic of the whole device serves for any scope. */
#define atomicAdd_block atomicAdd
#define atomicSub_block atomicSub
#define atomicExch_block atomicExch
#define atomicMin_block atomicMin
#define atomicMax_block atomicMax
#define atomicInc_block atomicInc
#define atomicDec_block atomicDec
#define atomicCAS_block atomicCAS
#define atomicAnd_block atomicAnd
#define atomicOr_block atomicOr
#define atomicXor_block atomicXor
#define atomicAdd_system atomicAdd
#define atomicSub_system atomicSub
#define atomicExch_system atomicExch
#define atomicMin_system atomicMin
#define atomicMax_system atomicMax
#define atomicInc_system atomicInc
#define atomicDec_system atomicDec
#define atomicCAS_system atomicCAS
#define atomicAnd_system atomicAnd
#define atomicOr_system atomicOr
#define atomicXor_system atomicXor
