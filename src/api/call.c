#include "api/call.h"

shoal_status shoal_check_index_type(const shoal_call *call, shoal_type index_type, size_t positions,
                                    size_t *index_bytes)
{
    if (index_type < SHOAL_U32 || index_type > SHOAL_I64)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: the index type must be SHOAL_U32, SHOAL_I32, SHOAL_U64 or SHOAL_I64",
                          call->function);
    const shoal_type_facts *facts = &shoal_types[index_type];
    if (positions > 0 && bit_width(positions - 1) > 8U * facts->size - facts->is_signed)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: indices of type %s can't reach position %zu; use a 64-bit type",
                          call->function, facts->name, positions - 1);
    *index_bytes = facts->size;
    return SHOAL_OK;
}

bool shoal_try_acquire_scratch(shoal_call *call, shoal_need *need, shoal_shape shape)
{
    shoal_sort_job *job = &call->job;
    for (job->threads = shoal_job_threads(job, shape.n);; job->threads = (job->threads + 1) / 2) {
        size_t bytes = need(shape, job);
        call->scratch = call->options.scratch
                            ? (shoal_arena){call->options.scratch, call->options.scratch_size}
                            : shoal_arena_allocate(bytes);
        if (call->scratch.bytes_left >= bytes || job->threads == 1)
            return call->scratch.bytes_left >= bytes;
    }
}

shoal_status shoal_acquire_scratch(shoal_call *call, shoal_need *need, shoal_shape shape)
{
    if (shoal_try_acquire_scratch(call, need, shape))
        return SHOAL_OK;
    size_t bytes = need(shape, &call->job);
    if (call->options.scratch)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: options.scratch_size is %zu, but this call needs %zu; see "
                          "shoal_scratch_size",
                          call->function, call->options.scratch_size, bytes);
    return shoal_fail(SHOAL_ERROR_MEMORY, "%s: no memory for %zu bytes of scratch", call->function,
                      bytes);
}
