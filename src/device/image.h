/* Reading an image. Users' programs hold images, so what version 1 means never changes: neither
 * image_format.h, nor the fields below, nor lang/preludes/cpu/abi.h, nor how the back ends pass
 * arguments. ship/facts.c writes the fields, and tests/ship keeps an image of each version.
 *
 * A part's facts are fields that each end in a NUL. Numbers are decimal, and a list starts with its
 * length:
 *
 *     facts     = digest of the text, has_initialiser, kernels, variables, modules
 *     kernel    = symbol, file, line, uses, max_threads, list (the flat one), list (the signature),
 *                 indices of variables
 *     list      = name, parameters
 *     parameter = name, spelling, type, flags, size, count, offset, parameters (the members)
 *     variable  = parameter, bytes, symbol
 *     module    = kernel, level, block x, y and z, storage_bytes, anchor_offset */
#ifndef SHOAL_DEVICE_IMAGE_H
#define SHOAL_DEVICE_IMAGE_H

#include <shoal/image.h>

#include "device/backend.h"
#include "device/image_format.h"

enum { SHOAL_IMAGE_VERSION = 1, SHOAL_MOST_MEMBER_DEPTH = 256 };

/* One kernel's CPU code. Of those that can serve a launch, the last is the best. Module i has the
 * part's functions 2i, a shoal_cpu_preparation, and 2i + 1, a shoal_cpu_entry. */
typedef struct shoal_shipped_module {
    size_t kernel;
    uint32_t level;    /* a shoal_processor's */
    uint32_t block[3]; /* 0 for any */
    size_t storage_bytes, anchor_offset;
} shoal_shipped_module;

/* What a program has in place of a source. */
typedef struct shoal_shipment {
    shoal_translation translation; /* its text is only a digest, which names saved tuning */
    const struct shoal_image_part *part;
    const shoal_shipped_module *modules;
    size_t module_count;
    struct shoal_allocation *allocations;
} shoal_shipment;

/* Reads the best part for the device. The shipment is for the caller to release, whatever happens.
 */
shoal_status shoal_read_image(const shoal_image *image, const shoal_device *device,
                              shoal_shipment **shipment);
void shoal_release_shipment(shoal_shipment *shipment);

#endif
