#include "check/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *shoal_keep_text(shoal_kept_finding *kept, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const bool is_made = kept->text_count < sizeof kept->texts / sizeof *kept->texts &&
                         vasprintf(&text, format, arguments) >= 0;
    va_end(arguments);
    kept->is_incomplete |= !is_made;
    return is_made ? (kept->texts[kept->text_count++] = text) : "";
}

void shoal_free_finding(shoal_kept_finding *kept)
{
    if (!kept)
        return;
    for (size_t i = 0; i < kept->text_count; i++)
        free(kept->texts[i]);
    free(kept->ranges);
    free(kept);
}

bool shoal_are_alike(const shoal_finding *a, const shoal_finding *b)
{
    return a->kind == b->kind && a->line == b->line && strcmp(a->file, b->file) == 0 &&
           strcmp(a->kernel, b->kernel) == 0 &&
           strcmp(a->name ? a->name : "", b->name ? b->name : "") == 0;
}

shoal_status shoal_add_finding(shoal_findings *findings, shoal_kept_finding *kept)
{
    shoal_kept_finding **each =
        realloc(findings->each, (findings->count + 1) * sizeof(shoal_kept_finding *));
    findings->each = each ? each : findings->each;
    if (!each || !kept || kept->is_incomplete) {
        shoal_free_finding(kept);
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a check's findings");
    }
    for (size_t i = 0; i < findings->count; i++) {
        if (shoal_are_alike(&each[i]->finding, &kept->finding)) {
            shoal_free_finding(kept);
            return SHOAL_OK;
        }
    }
    each[findings->count++] = kept;
    return SHOAL_OK;
}

size_t shoal_findings_count(const shoal_findings *findings)
{
    return findings ? findings->count : 0;
}

const shoal_finding *shoal_findings_at(const shoal_findings *findings, size_t index)
{
    return index < shoal_findings_count(findings) ? &findings->each[index]->finding : NULL;
}

size_t shoal_findings_fault_count(const shoal_findings *findings)
{
    size_t faults = 0;
    for (size_t i = 0; i < shoal_findings_count(findings); i++)
        faults += findings->each[i]->finding.is_fault;
    return faults;
}

uint32_t shoal_findings_block_threads(const shoal_findings *findings, size_t launch)
{
    return findings && launch < SHOAL_MOST_BLOCK_SIZES ? findings->block_threads[launch] : 0;
}

void shoal_findings_release(shoal_findings *findings)
{
    if (!findings)
        return;
    for (size_t i = 0; i < findings->count; i++)
        shoal_free_finding(findings->each[i]);
    free(findings->each);
    free(findings);
}

const char *shoal_finding_kind_name(shoal_finding_kind kind)
{
    switch (kind) {
    case SHOAL_FINDING_RACE: return "race";
    case SHOAL_FINDING_UNWRITTEN: return "unwritten";
    case SHOAL_FINDING_OUT_OF_BOUNDS: return "out-of-bounds";
    case SHOAL_FINDING_UNINITIALIZED: return "uninitialized";
    case SHOAL_FINDING_DIVERGENCE: return "divergence";
    case SHOAL_FINDING_TIMEOUT: return "timeout";
    case SHOAL_FINDING_CRASH: return "crash";
    case SHOAL_FINDING_SAME_VALUE: return "same-value";
    }
    return NULL;
}
