/* The little of C++'s library that kernels use. Any other std::name, as of std::sqrt, is taken for
 * the name without it. */
namespace std
{
template <class T> struct numeric_limits {
    static constexpr bool is_integer = true, is_signed = (T)-1 < (T)0, has_infinity = false;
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
    static constexpr T infinity()
    {
        return 0;
    }
    static constexpr T epsilon()
    {
        return 0;
    }
};

/* clang-format off */
/* Two are templates, which may be constexpr even for an NVRTC whose INFINITY is no constant. */
#define SHOAL_LIMITS(T, prefix, bits) \
    template <> struct numeric_limits<T> { \
        static constexpr bool is_integer = false, is_signed = true, has_infinity = true; \
        static constexpr int digits = bits; \
        static constexpr T max() { return prefix##_MAX; } \
        static constexpr T min() { return prefix##_MIN; } \
        static constexpr T lowest() { return -prefix##_MAX; } \
        static constexpr T epsilon() { return prefix##_EPSILON; } \
        static constexpr T denorm_min() { return prefix##_TRUE_MIN; } \
        template <class R = T> static constexpr R infinity() { return INFINITY; } \
        template <class R = T> static constexpr R quiet_NaN() { return NAN; } \
    };
SHOAL_LIMITS(float, FLT, 24)
SHOAL_LIMITS(double, DBL, 53)
#undef SHOAL_LIMITS
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};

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
template <bool holds, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <bool holds, class A, class B> using conditional_t = typename conditional<holds, A, B>::type;
template <bool holds, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool holds, class T = void> using enable_if_t = typename enable_if<holds, T>::type;

#define SHOAL_TEST(name, holds) \
    template <class T> struct name : bool_constant<(holds)> {}; \
    template <class T> constexpr bool name##_v = name<T>::value;
#define SHOAL_WITHOUT(name, pattern) \
    template <class T> struct name { typedef T type; }; \
    template <class T> struct name<pattern> { typedef T type; }; \
    template <class T> using name##_t = typename name<T>::type;
SHOAL_WITHOUT(remove_const, const T)
SHOAL_WITHOUT(remove_volatile, volatile T)
SHOAL_WITHOUT(remove_pointer, T *)
SHOAL_WITHOUT(remove_reference, T &)
template <class T> struct remove_reference<T &&> { typedef T type; };
template <class T> struct remove_cv : remove_const<remove_volatile_t<T>> {};
template <class T> using remove_cv_t = typename remove_cv<T>::type;

template <class T, class... Others> constexpr bool shoal_is_among = (is_same_v<remove_cv_t<T>, Others> || ...);
SHOAL_TEST(is_floating_point, (std::shoal_is_among<T, float, double>))
SHOAL_TEST(is_unsigned, (std::shoal_is_among<T, bool, unsigned char, unsigned short, unsigned, unsigned long, unsigned long long>) ||
                        ((std::shoal_is_among<T, char>) && (char)-1 > 0))
SHOAL_TEST(is_integral, is_unsigned_v<T> || (std::shoal_is_among<T, char, signed char, short, int, long, long long>))
SHOAL_TEST(is_arithmetic, is_integral_v<T> || is_floating_point_v<T>)
SHOAL_TEST(is_signed, is_arithmetic_v<T> && !is_unsigned_v<T>)
SHOAL_TEST(is_void, (std::shoal_is_among<T, void>))
SHOAL_TEST(is_const, (!is_same_v<T, remove_const_t<T>>))
SHOAL_TEST(is_reference, (!is_same_v<T, remove_reference_t<T>>))
SHOAL_TEST(is_pointer, (!is_same_v<remove_cv_t<T>, remove_pointer_t<remove_cv_t<T>>>))
SHOAL_TEST(is_enum, __is_enum(T))
SHOAL_TEST(is_class, __is_class(T))
SHOAL_TEST(is_trivially_copyable, __is_trivially_copyable(T))
#undef SHOAL_TEST
#undef SHOAL_WITHOUT

template <class T> T &&declval();
template <class...> using void_t = void;
template <class T> struct decay : remove_cv<remove_reference_t<T>> {};
template <class T, size_t count> struct decay<T[count]> { typedef T *type; };
template <class T, size_t count> struct decay<T (&)[count]> { typedef T *type; };
template <class T> using decay_t = typename decay<T>::type;
template <class A, class... Rest> struct common_type : decay<A> {};
template <class A, class B, class... Rest> struct common_type<A, B, Rest...>
    : common_type<decltype(true ? std::declval<decay_t<A>>() : std::declval<decay_t<B>>()), Rest...> {};
template <class... All> using common_type_t = typename common_type<All...>::type;
template <class T> struct underlying_type { typedef __underlying_type(T) type; };
template <class T> using underlying_type_t = typename underlying_type<T>::type;

#define SHOAL_WITH_SIGN(name, sign) \
    template <class T> struct name : conditional<sizeof(T) == 1, sign char, conditional_t<sizeof(T) == 2, sign short, \
        conditional_t<sizeof(T) == 4, sign int, \
        conditional_t<std::shoal_is_among<T, long, unsigned long>, sign long, sign long long>>>> {}; \
    template <class T> struct name<const T> { typedef const typename name<T>::type type; }; \
    template <class T> using name##_t = typename name<T>::type;
SHOAL_WITH_SIGN(make_signed, signed)
SHOAL_WITH_SIGN(make_unsigned, unsigned)
#undef SHOAL_WITH_SIGN

template <class A, class B> struct pair {
    A first;
    B second;
    constexpr pair() : first(), second() {}
    constexpr pair(A a, B b) : first(a), second(b) {}
    template <class C, class D> constexpr pair(const pair<C, D> &other) : first(other.first), second(other.second) {}
};
template <class A, class B> constexpr pair<A, B> make_pair(A a, B b) { return {a, b}; }
template <class To, class From> To bit_cast(const From &given) { To made; memcpy(&made, &given, sizeof made); return made; }

template <class T> __shoal_native__ struct initializer_list;
#ifdef SHOAL_TARGET_CUDA
template <class T> __shoal_native__ void move(T);
template <class T> __shoal_native__ void forward(T);
#else
template <class T> constexpr remove_reference_t<T> &&move(T &&given) { return (remove_reference_t<T> &&)given; }
template <class T> constexpr T &&forward(remove_reference_t<T> &given) { return (T &&)given; }
#endif
template <class T, size_t count> constexpr T *begin(T (&all)[count]) { return all; }
template <class T, size_t count> constexpr T *end(T (&all)[count]) { return all + count; }
template <class T, size_t count> constexpr size_t size(T (&)[count]) { return count; }
template <class T> constexpr T clamp(T given, T least, T most) { return given < least ? least : most < given ? most : given; }
/* clang-format on */

template <class T> void swap(T &a, T &b)
{
    T kept = a;
    a = b;
    b = kept;
}
} // namespace std

/* For std::min({a, b, c}). */
#define SHOAL_OF_A_LIST(name, beats)                                                               \
    template <class T, size_t count> constexpr T name(const T(&all)[count])                        \
    {                                                                                              \
        T best = all[0];                                                                           \
        for (const T &each : all)                                                                  \
            best = beats ? each : best;                                                            \
        return best;                                                                               \
    }
SHOAL_OF_A_LIST(min, each < best)
SHOAL_OF_A_LIST(max, best < each)
#undef SHOAL_OF_A_LIST
