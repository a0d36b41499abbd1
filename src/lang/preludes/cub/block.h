/* CUB's reductions and scans of a block. Each warp leaves its total in the storage, where it is
 * read after the last barrier. So to use the storage again without another is a race, as in CUB. */
/* clang-format off */
namespace cub
{
enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS,
    BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

/* The caller's warp, which is short if it is the last of a block that is no multiple of 32. */
inline shoal_lanes shoal_warp_of(int threads_)
{
    int rest_ = threads_ - shoal_rank() / 32 * 32;
    unsigned count_ = rest_ > 0 && rest_ < 32 ? rest_ : 32;
    return {~0U >> (32 - count_), (unsigned)shoal_rank() % 32, count_, 0, 1, true};
}

template <class T_, int warps_, class Join_>
T_ shoal_fold_warps(const shoal_slots<T_, warps_> &totals_, int count_, Join_ join_)
{
    T_ total_ = totals_.get_(0);
    for (int warp_ = 1; warp_ < count_; warp_++)
        total_ = join_(total_, totals_.get_(warp_));
    return total_;
}

template <class T_, int x_, BlockReduceAlgorithm algorithm_ = BLOCK_REDUCE_WARP_REDUCTIONS,
          int y_ = 1, int z_ = 1, int architecture_ = 0>
struct BlockReduce {
    static constexpr int threads_ = x_ * y_ * z_;
    struct TempStorage { shoal_slots<T_, (threads_ + 31) / 32> totals_; };
    SHOAL_COLLECTIVE(BlockReduce)

    /* Only the first thread gets the total. */
    template <class Join_> T_ Reduce(T_ value_, Join_ join_, int valid_ = threads_)
    {
        int rank_ = shoal_rank();
        value_ = shoal_reduce_lanes(shoal_warp_of(threads_), value_, join_, valid_ - rank_ / 32 * 32);
        if (rank_ % 32 == 0 && rank_ < threads_)
            storage_.totals_.put_(rank_ / 32, value_);
        __syncthreads();
        if (rank_ > 0)
            return value_;
        return shoal_fold_warps(storage_.totals_, ((valid_ < threads_ ? valid_ : threads_) + 31) / 32, join_);
    }
    template <int count_, class Join_> T_ Reduce(const T_ (&items_)[count_], Join_ join_)
    {
        return this->Reduce(shoal_fold(items_, join_), join_);
    }
    T_ Sum(T_ value_, int valid_ = threads_) { return this->Reduce(value_, std::plus<>(), valid_); }
    template <int count_> T_ Sum(const T_ (&items_)[count_]) { return this->Reduce(items_, std::plus<>()); }
};

template <class T_, int x_, BlockScanAlgorithm algorithm_ = BLOCK_SCAN_RAKING, int y_ = 1, int z_ = 1,
          int architecture_ = 0>
struct BlockScan {
    static constexpr int threads_ = x_ * y_ * z_, warps_ = (threads_ + 31) / 32;
    struct TempStorage { shoal_slots<T_, warps_> totals_; shoal_slots<T_, 1> start_; };
    SHOAL_COLLECTIVE(BlockScan)

    /* A scan's last argument may be a place for the total, or a function from the total to what comes
     * before the block. The first warp calls that, and its first lane's answer counts. */
    template <class Join_> const T_ *finish_(Join_, const T_ *initial_, T_ &) { return initial_; }
    template <class Join_> const T_ *finish_(Join_ join_, const T_ *initial_, T_ &, T_ &total_)
    {
        total_ = shoal_fold_warps(storage_.totals_, warps_, join_);
        return initial_;
    }
    template <class Join_, class Prefix_> const T_ *finish_(Join_ join_, const T_ *, T_ &room_, Prefix_ &prefix_)
    {
        if (shoal_rank() < 32)
            room_ = prefix_(shoal_fold_warps(storage_.totals_, warps_, join_));
        if (shoal_rank() == 0)
            storage_.start_.put_(0, room_);
        __syncthreads();
        room_ = storage_.start_.get_(0);
        return &room_;
    }

    /* The total of what has come so far, which at first is nothing. */
    struct running_ {
        T_ value_;
        bool has_value_;
        template <class Join_> void add_(const T_ &next_, Join_ join_)
        {
            value_ = has_value_ ? (T_)join_(value_, next_) : next_;
            has_value_ = true;
        }
    };

    template <bool is_inclusive_, int count_, class Join_, class... Last_>
    void scan_(const T_ (&in_)[count_], T_ *out_, const T_ *initial_, Join_ join_, Last_ &...last_)
    {
        const shoal_lanes lanes_ = shoal_warp_of(threads_);
        const int warp_ = shoal_rank() / 32;
        T_ in_warp_ = shoal_scan_lanes(lanes_, shoal_fold(in_, join_), join_);
        if (lanes_.rank_ == lanes_.count_ - 1)
            storage_.totals_.put_(warp_, in_warp_);
        in_warp_ = lanes_.shfl_up(in_warp_, 1);
        __syncthreads();

        T_ room_ = in_warp_;
        initial_ = finish_(join_, initial_, room_, last_...);
        running_ so_far_ = {initial_ ? *initial_ : room_, initial_ != nullptr};
        if (warp_ > 0)
            so_far_.add_(shoal_fold_warps(storage_.totals_, warp_, join_), join_);
        if (lanes_.rank_ > 0)
            so_far_.add_(in_warp_, join_);
        for (int at_ = 0; at_ < count_; at_++) {
            T_ before_ = so_far_.value_;
            so_far_.add_(in_[at_], join_);
            out_[at_] = is_inclusive_ ? so_far_.value_ : before_;
        }
    }

/* Each form, for one item and for several. The rest of the arguments are those of the form. */
#define SHOAL_SCANS(name, is_inclusive, types, parameters, ...) \
    template <SHOAL_LIST types> void name(T_ in_, T_ &out_ SHOAL_LIST parameters) \
    { \
        const T_ items_[] = {in_}; \
        scan_<is_inclusive>(items_, &out_, __VA_ARGS__); \
    } \
    template <int count_, SHOAL_LIST types> \
    void name(const T_ (&in_)[count_], T_ (&out_)[count_] SHOAL_LIST parameters) \
    { \
        scan_<is_inclusive>(in_, out_, __VA_ARGS__); \
    }
#define SHOAL_LIST(...) __VA_ARGS__
#define SHOAL_ALL_SCANS(kind, is_inclusive) \
    SHOAL_SCANS(kind##Scan, is_inclusive, (class Join_), (, Join_ join_), nullptr, join_) \
    SHOAL_SCANS(kind##Scan, is_inclusive, (class Join_, class Last_, class = joins_<Join_>), \
                (, Join_ join_, Last_ &last_), nullptr, join_, last_) \
    SHOAL_SCANS(kind##Scan, is_inclusive, (class Join_, class = joins_<Join_>), \
                (, T_ initial_, Join_ join_), &initial_, join_) \
    SHOAL_SCANS(kind##Scan, is_inclusive, (class Join_), \
                (, T_ initial_, Join_ join_, T_ &total_), &initial_, join_, total_) \
    SHOAL_SCANS(kind##Sum, is_inclusive, (class... Last_), (, Last_ &...last_), \
                is_inclusive ? nullptr : address_(T_()), std::plus<>(), last_...)

    static const T_ *address_(const T_ &temporary_) { return &temporary_; }
    /* Tells `(initial, join)` from `(join, total)`. */
    template <class Join_> using joins_ = decltype((*(Join_ *)nullptr)(*(T_ *)nullptr, *(T_ *)nullptr));
    SHOAL_ALL_SCANS(Inclusive, true)
    SHOAL_ALL_SCANS(Exclusive, false)
#undef SHOAL_ALL_SCANS
#undef SHOAL_LIST
#undef SHOAL_SCANS
};
} // namespace cub
/* clang-format on */
