/* <cooperative_groups.h>, for blocks and their tiles. It serves CUDA too, where NVRTC has no
 * headers. Its templates' parameters have names that a program's macros are unlikely to. */
#if defined(__cplusplus) && !defined(SHOAL_GROUPS)
#define SHOAL_GROUPS

/* A macro, so that the lanes in one branch are told from those in another. */
#define coalesced_threads() shoal_coalesce(__activemask())

/* clang-format off */
namespace cooperative_groups
{
inline unsigned shoal_rank_in_block()
{
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

struct thread_block {
    static void sync() { __syncthreads(); }
    static unsigned thread_rank() { return shoal_rank_in_block(); }
    static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned size() { return num_threads(); }
    static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    static dim3 group_dim() { return dim_threads(); }
};

inline thread_block this_thread_block() { return {}; }

template <unsigned... Sizes_> struct block_tile_memory {};
template <class Memory_> thread_block this_thread_block(Memory_ &) { return {}; }

template <bool can_sync_ = false> struct shoal_grid {
    typedef unsigned long long count_;
    static void sync()
    {
        static_assert(can_sync_, "blocks can't wait for each other; end the kernel here, and launch the rest as another");
    }
    static bool is_valid() { return false; }
    static count_ num_blocks() { return (count_)gridDim.x * gridDim.y * gridDim.z; }
    static count_ block_rank()
    {
        return blockIdx.x + gridDim.x * (blockIdx.y + (count_)gridDim.y * blockIdx.z);
    }
    static count_ thread_rank()
    {
        return block_rank() * blockDim.x * blockDim.y * blockDim.z + shoal_rank_in_block();
    }
    static count_ num_threads() { return num_blocks() * blockDim.x * blockDim.y * blockDim.z; }
    static count_ size() { return num_threads(); }
    static dim3 block_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    static dim3 group_dim() { return dim_blocks(); }
};

typedef shoal_grid<> grid_group;
inline grid_group this_grid() { return {}; }

/* Any set of a warp's lanes. Those of a tile are a run, whose length is a power of two. */
struct coalesced_group {
    unsigned mask_, rank_, count_, meta_rank_, meta_count_;
    bool is_tile_;

    void sync() const { __syncwarp(mask_); }
    unsigned thread_rank() const { return rank_; }
    unsigned num_threads() const { return count_; }
    unsigned size() const { return count_; }
    unsigned meta_group_rank() const { return meta_rank_; }
    unsigned meta_group_size() const { return meta_count_; }

    unsigned lane_of_(unsigned wanted_) const
    {
        if (is_tile_)
            return shoal_rank_in_block() % 32 - rank_ + wanted_;
        unsigned rest_ = mask_;
        for (; wanted_ > 0; wanted_--)
            rest_ &= rest_ - 1;
        return __ffs(rest_) - 1;
    }

    template <class T_> T_ shfl(T_ value_, unsigned source_) const
    {
        unsigned words_[(sizeof(T_) + 3) / 4] = {};
        memcpy(words_, &value_, sizeof(T_));
        for (unsigned &word_ : words_)
            word_ = __shfl_sync(mask_, word_, lane_of_(source_ % count_));
        memcpy((void *)&value_, words_, sizeof(T_));
        return value_;
    }
    template <class T_> T_ shfl_down(T_ value_, unsigned by_) const
    {
        return shfl(value_, by_ < count_ - rank_ ? rank_ + by_ : rank_);
    }
    template <class T_> T_ shfl_up(T_ value_, unsigned by_) const
    {
        return shfl(value_, by_ <= rank_ ? rank_ - by_ : rank_);
    }
    template <class T_> T_ shfl_xor(T_ value_, unsigned flip_) const
    {
        return shfl(value_, (rank_ ^ flip_) < count_ ? rank_ ^ flip_ : rank_);
    }

    /* From a bit for each lane to a bit for each rank. */
    unsigned by_rank_(unsigned lanes_) const
    {
        if (is_tile_)
            return (lanes_ & mask_) >> lane_of_(0);
        unsigned ranks_ = 0;
        for (unsigned each_ = 0; each_ < count_; each_++)
            ranks_ |= (lanes_ >> lane_of_(each_) & 1) << each_;
        return ranks_;
    }
    unsigned ballot(int vote_) const { return by_rank_(__ballot_sync(mask_, vote_)); }
    int any(int vote_) const { return __any_sync(mask_, vote_); }
    int all(int vote_) const { return __all_sync(mask_, vote_); }
    template <class T_> unsigned match_any(T_ value_) const
    {
        return by_rank_(__match_any_sync(mask_, value_));
    }
    template <class T_> unsigned match_all(T_ value_, int &are_equal_) const
    {
        return by_rank_(__match_all_sync(mask_, value_, &are_equal_));
    }
};

inline coalesced_group shoal_coalesce(unsigned mask_)
{
    unsigned below_ = mask_ & ((1U << shoal_rank_in_block() % 32) - 1);
    return {mask_, (unsigned)__popc(below_), (unsigned)__popc(mask_), 0, 1, false};
}

template <class Parent_> coalesced_group shoal_tile_of(const Parent_ &parent_, unsigned count_)
{
    unsigned rank_ = parent_.thread_rank() % count_;
    unsigned mask_ = ~0U >> (32 - count_) << (shoal_rank_in_block() % 32 - rank_);
    return {mask_, rank_, count_, (unsigned)parent_.thread_rank() / count_,
            ((unsigned)parent_.size() + count_ - 1) / count_, true};
}

/* A tile of several warps. They meet at the block's barrier, so all such tiles must go in step. */
struct shoal_warps {
    unsigned rank_, count_, meta_rank_, meta_count_;

    template <class Parent_> static shoal_warps cut_(const Parent_ &parent_, unsigned count_)
    {
        unsigned rank_ = parent_.thread_rank();
        return {rank_ % count_, count_, rank_ / count_, (unsigned)parent_.size() / count_};
    }
    void sync() const { __syncthreads(); }
    unsigned thread_rank() const { return rank_; }
    unsigned meta_group_rank() const { return meta_rank_; }
    unsigned meta_group_size() const { return meta_count_; }
    coalesced_group warp_() const { return shoal_tile_of(thread_block(), 32); }

    /* Joins what one lane of each warp gives, over some of the tile's warps. */
    template <class T_, class Join_>
    T_ fold_(T_ value_, bool gives_, unsigned first_, unsigned end_, Join_ join_) const
    {
        __shared__ unsigned slots_[32][(sizeof(T_) + 3) / 4];
        unsigned start_ = (shoal_rank_in_block() - rank_) / 32;
        if (gives_)
            memcpy(slots_[start_ + rank_ / 32], &value_, sizeof(T_));
        __syncthreads();
        T_ next_ = value_;
        for (unsigned each_ = first_; each_ < end_; each_++) {
            memcpy((void *)&next_, slots_[start_ + each_], sizeof(T_));
            value_ = each_ == first_ ? next_ : join_(value_, next_);
        }
        __syncthreads();
        return value_;
    }
    template <class T_> T_ shfl(T_ value_, unsigned source_) const
    {
        source_ %= count_;
        return fold_(value_, rank_ == source_, source_ / 32, source_ / 32 + 1,
                     [](T_ only_, T_) { return only_; });
    }
    int any(int vote_) const
    {
        return fold_(warp_().any(vote_), rank_ % 32 == 0, 0, count_ / 32,
                     [](int a_, int b_) { return a_ | b_; });
    }
    int all(int vote_) const { return !any(!vote_); }
};

template <bool is_wide_> struct shoal_tile_kind { typedef coalesced_group type_; };
template <> struct shoal_tile_kind<true> { typedef shoal_warps type_; };

template <unsigned Size_, class Parent_ = void>
struct thread_block_tile : shoal_tile_kind<(Size_ > 32)>::type_ {
    static_assert(Size_ > 0 && Size_ <= 1024 && (Size_ & (Size_ - 1)) == 0,
                  "a tile's size is a power of two, up to 1,024");
    typedef typename shoal_tile_kind<(Size_ > 32)>::type_ kind_;
    thread_block_tile(const kind_ &threads_) : kind_(threads_) {}
    static constexpr unsigned num_threads() { return Size_; }
    static constexpr unsigned size() { return Size_; }
};

template <unsigned Size_, class Parent_>
thread_block_tile<Size_> tiled_partition(const Parent_ &parent_)
{
    if constexpr (Size_ > 32)
        return shoal_warps::cut_(parent_, Size_);
    else
        return shoal_tile_of(parent_, Size_);
}

inline thread_block_tile<1> this_thread() { return tiled_partition<1>(thread_block()); }

inline coalesced_group binary_partition(const coalesced_group &parent_, bool side_)
{
    unsigned yes_ = __ballot_sync(parent_.mask_, side_);
    return shoal_coalesce(parent_.mask_ & (side_ ? yes_ : ~yes_));
}

inline coalesced_group labeled_partition(const coalesced_group &parent_, int label_)
{
    return shoal_coalesce(__match_any_sync(parent_.mask_, label_));
}

/* A block or some lanes, whichever it is given. */
struct thread_group {
    coalesced_group lanes_;
    thread_group(const coalesced_group &given_) : lanes_(given_) {}
    thread_group(const thread_block &whole_)
        : lanes_{0, whole_.thread_rank(), whole_.size(), 0, 1, false} {}
    thread_group(const shoal_warps &wide_) : lanes_{0, wide_.rank_, wide_.count_, 0, 1, false} {}
    void sync() const { lanes_.mask_ ? lanes_.sync() : thread_block::sync(); }
    unsigned thread_rank() const { return lanes_.rank_; }
    unsigned num_threads() const { return lanes_.count_; }
    unsigned size() const { return lanes_.count_; }
};

template <class Parent_> coalesced_group tiled_partition(const Parent_ &parent_, unsigned count_)
{
    return shoal_tile_of(parent_, count_);
}

template <class Group_> void sync(const Group_ &group_) { group_.sync(); }
template <class Group_> void synchronize(const Group_ &group_) { group_.sync(); }
template <class Group_> auto thread_rank(const Group_ &group_) { return group_.thread_rank(); }
template <class Group_> auto group_size(const Group_ &group_) { return group_.size(); }

#define SHOAL_OPERATION(name, result) \
    template <class T_> struct name { T_ operator()(T_ a_, T_ b_) const { return result; } };
SHOAL_OPERATION(plus, a_ + b_)
SHOAL_OPERATION(less, b_ < a_ ? b_ : a_)
SHOAL_OPERATION(greater, a_ < b_ ? b_ : a_)
SHOAL_OPERATION(bit_and, a_ & b_)
SHOAL_OPERATION(bit_or, a_ | b_)
SHOAL_OPERATION(bit_xor, a_ ^ b_)
#undef SHOAL_OPERATION

template <class T_, class Join_ = plus<T_>>
T_ inclusive_scan(const coalesced_group &group_, T_ value_, Join_ join_ = {})
{
    for (unsigned by_ = 1; by_ < group_.count_; by_ *= 2) {
        T_ before_ = group_.shfl_up(value_, by_);
        if (by_ <= group_.rank_)
            value_ = join_(before_, value_);
    }
    return value_;
}

template <class T_, class Join_ = plus<T_>>
T_ exclusive_scan(const coalesced_group &group_, T_ value_, Join_ join_ = {})
{
    T_ before_ = group_.shfl_up(inclusive_scan(group_, value_, join_), 1);
    return group_.rank_ ? before_ : T_();
}

template <class T_, class Join_> T_ reduce(const coalesced_group &group_, T_ value_, Join_ join_)
{
    if (!group_.is_tile_)
        return group_.shfl(inclusive_scan(group_, value_, join_), group_.count_ - 1);
    for (unsigned flip_ = group_.count_ / 2; flip_ > 0; flip_ /= 2)
        value_ = join_(value_, group_.shfl_xor(value_, flip_));
    return value_;
}

template <class T_, class Join_> T_ reduce(const shoal_warps &group_, T_ value_, Join_ join_)
{
    value_ = reduce(group_.warp_(), value_, join_);
    return group_.fold_(value_, group_.rank_ % 32 == 0, 0, group_.count_ / 32, join_);
}

template <class T_, class Join_ = plus<T_>>
T_ inclusive_scan(const shoal_warps &group_, T_ value_, Join_ join_ = {})
{
    value_ = inclusive_scan(group_.warp_(), value_, join_);
    T_ before_ = group_.fold_(value_, group_.rank_ % 32 == 31, 0, group_.rank_ / 32, join_);
    return group_.rank_ < 32 ? value_ : join_(before_, value_);
}

template <class T_, class Join_ = plus<T_>>
T_ exclusive_scan(const shoal_warps &group_, T_ value_, Join_ join_ = {})
{
    value_ = inclusive_scan(group_.warp_(), value_, join_);
    T_ before_ = group_.fold_(value_, group_.rank_ % 32 == 31, 0, group_.rank_ / 32, join_);
    value_ = group_.warp_().shfl_up(value_, 1);
    if (group_.rank_ < 32)
        return group_.rank_ ? value_ : T_();
    return group_.rank_ % 32 ? join_(before_, value_) : before_;
}

/* Each thread copies its share at once, so a wait has only to let the group meet. */
template <class Group_, class T_>
void memcpy_async(const Group_ &group_, T_ *to_, const T_ *from_, size_t bytes_)
{
    for (size_t at_ = group_.thread_rank() * sizeof(T_); at_ < bytes_; at_ += group_.size() * sizeof(T_))
        memcpy((char *)to_ + at_, (const char *)from_ + at_,
               bytes_ - at_ < sizeof(T_) ? bytes_ - at_ : sizeof(T_));
}
template <class Group_, class T_>
void memcpy_async(const Group_ &group_, T_ *to_, size_t room_, const T_ *from_, size_t count_)
{
    memcpy_async(group_, to_, from_, (room_ < count_ ? room_ : count_) * sizeof(T_));
}
template <class Group_> void wait(const Group_ &group_) { group_.sync(); }
template <unsigned Pending_, class Group_> void wait_prior(const Group_ &group_) { group_.sync(); }
} // namespace cooperative_groups
/* clang-format on */

#endif
