/* A variant of a program, compiled or taken from the cache, and loaded. */
#ifndef SHOAL_DEVICE_CPU_MODULE_H
#define SHOAL_DEVICE_CPU_MODULE_H

#include "device/cpu/compiler.h"
#include "device/cpu/source.h"
#include "lang/preludes/cpu/abi.h"

enum { SHOAL_PRELUDE_STORAGE_BYTES = 512 /* more than its own thread-local variables take */ };

typedef struct shoal_module {
    struct shoal_module *next; /* its owner's to use */
    shoal_variant variant;
    void *library; /* NULL for one of an image */
    char *file;    /* its bytes, if the variant has substitutes and they could be read */
    size_t file_bytes;
    shoal_cpu_preparation *prepare_thread;
    size_t block_memory; /* of all its kernels' __shared__ arrays, a little underestimated */
    size_t storage_bytes, anchor_offset; /* for shoal_cpu_launch, if block_memory is in the limit */
    shoal_cpu_entry *entries[];          /* one for each kernel of the variant */
} shoal_module;

/* Unless `warnings` is NULL, it gets the compiler's, or NULL, for the caller to free. */
shoal_status shoal_load_module(const shoal_compiler *compiler, const shoal_variant *variant,
                               shoal_module **module, char **warnings);

/* The module of that index in an image. */
struct shoal_shipment;
shoal_status shoal_adopt_module(const struct shoal_shipment *shipment, size_t index,
                                shoal_module **module);
void shoal_unload_module(shoal_module *module);

#endif
