#include "base/options.h"

#include <string.h>

#include "base/status.h"

enum {
    /* What a struct_size of zero stands for: the fields that every version has. */
    FIRST_VERSION_SIZE = offsetof(shoal_options, scratch_size) + sizeof(size_t),
    LARGEST_PLAUSIBLE_SIZE = 4096
};

_Static_assert(sizeof(shoal_options) == 4 * sizeof(uint32_t) + 2 * sizeof(void *) + sizeof(size_t),
               "shoal_options must have no implicit padding");

static shoal_status copy_fields(const char *function, const shoal_options *given, size_t size,
                                shoal_options *options)
{
    size_t last_field_bytes =
        size > offsetof(shoal_options, device) ? sizeof(void *) : sizeof(uint32_t);
    if (size % last_field_bytes != 0 || size > LARGEST_PLAUSIBLE_SIZE)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: options.struct_size is %zu, the size of no shoal_options; start "
                          "from SHOAL_OPTIONS_INIT",
                          function, size);
    for (size_t i = sizeof *options; i < size; i++)
        if (((const char *)given)[i] != 0)
            return shoal_fail(SHOAL_ERROR_ARGUMENT,
                              "%s: byte %zu of the options sets a field that shoal %s lacks",
                              function, i, shoal_version());
    memset(options, 0, sizeof *options);
    memcpy(options, given, size < sizeof *options ? size : sizeof *options);
    return SHOAL_OK;
}

static shoal_status check_values(const char *function, const shoal_options *options)
{
    if (options->flags & ~SHOAL_KNOWN_FLAGS)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: options.flags has the unknown bits 0x%x",
                          function, options->flags & ~SHOAL_KNOWN_FLAGS);
    if (options->threads > SHOAL_MAX_THREADS)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: options.threads is %u, above the most, %d; 0 gives the default",
                          function, options->threads, SHOAL_MAX_THREADS);
    if (options->algorithm > SHOAL_ALGORITHM_RADIX)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: options.algorithm is %u, no shoal_algorithm",
                          function, options->algorithm);
    if (options->algorithm != SHOAL_ALGORITHM_AUTO)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "%s: this version has no algorithm but SHOAL_ALGORITHM_AUTO", function);
    if (options->device)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "%s: this version runs on the CPU only; leave options.device NULL",
                          function);
    if (!options->scratch && options->scratch_size)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: options.scratch is NULL, but has a size of %zu", function,
                          options->scratch_size);
    return SHOAL_OK;
}

shoal_status shoal_read_unusual_options(const char *function, const shoal_options *given,
                                        shoal_options *options)
{
    size_t size = given->struct_size ? given->struct_size : FIRST_VERSION_SIZE;
    shoal_status status = copy_fields(function, given, size, options);
    return status == SHOAL_OK ? check_values(function, options) : status;
}
