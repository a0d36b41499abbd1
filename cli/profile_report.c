#include "profile_report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "json.h"

enum { JSON_VERSION = 1, MOST_LISTED_BLOCKS = 16, BAR_LENGTH = 40, FEW_BLOCKS_PER_CORE = 8 };

/* Below these, a hint would be about noise. */
#define HINTED_NANOSECONDS 1000000
#define HINTED_IMBALANCE 1.25

typedef struct label {
    char text[96];
} label;

typedef struct block_summary {
    uint64_t count;
    double mean; /* in nanoseconds */
    const shoal_block_span *fastest, *slowest;
} block_summary;

/* Three digits, in the first of `units` that keeps them below 1000. */
static label scaled(double value, const char *const units[4])
{
    size_t unit = 0;
    for (; unit < 3 && value >= 999.5; unit++)
        value /= 1000;
    const int decimals = unit == 0 || value >= 99.95 ? 0 : 1 + (value < 9.995);
    label made;
    (void)snprintf(made.text, sizeof made.text, "%.*f %s", decimals, value, units[unit]);
    return made;
}

static label time_label(double nanoseconds)
{
    return scaled(nanoseconds, (const char *const[]){"ns", "us", "ms", "s"});
}

static label bytes_label(double bytes)
{
    return scaled(bytes, (const char *const[]){"B", "kB", "MB", "GB"});
}

static label sizes_label(const uint32_t sizes[3], const char *noun)
{
    label made;
    const int axes = sizes[2] > 1 ? 3 : 1 + (sizes[1] > 1);
    size_t used = 0;
    for (int axis = 0; axis < axes; axis++)
        used += (size_t)snprintf(made.text + used, sizeof made.text - used, "%s%u",
                                 axis > 0 ? "x" : "", sizes[axis]);
    (void)snprintf(made.text + used, sizeof made.text - used, " %s%s", noun,
                   axes == 1 && sizes[0] == 1 ? "" : "s");
    return made;
}

static label span_label(const shoal_activity *launch, const shoal_block_span *span)
{
    label made;
    const uint64_t first = span->first_block;
    const uint32_t *grid = launch->grid;
    if (span->block_count > 1)
        (void)snprintf(made.text, sizeof made.text, "blocks %" PRIu64 "-%" PRIu64, first,
                       first + span->block_count - 1);
    else if (grid[0] == 0 || grid[1] == 0 || (grid[1] == 1 && grid[2] == 1))
        (void)snprintf(made.text, sizeof made.text, "block %" PRIu64, first);
    else
        (void)snprintf(made.text, sizeof made.text, "block (%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")",
                       first % grid[0], first / grid[0] % grid[1], first / grid[0] / grid[1]);
    return made;
}

static double per_block(const shoal_block_span *span)
{
    return (double)span->nanoseconds / (double)span->block_count;
}

static double share(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static block_summary summarise(const shoal_activity *launch)
{
    block_summary summary = {.fastest = launch->spans, .slowest = launch->spans};
    double total = 0;
    for (size_t i = 0; i < launch->span_count; i++) {
        const shoal_block_span *span = &launch->spans[i];
        summary.count += span->block_count;
        total += (double)span->nanoseconds;
        if (per_block(span) < per_block(summary.fastest))
            summary.fastest = span;
        if (per_block(span) > per_block(summary.slowest))
            summary.slowest = span;
    }
    summary.mean = share(total, (double)summary.count);
    return summary;
}

static uint64_t blocks_of_core(const shoal_activity *launch, size_t core)
{
    uint64_t count = 0;
    for (size_t i = 0; i < launch->span_count; i++)
        count += launch->spans[i].core == core ? launch->spans[i].block_count : 0;
    return count;
}

static double idle_share(const shoal_activity *launch, size_t core)
{
    return 1 - share((double)launch->busy[core], (double)launch->nanoseconds);
}

static uint64_t traffic_of(const measurements *found, const shoal_activity *activity)
{
    return activity->kind == SHOAL_ACTIVITY_LAUNCH ? found->traffic : activity->traffic;
}

static double bandwidth_of(const measurements *found, const shoal_activity *activity)
{
    return share(1e9 * (double)traffic_of(found, activity), (double)activity->nanoseconds);
}

static void print_steps(const measurements *found)
{
    const shoal_profile *profile = found->median->profile;
    size_t width = 0;
    for (size_t i = 0; i < shoal_profile_count(profile); i++)
        width = strlen(found->subjects[i]) > width ? strlen(found->subjects[i]) : width;
    printf("\nstep   %*s %9s %9s %11s  of copy rate\n", (int)width, "", "time", "traffic",
           "bandwidth");
    for (size_t i = 0; i < shoal_profile_count(profile); i++) {
        const shoal_activity *step = shoal_profile_at(profile, i);
        const double bandwidth = bandwidth_of(found, step);
        printf("%-6s %-*s %9s %9s %9s/s %12.0f%%\n",
               step->kind == SHOAL_ACTIVITY_LAUNCH ? "launch" : step->name, (int)width,
               found->subjects[i], time_label((double)step->nanoseconds).text,
               bytes_label((double)traffic_of(found, step)).text, bytes_label(bandwidth).text,
               100 * share(bandwidth, found->copy_rate));
    }
    printf("\nThe copy rate is %s/s, for a copy of %s. Traffic is bytes read plus written%s\n",
           bytes_label(found->copy_rate).text, bytes_label((double)found->copy_bytes).text,
           found->is_traffic_given ? "."
                                   : ";\nthe launch's counts each buffer once (see --traffic).");
    if (found->repeats > 1)
        printf("This is the median of %zu launches, which took from %s to %s.\n", found->repeats,
               time_label((double)found->rounds[0].launch->nanoseconds).text,
               time_label((double)found->rounds[found->repeats - 1].launch->nanoseconds).text);
}

static void print_each_block(const shoal_activity *launch, block_summary blocks)
{
    const int width = (int)strlen(span_label(launch, &launch->spans[launch->span_count - 1]).text);
    for (size_t i = 0; i < launch->span_count; i++) {
        const shoal_block_span *span = &launch->spans[i];
        printf("%-*s %9s  on core %-3" PRIu64 " #", width, span_label(launch, span).text,
               time_label(per_block(span)).text, span->core);
        for (int cell = 1; cell < BAR_LENGTH * share(per_block(span), per_block(blocks.slowest));
             cell++)
            putchar('#');
        putchar('\n');
    }
}

static void print_hint(const shoal_activity *launch, block_summary blocks)
{
    const double slowest = share(per_block(blocks.slowest), (double)launch->nanoseconds);
    if (launch->nanoseconds < HINTED_NANOSECONDS)
        puts("Hint: in so short a launch, waking the cores counts; try more data.");
    else if (launch->imbalance < HINTED_IMBALANCE)
        return;
    else if (blocks.count < launch->core_count)
        printf("Hint: there are fewer blocks than the %zu cores; launch more.\n",
               launch->core_count);
    else if (slowest > 0.5 && per_block(blocks.slowest) > HINTED_IMBALANCE * blocks.mean)
        printf("Hint: %s takes %.0f%% of the launch; share its work among more blocks.\n",
               span_label(launch, blocks.slowest).text, 100 * slowest);
    else if (blocks.count < FEW_BLOCKS_PER_CORE * launch->core_count)
        puts("Hint: with more and shorter blocks, the cores would finish together.");
}

static void print_cores(const shoal_activity *launch)
{
    const block_summary blocks = summarise(launch);
    putchar('\n');
    if (blocks.count <= MOST_LISTED_BLOCKS)
        print_each_block(launch, blocks);
    printf("A block takes %s on average, and at least %s.\n", time_label(blocks.mean).text,
           time_label(per_block(blocks.fastest)).text);
    printf("Slowest: %s, at %s%s, %.1f times the mean.\n", span_label(launch, blocks.slowest).text,
           time_label(per_block(blocks.slowest)).text,
           blocks.slowest->block_count > 1 ? " each" : "",
           share(per_block(blocks.slowest), blocks.mean));
    printf("\ncore %10s %9s %5s\n", "blocks", "busy", "idle");
    for (size_t core = 0; core < launch->core_count; core++)
        printf("%4zu %10" PRIu64 " %9s %4.0f%%\n", core, blocks_of_core(launch, core),
               time_label((double)launch->busy[core]).text, 100 * idle_share(launch, core));
    printf("The imbalance is %.2f: the busiest core's time over the mean.\n", launch->imbalance);
    print_hint(launch, blocks);
}

void print_profile(const measurements *found)
{
    const shoal_activity *launch = found->median->launch;
    const shoal_device_info *device = shoal_device_describe(found->job->device);
    printf("%s: %s of %s on %s (%s)\n", found->job->kernel->name,
           sizes_label(launch->grid, "block").text, sizes_label(launch->block, "thread").text,
           device->selector, device->name);
    print_steps(found);
    if (launch->span_count > 0)
        print_cores(launch);
}

static void print_seconds(const char *before, uint64_t nanoseconds)
{
    printf("%s%.9f", before, (double)nanoseconds / 1e9);
}

static void print_steps_json(const measurements *found)
{
    const shoal_profile *profile = found->median->profile;
    for (size_t i = 0; i < shoal_profile_count(profile); i++) {
        const shoal_activity *step = shoal_profile_at(profile, i);
        const double bandwidth = bandwidth_of(found, step);
        print_json_string(i == 0 ? ",\n  \"steps\": [\n    {\"kind\": " : ",\n    {\"kind\": ",
                          step->kind == SHOAL_ACTIVITY_LAUNCH ? "launch" : step->name);
        print_json_string(", \"name\": ", found->subjects[i]);
        print_seconds(", \"start\": ", step->start);
        print_seconds(", \"seconds\": ", step->nanoseconds);
        printf(", \"traffic\": %" PRIu64 ", \"bandwidth\": %.6g, \"share_of_copy_rate\": %.6g}",
               traffic_of(found, step), bandwidth, share(bandwidth, found->copy_rate));
    }
    printf("\n  ]");
}

static void print_cores_json(const shoal_activity *launch)
{
    printf(",\n  \"imbalance\": %.6g,\n  \"cores\": [", launch->imbalance);
    for (size_t core = 0; core < launch->core_count; core++) {
        printf("%s\n    {\"blocks\": %" PRIu64, core == 0 ? "" : ",", blocks_of_core(launch, core));
        print_seconds(", \"busy_seconds\": ", launch->busy[core]);
        printf(", \"idle_share\": %.6g}", idle_share(launch, core));
    }
    printf("\n  ],\n  \"blocks\": [");
    for (size_t i = 0; i < launch->span_count; i++) {
        const shoal_block_span *span = &launch->spans[i];
        printf("%s\n    {\"first\": %" PRIu64 ", \"count\": %" PRIu64 ", \"core\": %" PRIu64,
               i == 0 ? "" : ",", span->first_block, span->block_count, span->core);
        print_seconds(", \"start\": ", span->start);
        print_seconds(", \"seconds\": ", span->nanoseconds);
        putchar('}');
    }
    printf("\n  ]");
}

void print_profile_json(const measurements *found)
{
    const shoal_activity *launch = found->median->launch;
    printf("{\n  \"version\": %d", JSON_VERSION);
    print_json_string(",\n  \"kernel\": ", found->job->kernel->name);
    print_json_string(",\n  \"device\": ", shoal_device_describe(found->job->device)->selector);
    printf(",\n  \"grid\": [%u, %u, %u],\n  \"block\": [%u, %u, %u]", launch->grid[0],
           launch->grid[1], launch->grid[2], launch->block[0], launch->block[1], launch->block[2]);
    print_seconds(",\n  \"seconds\": ", launch->nanoseconds);
    for (size_t i = 0; i < found->repeats; i++)
        print_seconds(i == 0 ? ",\n  \"all_seconds\": [" : ", ",
                      found->rounds[i].launch->nanoseconds);
    printf("],\n  \"copy_rate\": %.6g,\n  \"copy_bytes\": %zu", found->copy_rate,
           found->copy_bytes);
    print_steps_json(found);
    if (launch->span_count > 0)
        print_cores_json(launch);
}
