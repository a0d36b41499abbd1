/* CUB's sorts of a block. Both are one stable merge sort. */
/* clang-format off */
namespace cub
{
template <class Key_, class Value_, int threads_, int count_> struct shoal_sorter {
    static constexpr int all_ = threads_ * count_;
    union room_ {
        typename BlockExchange<Key_, threads_, count_>::TempStorage keys_;
        typename BlockExchange<Value_, threads_, count_>::TempStorage values_;
    };

    /* Keys stay with their threads, and only their places change: each pass merges pairs of runs, by
     * searching the other run for each key. The storage is filled backwards, as by an exchange. */
    template <class Less_>
    static void find_places_(shoal_slots<Key_, all_> &slots_, const Key_ *keys_, int *places_, Less_ less_, int valid_)
    {
        for (int at_ = 0; at_ < count_; at_++)
            places_[at_] = shoal_rank() * count_ + at_;
        for (int run_ = 1; run_ < valid_; run_ *= 2) {
            for (int at_ = 0; at_ < count_; at_++)
                slots_.put_(all_ - 1 - places_[at_], keys_[at_]);
            __syncthreads();
            for (int at_ = 0; at_ < count_ && places_[at_] < valid_; at_++) {
                const bool is_second_ = places_[at_] & run_;
                const int other_ = (places_[at_] ^ run_) & -run_;
                int low_ = other_, high_ = other_ + run_ < valid_ ? other_ + run_ : valid_;
                while (low_ < high_) {
                    int middle_ = (low_ + high_) / 2;
                    Key_ found_ = slots_.get_(all_ - 1 - middle_);
                    if (is_second_ ? !less_(keys_[at_], found_) : less_(found_, keys_[at_]))
                        low_ = middle_ + 1;
                    else
                        high_ = middle_;
                }
                places_[at_] = (places_[at_] & ~run_) + low_ - other_;
            }
            __syncthreads();
        }
    }

    /* `values_` is null if there are none. */
    template <class Less_>
    static void sort_(room_ &storage_, Key_ *keys_, Value_ *values_, Less_ less_, bool stripes_, int valid_ = all_)
    {
        int places_[count_];
        find_places_(storage_.keys_.items_, keys_, places_, less_, valid_ < all_ ? valid_ : all_);
        shoal_places own_ = stripes_ ? shoal_striped(shoal_rank(), threads_) : shoal_blocked(shoal_rank(), count_);
        BlockExchange<Key_, threads_, count_>(storage_.keys_).template move_<false>(keys_, places_, keys_, own_);
        if (!values_)
            return;
        __syncthreads();
        BlockExchange<Value_, threads_, count_>(storage_.values_).template move_<false>(values_, places_, values_, own_);
    }
};

/* The order of a radix sort on some of a key's bits. The two zeros of a float are equal. */
template <class Key_> struct shoal_radix_order {
    static_assert(std::is_arithmetic_v<Key_> || sizeof(Key_) == 2, "here the keys of a BlockRadixSort are numbers");
    int begin_, end_;
    bool descends_;

    unsigned long long digits_(const Key_ &key_) const
    {
        const unsigned long long sign_ = 1ULL << (8 * sizeof(Key_) - 1);
        unsigned long long bits_ = 0;
        memcpy(&bits_, &key_, sizeof key_);
        if (!std::is_integral_v<Key_>)
            bits_ = bits_ > sign_ ? ~bits_ : bits_ | sign_;
        else if (std::is_signed_v<Key_>)
            bits_ ^= sign_;
        return begin_ < end_ ? bits_ << (64 - end_) >> (64 - end_ + begin_) : 0;
    }
    bool operator()(const Key_ &a_, const Key_ &b_) const
    {
        return descends_ ? digits_(b_) < digits_(a_) : digits_(a_) < digits_(b_);
    }
};

template <class Key_, int x_, int count_, class Value_ = NullType, int radix_bits_ = 4, bool memoizes_ = true,
          BlockScanAlgorithm algorithm_ = BLOCK_SCAN_WARP_SCANS, int banks_ = 0, int y_ = 1, int z_ = 1,
          int architecture_ = 0>
struct BlockRadixSort {
    typedef shoal_sorter<Key_, Value_, x_ * y_ * z_, count_> sorter_;
    struct TempStorage { typename sorter_::room_ room_; };
    SHOAL_COLLECTIVE(BlockRadixSort)

#define SHOAL_SORTS(name, descends, stripes) \
    void name(Key_ (&keys_)[count_], int begin_ = 0, int end_ = 8 * sizeof(Key_)) \
    { \
        sorter_::sort_(storage_.room_, keys_, nullptr, shoal_radix_order<Key_>{begin_, end_, descends}, stripes); \
    } \
    void name(Key_ (&keys_)[count_], Value_ (&values_)[count_], int begin_ = 0, int end_ = 8 * sizeof(Key_)) \
    { \
        sorter_::sort_(storage_.room_, keys_, values_, shoal_radix_order<Key_>{begin_, end_, descends}, stripes); \
    }
    SHOAL_SORTS(Sort, false, false)
    SHOAL_SORTS(SortDescending, true, false)
    SHOAL_SORTS(SortBlockedToStriped, false, true)
    SHOAL_SORTS(SortDescendingBlockedToStriped, true, true)
#undef SHOAL_SORTS
};

template <class Key_, int x_, int count_, class Value_ = NullType, int y_ = 1, int z_ = 1>
struct BlockMergeSort {
    typedef shoal_sorter<Key_, Value_, x_ * y_ * z_, count_> sorter_;
    struct TempStorage { typename sorter_::room_ room_; };
    SHOAL_COLLECTIVE(BlockMergeSort)

/* Items past the valid ones stay as they are, so the key to pad with is not needed. */
#define SHOAL_SORTS(name) \
    template <class Less_> void name(Key_ (&keys_)[count_], Less_ less_, int valid_ = INT_MAX, Key_ = Key_()) \
    { \
        sorter_::sort_(storage_.room_, keys_, nullptr, less_, false, valid_); \
    } \
    template <class Less_> \
    void name(Key_ (&keys_)[count_], Value_ (&values_)[count_], Less_ less_, int valid_ = INT_MAX, Key_ = Key_()) \
    { \
        sorter_::sort_(storage_.room_, keys_, values_, less_, false, valid_); \
    }
    SHOAL_SORTS(Sort)
    SHOAL_SORTS(StableSort)
#undef SHOAL_SORTS
};
} // namespace cub
/* clang-format on */
