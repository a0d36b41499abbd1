/* From parameters to the source of a program. */

#include "base/arithmetic.h"
#include "base/text_stream.h"
#include "device_sort/programs.h"

extern const char shoal_order_kernels[], shoal_moves_kernels[], shoal_words_kernels[],
    shoal_bitonic_kernels[], shoal_radix_kernels[], shoal_radix_portable_kernels[],
    shoal_radix_serial_kernels[], shoal_radix_tiles_kernels[], shoal_onesweep_kernels[];

enum { MOST_FILES = 4 };

typedef struct kernel_file {
    const char *name;
    const char *text;
} kernel_file;

/* clang-format off */
#define ORDER {"order.h", shoal_order_kernels}
#define KERNELS(stem) {#stem ".cu", shoal_##stem##_kernels}
/* clang-format on */

static const kernel_file sources[][MOST_FILES + 1] = {
    [SHOAL_SOURCE_MOVES] = {ORDER, KERNELS(moves), KERNELS(words)},
    [SHOAL_SOURCE_BITONIC] = {KERNELS(bitonic)},
    [SHOAL_SOURCE_RADIX_SERIAL] = {ORDER, KERNELS(radix), KERNELS(radix_portable),
                                   KERNELS(radix_serial)},
    [SHOAL_SOURCE_RADIX_TILES] = {ORDER, KERNELS(radix), KERNELS(radix_portable),
                                  KERNELS(radix_tiles)},
    [SHOAL_SOURCE_ONESWEEP] = {ORDER, KERNELS(radix), KERNELS(onesweep)},
};

shoal_sort_recipe shoal_radix_recipe(const shoal_device_info *device,
                                     shoal_sort_parameters parameters, shoal_sort_class kind,
                                     size_t position_bytes)
{
    enum { SERIAL_GRANULE = 64 }; /* keeps the blocks' ranges on different cache lines */
    shoal_shrink_radix_to_fit(device, kind.key_bytes, position_bytes, &parameters);
    const int64_t *values = parameters.values;
    bool is_serial = values[SHOAL_RADIX_THREADS] == 1;
    return (shoal_sort_recipe){
        .source = values[SHOAL_RADIX_ONESWEEP] ? SHOAL_SOURCE_ONESWEEP
                  : is_serial                  ? SHOAL_SOURCE_RADIX_SERIAL
                                               : SHOAL_SOURCE_RADIX_TILES,
        .word_bytes = (uint32_t)kind.key_bytes,
        .position_bytes = (uint32_t)position_bytes,
        .threads = (uint32_t)values[SHOAL_RADIX_THREADS],
        .keys = is_serial ? SERIAL_GRANULE : (uint32_t)values[SHOAL_RADIX_KEYS],
        .has_values = values[SHOAL_RADIX_ONESWEEP] && kind.has_items,
    };
}

shoal_sort_recipe shoal_bitonic_recipe(const shoal_sort_parameters *parameters, size_t word_bytes)
{
    const int64_t *values = parameters->values;
    /* The lanes are counted in 32-bit words, and nothing has vectors of the widest ones. */
    size_t lanes = word_bytes > sizeof(uint64_t)
                       ? 1
                       : max_size((size_t)values[SHOAL_BITONIC_LANES] * 4 / word_bytes, 1);
    return (shoal_sort_recipe){
        .source = SHOAL_SOURCE_BITONIC,
        .word_bytes = (uint32_t)word_bytes,
        .threads = (uint32_t)values[SHOAL_BITONIC_THREADS],
        .tile_bits = bit_width((size_t)values[SHOAL_BITONIC_TILE] / word_bytes) - 1,
        .strides = (uint32_t)values[SHOAL_BITONIC_STRIDES],
        .lane_bits = bit_width(lanes) - 1,
    };
}

static void write_definitions(shoal_stream *stream, const shoal_sort_recipe *recipe)
{
    if (recipe->source == SHOAL_SOURCE_MOVES)
        return;
    shoal_add(stream, "#define THREADS %u\n", recipe->threads);
    if (recipe->source == SHOAL_SOURCE_BITONIC)
        shoal_add(stream,
                  "#define WORD_BYTES %u\n#define TILE_BITS %u\n#define STRIDES %u\n"
                  "#define LANE_BITS %u\n",
                  recipe->word_bytes, recipe->tile_bits, recipe->strides, recipe->lane_bits);
    else
        shoal_add(stream,
                  "#define KEY uint%u_t\n#define POSITION uint%u_t\n#define STAGED uint%zu_t\n"
                  "#define KEYS %u\n#define HAS_VALUES %u\n",
                  8 * recipe->word_bytes, 8 * recipe->position_bytes,
                  8 * max_size(recipe->word_bytes, recipe->position_bytes), recipe->keys,
                  recipe->has_values);
}

char *shoal_sort_program_text(const shoal_sort_recipe *recipe)
{
    shoal_stream *stream = &(shoal_stream){0};
    write_definitions(stream, recipe);
    for (const kernel_file *file = sources[recipe->source]; file->name; file++)
        shoal_add(stream, "#line 1 \"shoal/sort/%s\"\n%s", file->name, file->text);
    return shoal_finish_text(stream);
}

shoal_digest shoal_sort_kernels_digest(void)
{
    shoal_hash hash;
    shoal_hash_begin(&hash);
    for (size_t source = 0; source < sizeof sources / sizeof *sources; source++)
        for (const kernel_file *file = sources[source]; file->name; file++)
            shoal_hash_text(&hash, file->text);
    return shoal_hash_digest(&hash);
}
