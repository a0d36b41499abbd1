/* The programs of the sorts, which are all built here, and what a device remembers of them. */
#ifndef SHOAL_DEVICE_SORT_PROGRAMS_H
#define SHOAL_DEVICE_SORT_PROGRAMS_H

#include <shoal/image.h>

#include "device_sort/parameters.h"
#include "store/hash.h"

enum { SHOAL_DIGITS = 256 /* the values of one digit of the radix sort */ };

typedef enum shoal_sort_source {
    SHOAL_SOURCE_MOVES,
    SHOAL_SOURCE_BITONIC,
    SHOAL_SOURCE_RADIX_SERIAL,
    SHOAL_SOURCE_RADIX_TILES,
    SHOAL_SOURCE_ONESWEEP
} shoal_sort_source;

/* Names one program. What its source doesn't use is 0. */
typedef struct shoal_sort_recipe {
    uint32_t source; /* a shoal_sort_source */
    uint32_t word_bytes, position_bytes, threads, keys, has_values;
    uint32_t tile_bits, strides, lane_bits;
} shoal_sort_recipe;

/* PTX for the default parameters, if the library was built with the toolkit. The last has no image.
 */
typedef struct shoal_sort_image {
    const shoal_image *image;
    shoal_sort_recipe recipe;
} shoal_sort_image;

extern const shoal_sort_image shoal_sort_images[];

#define SHOAL_MOVES_RECIPE ((shoal_sort_recipe){.source = SHOAL_SOURCE_MOVES})

shoal_sort_recipe shoal_radix_recipe(const shoal_device_info *device,
                                     shoal_sort_parameters parameters, shoal_sort_class kind,
                                     size_t position_bytes);
shoal_sort_recipe shoal_bitonic_recipe(const shoal_sort_parameters *parameters, size_t word_bytes);

/* The program's whole source, definitions included, for the caller to free. NULL without memory. */
char *shoal_sort_program_text(const shoal_sort_recipe *recipe);

/* Of all the kernels' sources. */
shoal_digest shoal_sort_kernels_digest(void);

/* Builds the program unless the device has it. The caller releases it. */
shoal_status shoal_get_sort_program(shoal_device *device, const shoal_sort_recipe *recipe,
                                    shoal_program **program);

/* As shoal_read_sort_parameters, which it calls only the first time and after a save. */
shoal_status shoal_get_sort_parameters(shoal_device *device, shoal_sort_class kind,
                                       shoal_sort_parameters *parameters);

#endif
