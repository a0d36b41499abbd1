/* A failure of communication ends the job, by MPI's default, so no result is checked here. */
#include "ranks.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/diagnostics.h"

int own_rank(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int rank_count(void)
{
    int count = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

void share_from_first(void *data, size_t size)
{
    MPI_Bcast(data, (int)size, MPI_BYTE, FIRST_RANK, MPI_COMM_WORLD);
}

int agree_on(bool succeeded, const io_error *error)
{
    int speaker = succeeded ? rank_count() : own_rank();
    MPI_Allreduce(MPI_IN_PLACE, &speaker, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (speaker == rank_count())
        return EXIT_DONE;
    int code = EXIT_SYSTEM;
    if (!succeeded && speaker == own_rank())
        code = is_first_rank() ? fail_io(error)
                               : fail(error->is_system ? EXIT_SYSTEM : EXIT_BAD_INPUT,
                                      "rank %d: %s", speaker, error->message);
    MPI_Bcast(&code, 1, MPI_INT, speaker, MPI_COMM_WORLD);
    return code;
}

uint32_t threads_for_rank(void)
{
    MPI_Comm machine = MPI_COMM_NULL;
    int neighbours = 1;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);

    const char *asked = getenv("SHOAL_THREADS");
    const long share = sysconf(_SC_NPROCESSORS_ONLN) / neighbours;
    if ((asked != NULL && *asked != '\0') || share >= shoal_default_threads())
        return shoal_default_threads();
    return share > 1 ? (uint32_t)share : 1;
}
