/* <cuda/functional> and <cuda/std/functional>: the operations that reductions and sorts are given.
 */
#if defined(__cplusplus) && !defined(SHOAL_FUNCTIONAL)
#define SHOAL_FUNCTIONAL

/* clang-format off */
#define SHOAL_FUNCTOR(name, result) \
    template <class T_ = void> struct name { \
        constexpr auto operator()(const T_ &a_, const T_ &b_) const { return result; } \
    }; \
    template <> struct name<void> { \
        template <class A_, class B_> constexpr auto operator()(const A_ &a_, const B_ &b_) const { return result; } \
    };

namespace std
{
SHOAL_FUNCTOR(plus, a_ + b_)
SHOAL_FUNCTOR(multiplies, a_ * b_)
SHOAL_FUNCTOR(less, a_ < b_)
SHOAL_FUNCTOR(greater, a_ > b_)
} // namespace std

namespace cuda
{
SHOAL_FUNCTOR(maximum, a_ < b_ ? b_ : a_)
SHOAL_FUNCTOR(minimum, b_ < a_ ? b_ : a_)
} // namespace cuda
#undef SHOAL_FUNCTOR
/* clang-format on */

#endif
