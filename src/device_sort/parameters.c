#include "device_sort/parameters.h"

#include <stdio.h>

#include "base/arithmetic.h"
#include "device_sort/programs.h"
#include "store/tuning.h"

enum {
    WARP = 32,
    STATIC_BLOCK_MEMORY = 48 << 10, /* CUDA's limit for __shared__ arrays */
    HALF_DIGITS = 16,
    WIDEST_WORD = 16
};

/* clang-format off */
#define CANDIDATES(...) sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), {__VA_ARGS__}
/* clang-format on */

const shoal_sort_parameter_facts shoal_sort_parameter_list[SHOAL_SORT_PARAMETER_COUNT] = {
    [SHOAL_RADIX_ONESWEEP] = {"radix_onesweep", SHOAL_ALGORITHM_RADIX, CANDIDATES(0, 1)},
    [SHOAL_RADIX_THREADS] = {"radix_threads", SHOAL_ALGORITHM_RADIX,
                             CANDIDATES(1, 64, 128, 256, 384, 512)},
    [SHOAL_RADIX_KEYS] = {"radix_keys", SHOAL_ALGORITHM_RADIX,
                          CANDIDATES(3, 7, 11, 15, 17, 19, 21, 23)},
    [SHOAL_RADIX_BLOCKS] = {"radix_blocks", SHOAL_ALGORITHM_RADIX, CANDIDATES(1, 2, 4, 8, 16)},
    [SHOAL_BITONIC_THREADS] = {"bitonic_threads", SHOAL_ALGORITHM_BITONIC,
                               CANDIDATES(1, 64, 128, 256, 512)},
    [SHOAL_BITONIC_TILE] = {"bitonic_tile", SHOAL_ALGORITHM_BITONIC,
                            CANDIDATES(4 << 10, 8 << 10, 16 << 10, 32 << 10, 64 << 10, 256 << 10)},
    [SHOAL_BITONIC_STRIDES] = {"bitonic_strides", SHOAL_ALGORITHM_BITONIC, CANDIDATES(2, 3, 4)},
    [SHOAL_BITONIC_LANES] = {"bitonic_lanes", SHOAL_ALGORITHM_BITONIC, CANDIDATES(1, 4, 8, 16)},
    [SHOAL_RADIX_FROM] = {"radix_from", SHOAL_ALGORITHM_AUTO, 0, {0}},
    [SHOAL_DEVICE_FROM] = {"device_from", SHOAL_ALGORITHM_AUTO, 0, {0}},
};

static bool is_candidate(shoal_sort_parameter parameter, int64_t value)
{
    const shoal_sort_parameter_facts *facts = &shoal_sort_parameter_list[parameter];
    for (size_t i = 0; i < facts->candidate_count; i++)
        if (facts->candidates[i] == value)
            return true;
    return facts->candidate_count == 0 && value >= 0;
}

/* Says whether there was a lower candidate. */
static bool lower(shoal_sort_parameters *parameters, shoal_sort_parameter parameter)
{
    const shoal_sort_parameter_facts *facts = &shoal_sort_parameter_list[parameter];
    for (size_t i = facts->candidate_count; i-- > 0;) {
        if (facts->candidates[i] < parameters->values[parameter]) {
            parameters->values[parameter] = facts->candidates[i];
            return true;
        }
    }
    return false;
}

static bool has_room(const shoal_device_info *device, size_t threads, size_t block_memory)
{
    return threads <= device->max_block_threads && threads <= device->max_block[0] &&
           block_memory <= device->max_block_memory &&
           (device->backend != SHOAL_BACKEND_CUDA || block_memory <= STATIC_BLOCK_MEMORY);
}

/* At least that of the kernels' __shared__ arrays. */
static size_t radix_block_memory(const int64_t *values, size_t key_bytes, size_t position_bytes)
{
    size_t threads = (size_t)values[SHOAL_RADIX_THREADS];
    size_t tile = threads * (size_t)values[SHOAL_RADIX_KEYS];
    size_t common = tile * max_size(key_bytes, position_bytes) + SHOAL_DIGITS * position_bytes;
    if (values[SHOAL_RADIX_ONESWEEP])
        return common + (threads / WARP * SHOAL_DIGITS + WARP) * sizeof(uint32_t);
    return common + tile * sizeof(uint32_t) +
           threads * (HALF_DIGITS * sizeof(uint16_t) + 2 * position_bytes);
}

static bool radix_fits(const shoal_device_info *device, const int64_t *values, size_t key_bytes,
                       size_t position_bytes)
{
    size_t threads = (size_t)values[SHOAL_RADIX_THREADS];
    if (values[SHOAL_RADIX_ONESWEEP] &&
        (device->backend == SHOAL_BACKEND_OPENCL || threads < SHOAL_DIGITS))
        return false;
    return threads == 1 ||
           has_room(device, threads, radix_block_memory(values, key_bytes, position_bytes));
}

static bool bitonic_fits(const shoal_device_info *device, const int64_t *values)
{
    size_t threads = (size_t)values[SHOAL_BITONIC_THREADS];
    size_t tile = (size_t)values[SHOAL_BITONIC_TILE];
    size_t lanes = (size_t)values[SHOAL_BITONIC_LANES];
    size_t rows = (size_t)1 << values[SHOAL_BITONIC_STRIDES];
    size_t gaps = threads > 1 ? tile / WARP : 0;
    if (lanes > 1 && device->backend == SHOAL_BACKEND_CUDA) /* NVRTC has no such vectors */
        return false;
    return lanes <= rows && lanes * rows * WIDEST_WORD <= tile &&
           has_room(device, threads, tile + gaps);
}

bool shoal_sort_parameters_fit(const shoal_device_info *device, shoal_sort_class kind,
                               const shoal_sort_parameters *parameters)
{
    for (int i = 0; i < SHOAL_SORT_PARAMETER_COUNT; i++)
        if (!is_candidate((shoal_sort_parameter)i, parameters->values[i]))
            return false;
    return radix_fits(device, parameters->values, kind.key_bytes, sizeof(uint32_t)) &&
           bitonic_fits(device, parameters->values);
}

void shoal_shrink_radix_to_fit(const shoal_device_info *device, size_t key_bytes,
                               size_t position_bytes, shoal_sort_parameters *parameters)
{
    while (!radix_fits(device, parameters->values, key_bytes, position_bytes)) {
        bool has_threads = has_room(device, (size_t)parameters->values[SHOAL_RADIX_THREADS], 0);
        if (!has_threads || !lower(parameters, SHOAL_RADIX_KEYS))
            (void)shoal_lower_threads(parameters, SHOAL_ALGORITHM_RADIX);
    }
}

bool shoal_lower_threads(shoal_sort_parameters *parameters, shoal_algorithm algorithm)
{
    if (algorithm == SHOAL_ALGORITHM_BITONIC)
        return lower(parameters, SHOAL_BITONIC_THREADS);
    if (parameters->values[SHOAL_RADIX_THREADS] <= SHOAL_DIGITS)
        parameters->values[SHOAL_RADIX_ONESWEEP] = 0;
    return lower(parameters, SHOAL_RADIX_THREADS);
}

static const shoal_sort_parameters for_cpus = {{
    [SHOAL_RADIX_THREADS] = 1,
    [SHOAL_RADIX_KEYS] = 15,
    [SHOAL_RADIX_BLOCKS] = 4,
    [SHOAL_BITONIC_THREADS] = 1,
    [SHOAL_BITONIC_TILE] = 32 << 10,
    [SHOAL_BITONIC_STRIDES] = 3,
    [SHOAL_BITONIC_LANES] = 8,
}};

static const shoal_sort_parameters for_gpus = {{
    [SHOAL_RADIX_THREADS] = 256,
    [SHOAL_RADIX_KEYS] = 11,
    [SHOAL_RADIX_BLOCKS] = 4,
    [SHOAL_BITONIC_THREADS] = 256,
    [SHOAL_BITONIC_TILE] = 32 << 10,
    [SHOAL_BITONIC_STRIDES] = 4,
    [SHOAL_BITONIC_LANES] = 1,
    [SHOAL_RADIX_FROM] = 2049, /* up to there the network is one launch, for any word */
}};

shoal_sort_parameters shoal_default_sort_parameters(const shoal_device_info *device,
                                                    shoal_sort_class kind)
{
    shoal_sort_parameters chosen = device->kind == SHOAL_DEVICE_CPU ? for_cpus : for_gpus;
    if (device->backend == SHOAL_BACKEND_CUDA) {
        chosen.values[SHOAL_RADIX_ONESWEEP] = 1;
        chosen.values[SHOAL_RADIX_THREADS] = 384;
        chosen.values[SHOAL_RADIX_KEYS] = kind.has_items ? 17 : 19; /* what 80 registers hold */
    }
    shoal_shrink_radix_to_fit(device, kind.key_bytes, sizeof(uint32_t), &chosen);
    while (!has_room(device, (size_t)chosen.values[SHOAL_BITONIC_THREADS], 0) &&
           lower(&chosen, SHOAL_BITONIC_THREADS)) {
    }
    while (!bitonic_fits(device, chosen.values) && lower(&chosen, SHOAL_BITONIC_TILE)) {
    }
    return chosen;
}

typedef struct subject_name {
    char text[SHOAL_TUNING_NAME_BYTES];
} subject_name;

static shoal_tuning_subject subject_of(const shoal_device_info *device, shoal_sort_class kind,
                                       subject_name *name)
{
    (void)snprintf(name->text, sizeof name->text, "sort %zu-bit %s", kind.key_bytes * 8,
                   kind.has_items ? "pairs" : "keys");
    return (shoal_tuning_subject){device, name->text, shoal_sort_kernels_digest()};
}

shoal_sort_parameters shoal_read_sort_parameters(const shoal_device_info *device,
                                                 shoal_sort_class kind)
{
    subject_name name;
    shoal_tuning_subject subject = subject_of(device, kind, &name);
    shoal_tuning tuning;
    shoal_tuning_read(&subject, &tuning);
    shoal_sort_parameters defaults = shoal_default_sort_parameters(device, kind);
    shoal_sort_parameters saved;
    for (int i = 0; i < SHOAL_SORT_PARAMETER_COUNT; i++)
        saved.values[i] =
            shoal_tuning_get(&tuning, shoal_sort_parameter_list[i].name, defaults.values[i]);
    return shoal_sort_parameters_fit(device, kind, &saved) ? saved : defaults;
}

bool shoal_save_sort_parameters(const shoal_device_info *device, shoal_sort_class kind,
                                const shoal_sort_parameters *parameters)
{
    subject_name name;
    shoal_tuning_subject subject = subject_of(device, kind, &name);
    shoal_tuning tuning = {0};
    for (int i = 0; i < SHOAL_SORT_PARAMETER_COUNT; i++)
        (void)shoal_tuning_set(&tuning, shoal_sort_parameter_list[i].name, &parameters->values[i],
                               1);
    return shoal_tuning_save(&subject, &tuning);
}
