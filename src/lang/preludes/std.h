/* The little of C++'s library that kernels use. Any other std::name, as of std::sqrt, is taken for
 * the name without it. */
namespace std
{
template <class T> struct numeric_limits {
    static constexpr bool is_integer = true, is_signed = (T)-1 < (T)0;
    static constexpr int digits = 8 * sizeof(T) - is_signed;
    static constexpr T max()
    {
        return (T)(~0ULL >> (64 - digits));
    }
    static constexpr T min()
    {
        return is_signed ? (T)(-1 - max()) : 0;
    }
    static constexpr T lowest()
    {
        return min();
    }
};

/* clang-format off */
#define SHOAL_LIMITS(T, prefix, bits) \
    template <> struct numeric_limits<T> { \
        static constexpr bool is_integer = false, is_signed = true; \
        static constexpr int digits = bits; \
        static constexpr T max() { return prefix##_MAX; } \
        static constexpr T min() { return prefix##_MIN; } \
        static constexpr T lowest() { return -prefix##_MAX; } \
        static constexpr T epsilon() { return prefix##_EPSILON; } \
        static T infinity() { return INFINITY; } \
        static T quiet_NaN() { return NAN; } \
    };
SHOAL_LIMITS(float, FLT, 24)
SHOAL_LIMITS(double, DBL, 53)
#undef SHOAL_LIMITS

template <class T, T given> struct integral_constant {
    static constexpr T value = given;
    constexpr operator T() const { return given; }
};
template <bool given> using bool_constant = integral_constant<bool, given>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <class A, class B> struct is_same : false_type {};
template <class A> struct is_same<A, A> : true_type {};
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
template <class T> struct is_floating_point
    : bool_constant<is_same<T, float>::value || is_same<T, double>::value> {};
template <class T> constexpr bool is_floating_point_v = is_floating_point<T>::value;
template <bool holds, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <bool holds, class A, class B> using conditional_t = typename conditional<holds, A, B>::type;
template <bool holds, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool holds, class T = void> using enable_if_t = typename enable_if<holds, T>::type;
/* clang-format on */

template <class T> void swap(T &a, T &b)
{
    T kept = a;
    a = b;
    b = kept;
}
} // namespace std
