// Highway's VQSort.
#include "adapt.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/per_target.h>
#include <hwy/targets.h>

#include <string>

static_assert(HWY_MAJOR > 1 || HWY_MINOR >= 4, "an older VQSort is no fair peer");

// A better target has a lower bit, so subtracting 1 from a target gives all the better ones.
static int64_t targets_above(const std::string &isa)
{
    if (isa == "avx512")
        return 0;
    if (isa == "avx2")
        return HWY_AVX2 - 1;
    return (HWY_SSE4 - 1) | HWY_ALL_SVE;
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
