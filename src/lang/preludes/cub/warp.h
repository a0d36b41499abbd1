/* CUB's collectives of a warp. They are made of shuffles, and leave their storage alone. */
/* clang-format off */
namespace cub
{
typedef cooperative_groups::coalesced_group shoal_lanes;

/* A warp holds several logical warps only if their width is a power of two. */
inline shoal_lanes shoal_logical_warp(unsigned width_)
{
    unsigned lane_ = shoal_rank() % 32, first_ = width_ & (width_ - 1) ? 0 : lane_ / width_ * width_;
    return {~0U >> (32 - width_) << first_, lane_ - first_, width_, 0, 1, true};
}

/* Each lane gets the total from itself to just before `end_`. */
template <class T_, class Join_>
T_ shoal_reduce_lanes(const shoal_lanes &lanes_, T_ value_, Join_ join_, int end_)
{
    for (unsigned by_ = 1; by_ < lanes_.count_; by_ *= 2) {
        T_ after_ = lanes_.shfl_down(value_, by_);
        if ((int)(lanes_.rank_ + by_) < end_ && lanes_.rank_ + by_ < lanes_.count_)
            value_ = join_(value_, after_);
    }
    return value_;
}

template <class T_, class Join_> T_ shoal_scan_lanes(const shoal_lanes &lanes_, T_ value_, Join_ join_)
{
    for (unsigned by_ = 1; by_ < lanes_.count_; by_ *= 2) {
        T_ before_ = lanes_.shfl_up(value_, by_);
        if (by_ <= lanes_.rank_)
            value_ = join_(before_, value_);
    }
    return value_;
}

template <class T_, int width_ = 32, int architecture_ = 0> struct WarpReduce {
    static_assert(width_ > 0 && width_ <= 32, "a logical warp has from 1 to 32 threads");
    struct TempStorage {};
    shoal_lanes lanes_;
    WarpReduce(TempStorage &) : lanes_(shoal_logical_warp(width_)) {}

    template <class Join_> T_ Reduce(T_ value_, Join_ join_, int valid_ = width_)
    {
        return shoal_reduce_lanes(lanes_, value_, join_, valid_);
    }
    template <int count_, class Join_> T_ Reduce(const T_ (&items_)[count_], Join_ join_)
    {
        return this->Reduce(shoal_fold(items_, join_), join_);
    }
    T_ Sum(T_ value_, int valid_ = width_) { return this->Reduce(value_, std::plus<>(), valid_); }
    T_ Max(T_ value_, int valid_ = width_) { return this->Reduce(value_, cuda::maximum<>(), valid_); }
    T_ Min(T_ value_, int valid_ = width_) { return this->Reduce(value_, cuda::minimum<>(), valid_); }
    template <int count_> T_ Sum(const T_ (&items_)[count_]) { return this->Reduce(items_, std::plus<>()); }

    template <class Join_> T_ by_segments_(T_ value_, unsigned tails_, Join_ join_)
    {
        tails_ = (tails_ | 1U << (width_ - 1)) >> lanes_.rank_;
        return this->Reduce(value_, join_, lanes_.rank_ + __ffs(tails_));
    }
    template <class Flag_, class Join_> T_ HeadSegmentedReduce(T_ value_, Flag_ is_head_, Join_ join_)
    {
        return by_segments_(value_, lanes_.ballot(!!is_head_) >> 1, join_);
    }
    template <class Flag_, class Join_> T_ TailSegmentedReduce(T_ value_, Flag_ is_tail_, Join_ join_)
    {
        return by_segments_(value_, lanes_.ballot(!!is_tail_), join_);
    }
    template <class Flag_> T_ HeadSegmentedSum(T_ value_, Flag_ is_head_)
    {
        return this->HeadSegmentedReduce(value_, is_head_, std::plus<>());
    }
    template <class Flag_> T_ TailSegmentedSum(T_ value_, Flag_ is_tail_)
    {
        return this->TailSegmentedReduce(value_, is_tail_, std::plus<>());
    }
};

template <class T_, int width_ = 32, int architecture_ = 0> struct WarpScan {
    static_assert(width_ > 0 && width_ <= 32, "a logical warp has from 1 to 32 threads");
    struct TempStorage {};
    shoal_lanes lanes_;
    WarpScan(TempStorage &) : lanes_(shoal_logical_warp(width_)) {}

    T_ Broadcast(T_ value_, unsigned source_) { return lanes_.shfl(value_, source_); }

    template <class Join_> void Scan(T_ in_, T_ &inclusive_, T_ &exclusive_, Join_ join_)
    {
        inclusive_ = shoal_scan_lanes(lanes_, in_, join_);
        exclusive_ = lanes_.shfl_up(inclusive_, 1);
    }
    template <class Join_> void Scan(T_ in_, T_ &inclusive_, T_ &exclusive_, T_ initial_, Join_ join_)
    {
        this->Scan(in_, inclusive_, exclusive_, join_);
        inclusive_ = join_(initial_, inclusive_);
        exclusive_ = lanes_.rank_ ? (T_)join_(initial_, exclusive_) : initial_;
    }

    template <class Join_> void InclusiveScan(T_ in_, T_ &out_, Join_ join_)
    {
        out_ = shoal_scan_lanes(lanes_, in_, join_);
    }
    template <class Join_> void InclusiveScan(T_ in_, T_ &out_, Join_ join_, T_ &total_)
    {
        this->InclusiveScan(in_, out_, join_);
        total_ = lanes_.shfl(out_, width_ - 1);
    }
    template <class Join_> void InclusiveScan(T_ in_, T_ &out_, T_ initial_, Join_ join_)
    {
        out_ = join_(initial_, shoal_scan_lanes(lanes_, in_, join_));
    }
    template <class Join_> void InclusiveScan(T_ in_, T_ &out_, T_ initial_, Join_ join_, T_ &total_)
    {
        this->InclusiveScan(in_, out_, join_, total_);
        out_ = join_(initial_, out_);
    }

    template <class Join_> void ExclusiveScan(T_ in_, T_ &out_, Join_ join_) { this->Scan(in_, in_, out_, join_); }
    template <class Join_> void ExclusiveScan(T_ in_, T_ &out_, Join_ join_, T_ &total_)
    {
        this->Scan(in_, in_, out_, join_);
        total_ = lanes_.shfl(in_, width_ - 1);
    }
    template <class Join_> void ExclusiveScan(T_ in_, T_ &out_, T_ initial_, Join_ join_)
    {
        this->Scan(in_, in_, out_, initial_, join_);
    }
    template <class Join_> void ExclusiveScan(T_ in_, T_ &out_, T_ initial_, Join_ join_, T_ &total_)
    {
        this->ExclusiveScan(in_, out_, join_, total_);
        out_ = lanes_.rank_ ? (T_)join_(initial_, out_) : initial_;
    }

    void InclusiveSum(T_ in_, T_ &out_) { this->InclusiveScan(in_, out_, std::plus<>()); }
    void InclusiveSum(T_ in_, T_ &out_, T_ &total_) { this->InclusiveScan(in_, out_, std::plus<>(), total_); }
    void ExclusiveSum(T_ in_, T_ &out_) { this->ExclusiveScan(in_, out_, T_(), std::plus<>()); }
    void ExclusiveSum(T_ in_, T_ &out_, T_ &total_) { this->ExclusiveScan(in_, out_, T_(), std::plus<>(), total_); }
};

template <int width_, class T_> T_ ShuffleIndex(T_ value_, int source_, unsigned mask_)
{
    shoal_lanes lanes_ = shoal_logical_warp(width_);
    lanes_.mask_ = mask_;
    return lanes_.shfl(value_, source_);
}
template <int width_, class T_> T_ ShuffleUp(T_ value_, int by_, int first_, unsigned mask_)
{
    int rank_ = shoal_rank() % width_;
    return cub::ShuffleIndex<width_>(value_, rank_ - by_ < first_ ? rank_ : rank_ - by_, mask_);
}
template <int width_, class T_> T_ ShuffleDown(T_ value_, int by_, int last_, unsigned mask_)
{
    int rank_ = shoal_rank() % width_;
    return cub::ShuffleIndex<width_>(value_, rank_ + by_ > last_ ? rank_ : rank_ + by_, mask_);
}
} // namespace cub
/* clang-format on */
