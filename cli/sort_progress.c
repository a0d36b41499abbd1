/* The line that tells a terminal how far a sort beyond memory has come. */
#include <stdio.h>

#include "clock.h"
#include "sort.h"
#include "status_line.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE };

static struct {
    bool is_under_way;
    double start; /* of the pass */
    double last_update;
} shown;

typedef struct size_text {
    char text[sizeof "18446744073709551615.0 KiB"];
} size_text;

static size_text size_text_of(size_t bytes)
{
    const char *unit = "KMGTPE";
    double size = (double)bytes / 1024;
    for (; size >= 1024; unit++)
        size /= 1024;
    size_text spelled;
    (void)snprintf(spelled.text, sizeof spelled.text, "%.1f %ciB", size, *unit);
    return spelled;
}

/* Later passes are taken to last as long as this one. */
static void draw(const io_progress *progress, double elapsed)
{
    const size_text done = size_text_of(progress->done);
    if (progress->total == 0) {
        show_status("shoal sort: %s, %s so far", progress->activity, done.text);
        return;
    }
    const double part =
        progress->done < progress->total ? (double)progress->done / (double)progress->total : 1;
    const size_t left = (size_t)(elapsed / part * (1 - part + (double)progress->passes_after)) + 1;
    const size_text total = size_text_of(progress->total);
    show_status("shoal sort: %s, %d%% of %s, about %zu:%02zu:%02zu left", progress->activity,
                (int)(100 * part), total.text, left / HOUR, left % HOUR / MINUTE, left % MINUTE);
}

void show_passes(const io_progress *progress)
{
    if (progress->activity == NULL) {
        clear_status();
        shown.is_under_way = false;
        return;
    }
    const double now = host_seconds();
    if (!shown.is_under_way)
        shown.start = shown.last_update = now;
    shown.is_under_way = true;
    if (now - shown.last_update >= SECONDS_BETWEEN_STATUSES && progress->done > 0) {
        draw(progress, now - shown.start);
        shown.last_update = now;
    }
}

void show_passes_until_output(const io_progress *progress)
{
    if (progress->activity == NULL || progress->passes_after > 0)
        show_passes(progress);
}
