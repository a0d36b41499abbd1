/* <cuda/atomic>, for numbers of 32 and 64 bits. Each operation is one of CUDA's atomics, with a
 * fence on the sides that its order asks for. An atomic of the whole device serves for any scope.
 */
#if defined(__cplusplus) && !defined(SHOAL_ATOMIC_CLASSES)
#define SHOAL_ATOMIC_CLASSES

/* clang-format off */
#define SHOAL_ORDERS \
    typedef int memory_order; \
    constexpr int memory_order_relaxed = 0; \
    constexpr int memory_order_acquire = 1; \
    constexpr int memory_order_release = 2; \
    constexpr int memory_order_acq_rel = 3; \
    constexpr int memory_order_seq_cst = 7;

namespace std
{
SHOAL_ORDERS
}

namespace cuda
{
SHOAL_ORDERS
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };

inline void atomic_thread_fence(int order_, thread_scope = thread_scope_system)
{
    if (order_ != memory_order_relaxed)
        __threadfence();
}

template <size_t bytes_> struct shoal_word { typedef unsigned type_; };
template <> struct shoal_word<8> { typedef unsigned long long type_; };

template <class T_, thread_scope = thread_scope_system> struct atomic_ref {
    static_assert(sizeof(T_) == 4 || sizeof(T_) == 8, "an atomic needs a number of 32 or 64 bits");
    typedef typename shoal_word<sizeof(T_)>::type_ word_;
    word_ *at_;

    explicit atomic_ref(T_ &number_) : at_((word_ *)&number_) {}

    static word_ bits_of_(T_ value_) { word_ bits_; memcpy(&bits_, &value_, sizeof bits_); return bits_; }
    static T_ value_of_(word_ bits_) { T_ value_; memcpy(&value_, &bits_, sizeof bits_); return value_; }

    /* Stores `next_` of the old value, and returns that value. */
    template <class Next_> T_ update_(int order_, Next_ next_) const
    {
        atomic_thread_fence(order_ & memory_order_release);
        word_ expected_, found_ = atomicCAS(at_, 0, 0);
        do {
            expected_ = found_;
            found_ = atomicCAS(at_, expected_, bits_of_(next_(value_of_(expected_))));
        } while (found_ != expected_);
        atomic_thread_fence(order_ & memory_order_acquire);
        return value_of_(found_);
    }

#define SHOAL_UPDATE_BY(name, next) \
    T_ name(T_ by_, int order_ = memory_order_seq_cst) const \
    { \
        return update_(order_, [by_](T_ old_) { return next; }); \
    }
    SHOAL_UPDATE_BY(exchange, by_)
    SHOAL_UPDATE_BY(fetch_add, old_ + by_)
    SHOAL_UPDATE_BY(fetch_sub, old_ - by_)
    SHOAL_UPDATE_BY(fetch_and, old_ & by_)
    SHOAL_UPDATE_BY(fetch_or, old_ | by_)
    SHOAL_UPDATE_BY(fetch_xor, old_ ^ by_)
    SHOAL_UPDATE_BY(fetch_min, by_ < old_ ? by_ : old_)
    SHOAL_UPDATE_BY(fetch_max, old_ < by_ ? by_ : old_)
#undef SHOAL_UPDATE_BY

    T_ load(int order_ = memory_order_seq_cst) const { return update_(order_, [](T_ old_) { return old_; }); }
    void store(T_ value_, int order_ = memory_order_seq_cst) const { exchange(value_, order_); }
    bool compare_exchange_strong(T_ &expected_, T_ value_, int order_ = memory_order_seq_cst,
                                 int failing_order_ = memory_order_relaxed) const
    {
        word_ wanted_ = bits_of_(expected_);
        expected_ = update_(order_ | failing_order_,
                            [=](T_ old_) { return bits_of_(old_) == wanted_ ? value_ : old_; });
        return bits_of_(expected_) == wanted_;
    }
    template <class... Orders_> bool compare_exchange_weak(T_ &expected_, T_ value_, Orders_... orders_) const
    {
        return compare_exchange_strong(expected_, value_, orders_...);
    }

    operator T_() const { return load(); }
    T_ operator=(T_ value_) const { store(value_); return value_; }
    T_ operator+=(T_ by_) const { return fetch_add(by_) + by_; }
    T_ operator-=(T_ by_) const { return fetch_sub(by_) - by_; }
    T_ operator++() const { return *this += 1; }
    T_ operator--() const { return *this -= 1; }
    T_ operator++(int) const { return fetch_add(1); }
    T_ operator--(int) const { return fetch_sub(1); }
};
} // namespace cuda
#undef SHOAL_ORDERS
/* clang-format on */

#endif
