/* The functions of C and CUDA on numbers. OpenCL's own are overloaded, and ambiguous for integers
 * and for arguments of different types. */
#ifdef cl_khr_fp64
typedef double shoal_widest_real;
#define SHOAL_IF_DOUBLE(code) code
#else
typedef float shoal_widest_real;
#define SHOAL_IF_DOUBLE(code)
#endif

/* The front end turns sqrt(x) into SHOAL_MATHS_1(sqrt, x). As in C++, a float stays one, and any
 * other number becomes a double. */
#define SHOAL_REAL_FOR(x) _Generic((x) + 0, float : 0.0f, default : (shoal_widest_real)0)
#define SHOAL_MATHS_1(function, x) function((__typeof__(SHOAL_REAL_FOR(x)))(x))
#define SHOAL_MATHS_2(function, x, y)                                                              \
    ({                                                                                             \
        __auto_type shoal_first = (x)*1;                                                           \
        __auto_type shoal_second = (y)*1;                                                          \
        typedef __typeof__(SHOAL_REAL_FOR(shoal_first) + SHOAL_REAL_FOR(shoal_second)) shoal_real; \
        function((shoal_real)shoal_first, (shoal_real)shoal_second);                               \
    })

#define sqrtf(x) sqrt((float)(x))
#define rsqrtf(x) rsqrt((float)(x))
#define cbrtf(x) cbrt((float)(x))
#define expf(x) exp((float)(x))
#define exp2f(x) exp2((float)(x))
#define exp10f(x) exp10((float)(x))
#define expm1f(x) expm1((float)(x))
#define logf(x) log((float)(x))
#define log2f(x) log2((float)(x))
#define log10f(x) log10((float)(x))
#define log1pf(x) log1p((float)(x))
#define sinf(x) sin((float)(x))
#define cosf(x) cos((float)(x))
#define tanf(x) tan((float)(x))
#define asinf(x) asin((float)(x))
#define acosf(x) acos((float)(x))
#define atanf(x) atan((float)(x))
#define sinhf(x) sinh((float)(x))
#define coshf(x) cosh((float)(x))
#define tanhf(x) tanh((float)(x))
#define asinhf(x) asinh((float)(x))
#define acoshf(x) acosh((float)(x))
#define atanhf(x) atanh((float)(x))
#define erff(x) erf((float)(x))
#define erfcf(x) erfc((float)(x))
#define tgammaf(x) tgamma((float)(x))
#define lgammaf(x) lgamma((float)(x))
#define floorf(x) floor((float)(x))
#define ceilf(x) ceil((float)(x))
#define truncf(x) trunc((float)(x))
#define roundf(x) round((float)(x))
#define rintf(x) rint((float)(x))
#define fabsf(x) fabs((float)(x))
#define powf(x, y) pow((float)(x), (float)(y))
#define atan2f(x, y) atan2((float)(x), (float)(y))
#define fmodf(x, y) fmod((float)(x), (float)(y))
#define fminf(x, y) fmin((float)(x), (float)(y))
#define fmaxf(x, y) fmax((float)(x), (float)(y))
#define fdimf(x, y) fdim((float)(x), (float)(y))
#define hypotf(x, y) hypot((float)(x), (float)(y))
#define copysignf(x, y) copysign((float)(x), (float)(y))
#define remainderf(x, y) remainder((float)(x), (float)(y))
#define nextafterf(x, y) nextafter((float)(x), (float)(y))
#define fmaf(x, y, z) fma((float)(x), (float)(y), (float)(z))
#define ldexpf(x, exponent) ldexp((float)(x), (int)(exponent))
#define frexpf(x, exponent) frexp((float)(x), exponent)
#define modff(x, whole) modf((float)(x), whole)
#define nearbyint(x) SHOAL_MATHS_1(rint, x)
#define nearbyintf rintf
#define logbf(x) logb((float)(x))

/* min and max work in the type that their arguments' sum would have. */
#define SHOAL_EXTREMES(type, least, greatest)                                                      \
    SHOAL_OVERLOAD type shoal_min(type a, type b)                                                  \
    {                                                                                              \
        return least(a, b);                                                                        \
    }                                                                                              \
    SHOAL_OVERLOAD type shoal_max(type a, type b)                                                  \
    {                                                                                              \
        return greatest(a, b);                                                                     \
    }
#define SHOAL_MAGNITUDE(type, magnitude)                                                           \
    SHOAL_OVERLOAD type shoal_abs(type value)                                                      \
    {                                                                                              \
        return (type)magnitude(value);                                                             \
    }
#define SHOAL_ORDERED(type, least, greatest, magnitude)                                            \
    SHOAL_EXTREMES(type, least, greatest) SHOAL_MAGNITUDE(type, magnitude)
SHOAL_ORDERED(int, min, max, abs)
SHOAL_ORDERED(uint, min, max, abs)
SHOAL_ORDERED(long, min, max, abs)
SHOAL_ORDERED(ulong, min, max, abs)
SHOAL_ORDERED(float, fmin, fmax, fabs)
SHOAL_IF_DOUBLE(SHOAL_ORDERED(double, fmin, fmax, fabs))

#define SHOAL_IN_COMMON_TYPE(function, a, b)                                                       \
    ({                                                                                             \
        __auto_type shoal_first = (a)*1;                                                           \
        __auto_type shoal_second = (b)*1;                                                          \
        typedef __typeof__(shoal_first + shoal_second) shoal_common;                               \
        function((shoal_common)shoal_first, (shoal_common)shoal_second);                           \
    })
#undef min
#undef max
#undef abs
#define min(a, b) SHOAL_IN_COMMON_TYPE(shoal_min, a, b)
#define max(a, b) SHOAL_IN_COMMON_TYPE(shoal_max, a, b)
#define abs(value) shoal_abs(value)
#define labs(value) shoal_abs((long)(value))
#define llabs labs

#define SHOAL_OF_BITS(result, name, type, value)                                                   \
    SHOAL_INLINE result name(type bits)                                                            \
    {                                                                                              \
        return (result)(value);                                                                    \
    }
SHOAL_OF_BITS(int, __popc, uint, popcount(bits))
SHOAL_OF_BITS(int, __popcll, ulong, popcount(bits))
SHOAL_OF_BITS(int, __clz, uint, clz(bits))
SHOAL_OF_BITS(int, __clzll, ulong, clz(bits))
SHOAL_OF_BITS(int, __ffs, uint, 32 - clz(bits & (0 - bits)))
SHOAL_OF_BITS(int, __ffsll, ulong, 64 - clz(bits & (0 - bits)))
