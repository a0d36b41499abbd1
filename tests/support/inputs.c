#include "support/inputs.h"

#include "base/types.h"
#include "sort/keys.h"
#include "support/testing.h"

uint64_t random_below(uint64_t *state, uint64_t bound)
{
    uint64_t x = *state += 0x9E3779B97F4A7C15; /* SplitMix64 */
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    x ^= x >> 31;
    return bound ? x % bound : x;
}

static uint64_t special_key(shoal_type type, uint64_t *random)
{
    shoal_order order = shoal_order_of(type, 0);
    uint64_t largest = order.top_bit - 1;
    uint64_t any_nan = order.infinity + 1 + random_below(random, largest - order.infinity);
    uint64_t magnitudes[] = {
        0, 0, 1, largest, order.infinity, order.infinity + 1, order.infinity - 1, any_nan};
    uint64_t sign = random_below(random, 2) ? order.top_bit : 0;
    return magnitudes[random_below(random, COUNT_OF(magnitudes))] ^ sign;
}

void make_input(void *keys, size_t n, shoal_type type, workload_distribution distribution,
                twist awkwardness, uint64_t seed)
{
    workload_generate(keys, n, type, distribution, seed);
    size_t size = shoal_type_size(type);
    uint64_t random = seed;
    uint64_t low_mask = UINT64_MAX >> (64 - 8 * size) >> random_below(&random, 8 * size);
    uint64_t centres[] = {random_below(&random, 0), special_key(type, &random),
                          special_key(type, &random) - low_mask / 2};
    size_t the_one = random_below(&random, n + !n);
    size_t originals = n / (2 + random_below(&random, 60)) + 1;

    for (size_t i = 0; i < n && awkwardness != TWIST_NONE; i++) {
        uint64_t key = load_key(keys, i, size);
        uint64_t dice = random_below(&random, 300);
        switch (awkwardness) {
        case TWIST_ONE_SPECIAL: key = i == the_one ? special_key(type, &random) : key; break;
        case TWIST_FEW_SPECIALS: key = dice < 3 ? special_key(type, &random) : key; break;
        case TWIST_MANY_SPECIALS: key = dice < 120 ? special_key(type, &random) : key; break;
        case TWIST_ONLY_SPECIALS: key = special_key(type, &random); break;
        case TWIST_CLUSTERS: key = centres[dice % 3] + (random_below(&random, 0) & low_mask); break;
        case TWIST_NARROW: key = centres[seed % 3] + (random_below(&random, 0) & low_mask); break;
        case TWIST_REPEATS:
            key = i < originals ? key : load_key(keys, random_below(&random, originals), size);
            key ^= seed / 3 % 2 ? random_below(&random, 0) & low_mask : 0;
            break;
        default: key = dice < 240 ? centres[seed % 3] : key;
        }
        store_key(keys, i, size, key);
    }
}
