#include "trace/events.h"

#include <inttypes.h>

enum {
    FIRST_QUEUE_TRACK = 1 << 22, /* above every thread's own number */
    QUEUES_WITH_TRACKS = 1 << 16,
    THOUSAND = 1000
};

static void put_name(shoal_page *page, shoal_track track, const char *what, const char *name)
{
    shoal_put(page, ",\n{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%d,\"tid\":%u,\"args\":{\"name\":\"",
              what, track.process, track.thread);
    shoal_put_escaped(page, name, SHOAL_JSON_ESCAPE);
    shoal_put(page, "\"}}");
}

void shoal_put_process_name(shoal_page *page, int process, const char *name)
{
    put_name(page, (shoal_track){process, (uint32_t)process}, "process_name", name);
}

void shoal_open_event(shoal_page *page, shoal_track track, const char *category, const char *name,
                      uint64_t start, uint64_t nanoseconds)
{
    shoal_put(page, ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"", category);
    shoal_put_escaped(page, name, SHOAL_JSON_ESCAPE);
    shoal_put(page,
              "\",\"pid\":%d,\"tid\":%u,\"ts\":%" PRIu64 ".%03" PRIu64 ",\"dur\":%" PRIu64
              ".%03" PRIu64 ",\"args\":{",
              track.process, track.thread, start / THOUSAND, start % THOUSAND,
              nanoseconds / THOUSAND, nanoseconds % THOUSAND);
}

/* Row 0 is the queue's own. */
static shoal_track track_of(shoal_queue_tracks tracks, uint64_t row)
{
    uint32_t first =
        FIRST_QUEUE_TRACK + tracks.number % QUEUES_WITH_TRACKS * (SHOAL_MAX_THREADS + 1);
    return (shoal_track){tracks.process, first + (uint32_t)row};
}

void shoal_put_span_name(shoal_page *page, const shoal_block_span *span)
{
    if (span->block_count == 1)
        shoal_put(page, "block %" PRIu64, span->first_block);
    else
        shoal_put(page, "blocks %" PRIu64 "-%" PRIu64, span->first_block,
                  span->first_block + span->block_count - 1);
}

shoal_queue_tracks shoal_put_activity(shoal_page *page, shoal_queue_tracks tracks,
                                      const char *device, const shoal_activity *activity)
{
    char name[64];
    for (; tracks.named <= activity->core_count; tracks.named++) {
        shoal_put(&(shoal_page){name, sizeof name, 0},
                  tracks.named ? "queue %u, core %zu" : "queue %u", tracks.number,
                  tracks.named - 1);
        put_name(page, track_of(tracks, tracks.named), "thread_name", name);
    }
    bool is_launch = activity->kind == SHOAL_ACTIVITY_LAUNCH;
    const char *other = activity->kind == SHOAL_ACTIVITY_SORT ? "sort" : "copy";
    shoal_open_event(page, track_of(tracks, 0), is_launch ? "launch" : other, activity->name,
                     activity->start, activity->nanoseconds);
    shoal_put(page, "\"device\":\"%s\"", device);
    if (is_launch)
        shoal_put(page, ",\"grid\":[%u,%u,%u],\"block\":[%u,%u,%u]", activity->grid[0],
                  activity->grid[1], activity->grid[2], activity->block[0], activity->block[1],
                  activity->block[2]);
    else
        shoal_put(page, ",\"traffic\":%" PRIu64, activity->traffic);
    shoal_put(page, "}}");
    for (size_t i = 0; i < activity->span_count; i++) {
        const shoal_block_span *span = &activity->spans[i];
        shoal_put_span_name(&(shoal_page){name, sizeof name, 0}, span);
        shoal_open_event(page, track_of(tracks, 1 + span->core), "block", name,
                         activity->start + span->start, span->nanoseconds);
        shoal_put(page, "}}");
    }
    return tracks;
}
