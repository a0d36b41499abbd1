/* Sending each piece straight from the caller's arrays to the rank that it belongs on, as one
 * message of keys and one of values for each page that it reaches there. */
#include "pages.h"

enum { KEYS_TAG, VALUES_TAG };

/* What is left to do with the ranks that are one distance away. */
typedef struct route {
    size_t from, to;
    span arriving;    /* addresses here */
    span leaving;     /* addresses at `to` */
    size_t next_sent; /* the address here of the first of those */
    size_t in_flight; /* keys being sent */
} route;

typedef struct batch {
    const mpi_job *job;
    int code; /* the first failure */
    int count;
    MPI_Request requests[4 * MOST_PEERS];
} batch;

typedef enum direction { RECEIVE, SEND } direction;

static uint64_t *lay_out(const mpi_job *job, layout *memory)
{
    return take(memory, job->ranks, sizeof(uint64_t));
}

size_t shoal_mpi_exchange_need(const mpi_job *job)
{
    layout memory = {NULL, 0};
    (void)lay_out(job, &memory);
    return memory.used;
}

static void post(batch *open, direction way, size_t peer, int tag, const void *items, size_t bytes)
{
    if (bytes == 0 || open->code != MPI_SUCCESS)
        return;
    MPI_Comm communicator = open->job->communicator;
    MPI_Request *request = &open->requests[open->count];
    open->code =
        way == SEND
            ? MPI_Isend(items, (int)bytes, MPI_BYTE, (int)peer, tag, communicator, request)
            : MPI_Irecv((void *)items, (int)bytes, MPI_BYTE, (int)peer, tag, communicator, request);
    open->count += open->code == MPI_SUCCESS;
}

static void post_run(batch *open, direction way, size_t peer, shoal_sorted_run run)
{
    post(open, way, peer, KEYS_TAG, run.keys, run.n * open->job->key_size);
    post(open, way, peer, VALUES_TAG, run.values, run.n * open->job->value_size);
}

static void post_next_pages(batch *open, pager *pages, route *way)
{
    const mpi_job *job = open->job;
    const shoal_sorted_run room = shoal_mpi_locate(pages, way->arriving);
    post_run(open, RECEIVE, way->from, room);
    way->arriving.first += room.n;

    way->in_flight =
        keys_in_first_page(way->leaving, shoal_mpi_page_keys(job, job->counts[way->to]));
    post_run(open, SEND, way->to,
             slice(job, callers_arrays(job), way->next_sent, way->next_sent + way->in_flight));
    way->leaving.first += way->in_flight;
    way->next_sent += way->in_flight;
}

/* After a failure too, no request is left that could touch memory once it is freed. */
static shoal_status finish(batch *open)
{
    for (int i = 0; i < open->count; i++) {
        if (open->code != MPI_SUCCESS)
            (void)MPI_Cancel(&open->requests[i]);
        const int code = MPI_Wait(&open->requests[i], MPI_STATUS_IGNORE);
        open->code = open->code != MPI_SUCCESS ? open->code : code;
    }
    return shoal_mpi_status_of(open->job, open->code);
}

/* Both ends of a message post it in the same batch of the same group of distances, and all ranks
 * take those in one order, so none waits for ever. */
static shoal_status run_batches(pager *pages, route *routes, size_t count)
{
    for (;;) {
        batch open = {.job = pages->job, .code = MPI_SUCCESS};
        for (size_t i = 0; i < count; i++)
            post_next_pages(&open, pages, &routes[i]);
        RETURN_IF_FAILED(finish(&open));
        if (open.count == 0)
            return SHOAL_OK;
        for (size_t i = 0; i < count; i++)
            shoal_mpi_release(
                pages, (span){routes[i].next_sent - routes[i].in_flight, routes[i].next_sent});
    }
}

static shoal_status swap_numbers(const mpi_job *job, uint64_t *numbers)
{
    return shoal_mpi_status_of(job, MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, numbers, 1,
                                                 MPI_UINT64_T, job->communicator));
}

static size_t keys_for(const mpi_job *job, size_t to)
{
    return job->cuts[to + 1] - job->cuts[to];
}

/* Gives each arriving piece its addresses, and learns where each leaving one will start. */
static shoal_status agree_on_addresses(const mpi_job *job, pager *pages, uint64_t *numbers)
{
    for (size_t to = 0; to < job->ranks; to++)
        numbers[to] = keys_for(job, to);
    RETURN_IF_FAILED(swap_numbers(job, numbers));
    size_t next = pages->first_arrival;
    for (size_t from = 0; from < job->ranks; from++) {
        const size_t first = from == job->rank ? job->cuts[from] : next;
        pages->pieces[from] = (span){first, first + numbers[from]};
        next += from == job->rank ? 0 : numbers[from];
        numbers[from] = first;
    }
    shoal_mpi_start_pages(pages, next - pages->first_arrival);
    return swap_numbers(job, numbers);
}

shoal_status shoal_mpi_exchange(const mpi_job *job, pager *pages, layout memory)
{
    uint64_t *starts = lay_out(job, &memory);
    RETURN_IF_FAILED(agree_on_addresses(job, pages, starts));
    for (size_t distance = 1; distance < job->ranks;) {
        route routes[MOST_PEERS];
        size_t count = 0;
        for (; count < shoal_mpi_current_limits.peers_at_once && distance < job->ranks;
             distance++) {
            const size_t from = (job->rank + job->ranks - distance) % job->ranks;
            const size_t to = (job->rank + distance) % job->ranks;
            routes[count++] = (route){.from = from,
                                      .to = to,
                                      .arriving = pages->pieces[from],
                                      .leaving = {starts[to], starts[to] + keys_for(job, to)},
                                      .next_sent = job->cuts[to]};
        }
        RETURN_IF_FAILED(run_batches(pages, routes, count));
    }
    return SHOAL_OK;
}
