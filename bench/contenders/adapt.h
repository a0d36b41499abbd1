// Runs a peer on every array of a job. Where the peer lacks the key type or can't order NaNs, this
// adds the cheapest fix that a careful user would write, inside the timed region.
#ifndef BENCH_ADAPT_H
#define BENCH_ADAPT_H

#include "job.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <utility>

// In what follows, `sort(keys, n)` returns whether it succeeded.
template <class Key, class Sort> constexpr bool takes = std::is_invocable_v<Sort, Key *, size_t>;

template <class Key, class Sort> Outcome for_each_array(const Job &job, Sort sort)
{
    for (size_t i = 0; i < job.arrays; i++) {
        if (!sort(static_cast<Key *>(job.keys) + i * job.n, job.n))
            return Outcome::failed;
    }
    return Outcome::done;
}

// Moves the NaNs to the end, which beats a comparator that tests for them. Returns the others'
// count.
template <class Key, class IsNan>
size_t count_numbers(const Job &job, Key *keys, size_t n, IsNan is_nan)
{
    if (!job.has_nan)
        return n;
    const Key *end = std::partition(keys, keys + n, [&](Key key) { return !is_nan(key); });
    return static_cast<size_t>(end - keys);
}

// `map` is its own inverse, and turns keys into integers of the same order.
template <class Key, class Sort, class Map>
bool sort_mapped(Key *keys, size_t n, Sort sort, Map map)
{
    std::transform(keys, keys + n, keys, map);
    const bool succeeded = sort(keys, n);
    std::transform(keys, keys + n, keys, map);
    return succeeded;
}

template <class Sort> Outcome sort_halves_as_integers(const Job &job, Sort sort)
{
    const int infinity = job.type == SHOAL_F16 ? 0x7C00 : 0x7F80;
    const auto is_nan = [=](int16_t key) { return (key & 0x7FFF) > infinity; };
    const auto map = [](int16_t key) { return static_cast<int16_t>(key ^ ((key >> 15) & 0x7FFF)); };
    return for_each_array<int16_t>(job, [&](int16_t *keys, size_t n) {
        return sort_mapped(keys, count_numbers(job, keys, n, is_nan), sort, map);
    });
}

template <class Key, class Sort> Outcome sort_as(const Job &job, Sort sort)
{
    if constexpr (std::is_floating_point_v<Key>) {
        return for_each_array<Key>(job, [&](Key *keys, size_t n) {
            return sort(keys, count_numbers(job, keys, n, [](Key key) { return std::isnan(key); }));
        });
    } else if constexpr (takes<Key, Sort>) {
        return for_each_array<Key>(job, sort);
    } else if constexpr (std::is_same_v<Key, int8_t> && takes<uint8_t, Sort>) {
        const auto map = [](uint8_t key) { return static_cast<uint8_t>(key ^ 0x80U); };
        return for_each_array<uint8_t>(
            job, [&](uint8_t *keys, size_t n) { return sort_mapped(keys, n, sort, map); });
    } else {
        return Outcome::unsupported;
    }
}

template <class Sort> Outcome sort_any_type(const Job &job, Sort sort)
{
    switch (job.type) {
    case SHOAL_U8: return sort_as<uint8_t>(job, sort);
    case SHOAL_I8: return sort_as<int8_t>(job, sort);
    case SHOAL_U16: return sort_as<uint16_t>(job, sort);
    case SHOAL_I16: return sort_as<int16_t>(job, sort);
    case SHOAL_U32: return sort_as<uint32_t>(job, sort);
    case SHOAL_I32: return sort_as<int32_t>(job, sort);
    case SHOAL_U64: return sort_as<uint64_t>(job, sort);
    case SHOAL_I64: return sort_as<int64_t>(job, sort);
    case SHOAL_F32: return sort_as<float>(job, sort);
    case SHOAL_F64: return sort_as<double>(job, sort);
    case SHOAL_F16:
    case SHOAL_BF16:
        if constexpr (takes<int16_t, Sort>)
            return sort_halves_as_integers(job, sort);
        return Outcome::unsupported;
    default: return Outcome::unsupported;
    }
}

// For the operations beyond sorting. `work(keys, n)` returns whether it succeeded.
template <class Work> Outcome with_wide_keys(const Job &job, Work work)
{
    if (job.has_nan)
        return Outcome::unsupported;
    switch (job.type) {
    case SHOAL_U32: return for_each_array<uint32_t>(job, work);
    case SHOAL_U64: return for_each_array<uint64_t>(job, work);
    case SHOAL_F32: return for_each_array<float>(job, work);
    case SHOAL_F64: return for_each_array<double>(job, work);
    default: return Outcome::unsupported;
    }
}

template <class Key> Key *output_like(const Job &job, const Key * /*keys*/)
{
    return static_cast<Key *>(job.output);
}

// `argsort(keys, n, indices)` returns whether it succeeded.
template <class Index, class Argsort> Outcome argsort_arrays(const Job &job, Argsort argsort)
{
    if (job.index_size != sizeof(Index))
        return Outcome::unsupported;
    auto *indices = static_cast<Index *>(job.output);
    return with_wide_keys(job, [&](auto *keys, size_t n) {
        return argsort(keys, n, std::exchange(indices, indices + n));
    });
}

// For a comparison sort, with 32-bit indices, which move faster than 64-bit ones.
template <class Sort> Outcome sort_indices(const Job &job, Sort sort)
{
    return argsort_arrays<uint32_t>(job, [=](const auto *keys, size_t n, uint32_t *indices) {
        std::iota(indices, indices + n, 0U);
        sort(indices, indices + n, [=](uint32_t a, uint32_t b) { return keys[a] < keys[b]; });
        return true;
    });
}

// `bring_forward(keys, n, k)` puts the k largest keys first, in falling order.
template <class BringForward> Outcome first_in_place(const Job &job, BringForward bring_forward)
{
    return with_wide_keys(job, [&](auto *keys, size_t n) {
        bring_forward(keys, n, job.count);
        std::copy_n(keys, job.count, output_like(job, keys));
        return true;
    });
}

// `arrange(keys, n, ranks)` puts the keys of the job's ranks in their places, and returns whether
// it did.
template <class Arrange> Outcome select_in_place(const Job &job, Arrange arrange)
{
    auto *ranks = static_cast<size_t *>(job.operand);
    return with_wide_keys(job, [&](auto *keys, size_t n) {
        const bool succeeded = arrange(keys, n, ranks);
        std::transform(ranks, ranks + job.count, output_like(job, keys),
                       [=](size_t rank) { return keys[rank]; });
        return succeeded;
    });
}

inline Outcome select_by_sorting(const Job &job, Outcome (*sort)(const Job *))
{
    return select_in_place(job, [&](auto...) { return sort(&job) == Outcome::done; });
}

inline Outcome merge_by_sorting(const Job &job, Outcome (*sort)(const Job *))
{
    Job concatenation = job;
    concatenation.keys = std::memcpy(job.output, job.keys, job.n * shoal_type_size(job.type));
    return sort(&concatenation);
}

#endif
