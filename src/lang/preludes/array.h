/* <array> and <cuda/std/array>. */
#if defined(__cplusplus) && !defined(SHOAL_ARRAY_CLASS)
#define SHOAL_ARRAY_CLASS

/* clang-format off */
namespace std
{
template <class T_, size_t count_> struct array {
    T_ items_[count_];
    constexpr T_ &operator[](size_t at_) { return items_[at_]; }
    constexpr const T_ &operator[](size_t at_) const { return items_[at_]; }
    constexpr T_ *data() { return items_; }
    constexpr const T_ *data() const { return items_; }
    constexpr T_ *begin() { return items_; }
    constexpr const T_ *begin() const { return items_; }
    constexpr T_ *end() { return items_ + count_; }
    constexpr const T_ *end() const { return items_ + count_; }
    constexpr T_ &front() { return items_[0]; }
    constexpr const T_ &front() const { return items_[0]; }
    constexpr T_ &back() { return items_[count_ - 1]; }
    constexpr const T_ &back() const { return items_[count_ - 1]; }
    static constexpr size_t size() { return count_; }
    void fill(const T_ &with_) { for (T_ &item_ : items_) item_ = with_; }
};
} // namespace std
/* clang-format on */

#endif
