/* A profile as a picture: the queue's timeline, and under it the cores during the longest launch.
 * Positions along a timeline are in tenths of a pixel. */
#include <inttypes.h>
#include <string.h>

#include "base/arithmetic.h"
#include "trace/events.h"
#include "trace/profile.h"

enum {
    WIDTH = 1000,
    LEFT = 80,
    PLOT = 820,
    TENTHS = 10,
    ROW = 26,
    BAR = 20,
    TEXT_DROP = 14, /* from a bar's top to its text's baseline */
    LETTER = 7,     /* the width of one, roughly */
    HEADING = 34,
    BASELINE = 22, /* of a heading */
    AXIS = 30,
    LEAST_PAUSE = 1000000, /* nanoseconds */
    MOST_TICKS = 8,
    THIN = 3 * TENTHS /* a narrower bar gets no edge, and may be joined to its neighbours */
};

static const char style[] =
    "<style>text{font:12px sans-serif;fill:#222}.head{font-size:14px;font-weight:bold}"
    ".in{fill:#fff;text-anchor:middle}.tick{fill:#555;text-anchor:middle}line{stroke:#ccc}"
    ".note{fill:#555;text-anchor:end}"
    ".idle{fill:#eee}.launch{fill:#2b6cb0}.copy{fill:#5a7d5a}.slow{fill:#c53030}</style>\n";

/* The time from `origin` that the plot's width stands for. */
typedef struct panel {
    shoal_page *page;
    uint64_t origin, length;
    int top;
} panel;

typedef struct bar {
    uint64_t start, nanoseconds;
    const char *class;
    const char *name;
} bar;

/* With up to three digits, in the unit that suits `scale`. */
static void put_time(shoal_page *page, uint64_t nanoseconds, uint64_t scale)
{
    static const char *const units[] = {"ns", "&#181;s", "ms", "s"};
    size_t unit = 0;
    uint64_t divisor = 1;
    for (; unit < 3 && scale / divisor >= 1000; unit++)
        divisor *= 1000;
    nanoseconds += divisor / (nanoseconds < 10 * divisor ? 200 : 20); /* to round */
    uint64_t whole = nanoseconds / divisor;
    uint64_t hundredths = nanoseconds % divisor * 100 / divisor;
    shoal_put(page, "%" PRIu64, whole);
    if (whole < 10 && hundredths % 10 != 0)
        shoal_put(page, ".%02" PRIu64, hundredths);
    else if (whole < 100 && hundredths >= 10)
        shoal_put(page, ".%" PRIu64, hundredths / 10);
    shoal_put(page, " %s", units[unit]);
}

static uint64_t tenths_of(const panel *plot, uint64_t nanoseconds)
{
    return (uint64_t)((double)nanoseconds / (double)plot->length * (PLOT * TENTHS));
}

static void put_axis(const panel *plot, size_t rows)
{
    uint64_t step = 1;
    for (int i = 0; plot->length / step > MOST_TICKS; i++) /* 1, 2, 5, 10, ... */
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    int bottom = plot->top + (int)rows * ROW;
    for (uint64_t time = 0; time <= plot->length; time += step) {
        uint64_t x = LEFT + tenths_of(plot, time) / TENTHS;
        shoal_put(plot->page,
                  "<line x1='%" PRIu64 "' x2='%" PRIu64 "' y1='%d' y2='%d'/><text class='tick' "
                  "x='%" PRIu64 "' y='%d'>",
                  x, x, plot->top - 3, bottom, x, bottom + TEXT_DROP);
        put_time(plot->page, time, plot->length);
        shoal_put(plot->page, "</text>\n");
    }
}

static void put_row(const panel *plot, int y)
{
    shoal_put(plot->page, "<rect class='idle' x='%d' y='%d' width='%d' height='%d'/>\n", LEFT, y,
              PLOT, BAR);
}

static void put_bar(const panel *plot, int y, bar drawn)
{
    shoal_page *page = plot->page;
    uint64_t x = LEFT * TENTHS + tenths_of(plot, drawn.start - plot->origin);
    uint64_t width = tenths_of(plot, drawn.nanoseconds);
    width = width > THIN ? width - TENTHS / 2 : max_size(width, TENTHS / 2);
    shoal_put(page,
              "<rect class='%s' x='%" PRIu64 ".%" PRIu64 "' y='%d' width='%" PRIu64 ".%" PRIu64
              "' height='%d'><title>",
              drawn.class, x / TENTHS, x % TENTHS, y, width / TENTHS, width % TENTHS, BAR);
    shoal_put_escaped(page, drawn.name, SHOAL_XML_ESCAPE);
    shoal_put(page, ": ");
    put_time(page, drawn.nanoseconds, drawn.nanoseconds);
    shoal_put(page, "</title></rect>\n");
    if (width / TENTHS < (strlen(drawn.name) + 1) * LETTER)
        return;
    shoal_put(page, "<text class='in' x='%" PRIu64 "' y='%d'>", (x + width / 2) / TENTHS,
              y + TEXT_DROP);
    shoal_put_escaped(page, drawn.name, SHOAL_XML_ESCAPE);
    shoal_put(page, "</text>\n");
}

/* A pause longer than all the work, as for compiling, would squeeze that out of sight. Gives the
 * length of such a pause before the activity, or 0. */
static uint64_t pause_before(const shoal_profile *profile, size_t index, uint64_t work)
{
    if (index == 0)
        return 0;
    const shoal_activity *before = profile->activities[index - 1];
    uint64_t gap = profile->activities[index]->start - (before->start + before->nanoseconds);
    return gap > max_size(work, LEAST_PAUSE) ? gap : 0;
}

static void put_activities(const panel *plot, const shoal_profile *profile, uint64_t work,
                           bool are_copies)
{
    int y = plot->top + (are_copies ? 0 : ROW);
    shoal_put(plot->page, "<text x='10' y='%d'>%s</text>", y + TEXT_DROP,
              are_copies ? "copies" : "launches");
    put_row(plot, y);
    uint64_t total = 0;
    uint64_t paused = 0;
    for (size_t i = 0; i < profile->count; i++) {
        const shoal_activity *each = profile->activities[i];
        paused += pause_before(profile, i, work);
        if (are_copies ==
            (each->kind == SHOAL_ACTIVITY_LAUNCH || each->kind == SHOAL_ACTIVITY_SORT))
            continue;
        total += each->nanoseconds;
        put_bar(plot, y,
                (bar){each->start - paused, each->nanoseconds, are_copies ? "copy" : "launch",
                      each->name});
    }
    shoal_put(plot->page, "<text x='%d' y='%d'>", LEFT + PLOT + 10, y + TEXT_DROP);
    put_time(plot->page, total, total);
    shoal_put(plot->page, "</text>\n");
}

static void put_queue(shoal_page *page, const shoal_profile *profile)
{
    uint64_t work = 0;
    uint64_t paused = 0;
    for (size_t i = 0; i < profile->count; i++)
        work += profile->activities[i]->nanoseconds;
    for (size_t i = 0; i < profile->count; i++)
        paused += pause_before(profile, i, work);
    shoal_put(page, "<text class='head' x='10' y='%d'>%s: ", BASELINE, profile->selector);
    shoal_put_escaped(page, profile->device, SHOAL_XML_ESCAPE);
    shoal_put(page, "</text>\n");
    if (paused > 0) {
        shoal_put(page, "<text class='note' x='%d' y='%d'>left out: ", LEFT + PLOT, BASELINE);
        put_time(page, paused, paused);
        shoal_put(page, " of compiling or idling</text>\n");
    }
    const shoal_activity *last = profile->activities[profile->count - 1];
    uint64_t origin = profile->activities[0]->start;
    uint64_t length = last->start + last->nanoseconds - origin - paused;
    panel plot = {page, origin, max_size(length, 1), HEADING};
    put_axis(&plot, 2);
    put_activities(&plot, profile, work, true);
    put_activities(&plot, profile, work, false);
}

static void put_span(const panel *plot, int y, const shoal_block_span *span, const char *class)
{
    char name[64];
    shoal_put_span_name(&(shoal_page){name, sizeof name, 0}, span);
    if (span->block_count > 0)
        put_bar(plot, y, (bar){span->start, span->nanoseconds, class, name});
}

/* A core's spans come in the order of their time. Those too thin to see become one bar. */
static void put_core(const panel *plot, const shoal_activity *launch, size_t core, double slow)
{
    int y = plot->top + (int)core * ROW;
    uint64_t idle = plot->length - min_size(launch->busy[core], plot->length);
    shoal_put(plot->page,
              "<text x='10' y='%d'>core %zu</text><text x='%d' y='%d'>%" PRIu64 "%% idle</text>",
              y + TEXT_DROP, core, LEFT + PLOT + 10, y + TEXT_DROP,
              (idle * 100 + plot->length / 2) / plot->length);
    put_row(plot, y);
    shoal_block_span joined = {0};
    for (const shoal_block_span *span = launch->spans; span < launch->spans + launch->span_count;
         span++) {
        if (span->core != core)
            continue;
        bool is_thin = tenths_of(plot, span->nanoseconds) <= THIN;
        if (is_thin && joined.block_count > 0 &&
            span->first_block == joined.first_block + joined.block_count) {
            joined.block_count += span->block_count;
            joined.nanoseconds = span->start + span->nanoseconds - joined.start;
            continue;
        }
        put_span(plot, y, &joined, "launch");
        joined = is_thin ? *span : (shoal_block_span){0};
        bool is_slow = (double)span->nanoseconds > slow * (double)span->block_count;
        if (!is_thin)
            put_span(plot, y, span, is_slow ? "slow" : "launch");
    }
    put_span(plot, y, &joined, "launch");
}

static void put_cores(shoal_page *page, const shoal_activity *launch, int top)
{
    enum { SLOW_FACTOR = 3 };
    panel plot = {page, 0, max_size(launch->nanoseconds, 1), top + HEADING};
    uint64_t blocks = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    uint64_t busy = 0;
    for (size_t core = 0; core < launch->core_count; core++)
        busy += launch->busy[core];
    shoal_put(page, "<text class='head' x='10' y='%d'>", top + BASELINE);
    shoal_put_escaped(page, launch->name, SHOAL_XML_ESCAPE);
    shoal_put(page, ": %" PRIu64 " block%s in ", blocks, blocks == 1 ? "" : "s");
    put_time(page, launch->nanoseconds, launch->nanoseconds);
    shoal_put(page,
              "</text><text class='note' x='%d' y='%d'>red: over %d times the mean block"
              "</text>\n",
              LEFT + PLOT, top + BASELINE, SLOW_FACTOR);
    put_axis(&plot, launch->core_count);
    for (size_t core = 0; core < launch->core_count; core++)
        put_core(&plot, launch, core, SLOW_FACTOR * (double)busy / (double)blocks);
}

size_t shoal_profile_svg(const shoal_profile *profile, char *text, size_t size)
{
    const shoal_activity *longest = NULL;
    for (size_t i = 0; i < shoal_profile_count(profile); i++) {
        const shoal_activity *each = profile->activities[i];
        if (each->span_count > 0 && (!longest || each->nanoseconds > longest->nanoseconds))
            longest = each;
    }
    int queue_height = HEADING + 2 * ROW + AXIS;
    int height = queue_height + (longest ? HEADING + (int)longest->core_count * ROW + AXIS : 0);
    shoal_page page = {text, text ? size : 0, 0};
    shoal_put(&page,
              "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'>"
              "\n%s<rect width='100%%' height='100%%' fill='#fff'/>\n",
              WIDTH, height, WIDTH, height, style);
    if (shoal_profile_count(profile) > 0)
        put_queue(&page, profile);
    else
        shoal_put(&page, "<text x='10' y='22'>Nothing ran.</text>\n");
    if (longest)
        put_cores(&page, longest, queue_height);
    shoal_put(&page, "</svg>\n");
    return page.length;
}
