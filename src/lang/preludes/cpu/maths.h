/* Maths and bit functions. As on the other targets, `sqrt` of a float is `sqrtf`. */
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#ifdef __cplusplus
/* The templates here take only what becomes a number, and end in a pack that must be empty. So a
 * program's own overload wins, even one that converts an argument or is as general a template. */
template <class... None> struct shoal_none {
};
template <> struct shoal_none<> {
    typedef int type;
};
#define SHOAL_YIELDING class... None, typename shoal_none<None...>::type = 0

#define SHOAL_CLASSIFIER(name)                                                                     \
    template <class X, SHOAL_YIELDING>                                                             \
    static constexpr auto name(X x, None...)->decltype((double)x != 0)                             \
    {                                                                                              \
        return sizeof x > 4 ? __builtin_##name((double)x) : __builtin_##name((float)x);            \
    }
SHOAL_CLASSIFIER(isnan)
SHOAL_CLASSIFIER(isinf)
SHOAL_CLASSIFIER(isfinite)
SHOAL_CLASSIFIER(signbit)
#else
#define SHOAL_REAL(x) _Generic((x), float : (x), default : (double)(x))
#define isnan(x) __builtin_isnan(SHOAL_REAL(x))
#define isinf(x) (__builtin_isinf(SHOAL_REAL(x)) != 0)
#define isfinite(x) __builtin_isfinite(SHOAL_REAL(x))
#define signbit(x) (__builtin_signbit(SHOAL_REAL(x)) != 0)
#endif

/* Functions that libm lacks. */
static inline float rsqrtf(float x)
{
    return 1 / __builtin_sqrtf(x);
}

static inline double rsqrt(double x)
{
    return 1 / __builtin_sqrt(x);
}

/* Each declares name and namef, and in C++ the overloads. */
#ifdef __cplusplus
#define SHOAL_OVERLOAD_1(name)                                                                     \
    static inline float name(float x)                                                              \
    {                                                                                              \
        return name##f(x);                                                                         \
    }                                                                                              \
    template <class X, SHOAL_YIELDING> static inline auto name(X x, None...)->decltype((double)x)  \
    {                                                                                              \
        return name((double)x);                                                                    \
    }
#define SHOAL_OVERLOAD_2(name, second_float, second_double)                                        \
    static inline float name(float x, second_float y)                                              \
    {                                                                                              \
        return name##f(x, y);                                                                      \
    }                                                                                              \
    template <class X, class Y, SHOAL_YIELDING>                                                    \
    static inline auto name(X x, Y y, None...)                                                     \
        ->decltype((void)static_cast<second_double>(y), (double)x)                                 \
    {                                                                                              \
        return name((double)x, (second_double)y);                                                  \
    }
#else
#define SHOAL_OVERLOAD_1(name)
#define SHOAL_OVERLOAD_2(name, second_float, second_double)
#endif

#define SHOAL_LIBM_1(name)                                                                         \
    SHOAL_EXTERN float name##f(float);                                                             \
    SHOAL_EXTERN double name(double);                                                              \
    SHOAL_OVERLOAD_1(name)
#define SHOAL_LIBM_WITH(name, second_float, second_double)                                         \
    SHOAL_EXTERN float name##f(float, second_float);                                               \
    SHOAL_EXTERN double name(double, second_double);                                               \
    SHOAL_OVERLOAD_2(name, second_float, second_double)
#define SHOAL_LIBM_2(name) SHOAL_LIBM_WITH(name, float, double)

/* clang-format off */
SHOAL_LIBM_1(acos) SHOAL_LIBM_1(acosh) SHOAL_LIBM_1(asin) SHOAL_LIBM_1(asinh) SHOAL_LIBM_1(atan)
SHOAL_LIBM_1(atanh) SHOAL_LIBM_1(cbrt) SHOAL_LIBM_1(ceil) SHOAL_LIBM_1(cos) SHOAL_LIBM_1(cosh)
SHOAL_LIBM_1(erf) SHOAL_LIBM_1(erfc) SHOAL_LIBM_1(exp) SHOAL_LIBM_1(exp10) SHOAL_LIBM_1(exp2)
SHOAL_LIBM_1(expm1) SHOAL_LIBM_1(fabs) SHOAL_LIBM_1(floor) SHOAL_LIBM_1(lgamma) SHOAL_LIBM_1(log)
SHOAL_LIBM_1(log10) SHOAL_LIBM_1(log1p) SHOAL_LIBM_1(log2) SHOAL_LIBM_1(logb)
SHOAL_LIBM_1(nearbyint) SHOAL_LIBM_1(rint) SHOAL_LIBM_1(round) SHOAL_LIBM_1(sin) SHOAL_LIBM_1(sinh)
SHOAL_LIBM_1(sqrt) SHOAL_LIBM_1(tan) SHOAL_LIBM_1(tanh) SHOAL_LIBM_1(tgamma) SHOAL_LIBM_1(trunc)
SHOAL_LIBM_2(atan2) SHOAL_LIBM_2(copysign) SHOAL_LIBM_2(fdim) SHOAL_LIBM_2(fmax) SHOAL_LIBM_2(fmin)
SHOAL_LIBM_2(fmod) SHOAL_LIBM_2(hypot) SHOAL_LIBM_2(nextafter) SHOAL_LIBM_2(pow)
SHOAL_LIBM_2(remainder) SHOAL_LIBM_WITH(frexp, int *, int *) SHOAL_LIBM_WITH(ldexp, int, int)
SHOAL_LIBM_WITH(modf, float *, double *) SHOAL_OVERLOAD_1(rsqrt)
    /* clang-format on */

    SHOAL_EXTERN float fmaf(float, float, float);
SHOAL_EXTERN double fma(double, double, double);
SHOAL_EXTERN long labs(long);
SHOAL_EXTERN long long llabs(long long);

/* Like fmin and fmax, these prefer a number to a NaN. */
#define SHOAL_EXTREME(a, b, beats)                                                                 \
    ({                                                                                             \
        SHOAL_AUTO shoal_a = (a);                                                                  \
        SHOAL_AUTO shoal_b = (b);                                                                  \
        shoal_b beats shoal_a || shoal_a != shoal_a ? +shoal_b : +shoal_a;                         \
    })
#define SHOAL_MAGNITUDE(x)                                                                         \
    ({                                                                                             \
        SHOAL_AUTO shoal_a = +(x);                                                                 \
        shoal_a <= 0 ? 0 - shoal_a : +shoal_a;                                                     \
    })

#ifdef __cplusplus

static inline float fma(float x, float y, float z)
{
    return fmaf(x, y, z);
}

template <class X, class Y, class Z, SHOAL_YIELDING>
static inline auto fma(X x, Y y, Z z, None...) -> decltype((double)x * (double)y + (double)z)
{
    return fma((double)x, (double)y, (double)z);
}

template <class A, class B, SHOAL_YIELDING>
static constexpr auto min(A a, B b, None...) -> decltype((void)(b < a), a + b)
{
    return b < a || a != a ? b : a;
}

template <class A, class B, SHOAL_YIELDING>
static constexpr auto max(A a, B b, None...) -> decltype((void)(b > a), a + b)
{
    return b > a || a != a ? b : a;
}

template <class X, SHOAL_YIELDING>
static inline auto abs(X x, None...) -> decltype((void)(x <= 0), +x)
{
    return SHOAL_MAGNITUDE(x);
}

#else

#define min(a, b) SHOAL_EXTREME(a, b, <)
#define max(a, b) SHOAL_EXTREME(a, b, >)
#define abs(x) SHOAL_MAGNITUDE(x)

#define SHOAL_FIRST(x, ...) (x)
#define SHOAL_BY_TYPE(name, ...)                                                                   \
    _Generic(SHOAL_FIRST(__VA_ARGS__, 0), float : name##f, default : name)(__VA_ARGS__)

#define acos(...) SHOAL_BY_TYPE(acos, __VA_ARGS__)
#define acosh(...) SHOAL_BY_TYPE(acosh, __VA_ARGS__)
#define asin(...) SHOAL_BY_TYPE(asin, __VA_ARGS__)
#define asinh(...) SHOAL_BY_TYPE(asinh, __VA_ARGS__)
#define atan(...) SHOAL_BY_TYPE(atan, __VA_ARGS__)
#define atan2(...) SHOAL_BY_TYPE(atan2, __VA_ARGS__)
#define atanh(...) SHOAL_BY_TYPE(atanh, __VA_ARGS__)
#define cbrt(...) SHOAL_BY_TYPE(cbrt, __VA_ARGS__)
#define ceil(...) SHOAL_BY_TYPE(ceil, __VA_ARGS__)
#define copysign(...) SHOAL_BY_TYPE(copysign, __VA_ARGS__)
#define cos(...) SHOAL_BY_TYPE(cos, __VA_ARGS__)
#define cosh(...) SHOAL_BY_TYPE(cosh, __VA_ARGS__)
#define erf(...) SHOAL_BY_TYPE(erf, __VA_ARGS__)
#define erfc(...) SHOAL_BY_TYPE(erfc, __VA_ARGS__)
#define exp(...) SHOAL_BY_TYPE(exp, __VA_ARGS__)
#define exp10(...) SHOAL_BY_TYPE(exp10, __VA_ARGS__)
#define exp2(...) SHOAL_BY_TYPE(exp2, __VA_ARGS__)
#define expm1(...) SHOAL_BY_TYPE(expm1, __VA_ARGS__)
#define fabs(...) SHOAL_BY_TYPE(fabs, __VA_ARGS__)
#define fdim(...) SHOAL_BY_TYPE(fdim, __VA_ARGS__)
#define floor(...) SHOAL_BY_TYPE(floor, __VA_ARGS__)
#define fma(...) SHOAL_BY_TYPE(fma, __VA_ARGS__)
#define fmax(...) SHOAL_BY_TYPE(fmax, __VA_ARGS__)
#define fmin(...) SHOAL_BY_TYPE(fmin, __VA_ARGS__)
#define fmod(...) SHOAL_BY_TYPE(fmod, __VA_ARGS__)
#define frexp(...) SHOAL_BY_TYPE(frexp, __VA_ARGS__)
#define hypot(...) SHOAL_BY_TYPE(hypot, __VA_ARGS__)
#define ldexp(...) SHOAL_BY_TYPE(ldexp, __VA_ARGS__)
#define lgamma(...) SHOAL_BY_TYPE(lgamma, __VA_ARGS__)
#define log(...) SHOAL_BY_TYPE(log, __VA_ARGS__)
#define log10(...) SHOAL_BY_TYPE(log10, __VA_ARGS__)
#define log1p(...) SHOAL_BY_TYPE(log1p, __VA_ARGS__)
#define log2(...) SHOAL_BY_TYPE(log2, __VA_ARGS__)
#define logb(...) SHOAL_BY_TYPE(logb, __VA_ARGS__)
#define modf(...) SHOAL_BY_TYPE(modf, __VA_ARGS__)
#define nearbyint(...) SHOAL_BY_TYPE(nearbyint, __VA_ARGS__)
#define nextafter(...) SHOAL_BY_TYPE(nextafter, __VA_ARGS__)
#define pow(...) SHOAL_BY_TYPE(pow, __VA_ARGS__)
#define remainder(...) SHOAL_BY_TYPE(remainder, __VA_ARGS__)
#define rint(...) SHOAL_BY_TYPE(rint, __VA_ARGS__)
#define round(...) SHOAL_BY_TYPE(round, __VA_ARGS__)
#define rsqrt(...) SHOAL_BY_TYPE(rsqrt, __VA_ARGS__)
#define sin(...) SHOAL_BY_TYPE(sin, __VA_ARGS__)
#define sinh(...) SHOAL_BY_TYPE(sinh, __VA_ARGS__)
#define sqrt(...) SHOAL_BY_TYPE(sqrt, __VA_ARGS__)
#define tan(...) SHOAL_BY_TYPE(tan, __VA_ARGS__)
#define tanh(...) SHOAL_BY_TYPE(tanh, __VA_ARGS__)
#define tgamma(...) SHOAL_BY_TYPE(tgamma, __VA_ARGS__)
#define trunc(...) SHOAL_BY_TYPE(trunc, __VA_ARGS__)

#endif

#define __popc(x) __builtin_popcount(x)
#define __popcll(x) __builtin_popcountll(x)
#define __ffs(x) __builtin_ffs(x)
#define __ffsll(x) __builtin_ffsll(x)

SHOAL_INLINE int __clz(uint32_t x)
{
    return x ? __builtin_clz(x) : 32;
}

SHOAL_INLINE int __clzll(uint64_t x)
{
    return x ? __builtin_clzll(x) : 64;
}
