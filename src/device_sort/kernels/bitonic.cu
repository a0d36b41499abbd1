/* A bitonic network over unsigned words. The host defines:
 *
 *   WORD_BYTES  4, 8 or 16
 *   THREADS     threads in a block
 *   TILE_BITS   a tile in block memory has 2^TILE_BITS words
 *   STRIDES     how many strides a round does in registers
 *   LANE_BITS   a thread treats 2^LANE_BITS neighbouring words as a vector; at most STRIDES
 *
 * Level L merges runs of 2^(L-1) words. Its first stride pairs each word with its mirror image, so
 * every exchange puts the lesser word first. An exchange with a place past the end is then left
 * out, and n may be anything.
 *
 * A round at `shift` does the strides from 2^(shift + STRIDES - 1) down to 2^shift. To repeat one of
 * the same level changes nothing, so rounds may overlap, and all have the same length. */
#define TILE (1 << TILE_BITS)
#define ROWS (1 << STRIDES)
#define LANES (1 << LANE_BITS)
#define BANKS 32

#if WORD_BYTES == 16
typedef struct word {
    uint64_t high, low;
} word;

__device__ __forceinline__ void exchange(word *lesser, word *greater)
{
    word a = *lesser;
    word b = *greater;
    bool swaps = (b.high < a.high) | ((b.high == a.high) & (b.low < a.low));
    lesser->high = swaps ? b.high : a.high;
    lesser->low = swaps ? b.low : a.low;
    greater->high = swaps ? a.high : b.high;
    greater->low = swaps ? a.low : b.low;
}

__device__ __forceinline__ word absent(void)
{
    word greatest = {~(uint64_t)0, ~(uint64_t)0};
    return greatest;
}
#else
#if WORD_BYTES == 8
typedef uint64_t word;
#else
typedef uint32_t word;
#endif

__device__ __forceinline__ void exchange(word *lesser, word *greater)
{
    word a = *lesser;
    word b = *greater;
    *lesser = a < b ? a : b;
    *greater = a < b ? b : a;
}

/* A register for a place past the end. No exchange moves it, and it is never stored. */
__device__ __forceinline__ word absent(void)
{
    return ~(word)0;
}
#endif

/* A gap after each BANKS words of a tile keeps threads with short strides on different banks. */
#define HAS_GAPS (THREADS > 1 && LANES == 1)
#define TILE_WORDS (HAS_GAPS ? TILE + TILE / BANKS : TILE)

__device__ __forceinline__ size_t spot_of(size_t place, bool in_tile)
{
    return HAS_GAPS && in_tile ? place + place / BANKS : place;
}

typedef enum round_kind { PLAIN, MIRRORED, FIRST_LEVELS } round_kind;

/* A round among one thread's rows, which are words or vectors. */
#define DEFINE_ROUND(name, row_type, exchange_rows)                                                \
    __device__ __forceinline__ void name(row_type *rows, round_kind kind)                          \
    {                                                                                              \
        _Pragma("unroll") for (uint run = 2; run <= ROWS; run *= 2)                                \
        _Pragma("unroll") for (uint stride = ROWS / 2; stride > 0; stride /= 2)                    \
        _Pragma("unroll") for (uint row = 0; row < ROWS; row++)                                    \
        {                                                                                          \
            uint partner = row ^ (kind != PLAIN && 2 * stride == run ? run - 1 : stride);          \
            if ((kind == FIRST_LEVELS || run == ROWS) && stride < run && row < partner)            \
                exchange_rows(&rows[row], &rows[partner]);                                         \
        }                                                                                          \
    }
DEFINE_ROUND(merge_words, word, exchange)

/* A round shares the words out in columns of ROWS. */
__device__ __forceinline__ size_t place_of(size_t column, uint row, uint shift, bool mirrors)
{
    size_t mask = ((size_t)1 << shift) - 1;
    size_t within = (mirrors && row >= ROWS / 2 ? ~column : column) & mask;
    return ((column & ~mask) << STRIDES) + ((size_t)row << shift) + within;
}

__device__ __forceinline__ size_t count_columns(size_t n, uint shift)
{
    return (((n - 1) >> (shift + STRIDES)) + 1) << shift;
}

/* One column, whose places from `end` on are absent. */
__device__ __forceinline__ void do_column(word *words, size_t end, size_t column, uint shift,
                                          round_kind kind, bool in_tile)
{
    word rows[ROWS];
#pragma unroll
    for (uint row = 0; row < ROWS; row++) {
        size_t place = place_of(column, row, shift, kind == MIRRORED);
        rows[row] = absent();
        if (place < end)
            rows[row] = words[spot_of(place, in_tile)];
    }
    merge_words(rows, kind);
#pragma unroll
    for (uint row = 0; row < ROWS; row++) {
        size_t place = place_of(column, row, shift, kind == MIRRORED);
        if (place < end)
            words[spot_of(place, in_tile)] = rows[row];
    }
}

#if LANES > 1
/* Spelled out, since the compilers for CPUs don't all find these vectors for themselves. */
typedef word vector __attribute__((vector_size(LANES * WORD_BYTES), aligned(WORD_BYTES)));

__device__ __forceinline__ void exchange_vectors(vector *lesser, vector *greater)
{
    vector a = *lesser;
    vector b = *greater;
    vector stays = (vector)(a < b);
    *lesser = (a & stays) | (b & ~stays);
    *greater = (b & stays) | (a & ~stays);
}
DEFINE_ROUND(merge_vectors, vector, exchange_vectors)

__device__ __forceinline__ void reverse(vector *row)
{
    vector given = *row;
    vector reversed = given;
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++)
        reversed[lane] = given[LANES - 1 - lane];
    *row = reversed;
}

/* From consecutive words to a column in each lane, or back. Each step parts the even words from the
 * odd ones, or interleaves them again. */
__device__ __forceinline__ void transpose(vector *rows, bool is_back)
{
#pragma unroll
    for (uint step = 0; step < STRIDES; step++) {
        vector given[ROWS];
#pragma unroll
        for (uint row = 0; row < ROWS; row++)
            given[row] = rows[row];
#pragma unroll
        for (uint row = 0; row < ROWS; row++) {
            vector made = given[0];
#pragma unroll
            for (uint lane = 0; lane < LANES; lane++) {
                uint half = ROWS * LANES / 2;
                uint to = row * LANES + lane;
                uint from = is_back ? to / 2 + to % 2 * half : to % half * 2 + to / half;
                made[lane] = given[from / LANES][from % LANES];
            }
            rows[row] = made;
        }
    }
}

/* LANES neighbouring columns, all of whose places exist. Either `shift` is at least LANE_BITS, or
 * they are consecutive words. */
__device__ __forceinline__ void do_lanes(word *words, size_t column, uint shift, round_kind kind,
                                         bool is_shortest)
{
    vector rows[ROWS];
    size_t places[ROWS];
#pragma unroll
    for (uint row = 0; row < ROWS; row++) {
        places[row] = is_shortest ? column * ROWS + row * LANES
                                  : place_of(column, row, shift, kind == MIRRORED) & -(size_t)LANES;
        rows[row] = *(vector *)(words + places[row]);
        if (kind == MIRRORED && row >= ROWS / 2)
            reverse(&rows[row]);
    }
    if (is_shortest)
        transpose(rows, false);
    merge_vectors(rows, kind);
    if (is_shortest)
        transpose(rows, true);
#pragma unroll
    for (uint row = 0; row < ROWS; row++) {
        if (kind == MIRRORED && row >= ROWS / 2)
            reverse(&rows[row]);
        *(vector *)(words + places[row]) = rows[row];
    }
}
#endif

/* The block's share of a round: the columns from `first` to `last`, in multiples of LANES. The
 * shortest round is that at shift 0. */
__device__ __forceinline__ void do_round(word *words, size_t n, size_t first, size_t last,
                                         uint shift, round_kind kind, bool is_shortest,
                                         bool in_tile)
{
    for (size_t column = first + threadIdx.x * LANES; column < last; column += THREADS * LANES) {
#if LANES > 1
        size_t end = is_shortest ? (column + LANES) * ROWS - 1
                                 : place_of(column, ROWS - 1, shift, kind == MIRRORED) | (LANES - 1);
        if (end < n && (is_shortest || shift >= LANE_BITS)) {
            do_lanes(words, column, shift, kind, is_shortest);
            continue;
        }
#endif
#pragma unroll 1
        for (uint lane = 0; lane < LANES; lane++)
            do_column(words, n, column + lane, shift, kind, in_tile);
    }
}

__device__ __forceinline__ void do_in_tile(word *tile, size_t count, uint shift, round_kind kind,
                                           bool is_shortest)
{
    do_round(tile, count, 0, count_columns(count, shift), shift, kind, is_shortest, true);
}

/* The shift of the next round, when the strides below 2^bits of a level are left. */
__device__ __forceinline__ uint next_shift(uint bits, uint level)
{
    uint shift = bits - STRIDES;
    return (int)shift < LANE_BITS && level >= LANE_BITS + STRIDES ? LANE_BITS : shift;
}

/* With `bits_left` 0, sorts each tile. Else does the strides below 2^bits_left of a later level. */
__global__ void __launch_bounds__(THREADS) bitonic_tiles(word *words, size_t n, uint bits_left)
{
    __shared__ word tile[TILE_WORDS];
    word *own = words + (size_t)blockIdx.x * TILE;
    size_t count = min(n - (size_t)blockIdx.x * TILE, (size_t)TILE);
    for (size_t i = threadIdx.x; i < count; i += THREADS)
        tile[spot_of(i, true)] = own[i];
    __syncthreads();

    /* One loop, with one barrier, goes through the rounds of all the levels. */
    uint level = bits_left ? TILE_BITS + 1 : STRIDES;
    uint last_level = bits_left ? level : max(32 - __clz((uint)count - 1), STRIDES);
    uint bits = bits_left ? bits_left : level;
    while (level <= last_level) {
        uint shift = 0;
        if (level == STRIDES) {
            do_in_tile(tile, count, 0, FIRST_LEVELS, true);
        } else if (bits == level) {
            shift = level - STRIDES;
            do_in_tile(tile, count, shift, MIRRORED, false);
        } else if (bits > STRIDES) {
            shift = next_shift(bits, level);
            do_in_tile(tile, count, shift, PLAIN, false);
        } else {
            do_in_tile(tile, count, 0, PLAIN, true);
        }
        __syncthreads();
        level += shift == 0;
        bits = shift == 0 ? level : shift;
    }

    for (size_t i = threadIdx.x; i < count; i += THREADS)
        own[i] = tile[spot_of(i, true)];
}

/* One round in global memory. A block has as many words as a tile. */
__global__ void __launch_bounds__(THREADS)
    bitonic_round(word *words, size_t n, uint shift, bool mirrors)
{
    size_t first = (size_t)blockIdx.x * (TILE / ROWS);
    size_t last = min(first + TILE / ROWS, count_columns(n, shift));
    if (mirrors)
        do_round(words, n, first, last, shift, MIRRORED, false, false);
    else
        do_round(words, n, first, last, shift, PLAIN, false, false);
}
