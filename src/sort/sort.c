#include "sort/sort.h"

#include "sort/engine.h"
#include "sort/narrow.h"

bool shoal_try_sort_without_scratch(void *keys, size_t n, const shoal_sort_job *job)
{
    if (n < 2)
        return true;
    return is_narrow(job) ? shoal_try_narrow_sort(keys, n, job)
                          : shoal_engine_for(job->key_bytes)->try_without_scratch(keys, n, job);
}

size_t shoal_sort_need(shoal_shape shape, const shoal_sort_job *job)
{
    return is_narrow(job) ? shoal_narrow_need(shape, job)
                          : shoal_engine_for(job->key_bytes)->need(shape, job);
}

void shoal_sort_with_scratch(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch)
{
    if (is_narrow(job))
        shoal_sort_16(keys, n, job, scratch);
    else
        shoal_engine_for(job->key_bytes)->sort(keys, n, job, scratch);
}
