#include "sort/job.h"

#include <shoal/base.h>

const shoal_sort_limits shoal_default_limits = {
    .leaf_keys = 1 << 16,
    .bucket_keys = 1 << 12,
    .thread_keys = 1 << 15,
    .radix_keys = 1 << 17,
    .widen_keys = 3 << 14,
    .count_chunk_keys = 1 << 20,
    .tie_bytes = 6 << 20,
    .distributions = 6,
    .partitions_each = 2,
};

unsigned shoal_job_threads(const shoal_sort_job *job, size_t n)
{
    if (job->threads == 1 || n < 2 * job->limits->thread_keys)
        return 1;
    size_t allowed = job->threads ? job->threads : shoal_default_threads();
    return (unsigned)min_size(allowed, n / job->limits->thread_keys);
}
