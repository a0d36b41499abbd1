/* <complex>, <cuda/std/complex> and <thrust/complex.h>, as one class with the alignment of the last
 * two. Infinities get no special care. */
#if defined(__cplusplus) && !defined(SHOAL_COMPLEX_CLASS)
#define SHOAL_COMPLEX_CLASS

/* clang-format off */
#define SHOAL_OPERATOR(sign, both, left, right) \
    friend constexpr complex operator sign(const complex &a_, const complex &b_) { return both; } \
    friend constexpr complex operator sign(const complex &a_, T_ b_) { return left; } \
    friend constexpr complex operator sign(T_ a_, const complex &b_) { return right; } \
    constexpr complex &operator sign##=(const complex &b_) { return *this = *this sign b_; } \
    constexpr complex &operator sign##=(T_ b_) { return *this = *this sign b_; }

namespace std
{
template <class T_> struct alignas(2 * sizeof(T_)) complex {
    typedef T_ value_type;
    T_ re_, im_;
    constexpr complex(T_ a_ = 0, T_ b_ = 0) : re_(a_), im_(b_) {}
    template <class U_> constexpr complex(const complex<U_> &a_) : re_(a_.re_), im_(a_.im_) {}
    constexpr T_ real() const { return re_; }
    constexpr T_ imag() const { return im_; }
    constexpr void real(T_ a_) { re_ = a_; }
    constexpr void imag(T_ a_) { im_ = a_; }

    /* Smith's method, which squares nothing. */
    constexpr complex over_(const complex &b_) const
    {
        bool is_wide_ = (b_.re_ < 0 ? -b_.re_ : b_.re_) >= (b_.im_ < 0 ? -b_.im_ : b_.im_);
        T_ slope_ = is_wide_ ? b_.im_ / b_.re_ : b_.re_ / b_.im_;
        return is_wide_ ? complex(re_ + im_ * slope_, im_ - re_ * slope_) / (b_.re_ + b_.im_ * slope_)
                        : complex(re_ * slope_ + im_, im_ * slope_ - re_) / (b_.re_ * slope_ + b_.im_);
    }
    SHOAL_OPERATOR(+, complex(a_.re_ + b_.re_, a_.im_ + b_.im_), complex(a_.re_ + b_, a_.im_), b_ + a_)
    SHOAL_OPERATOR(-, complex(a_.re_ - b_.re_, a_.im_ - b_.im_), complex(a_.re_ - b_, a_.im_), -b_ + a_)
    SHOAL_OPERATOR(*, complex(a_.re_ * b_.re_ - a_.im_ * b_.im_, a_.re_ * b_.im_ + a_.im_ * b_.re_),
                   complex(a_.re_ * b_, a_.im_ * b_), b_ * a_)
    SHOAL_OPERATOR(/, a_.over_(b_), complex(a_.re_ / b_, a_.im_ / b_), complex(a_).over_(b_))
    constexpr complex operator+() const { return *this; }
    constexpr complex operator-() const { return {-re_, -im_}; }
    friend constexpr bool operator==(const complex &a_, const complex &b_) { return a_.re_ == b_.re_ && a_.im_ == b_.im_; }
    friend constexpr bool operator!=(const complex &a_, const complex &b_) { return !(a_ == b_); }
};

template <class T_> constexpr T_ real(const complex<T_> &z_) { return z_.re_; }
template <class T_> constexpr T_ imag(const complex<T_> &z_) { return z_.im_; }
template <class T_> constexpr T_ norm(const complex<T_> &z_) { return z_.re_ * z_.re_ + z_.im_ * z_.im_; }
template <class T_> constexpr complex<T_> conj(const complex<T_> &z_) { return {z_.re_, -z_.im_}; }
template <class T_> T_ arg(const complex<T_> &z_) { return ::atan2(z_.im_, z_.re_); }
template <class T_> complex<T_> polar(T_ size_, T_ angle_ = 0) { return {size_ * ::cos(angle_), size_ * ::sin(angle_)}; }
} // namespace std
#undef SHOAL_OPERATOR

/* These stand beside the functions of real numbers, which is where std::sqrt is looked for. */
#define SHOAL_OF_COMPLEX(name) template <class T_> std::complex<T_> name(const std::complex<T_> &z_)
template <class T_> T_ abs(const std::complex<T_> &z_) { return hypot(z_.re_, z_.im_); }
SHOAL_OF_COMPLEX(exp) { return std::polar<T_>(exp(z_.re_), z_.im_); }
SHOAL_OF_COMPLEX(log) { return {log(hypot(z_.re_, z_.im_)), atan2(z_.im_, z_.re_)}; }
SHOAL_OF_COMPLEX(sin) { return {sin(z_.re_) * cosh(z_.im_), cos(z_.re_) * sinh(z_.im_)}; }
SHOAL_OF_COMPLEX(cos) { return {cos(z_.re_) * cosh(z_.im_), -sin(z_.re_) * sinh(z_.im_)}; }
SHOAL_OF_COMPLEX(sinh) { return {sinh(z_.re_) * cos(z_.im_), cosh(z_.re_) * sin(z_.im_)}; }
SHOAL_OF_COMPLEX(cosh) { return {cosh(z_.re_) * cos(z_.im_), sinh(z_.re_) * sin(z_.im_)}; }
SHOAL_OF_COMPLEX(sqrt)
{
    T_ larger_ = sqrt(hypot(z_.re_, z_.im_) / 2 + fabs(z_.re_) / 2);
    T_ smaller_ = larger_ == 0 ? 0 : fabs(z_.im_) / (2 * larger_);
    return {z_.re_ < 0 ? smaller_ : larger_, copysign(z_.re_ < 0 ? larger_ : smaller_, z_.im_)};
}
#undef SHOAL_OF_COMPLEX
template <class T_, class Power_> std::complex<T_> pow(const std::complex<T_> &z_, const Power_ &power_)
{
    return z_ == T_() ? std::complex<T_>(power_ == Power_()) : exp(log(z_) * std::complex<T_>(power_));
}

namespace cuda {} /* so that a parameter may be a cuda::std::complex */

namespace thrust
{
using std::complex;
using std::norm;
using std::conj;
using std::arg;
using std::polar;
using ::abs;
using ::exp;
using ::log;
using ::sin;
using ::cos;
using ::sinh;
using ::cosh;
using ::sqrt;
using ::pow;
} // namespace thrust
/* clang-format on */

#endif
