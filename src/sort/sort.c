#include "sort/sort.h"

#include "sort/engine.h"
#include "sort/narrow.h"

void shoal_cpu_sort(void *keys, size_t n, const shoal_sort_job *job)
{
    if (n < 2)
        return;
    if (job->key_bytes < sizeof(uint32_t)) {
        shoal_sort_narrow(keys, n, job);
        return;
    }
    const shoal_engine *engine = shoal_engine_for(job->key_bytes);
    if (engine->try_without_scratch(keys, n, job))
        return;

    /* Fewer threads need less memory, and the engine copes with none. */
    shoal_sort_job fitted = *job;
    fitted.threads = shoal_job_threads(job, n);
    shoal_arena scratch;
    for (;; fitted.threads /= 2) {
        scratch = shoal_arena_allocate(engine->scratch_bytes(n, fitted.threads, job->limits));
        if (scratch.next || fitted.threads == 1)
            break;
    }
    engine->sort(keys, n, &fitted, scratch);
    shoal_arena_release(scratch);
}
