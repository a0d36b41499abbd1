#include "table.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/json.h"

enum { MOST_TIMED_ROWS = 10, MOST_REJECTED_ROWS = 6, BAR_COLUMNS = 48 };

static const char *const verdict_names[] = {"accepted", "differs", "refused", "failed"};

cell time_cell(double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;
    for (; seconds < 0.9995 && unit + 1 < sizeof units / sizeof *units; unit++)
        seconds *= 1000;
    cell made;
    (void)snprintf(made.text, sizeof made.text, "%.*f %s", (seconds < 9.995) + (seconds < 99.95),
                   seconds, units[unit]);
    return made;
}

void print_bar(double share)
{
    for (int column = 0; column == 0 || column + 0.5 < share * BAR_COLUMNS; column++)
        putchar('#');
    putchar('\n');
}

static bool is_accepted(const shoal_candidate *one)
{
    return one->verdict == SHOAL_VERDICT_ACCEPTED;
}

static int width_of(const search_view *view, size_t sweep)
{
    const shoal_tune_report *report = view->report;
    size_t width = strlen(view->names[sweep]);
    for (size_t i = 0; i <= report->candidate_count; i++) {
        const shoal_candidate *one =
            i < report->candidate_count ? report->candidates[i] : report->reference;
        const cell value = view->spell(view->context, sweep, one->values[sweep]);
        width = strlen(value.text) > width ? strlen(value.text) : width;
    }
    return (int)width;
}

static void print_row(const search_view *view, const shoal_candidate *one)
{
    const shoal_tune_report *report = view->report;
    for (size_t sweep = 0; sweep < report->sweep_count; sweep++) {
        const cell value = view->spell(view->context, sweep, one->values[sweep]);
        printf("  %*s", width_of(view, sweep), value.text);
    }
    if (!is_accepted(one)) {
        printf("  %s: %s\n", verdict_names[one->verdict], one->reason);
        return;
    }
    const cell time = time_cell(one->seconds);
    printf("  %8s  %5.0f%%  %4" PRIu32 "  %7.2fx%s%s\n", time.text,
           100 * one->spread / one->seconds, one->runs, report->reference->seconds / one->seconds,
           one == report->candidates[0] ? "  best" : "",
           one == report->reference ? "  reference" : "");
}

static void print_table(const search_view *view)
{
    const shoal_tune_report *report = view->report;
    for (size_t sweep = 0; sweep < report->sweep_count; sweep++)
        printf("  %*s", width_of(view, sweep), view->names[sweep]);
    printf("  %8s  %6s  %4s  %8s\n", "time", "spread", "runs", "speed-up");
    size_t timed = 0;
    bool has_reference = false;
    for (; timed < report->candidate_count && is_accepted(report->candidates[timed]); timed++) {
        if (timed < MOST_TIMED_ROWS) {
            print_row(view, report->candidates[timed]);
            has_reference |= report->candidates[timed] == report->reference;
        }
    }
    if (!has_reference)
        print_row(view, report->reference);
    const size_t rejected = report->candidate_count - timed;
    for (size_t i = 0; i < rejected && i < MOST_REJECTED_ROWS; i++)
        print_row(view, report->candidates[timed + i]);
    if (timed > MOST_TIMED_ROWS || rejected > MOST_REJECTED_ROWS)
        printf("  In all, %zu were timed and %zu rejected; --json lists them.\n", timed, rejected);
}

/* The fastest candidate with the least value of the sweep above `after`'s, or NULL. */
static const shoal_candidate *next_in_plot(const shoal_tune_report *report, size_t sweep,
                                           const shoal_candidate *after)
{
    const shoal_candidate *next = NULL;
    for (size_t i = 0; i < report->candidate_count; i++) {
        const shoal_candidate *one = report->candidates[i];
        if (is_accepted(one) && (after == NULL || one->values[sweep] > after->values[sweep]) &&
            (next == NULL || one->values[sweep] < next->values[sweep]))
            next = one;
    }
    return next;
}

static void print_plot(const search_view *view, size_t sweep)
{
    const shoal_tune_report *report = view->report;
    double longest = 0;
    size_t bars = 0;
    for (const shoal_candidate *one = NULL; (one = next_in_plot(report, sweep, one)); bars++)
        longest = one->seconds > longest ? one->seconds : longest;
    if (bars < 2)
        return;
    printf("\nThe best time for each %s:\n", view->names[sweep]);
    for (const shoal_candidate *one = NULL; (one = next_in_plot(report, sweep, one));) {
        const cell value = view->spell(view->context, sweep, one->values[sweep]);
        const cell time = time_cell(one->seconds);
        printf("  %*s  %8s  ", width_of(view, sweep), value.text, time.text);
        print_bar(one->seconds / longest);
    }
}

void print_search(const search_view *view)
{
    const shoal_tune_report *report = view->report;
    printf("%zu of %" PRIu64 " candidates, in %" PRIu64 " trials:\n\n", report->candidate_count,
           report->combinations, report->trials);
    print_table(view);
    for (size_t sweep = 0; sweep < report->sweep_count; sweep++)
        print_plot(view, sweep);
    if (!report->is_settled && report->best == report->candidates[0])
        printf("\nThe search ended before the fastest few could be told apart.\n");
}

static void print_candidate_json(const search_view *view, const shoal_candidate *one)
{
    putchar('{');
    view->print_settings(view->context, one->values);
    print_json_string(", \"verdict\": ", verdict_names[one->verdict]);
    if (is_accepted(one))
        printf(", \"seconds\": %.6g, \"spread\": %.6g, \"runs\": %" PRIu32, one->seconds,
               one->spread, one->runs);
    else
        print_json_string(", \"reason\": ", one->reason);
    putchar('}');
}

void print_search_json(const search_view *view, const char *indent)
{
    const shoal_tune_report *report = view->report;
    printf(",\n%s\"combinations\": %" PRIu64, indent, report->combinations);
    printf(",\n%s\"trials\": %" PRIu64, indent, report->trials);
    printf(",\n%s\"settled\": %s", indent, json_bool(report->is_settled));
    printf(",\n%s\"reference\": ", indent);
    print_candidate_json(view, report->reference);
    printf(",\n%s\"best\": ", indent);
    if (report->best == report->candidates[0])
        print_candidate_json(view, report->best);
    else
        printf("null");
    printf(",\n%s\"candidates\": [", indent);
    for (size_t i = 0; i < report->candidate_count; i++) {
        printf("%s\n%s  ", i > 0 ? "," : "", indent);
        print_candidate_json(view, report->candidates[i]);
    }
    printf("\n%s]", indent);
}
