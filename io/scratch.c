#include "scratch.h"

#include <stdlib.h>

/* 0 if the library refuses the request. */
static size_t scratch_size(bool is_argsort, size_t n, shoal_type type, const shoal_options *options)
{
    size_t size = 0;
    const shoal_status status =
        shoal_scratch_size(is_argsort ? SHOAL_OPERATION_ARGSORT : SHOAL_OPERATION_SORT, n, type,
                           is_argsort ? sizeof(int64_t) : 0, 0, options, &size);
    return status == SHOAL_OK ? size : 0;
}

void io_lend_scratch(io_scratch *kept, bool is_argsort, size_t n, shoal_type type,
                     shoal_options *options)
{
    const size_t size = scratch_size(is_argsort, n, type, options);
    if (size == 0)
        return;
    if (size > kept->size) {
        free(kept->memory);
        kept->memory = malloc(size);
        kept->size = kept->memory != NULL ? size : 0;
    }
    options->scratch = kept->memory;
    options->scratch_size = kept->size;
}

size_t io_algorithm_bytes(bool is_argsort, shoal_type type, const shoal_options *options)
{
    enum { MANY_KEYS = 1 << 24 }; /* beside which a thread's fixed amount counts for nothing */
    if (options->algorithm == SHOAL_ALGORITHM_AUTO)
        return 0;
    const shoal_options *alone = SHOAL_OPTIONS(.threads = 1, .algorithm = options->algorithm);
    return scratch_size(is_argsort, MANY_KEYS, type, alone) / MANY_KEYS;
}
