#include "trace/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/clock.h"
#include "trace/events.h"

shoal_profile *shoal_make_profile(const shoal_device_info *device)
{
    shoal_profile *profile = calloc(1, sizeof *profile);
    if (!profile)
        return NULL;
    (void)snprintf(profile->selector, sizeof profile->selector, "%s", device->selector);
    (void)snprintf(profile->device, sizeof profile->device, "%s", device->name);
    profile->origin = shoal_nanoseconds();
    return profile;
}

static int compare_spans(const void *a, const void *b)
{
    uint64_t first = ((const shoal_block_span *)a)->first_block;
    uint64_t second = ((const shoal_block_span *)b)->first_block;
    return (first > second) - (first < second);
}

static void keep_spans(shoal_activity *activity, shoal_block_span *spans, uint64_t *busy)
{
    memcpy(spans, activity->spans, activity->span_count * sizeof *spans);
    qsort(spans, activity->span_count, sizeof *spans, compare_spans);
    uint64_t total = 0;
    uint64_t most = 0;
    for (size_t i = 0; i < activity->span_count; i++) {
        total += spans[i].nanoseconds;
        busy[spans[i].core] += spans[i].nanoseconds;
        most = max_size(most, busy[spans[i].core]);
    }
    activity->spans = spans;
    activity->busy = busy;
    activity->imbalance = total ? (double)most * (double)activity->core_count / (double)total : 1;
}

static bool make_room(shoal_profile *profile)
{
    if (profile->count < profile->capacity)
        return true;
    size_t capacity = 2 * profile->capacity + 1;
    shoal_activity **grown = realloc(profile->activities, capacity * sizeof(shoal_activity *));
    if (!grown)
        return false;
    profile->activities = grown;
    profile->capacity = capacity;
    return true;
}

bool shoal_add_activity(shoal_profile *profile, const shoal_activity *activity)
{
    size_t name_bytes = strlen(activity->name) + 1;
    size_t bytes = sizeof *activity + activity->span_count * sizeof *activity->spans +
                   activity->core_count * sizeof *activity->busy + name_bytes;
    shoal_activity *copy = make_room(profile) ? calloc(1, bytes) : NULL;
    if (!copy)
        return false;
    *copy = *activity;
    copy->start -= min_size(copy->start, profile->origin);
    shoal_block_span *spans = (shoal_block_span *)(copy + 1);
    uint64_t *busy = (uint64_t *)(spans + copy->span_count);
    copy->name = memcpy(busy + copy->core_count, activity->name, name_bytes);
    if (copy->span_count > 0)
        keep_spans(copy, spans, busy);
    profile->activities[profile->count++] = copy;
    return true;
}

size_t shoal_profile_count(const shoal_profile *profile)
{
    return profile ? profile->count : 0;
}

const shoal_activity *shoal_profile_at(const shoal_profile *profile, size_t index)
{
    return index < shoal_profile_count(profile) ? profile->activities[index] : NULL;
}

size_t shoal_profile_trace(const shoal_profile *profile, char *text, size_t size)
{
    shoal_page page = {text, text ? size : 0, 0};
    shoal_queue_tracks tracks = {.process = 1};
    shoal_put(&page, SHOAL_TRACE_START);
    if (profile)
        shoal_put_process_name(&page, tracks.process, profile->device);
    for (size_t i = 0; i < shoal_profile_count(profile); i++)
        tracks = shoal_put_activity(&page, tracks, profile->selector, profile->activities[i]);
    shoal_put(&page, SHOAL_TRACE_END);
    return page.length;
}

void shoal_profile_release(shoal_profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->count; i++)
        free(profile->activities[i]);
    free(profile->activities);
    free(profile);
}
