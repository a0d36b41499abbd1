#include "base/options.h"

#include "base/status.h"
#include "base/versioned.h"

_Static_assert(sizeof(shoal_options) == 4 * sizeof(uint32_t) + 2 * sizeof(void *) + sizeof(size_t),
               "shoal_options must have no implicit padding");

static const shoal_versioned layout = {
    .argument = "options",
    .type = "shoal_options",
    .initialiser = "SHOAL_OPTIONS_INIT",
    .size = sizeof(shoal_options),
    .first_size = offsetof(shoal_options, scratch_size) + sizeof(size_t),
    .narrow_bytes = offsetof(shoal_options, device),
};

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
    if (!options->scratch && options->scratch_size)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: options.scratch is NULL, but has a size of %zu", function,
                          options->scratch_size);
    return SHOAL_OK;
}

shoal_status shoal_read_unusual_options(const char *function, const shoal_options *given,
                                        shoal_options *options)
{
    RETURN_IF_FAILED(shoal_read_versioned(function, &layout, given, options));
    return check_values(function, options);
}
