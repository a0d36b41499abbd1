// Highway's VQSort, VQPartialSort and VQSelect. It has no argsort, and no sort of two arrays, so it
// gets them packed into one, inside the timed region.
#include "adapt.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/per_target.h>
#include <hwy/targets.h>

#include <memory>
#include <string>

#if HWY_MAJOR == 1 && HWY_MINOR < 4
#error "a VQSort older than 1.4 is no fair peer"
#endif

// A better target has a lower bit, so subtracting 1 from a target gives all the better ones.
static int64_t targets_above(const std::string &isa)
{
    if (isa == "avx512")
        return 0;
    if (isa == "avx2")
        return HWY_AVX2 - 1;
    return (HWY_SSE4 - 1) | HWY_ALL_SVE;
}

// An unsigned integer in the order of the key, which is no NaN.
template <class Key> static auto ordered_bits(Key key)
{
    std::conditional_t<sizeof key == sizeof(uint32_t), uint32_t, uint64_t> bits;
    std::memcpy(&bits, &key, sizeof bits);
    if constexpr (std::is_floating_point_v<Key>) {
        constexpr int top = 8 * sizeof bits - 1;
        bits ^= -(bits >> top) | decltype(bits){1} << top;
    }
    return bits;
}

// Unlike make_unique, this spends no time on clearing the memory.
template <class Item> static std::unique_ptr<Item[]> allocate(size_t n)
{
    return std::unique_ptr<Item[]>(new Item[n]);
}

// A key above its position makes one word, so the indices themselves are room enough.
template <class Key> static void argsort_as_words(const Key *keys, size_t n, uint64_t *indices)
{
    for (size_t i = 0; i < n; i++)
        indices[i] = uint64_t{ordered_bits(keys[i])} << 32 | i;
    hwy::VQSort(indices, n, hwy::SortAscending());
    for (size_t i = 0; i < n; i++)
        indices[i] &= UINT32_MAX;
}

template <class Key>
static void argsort_as_pairs(const Key *keys, size_t n, uint64_t *indices, hwy::K64V64 *packed)
{
    for (size_t i = 0; i < n; i++)
        packed[i] = {i, ordered_bits(keys[i])};
    hwy::VQSort(packed, n, hwy::SortAscending());
    for (size_t i = 0; i < n; i++)
        indices[i] = packed[i].value;
}

// `Packed` is K32V32, of which only the key is compared, or uint64_t. Both have the key on top.
template <class Packed> static Outcome sort_packed_pairs(const Job &job)
{
    if (job.type != SHOAL_U32)
        return Outcome::unsupported;
    const size_t n = job.n;
    auto *keys = static_cast<uint32_t *>(job.keys);
    auto *values = static_cast<uint32_t *>(job.operand);
    const auto packed = allocate<Packed>(n);
    for (size_t i = 0; i < n; i++)
        packed[i] = hwy::BitCastScalar<Packed>(uint64_t{keys[i]} << 32 | values[i]);
    hwy::VQSort(packed.get(), n, hwy::SortAscending());
    for (size_t i = 0; i < n; i++) {
        const auto word = hwy::BitCastScalar<uint64_t>(packed[i]);
        keys[i] = static_cast<uint32_t>(word >> 32);
        values[i] = static_cast<uint32_t>(word);
    }
    return Outcome::done;
}

BENCH_EXPORT const char *bench_start_vqsort(const char *isa)
{
    hwy::DisableTargets(targets_above(isa));
    static const std::string version = std::to_string(HWY_MAJOR) + "." + std::to_string(HWY_MINOR) +
                                       "." + std::to_string(HWY_PATCH) + ", " +
                                       hwy::TargetName(hwy::DispatchedTarget());
    return version.c_str();
}

BENCH_EXPORT Outcome bench_sort_vqsort(const Job *job)
{
    const auto sort = [](auto *keys, size_t n) -> std::enable_if_t<(sizeof *keys > 1), bool> {
        hwy::VQSort(keys, n, hwy::SortAscending());
        return true;
    };
    // VQSort orders the NaNs of f32 and f64 itself.
    Job adapted = *job;
    adapted.has_nan = job->has_nan && job->type != SHOAL_F32 && job->type != SHOAL_F64;
    return sort_any_type(adapted, sort);
}

BENCH_EXPORT Outcome bench_argsort_vqsort(const Job *job)
{
    if (job->n > UINT32_MAX)
        return Outcome::unsupported;
    std::unique_ptr<hwy::K64V64[]> pairs; // allocated once for all of the job's arrays
    return argsort_arrays<uint64_t>(*job, [&](const auto *keys, size_t n, uint64_t *indices) {
        if constexpr (sizeof *keys == sizeof(uint32_t)) {
            argsort_as_words(keys, n, indices);
        } else {
            if (!pairs)
                pairs = allocate<hwy::K64V64>(n);
            argsort_as_pairs(keys, n, indices, pairs.get());
        }
        return true;
    });
}

BENCH_EXPORT Outcome bench_pairs_vqsort(const Job *job)
{
    return sort_packed_pairs<hwy::K32V32>(*job);
}

BENCH_EXPORT Outcome bench_pairs_vqsort_u64(const Job *job)
{
    return sort_packed_pairs<uint64_t>(*job);
}

BENCH_EXPORT Outcome bench_first_vqsort_partial(const Job *job)
{
    return first_in_place(*job, [](auto *keys, size_t n, size_t k) {
        hwy::VQPartialSort(keys, n, k, hwy::SortDescending());
    });
}

BENCH_EXPORT Outcome bench_first_vqsort_select(const Job *job)
{
    return first_in_place(*job, [](auto *keys, size_t n, size_t k) {
        hwy::VQSelect(keys, n, k - 1, hwy::SortDescending());
        hwy::VQSort(keys, k, hwy::SortDescending());
    });
}

BENCH_EXPORT Outcome bench_select_vqsort_select(const Job *job)
{
    if (job->count != 1)
        return Outcome::unsupported;
    return select_in_place(*job, [](auto *keys, size_t n, const size_t *rank) {
        hwy::VQSelect(keys, n, *rank, hwy::SortAscending());
        return true;
    });
}

BENCH_EXPORT Outcome bench_select_vqsort(const Job *job)
{
    return select_by_sorting(*job, bench_sort_vqsort);
}

BENCH_EXPORT Outcome bench_merge_vqsort(const Job *job)
{
    return merge_by_sorting(*job, bench_sort_vqsort);
}
