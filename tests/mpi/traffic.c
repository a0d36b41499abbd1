/* What crosses between ranks, watched through MPI's profiling interface. */
#include "trial.h"

traffic seen;

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    CHECK(datatype == MPI_BYTE);
    seen.bytes_sent += (size_t)count;
    seen.longest_message = max_size(seen.longest_message, (size_t)count);
    return seen.refuses_messages ? MPI_ERR_OTHER
                                 : PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                 int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    int size = 0;
    MPI_Type_size(recvtype, &size);
    seen.collectives++;
    seen.collective_bytes = max_size(seen.collective_bytes, (size_t)recvcount * (size_t)size);
    return PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

static void sends_only_what_must_move_and_only_once(void)
{
    static const workload_distribution distributions[] = {WORKLOAD_UNIFORM, WORKLOAD_SORTED,
                                                          WORKLOAD_REVERSED, WORKLOAD_ALL_EQUAL};
    for (size_t i = 0; i < sizeof distributions / sizeof *distributions; i++) {
        const trial test = {5000, SHOAL_U32, distributions[i], .value_size = 3};
        const size_t leaving = check_trial(test, MPI_COMM_WORLD);
        CHECK(seen.bytes_sent == leaving * (sizeof(uint32_t) + test.value_size));
    }
}

static void divides_a_piece_that_is_too_long_for_one_message(void)
{
    const shoal_mpi_limits usual = shoal_mpi_current_limits;
    shoal_mpi_current_limits.message_bytes = 1024;
    for (size_t total = 2047; total <= 2049; total++) {
        check_trial((trial){total, SHOAL_U8, WORKLOAD_UNIFORM, .brought = ALL_ON_FIRST,
                            .wanted = ALL_ON_LAST},
                    MPI_COMM_WORLD);
        CHECK(seen.longest_message == (world_rank == 0 && world_size > 1 ? 1024 : 0));
    }
    shoal_mpi_current_limits = usual;
}

static void needs_few_rounds_of_a_size_that_ignores_n(void)
{
    trial test = {100, SHOAL_F64, WORKLOAD_LOG_UNIFORM, .threads = 1};
    check_trial(test, MPI_COMM_WORLD);
    const size_t bytes_for_few = seen.collective_bytes;
    test.total = 60000;
    check_trial(test, MPI_COMM_WORLD);
    CHECK(seen.collective_bytes == bytes_for_few);
    CHECK(seen.collectives <= 2 * 2 + 2); /* two rounds, the counts and the addresses */
}

static void leaves_the_callers_messages_alone(void)
{
    int received = -1;
    int has_arrived = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    check_trial((trial){1000, SHOAL_I32, WORKLOAD_UNIFORM, .value_size = 4}, MPI_COMM_WORLD);
    MPI_Test(&request, &has_arrived, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Send(&world_rank, 1, MPI_INT, (world_rank + 1) % world_size, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(!has_arrived && received == (world_rank + world_size - 1) % world_size);
}

void test_traffic(void)
{
    sends_only_what_must_move_and_only_once();
    divides_a_piece_that_is_too_long_for_one_message();
    needs_few_rounds_of_a_size_that_ignores_n();
    leaves_the_callers_messages_alone();
}
