/* <tuple> and <cuda/std/tuple>. */
#if defined(__cplusplus) && !defined(SHOAL_TUPLE)
#define SHOAL_TUPLE

/* clang-format off */
namespace std
{
template <class T_> struct tuple_size;
template <size_t at_, class T_> struct tuple_element;

template <class... All_> struct tuple {
    constexpr bool operator==(const tuple &) const { return true; }
    constexpr bool operator<(const tuple &) const { return false; }
};

template <class First_, class... Rest_> struct tuple<First_, Rest_...> {
    /* Structured bindings use these without naming them. */
    template <class T_> friend struct tuple_size;
    template <size_t at_, class T_> friend struct tuple_element;

    First_ first_;
    tuple<Rest_...> rest_;
    constexpr tuple() : first_(), rest_() {}
    constexpr tuple(First_ one_, Rest_... others_) : first_(one_), rest_(others_...) {}
    constexpr tuple(const tuple &) = default;
    template <class... Other_> constexpr tuple(const tuple<Other_...> &b_) : first_(b_.first_), rest_(b_.rest_) {}
    constexpr tuple &operator=(const tuple &b_) { return first_ = b_.first_, rest_ = b_.rest_, *this; }
    template <class... Other_> constexpr tuple &operator=(const tuple<Other_...> &b_) { return first_ = b_.first_, rest_ = b_.rest_, *this; }
    template <class A_, class B_> constexpr tuple &operator=(const pair<A_, B_> &b_) { return first_ = b_.first, rest_.first_ = b_.second, *this; }
    constexpr bool operator==(const tuple &b_) const { return first_ == b_.first_ && rest_ == b_.rest_; }
    constexpr bool operator!=(const tuple &b_) const { return !(*this == b_); }
    constexpr bool operator<(const tuple &b_) const { return first_ < b_.first_ || (!(b_.first_ < first_) && rest_ < b_.rest_); }
    template <size_t at_> constexpr auto &get() & { if constexpr (at_ == 0) return first_; else return rest_.template get<at_ - 1>(); }
    template <size_t at_> constexpr auto &get() const & { if constexpr (at_ == 0) return first_; else return rest_.template get<at_ - 1>(); }
    template <size_t at_> constexpr auto &&get() && { return (typename tuple_element<at_, tuple>::type &&)this->template get<at_>(); }
};

template <class... All_> struct tuple_size<tuple<All_...>> { static constexpr size_t value = sizeof...(All_); };
template <class T_> struct tuple_size<const T_> : tuple_size<T_> {};
template <size_t at_, class First_, class... Rest_> struct tuple_element<at_, tuple<First_, Rest_...>> : tuple_element<at_ - 1, tuple<Rest_...>> {};
template <class First_, class... Rest_> struct tuple_element<0, tuple<First_, Rest_...>> { typedef First_ type; };
template <size_t at_, class T_> struct tuple_element<at_, const T_> { typedef const typename tuple_element<at_, T_>::type type; };

template <size_t at_, class... All_> constexpr auto &get(tuple<All_...> &all_) { return all_.template get<at_>(); }
template <size_t at_, class... All_> constexpr auto &get(const tuple<All_...> &all_) { return all_.template get<at_>(); }
template <class... All_> constexpr tuple<All_...> make_tuple(All_... all_) { return {all_...}; }
template <class... All_> constexpr tuple<All_ &...> tie(All_ &...all_) { return {all_...}; }
} // namespace std
/* clang-format on */

#endif
