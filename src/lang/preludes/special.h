/* The rarer of CUDA's maths functions, for the other targets. lang/extras.c lists their names. */

/* Beyond where erfc nears the least double, it takes the asymptotic series. */
static inline double shoal_erfcx(double x)
{
    if (x < -27)
        return INFINITY;
    if (x < 25) {
        double square = x * x;
        return exp(square) * erfc(x) * (1 + fma(x, x, -square));
    }
    double sum = 1;
    for (int odd = 15; odd > 0; odd -= 2)
        sum = 1 - sum * odd / (2 * x * x);
    return sum * (M_2_SQRTPI / 2) / x;
}

/* erfcinv up to 1/2. Newton's steps on the logarithm, which is nearly a parabola. */
static inline double shoal_invert_tail(double tail)
{
    if (!(tail > 0))
        return tail == 0 ? INFINITY : NAN;
    double x = sqrt(-log(tail));
    for (int step = 0; step < 6; step++) {
        double scaled = shoal_erfcx(x);
        x += (log(scaled) - x * x - log(tail)) * scaled / M_2_SQRTPI;
    }
    return x;
}

static inline double shoal_erfinv(double y)
{
    if (!(fabs(y) <= 0.5))
        return copysign(1.0, y) * shoal_invert_tail(1 - fabs(y));
    double x = y / M_2_SQRTPI;
    for (int step = 0; step < 4; step++)
        x -= (erf(x) - y) * exp(x * x) / M_2_SQRTPI;
    return x;
}

static inline double shoal_erfcinv(double y)
{
    return y < 0.5 ? shoal_invert_tail(y) : shoal_erfinv(1 - y);
}

/* The power series, whose terms all have one sign. */
static inline double shoal_bessel_i(int order, double x)
{
    double term = order ? x / 2 : 1;
    double sum = term;
    for (int k = 1; fabs(term) > fabs(sum) * (DBL_EPSILON / 4); k++) {
        term *= x * x / (4.0 * k * (k + order));
        sum += term;
    }
    return sum;
}

/* clang-format off */
#ifdef __cplusplus
#define SHOAL_FOR_FLOAT(name) static inline float name(float x) { return name##f(x); }
#else
#define SHOAL_FOR_FLOAT(name)
#endif
#define SHOAL_BY_DOUBLE(name, value) \
    static inline double name(double x) { return value; } \
    static inline float name##f(float given) { double x = given; return (float)(value); } \
    SHOAL_FOR_FLOAT(name)
SHOAL_BY_DOUBLE(erfcx, shoal_erfcx(x))
SHOAL_BY_DOUBLE(erfinv, shoal_erfinv(x))
SHOAL_BY_DOUBLE(erfcinv, shoal_erfcinv(x))
SHOAL_BY_DOUBLE(normcdfinv, 0 - M_SQRT2 * shoal_erfcinv(2 * x))
SHOAL_BY_DOUBLE(cyl_bessel_i0, shoal_bessel_i(0, x))
SHOAL_BY_DOUBLE(cyl_bessel_i1, shoal_bessel_i(1, x))

#define SHOAL_IN_TYPE(f, T) \
    static inline T normcdf##f(T x) { return erfc##f(x * -(T)M_SQRT1_2) / 2; } \
    static inline T rcbrt##f(T x) { return 1 / cbrt##f(x); } \
    static inline T rhypot##f(T x, T y) { return 1 / hypot##f(x, y); } \
    static inline T norm3d##f(T x, T y, T z) { return hypot##f(hypot##f(x, y), z); } \
    static inline T norm4d##f(T x, T y, T z, T w) { return hypot##f(hypot##f(x, y), hypot##f(z, w)); } \
    static inline T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); } \
    static inline T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d##f(x, y, z, w); } \
    static inline T shoal_norm##f(int count, const T *parts) \
    { \
        T length = 0; \
        for (int i = 0; i < count; i++) \
            length = hypot##f(length, parts[i]); \
        return length; \
    } \
    static inline T norm##f(int count, const T *parts) { return shoal_norm##f(count, parts); } \
    static inline T rnorm##f(int count, const T *parts) { return 1 / shoal_norm##f(count, parts); } \
    static inline T scalbn##f(T x, int by) { return ldexp##f(x, by); } \
    static inline T scalbln##f(T x, long by) { return ldexp##f(x, (int)max(min(by, 9999), -9999)); } \
    static inline int ilogb##f(T x) { return x == 0 || x != x ? INT_MIN : isinf(x) ? INT_MAX : (int)logb##f(x); } \
    static inline T remquo##f(T x, T y, int *quotient) \
    { \
        T rest = remainder##f(x, y), near = fmod##f(x, 8 * y); \
        *quotient = rest == rest ? (int)rint##f(near / y - rest / y) % 8 : 0; \
        return rest; \
    }
SHOAL_IN_TYPE(f, float)
SHOAL_IN_TYPE(, double)
SHOAL_FOR_FLOAT(normcdf)
SHOAL_FOR_FLOAT(rcbrt)

static inline double fdivide(double x, double y) { return x / y; }
static inline double nan(const char *tag) { return NAN; }

/* From the C library. */
#ifdef SHOAL_TARGET_CPU
#define SHOAL_BESSEL(name, ...) \
    double name(__VA_ARGS__ double) __asm__(#name); \
    float name##f(__VA_ARGS__ float) __asm__(#name "f");
SHOAL_BESSEL(j0) SHOAL_BESSEL(j1) SHOAL_BESSEL(jn, int,)
SHOAL_BESSEL(y0) SHOAL_BESSEL(y1) SHOAL_BESSEL(yn, int,)
#undef SHOAL_BESSEL
#endif
/* clang-format on */

#undef SHOAL_IN_TYPE
#undef SHOAL_BY_DOUBLE
#undef SHOAL_FOR_FLOAT
