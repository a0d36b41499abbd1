// The C++ library's selections, search and merge.
#include "adapt.h"

#include <functional>
#include <vector>

template <class Key> static void heap_merge(const Key *keys, size_t n, size_t runs, Key *output)
{
    struct Cursor {
        Key key;
        const Key *next;
        const Key *end;
    };
    const size_t length = n / runs;
    std::vector<Cursor> heap;
    for (const Key *run = keys; run != keys + n; run += length)
        heap.push_back({*run, run + 1, run + length});
    const auto later = [](const Cursor &a, const Cursor &b) { return a.key > b.key; };
    std::make_heap(heap.begin(), heap.end(), later);
    while (!heap.empty()) {
        std::pop_heap(heap.begin(), heap.end(), later);
        Cursor &least = heap.back();
        *output++ = least.key;
        if (least.next == least.end) {
            heap.pop_back();
        } else {
            least.key = *least.next++;
            std::push_heap(heap.begin(), heap.end(), later);
        }
    }
}

BENCH_EXPORT Outcome bench_first_std_partial_sort(const Job *job)
{
    return first_in_place(*job, [](auto *keys, size_t n, size_t k) {
        std::partial_sort(keys, keys + k, keys + n, std::greater<>());
    });
}

BENCH_EXPORT Outcome bench_select_std_nth_element(const Job *job)
{
    if (job->count != 1)
        return Outcome::unsupported;
    return select_in_place(*job, [](auto *keys, size_t n, const size_t *rank) {
        std::nth_element(keys, keys + *rank, keys + n);
        return true;
    });
}

BENCH_EXPORT Outcome bench_search_std_lower_bound(const Job *job)
{
    return with_wide_keys(*job, [=](const auto *keys, size_t n) {
        const auto *wanted = static_cast<decltype(keys)>(job->operand);
        std::transform(wanted, wanted + job->count, static_cast<int64_t *>(job->output),
                       [=](auto key) { return std::lower_bound(keys, keys + n, key) - keys; });
        return true;
    });
}

BENCH_EXPORT Outcome bench_merge_std_merge(const Job *job)
{
    return with_wide_keys(*job, [=](const auto *keys, size_t n) {
        if (job->count == 2)
            std::merge(keys, keys + n / 2, keys + n / 2, keys + n, output_like(*job, keys));
        else
            heap_merge(keys, n, job->count, output_like(*job, keys));
        return true;
    });
}
