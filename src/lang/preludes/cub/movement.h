/* CUB's loads, stores and exchanges, between the three ways in which threads share a tile. */
/* clang-format off */
namespace cub
{
enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

/* Where a thread's items lie in the tile. */
struct shoal_places {
    int first_, step_;
    int operator[](int item_) const { return first_ + item_ * step_; }
};
inline shoal_places shoal_blocked(int rank_, int count_) { return {rank_ * count_, 1}; }
inline shoal_places shoal_striped(int rank_, int threads_) { return {rank_, threads_}; }
inline shoal_places shoal_warp_striped(int rank_, int count_, int width_ = 32)
{
    return {rank_ / 32 * 32 * count_ + rank_ % 32, width_};
}

template <class From_, class T_, int count_>
void shoal_load(shoal_places places_, From_ from_, T_ (&items_)[count_], int valid_ = INT_MAX)
{
    for (int at_ = 0; at_ < count_; at_++)
        if (places_[at_] < valid_)
            items_[at_] = from_[places_[at_]];
}
template <class From_, class T_, int count_, class Other_>
void shoal_load(shoal_places places_, From_ from_, T_ (&items_)[count_], int valid_, Other_ other_)
{
    for (T_ &item_ : items_)
        item_ = other_;
    shoal_load(places_, from_, items_, valid_);
}
template <class To_, class T_, int count_>
void shoal_store(shoal_places places_, To_ to_, T_ (&items_)[count_], int valid_ = INT_MAX)
{
    for (int at_ = 0; at_ < count_; at_++)
        if (places_[at_] < valid_)
            to_[places_[at_]] = items_[at_];
}

#define SHOAL_DIRECT(name, move, places, ...) \
    template <__VA_ARGS__, class T_, int count_, class... Limits_> \
    void name(int rank_, Tile_ tile_, T_ (&items_)[count_], Limits_... limits_) \
    { \
        move(places, tile_, items_, limits_...); \
    }
SHOAL_DIRECT(LoadDirectBlocked, shoal_load, shoal_blocked(rank_, count_), class Tile_)
SHOAL_DIRECT(LoadDirectBlockedVectorized, shoal_load, shoal_blocked(rank_, count_), class Tile_)
SHOAL_DIRECT(LoadDirectStriped, shoal_load, shoal_striped(rank_, threads_), int threads_, class Tile_)
SHOAL_DIRECT(LoadDirectWarpStriped, shoal_load, shoal_warp_striped(rank_, count_), class Tile_)
SHOAL_DIRECT(StoreDirectBlocked, shoal_store, shoal_blocked(rank_, count_), class Tile_)
SHOAL_DIRECT(StoreDirectBlockedVectorized, shoal_store, shoal_blocked(rank_, count_), class Tile_)
SHOAL_DIRECT(StoreDirectStriped, shoal_store, shoal_striped(rank_, threads_), int threads_, class Tile_)
SHOAL_DIRECT(StoreDirectWarpStriped, shoal_store, shoal_warp_striped(rank_, count_), class Tile_)
#undef SHOAL_DIRECT

/* What starts from blocked items fills the storage backwards. A thread then writes where another
 * has read, so that the checker sees a missing barrier between any two collectives. */
template <class T_, int x_, int count_, bool is_sliced_ = false, int y_ = 1, int z_ = 1, int architecture_ = 0>
struct BlockExchange {
    static constexpr int threads_ = x_ * y_ * z_;
    struct TempStorage { shoal_slots<T_, threads_ * count_> items_; };
    SHOAL_COLLECTIVE(BlockExchange)

    static shoal_places blocked_() { return shoal_blocked(shoal_rank(), count_); }
    static shoal_places striped_() { return shoal_striped(shoal_rank(), threads_); }
    static shoal_places warp_striped_() { return shoal_warp_striped(shoal_rank(), count_, shoal_warp_of(threads_).count_); }
    static shoal_places backwards_(shoal_places places_, int last_) { return {last_ - places_.first_, -places_.step_}; }

    template <bool is_in_warps_, class In_, class Out_, class Places_>
    void move_(const In_ *in_, const Places_ &to_, Out_ *out_, shoal_places from_)
    {
        for (int at_ = 0; at_ < count_; at_++)
            storage_.items_.put_(to_[at_], in_[at_]);
        if (is_in_warps_)
            shoal_warp_of(threads_).sync();
        else
            __syncthreads();
        for (int at_ = 0; at_ < count_; at_++)
            out_[at_] = storage_.items_.get_(from_[at_]);
    }

    template <class Out_> void StripedToBlocked(const T_ *in_, Out_ *out_) { move_<false>(in_, striped_(), out_, blocked_()); }
    template <class Out_> void WarpStripedToBlocked(const T_ *in_, Out_ *out_) { move_<true>(in_, warp_striped_(), out_, blocked_()); }
    template <class Out_> void BlockedToStriped(const T_ *in_, Out_ *out_)
    {
        int last_ = threads_ * count_ - 1;
        move_<false>(in_, backwards_(blocked_(), last_), out_, backwards_(striped_(), last_));
    }
    template <class Out_> void BlockedToWarpStriped(const T_ *in_, Out_ *out_)
    {
        int last_ = (shoal_rank() / 32 * 64 + shoal_warp_of(threads_).count_) * count_ - 1;
        move_<true>(in_, backwards_(blocked_(), last_), out_, backwards_(warp_striped_(), last_));
    }
    template <class Out_, class Rank_> void ScatterToBlocked(const T_ *in_, Out_ *out_, Rank_ *ranks_)
    {
        move_<false>(in_, ranks_, out_, blocked_());
    }
    template <class Out_, class Rank_> void ScatterToStriped(const T_ *in_, Out_ *out_, Rank_ *ranks_)
    {
        move_<false>(in_, ranks_, out_, striped_());
    }

    void StripedToBlocked(T_ *items_) { this->StripedToBlocked(items_, items_); }
    void WarpStripedToBlocked(T_ *items_) { this->WarpStripedToBlocked(items_, items_); }
    void BlockedToStriped(T_ *items_) { this->BlockedToStriped(items_, items_); }
    void BlockedToWarpStriped(T_ *items_) { this->BlockedToWarpStriped(items_, items_); }
    template <class Rank_> void ScatterToBlocked(T_ *items_, Rank_ *ranks_) { this->ScatterToBlocked(items_, items_, ranks_); }
    template <class Rank_> void ScatterToStriped(T_ *items_, Rank_ *ranks_) { this->ScatterToStriped(items_, items_, ranks_); }
};

/* What a load and a store have in common. Their algorithms are numbered alike. */
template <class T_, int threads_, int count_, int algorithm_> struct shoal_transfer {
    static constexpr bool transposes_ = algorithm_ >= BLOCK_LOAD_TRANSPOSE;
    static constexpr bool is_in_warps_ = algorithm_ >= BLOCK_LOAD_WARP_TRANSPOSE;
    typedef BlockExchange<T_, threads_, count_> exchange_;
    typedef std::conditional_t<transposes_, typename exchange_::TempStorage, NullType> room_;

    static shoal_places places_()
    {
        if (is_in_warps_)
            return exchange_::warp_striped_();
        return transposes_ || algorithm_ == BLOCK_LOAD_STRIPED ? exchange_::striped_() : exchange_::blocked_();
    }
};

template <class T_, int x_, int count_, BlockLoadAlgorithm algorithm_ = BLOCK_LOAD_DIRECT, int y_ = 1,
          int z_ = 1, int architecture_ = 0>
struct BlockLoad {
    typedef shoal_transfer<T_, x_ * y_ * z_, count_, algorithm_> way_;
    struct TempStorage { typename way_::room_ room_; };
    SHOAL_COLLECTIVE(BlockLoad)

    template <class From_, class... Limits_> void Load(From_ from_, T_ (&items_)[count_], Limits_... limits_)
    {
        shoal_load(way_::places_(), from_, items_, limits_...);
        if constexpr (way_::is_in_warps_)
            typename way_::exchange_(storage_.room_).WarpStripedToBlocked(items_);
        else if constexpr (way_::transposes_)
            typename way_::exchange_(storage_.room_).StripedToBlocked(items_);
    }
};

template <class T_, int x_, int count_, BlockStoreAlgorithm algorithm_ = BLOCK_STORE_DIRECT, int y_ = 1,
          int z_ = 1, int architecture_ = 0>
struct BlockStore {
    typedef shoal_transfer<T_, x_ * y_ * z_, count_, algorithm_> way_;
    struct TempStorage { typename way_::room_ room_; };
    SHOAL_COLLECTIVE(BlockStore)

    /* Like CUB's, one that transposes leaves the items rearranged. */
    template <class To_> void Store(To_ to_, T_ (&items_)[count_], int valid_ = INT_MAX)
    {
        if constexpr (way_::is_in_warps_)
            typename way_::exchange_(storage_.room_).BlockedToWarpStriped(items_);
        else if constexpr (way_::transposes_)
            typename way_::exchange_(storage_.room_).BlockedToStriped(items_);
        shoal_store(way_::places_(), to_, items_, valid_);
    }
};
} // namespace cub
/* clang-format on */
