#include "pages.h"

#include <string.h>

enum {
    USUAL_FRAMES = 128, /* more would touch less memory, but make more messages and merges */
    PARTLY_LIVE = 3     /* pages: at both ends of the keys that stay, and the last to arrive */
};

static const size_t none = SIZE_MAX;

static size_t divide_up(size_t count, size_t by)
{
    return (count + by - 1) / by;
}

size_t shoal_mpi_page_keys(const mpi_job *job, rank_counts counts)
{
    const shoal_mpi_limits *limits = &shoal_mpi_current_limits;
    const size_t room = max_size(counts.brought, counts.wanted);
    const size_t widest = max_size(job->key_size, job->value_size);
    const size_t usual = max_size(room / USUAL_FRAMES, limits->least_page_bytes / widest);
    return max_size(min_size(min_size(usual, room), limits->message_bytes / widest), 1);
}

pager shoal_mpi_lay_out_pages(const mpi_job *job, layout *memory)
{
    const size_t page_keys = shoal_mpi_page_keys(job, (rank_counts){job->n, job->wanted});
    const size_t pages_brought = divide_up(job->n, page_keys);
    const size_t spares = job->wanted / page_keys + PARTLY_LIVE;
    pager all = {.job = job,
                 .page_keys = page_keys,
                 .first_arrival = pages_brought * page_keys,
                 .first_spare = divide_up(max_size(job->n, job->wanted), page_keys)};
    all.first_fresh = all.first_spare;
    all.pages = take(memory, pages_brought + spares, sizeof *all.pages);
    all.occupants = take(memory, all.first_spare + spares, sizeof *all.occupants);
    all.pieces = take(memory, job->ranks, sizeof *all.pieces);
    all.spare_keys = take(memory, spares * page_keys, job->key_size);
    all.spare_values = take(memory, spares * page_keys, job->value_size);
    return all;
}

void shoal_mpi_start_pages(pager *all, size_t arriving)
{
    const size_t page_keys = all->page_keys;
    for (size_t frame = 0; frame < all->first_spare; frame++)
        all->occupants[frame] = none;
    size_t count = 0;
    for (size_t first = 0; first < all->job->n; first += page_keys, count++) {
        all->pages[count] = (page){count, min_size(page_keys, all->job->n - first)};
        all->occupants[count] = count;
    }
    for (size_t first = 0; first < arriving; first += page_keys)
        all->pages[count++] = (page){none, min_size(page_keys, arriving - first)};
}

static shoal_sorted_run frame_at(const pager *all, size_t frame)
{
    const mpi_job *job = all->job;
    if (frame >= all->first_spare) {
        const size_t first = (frame - all->first_spare) * all->page_keys;
        const shoal_sorted_run spares = {all->spare_keys, all->spare_values, 0};
        return slice(job, spares, first, first + all->page_keys);
    }
    const size_t first = frame * all->page_keys;
    return slice(job, callers_arrays(job), first,
                 min_size(first + all->page_keys, max_size(job->n, job->wanted)));
}

/* The last free frame from `least` on, since the output reaches it latest. */
static size_t take_frame(pager *all, size_t least)
{
    for (size_t frame = all->first_fresh; frame-- > least;)
        if (all->occupants[frame] == none && frame_at(all, frame).n == all->page_keys)
            return frame;
    return all->first_fresh++;
}

static void place(pager *all, size_t number, size_t least_frame)
{
    all->pages[number].frame = take_frame(all, least_frame);
    all->occupants[all->pages[number].frame] = number;
}

shoal_sorted_run shoal_mpi_locate(pager *all, span keys)
{
    if (keys.first == keys.end)
        return (shoal_sorted_run){NULL, NULL, 0};
    const size_t number = keys.first / all->page_keys;
    const size_t first = keys.first % all->page_keys;
    if (all->pages[number].frame == none)
        place(all, number, 0);
    return slice(all->job, frame_at(all, all->pages[number].frame), first,
                 first + keys_in_first_page(keys, all->page_keys));
}

void shoal_mpi_release(pager *all, span keys)
{
    while (keys.first < keys.end) {
        page *holder = &all->pages[keys.first / all->page_keys];
        const size_t count = keys_in_first_page(keys, all->page_keys);
        keys.first += count;
        holder->live -= count;
        if (holder->live == 0)
            all->occupants[holder->frame] = none;
    }
}

void shoal_mpi_vacate(pager *all, size_t first, size_t end)
{
    const mpi_job *job = all->job;
    const size_t end_frame = divide_up(end, all->page_keys);
    for (size_t frame = first / all->page_keys; frame < end_frame; frame++) {
        const size_t number = all->occupants[frame];
        if (number == none)
            continue;
        place(all, number, end_frame);
        all->occupants[frame] = none;
        const shoal_sorted_run from = frame_at(all, frame);
        const shoal_sorted_run to = frame_at(all, all->pages[number].frame);
        memcpy((void *)to.keys, from.keys, from.n * job->key_size);
        if (job->value_size > 0)
            memcpy((void *)to.values, from.values, from.n * job->value_size);
    }
}
