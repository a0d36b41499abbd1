#include "scratch.h"

#include <stdlib.h>

void io_lend_scratch(io_scratch *kept, bool is_argsort, size_t n, shoal_type type,
                     shoal_options *options)
{
    size_t size = 0;
    if (shoal_scratch_size(is_argsort ? SHOAL_OPERATION_ARGSORT : SHOAL_OPERATION_SORT, n, type,
                           is_argsort ? sizeof(int64_t) : 0, 0, options, &size) != SHOAL_OK)
        return;
    if (size > kept->size) {
        free(kept->memory);
        kept->memory = malloc(size);
        kept->size = kept->memory != NULL ? size : 0;
    }
    options->scratch = kept->memory;
    options->scratch_size = kept->size;
}
