#include "kernel_report.h"

#include <stdio.h>

#include "cli/json.h"
#include "table.h"

#define CLEARLY_FASTER 0.9

enum { JSON_VERSION = 1 };

_Static_assert(sizeof(cell) == VALUE_BYTES, "a cell holds any value");

/* "" for a setting that is left open. */
static cell value_cell(const search_space *space, size_t index, int64_t value)
{
    cell made;
    spell_choice(space, &space->settings[index], value, made.text);
    return made;
}

static cell spell_value(const void *space, size_t index, int64_t value)
{
    const cell made = value_cell(space, index, value);
    return made.text[0] != '\0' ? made : (cell){"default"};
}

static void print_sizes_json(const char *before, const uint32_t sizes[3])
{
    if (sizes[0] == 0)
        printf("%snull", before);
    else
        printf("%s[%u, %u, %u]", before, sizes[0], sizes[1] ? sizes[1] : 1,
               sizes[2] ? sizes[2] : 1);
}

static void print_settings_json(const void *context, const int64_t *choice)
{
    const search_space *space = context;
    kernel_request launch;
    choose_launch(space, choice, &launch);
    print_sizes_json("\"block\": ", launch.size.block);
    print_sizes_json(", \"grid\": ", launch.size.grid);
    printf(", \"memory_kind\": \"%s\", \"define\": {",
           launch.memory_kind == SHOAL_MEMORY_SHARED ? "shared" : "device");
    const char *before = "";
    for (size_t i = 0; i < space->count; i++) {
        const cell value = value_cell(space, i, choice[i]);
        if (space->settings[i].kind == SETS_MACRO && value.text[0] != '\0') {
            print_json_string(before, space->settings[i].name);
            print_json_string(": ", value.text);
            before = ", ";
        }
    }
    putchar('}');
}

static void print_flags(const search_space *space, const int64_t *choice)
{
    bool has_any = false;
    for (size_t i = 0; i < space->count; i++) {
        const setting *one = &space->settings[i];
        if (choice[i] == AS_GIVEN)
            continue;
        has_any = true;
        char sizes[VALUE_BYTES];
        spell_sizes(one->sizes[choice[i]], ',', sizes);
        if (one->kind == SETS_MACRO)
            printf(" -D %s", one->words[choice[i]]);
        else if (one->kind == SETS_MEMORY)
            printf(" --memory-kind %s", value_of_setting(one, choice[i]));
        else
            printf(" --%s %s", one->name, sizes);
    }
    if (!has_any)
        printf(" the launch as given");
}

static bool is_reference_swept(const shoal_tune_report *report)
{
    for (size_t i = 0; i < report->candidate_count; i++) {
        if (report->candidates[i] == report->reference)
            return true;
    }
    return false;
}

/* False if no size of the best has lost to a rival. */
static bool print_faster_sizes(const search_space *space, const int64_t *best,
                               const kernel_outcome *outcome)
{
    bool has_any = false;
    for (size_t i = 0; i < space->count; i++) {
        if (outcome->fastest[i] == best[i])
            continue;
        const cell value = value_cell(space, i, outcome->fastest[i]);
        printf(has_any ? " and" : "It is faster still with");
        if (outcome->fastest[i] == UNTUNED)
            printf(" the untuned %s", space->settings[i].name);
        else
            printf(" the given %s of %s", space->settings[i].name, value.text);
        has_any = true;
    }
    if (has_any)
        printf(", so %s.\n", outcome->is_saved ? "that takes its place" : "it was not saved");
    return has_any;
}

static void print_advice(const search_space *space, const shoal_tune_report *report,
                         const kernel_outcome *outcome)
{
    printf("\nBest:");
    print_flags(space, report->best->values);
    putchar('\n');
    if (!print_faster_sizes(space, report->best->values, outcome) && !is_reference_swept(report) &&
        report->reference->seconds < CLEARLY_FASTER * report->best->seconds)
        printf("The reference is faster still, so add its settings to the sweeps.\n");
    if (outcome->is_saved)
        printf("Saved for later launches of this kernel that leave the %s open.\n",
               find_setting(space, SETS_GRID) == NULL    ? "block"
               : find_setting(space, SETS_BLOCK) == NULL ? "grid"
                                                         : "block or the grid");
    if (space->request->config_path == NULL &&
        (find_setting(space, SETS_MACRO) != NULL || find_setting(space, SETS_MEMORY) != NULL))
        printf("Macros and the memory kind are yours to set; --write-config FILE keeps them.\n");
}

void print_kernel_report(const search_space *space, const shoal_tune_report *report,
                         const kernel_outcome *outcome)
{
    const char *names[SHOAL_MAX_SWEEPS];
    for (size_t i = 0; i < space->count; i++)
        names[i] = space->settings[i].name;
    const search_view view = {report, names, spell_value, print_settings_json, space};
    if (space->request->launch.wants_json) {
        printf("{\n  \"version\": %d", JSON_VERSION);
        print_json_string(",\n  \"kernel\": ", outcome->kernel);
        print_json_string(",\n  \"device\": ", outcome->device.selector);
        printf(",\n  \"seconds\": %.6g,\n  \"saved\": %s", outcome->seconds,
               json_bool(outcome->is_saved));
        print_search_json(&view, "  ");
        return;
    }
    printf("Tuned %s on %s (%s) for %.1f s.\n", outcome->kernel, outcome->device.selector,
           outcome->device.name, outcome->seconds);
    print_search(&view);
    if (report->best == report->candidates[0])
        print_advice(space, report, outcome);
}
