/* Failing with a message, and making one rank's failure that of all. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "job.h"

enum { MESSAGE_BYTES = 512 };

shoal_status shoal_mpi_fail(const mpi_job *job, shoal_status status, const char *format, ...)
{
    char message[MESSAGE_BYTES];
    const size_t used = (size_t)snprintf(message, sizeof message, "%s: ", job->function);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof message - used, format, arguments);
    va_end(arguments);
    shoal_set_last_error(message);
    return status;
}

shoal_status shoal_mpi_status_of(const mpi_job *job, int code)
{
    if (code == MPI_SUCCESS)
        return SHOAL_OK;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    (void)MPI_Error_string(code, cause, &length);
    return shoal_mpi_fail(job, SHOAL_ERROR_DEVICE, "MPI failed: %s", cause);
}

/* A message starts with the name of a function, which may be one that the caller never called. */
static const char *without_function(const char *message)
{
    const char *end = message + strcspn(message, ": ");
    return strncmp(end, ": ", 2) == 0 ? end + 2 : message;
}

static shoal_status spread_failure(const mpi_job *job, int from, shoal_status own)
{
    struct {
        shoal_status status;
        char cause[MESSAGE_BYTES];
    } failure = {own, ""};
    (void)snprintf(failure.cause, sizeof failure.cause, "%s", without_function(shoal_last_error()));
    const int code = MPI_Bcast(&failure, sizeof failure, MPI_BYTE, from, job->communicator);
    if (code != MPI_SUCCESS)
        return shoal_mpi_status_of(job, code);
    return shoal_mpi_fail(job, failure.status, "rank %d: %s", from, failure.cause);
}

shoal_status shoal_mpi_agree(const mpi_job *job, shoal_status own)
{
    enum { SHARED = 3, FIRST_FAILED = 2 * SHARED };
    static const char *const names[SHARED] = {"type", "options.flags", "value_size"};
    const uint64_t shared[SHARED] = {job->type, job->options.flags, job->value_size};

    /* The least of a number's complements gives the greatest, so one reduction finds both. */
    int64_t least[FIRST_FAILED + 1];
    for (size_t i = 0; i < SHARED; i++) {
        least[i] = (int64_t)shared[i];
        least[SHARED + i] = ~least[i];
    }
    least[FIRST_FAILED] = (int64_t)(own != SHOAL_OK ? job->rank : job->ranks);
    RETURN_IF_FAILED(
        shoal_mpi_status_of(job, MPI_Allreduce(MPI_IN_PLACE, least, FIRST_FAILED + 1, MPI_INT64_T,
                                               MPI_MIN, job->communicator)));

    if ((size_t)least[FIRST_FAILED] < job->ranks)
        return spread_failure(job, (int)least[FIRST_FAILED], own);
    for (size_t i = 0; i < SHARED; i++)
        if (least[i] != ~least[SHARED + i])
            return shoal_mpi_fail(job, SHOAL_ERROR_ARGUMENT,
                                  "%s must be the same on all ranks, but is %" PRId64
                                  " on one and %" PRId64 " on another",
                                  names[i], least[i], ~least[SHARED + i]);
    return SHOAL_OK;
}
