/* Arithmetic that rounds down, up or towards zero, for the targets other than CUDA. Each result is
 * the nearest, moved by one step if the sign of its error asks for that. A float is rounded from a
 * double, since two roundings in one direction give the same as one. */
enum { shoal_rd, shoal_ru, shoal_rz };

/* The way in which `near` must move, or 0. `error` has the sign of the exact value less `near`. */
static inline int shoal_way_to_round(double near, double error, int direction)
{
    if (error < 0 && (direction == shoal_rd || (direction == shoal_rz && near > 0)))
        return -1;
    return error > 0 && (direction == shoal_ru || (direction == shoal_rz && near < 0));
}

static inline double shoal_round_double(double near, double error, int direction)
{
    int way = shoal_way_to_round(near, error, direction);
    return way ? nextafter(near, way * HUGE_VAL) : near;
}

static inline float shoal_round_float(double exact, int direction)
{
    float near = (float)exact;
    int way = shoal_way_to_round(near, exact - near, direction);
    return way ? nextafterf(near, way * INFINITY) : near;
}

/* Knuth's two-sum. */
static inline double shoal_error_of_sum(double x, double y)
{
    double sum = x + y;
    double part = sum - x;
    return (x - (sum - part)) + (y - part);
}

/* By Boldo and Muller's method, on numbers scaled so that nothing overflows or underflows. */
static inline double shoal_error_of_fma(double x, double y, double z, double near)
{
    const double far = 0x1p200; /* apart by this much, only the smaller term's sign counts */
    if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y) || !isfinite(z))
        return 0;
    int x_power, y_power;
    x = frexp(x, &x_power);
    y = frexp(y, &y_power);
    double addend = ldexp(z, -x_power - y_power);
    if (fabs(addend) > far)
        return x * y;
    if (z != 0 && fabs(addend) < 1 / far)
        addend = copysign(1 / far, z);
    near = ldexp(near, -x_power - y_power);
    if (fma(x, y, addend) != near)
        return fma(x, y, addend) - near;
    double high = fma(x, y, 0.0);
    double low = fma(x, y, -high);
    double small = addend + low;
    return (((high + small) - near) + shoal_error_of_sum(high, small)) +
           shoal_error_of_sum(addend, low);
}

static inline double shoal_round_fma(double x, double y, double z, int direction)
{
    double near = fma(x, y, z);
    double error = shoal_error_of_fma(x, y, z, near);
    if (near == 0 && error == 0 && direction == shoal_rd) /* terms that cancel give -0 */
        return signbit(x * y) || signbit(z) ? -0.0 : 0.0;
    return shoal_round_double(near, error, direction);
}

static inline double shoal_round_quotient(double x, double y, int direction)
{
    double near = x / y;
    int x_power = 0, y_power = 0;
    x = frexp(x, &x_power);
    y = frexp(y, &y_power);
    return shoal_round_double(near, y * fma(-ldexp(near, y_power - x_power), y, x), direction);
}

static inline double shoal_round_root(double x, int direction)
{
    int power = 0;
    (void)frexp(x, &power);
    double root = ldexp(sqrt(x), -(power / 2));
    return shoal_round_double(sqrt(x), fma(-root, root, ldexp(x, -(power / 2 * 2))), direction);
}

/* clang-format off */
#define SHOAL_ROUNDED(T, name, parameters, value, to) \
    static inline T name##_##to parameters { return SHOAL_AS_##T(value, shoal_##to); }
#define SHOAL_AS_double(value, direction) value
#define SHOAL_AS_float shoal_round_float
#define SHOAL_OPERATIONS(T, letter, f, to) \
    SHOAL_ROUNDED(T, __##letter##add, (T x, T y), shoal_round_fma(x, 1, y, shoal_##to), to) \
    SHOAL_ROUNDED(T, __##letter##sub, (T x, T y), shoal_round_fma(x, 1, -y, shoal_##to), to) \
    SHOAL_ROUNDED(T, __##letter##mul, (T x, T y), shoal_round_fma(x, y, copysign(0.0, x * y), shoal_##to), to) \
    SHOAL_ROUNDED(T, __##letter##div, (T x, T y), shoal_round_quotient(x, y, shoal_##to), to) \
    SHOAL_ROUNDED(T, __##letter##rcp, (T x), shoal_round_quotient(1, x, shoal_##to), to) \
    SHOAL_ROUNDED(T, __##letter##sqrt, (T x), shoal_round_root(x, shoal_##to), to) \
    SHOAL_ROUNDED(T, __fma##f, (T x, T y, T z), shoal_round_fma(x, y, z, shoal_##to), to) \
    SHOAL_ROUNDED(T, __ll2##T, (long long x), shoal_round_fma(x >> 32, 0x1p32, (unsigned)x, shoal_##to), to) \
    SHOAL_ROUNDED(T, __ull2##T, (unsigned long long x), shoal_round_fma(x >> 32, 0x1p32, (unsigned)x, shoal_##to), to)
#define SHOAL_DIRECTION(to) \
    SHOAL_OPERATIONS(float, f, f, to) \
    SHOAL_OPERATIONS(double, d, , to) \
    SHOAL_ROUNDED(float, __fmaf_ieee, (float x, float y, float z), shoal_round_fma(x, y, z, shoal_##to), to) \
    SHOAL_ROUNDED(float, __double2float, (double x), x, to) \
    SHOAL_ROUNDED(float, __int2float, (int x), x, to) \
    SHOAL_ROUNDED(float, __uint2float, (unsigned x), x, to)
SHOAL_DIRECTION(rd)
SHOAL_DIRECTION(ru)
SHOAL_DIRECTION(rz)
/* clang-format on */

#undef SHOAL_DIRECTION
#undef SHOAL_OPERATIONS
#undef SHOAL_AS_float
#undef SHOAL_AS_double
#undef SHOAL_ROUNDED
