/* Every header of CUB: what its collectives share. They have CUB's documented interface, and one
 * plain algorithm each. No name without a final underscore is called bare, since that would bring
 * in a host's function of that name. */
#if defined(__cplusplus) && !defined(SHOAL_CUB)
#define SHOAL_CUB

#include <cooperative_groups.h>
#include <cuda/functional>

/* That of the toolkit that CUDA_VERSION names. */
#define CUB_VERSION 200001
#define CUB_PTX_WARP_THREADS 32
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))

/* clang-format off */
namespace cub
{
struct NullType {};

template <class Key_, class Value_> struct KeyValuePair {
    typedef Key_ Key;
    typedef Value_ Value;
    Key_ key;
    Value_ value;
    KeyValuePair() = default;
    KeyValuePair(const Key_ &key_, const Value_ &value_) : key(key_), value(value_) {}
};

struct Sum : std::plus<> {};
struct Max : cuda::maximum<> {};
struct Min : cuda::minimum<> {};

/* Of equal values, the one with the lesser key wins. */
template <bool seeks_most_> struct shoal_best {
    template <class Pair_> Pair_ operator()(const Pair_ &a_, const Pair_ &b_) const
    {
        bool is_better_ = seeks_most_ ? b_.value > a_.value : b_.value < a_.value;
        return is_better_ || (b_.value == a_.value && b_.key < a_.key) ? b_ : a_;
    }
};
struct ArgMax : shoal_best<true> {};
struct ArgMin : shoal_best<false> {};

inline int shoal_rank() { return cooperative_groups::shoal_rank_in_block(); }
inline unsigned LaneId() { return shoal_rank() % 32; }

/* Bytes, so that block memory and unions can hold a type that has a constructor. */
template <class T_, int count_> struct shoal_slots {
    __align__(alignof(T_)) unsigned char bytes_[count_ * sizeof(T_)];
    void put_(int at_, const T_ &value_) { memcpy(bytes_ + at_ * sizeof(T_), &value_, sizeof(T_)); }
    T_ get_(int at_) const
    {
        T_ value_;
        memcpy((void *)&value_, bytes_ + at_ * sizeof(T_), sizeof(T_));
        return value_;
    }
};

/* A collective that is given no storage has its own. */
#define SHOAL_COLLECTIVE(name) \
    TempStorage &storage_; \
    static TempStorage &own_storage_() { __shared__ TempStorage temp_storage; return temp_storage; } \
    name() : storage_(own_storage_()) {} \
    name(TempStorage &given_) : storage_(given_) {}

template <class T_, int count_, class Join_> T_ shoal_fold(const T_ (&items_)[count_], Join_ join_)
{
    T_ total_ = items_[0];
    for (int at_ = 1; at_ < count_; at_++)
        total_ = join_(total_, items_[at_]);
    return total_;
}
} // namespace cub
/* clang-format on */

#include <shoal/cub/warp.h>

#include <shoal/cub/block.h>
#include <shoal/cub/movement.h>
#include <shoal/cub/sort.h>
#undef SHOAL_COLLECTIVE

#endif
