/* Chrome's trace event format. A trace is SHOAL_TRACE_START, events that each begin with a comma,
 * and SHOAL_TRACE_END. */
#ifndef SHOAL_TRACE_EVENTS_H
#define SHOAL_TRACE_EVENTS_H

#include <shoal/profile.h>

#include "trace/page.h"

#define SHOAL_TRACE_START                                                                          \
    "{\"otherData\":{\"writer\":\"shoal\",\"version\":1},\"displayTimeUnit\":\"ns\","              \
    "\"traceEvents\":[\n"                                                                          \
    "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":0,\"tid\":0,\"args\":{\"name\":\"shoal\"}}"
#define SHOAL_TRACE_END "\n]}\n"

/* A row of the timeline. */
typedef struct shoal_track {
    int process;
    uint32_t thread;
} shoal_track;

/* A queue has a track, and after it one for each core. They are named when first used. */
typedef struct shoal_queue_tracks {
    int process;
    uint32_t number;
    size_t named;
} shoal_queue_tracks;

void shoal_put_process_name(shoal_page *page, int process, const char *name);

/* The caller goes on with the members of "args", and then "}}". */
void shoal_open_event(shoal_page *page, shoal_track track, const char *category, const char *name,
                      uint64_t start, uint64_t nanoseconds);

/* With its spans. Gives the tracks as they are afterwards. */
shoal_queue_tracks shoal_put_activity(shoal_page *page, shoal_queue_tracks tracks,
                                      const char *device, const shoal_activity *activity);

/* "block 3" or "blocks 3-7" */
void shoal_put_span_name(shoal_page *page, const shoal_block_span *span);

#endif
