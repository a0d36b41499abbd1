/* The line that tells a terminal how far a sort beyond memory has come. */
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "sort.h"

#define SECONDS_BETWEEN_LINES 0.2
#define ERASE_LINE "\r\x1B[K"

enum { MINUTE = 60, HOUR = 60 * MINUTE };

static struct {
    bool is_under_way;
    bool is_shown;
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

static double seconds_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Later passes are taken to last as long as this one. */
static void describe(const io_progress *progress, double elapsed, char *line, size_t size)
{
    const size_text done = size_text_of(progress->done);
    if (progress->total == 0) {
        (void)snprintf(line, size, "shoal sort: %s, %s so far", progress->activity, done.text);
        return;
    }
    const double part =
        progress->done < progress->total ? (double)progress->done / (double)progress->total : 1;
    const size_t left = (size_t)(elapsed / part * (1 - part + (double)progress->passes_after)) + 1;
    const size_text total = size_text_of(progress->total);
    (void)snprintf(line, size, "shoal sort: %s, %d%% of %s, about %zu:%02zu:%02zu left",
                   progress->activity, (int)(100 * part), total.text, left / HOUR,
                   left % HOUR / MINUTE, left % MINUTE);
}

/* A job in the background keeps quiet. */
static bool may_draw(void)
{
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground <= 0 || foreground == getpgrp();
}

static void draw(const io_progress *progress, double elapsed)
{
    char line[160];
    describe(progress, elapsed, line, sizeof line);
    /* A line that wrapped could not be erased. */
    struct winsize screen = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &screen);
    const int width = screen.ws_col > 0 ? screen.ws_col - 1 : (int)sizeof line;
    (void)fprintf(stderr, ERASE_LINE "%.*s", width, line);
    shown.is_shown = true;
}

void show_passes(const io_progress *progress)
{
    if (progress->activity == NULL) {
        if (shown.is_shown)
            (void)fputs(ERASE_LINE, stderr);
        shown.is_under_way = shown.is_shown = false;
        return;
    }
    const double now = seconds_now();
    if (!shown.is_under_way)
        shown.start = shown.last_update = now;
    shown.is_under_way = true;
    if (now - shown.last_update >= SECONDS_BETWEEN_LINES && progress->done > 0 && may_draw()) {
        draw(progress, now - shown.start);
        shown.last_update = now;
    }
}

void show_passes_until_output(const io_progress *progress)
{
    if (progress->activity == NULL || progress->passes_after > 0)
        show_passes(progress);
}
