#include "suite.h"

#include <stdio.h>
#include <stdlib.h>

#include "topics.h"

enum { MOST_TOPICS = 10 };

typedef struct topic {
    const char *name;
    const char *file;
    const char *source; /* NULL if its kernels are the library's own */
    const trial_case *cases;
} topic;

/* clang-format off */
#define TOPIC(stem, suffix) {#stem suffix, "conformance/" #stem ".cu", stem##_source, stem##_cases}
/* clang-format on */

/* A build can take seconds, so topics that need the same features share a program. */
static const struct program_plan {
    uint32_t features;
    const char *features_in_words;
    bool is_wide;
    topic topics[MOST_TOPICS];
} plans[] = {
    {0,
     "",
     false,
     {TOPIC(language, ""), TOPIC(pointers, ""), TOPIC(blocks, ""), TOPIC(launches, ""),
      TOPIC(tiles, ""), TOPIC(ascend, ""), TOPIC(atomics, "-32"), TOPIC(reals, "-32"),
      TOPIC(queues, "")}},
    {SHOAL_FEATURE_ATOMICS_64, "64-bit atomics", true, {TOPIC(atomics, "-64"), TOPIC(ring, "")}},
    {SHOAL_FEATURE_F64 | SHOAL_FEATURE_ATOMICS_64,
     "double or 64-bit atomics",
     true,
     {TOPIC(reals, "-64")}},
    {SHOAL_FEATURE_WARPS, "warp functions", false, {TOPIC(warps, "")}},
    {0, "", false, {{"sorts", NULL, NULL, sorts_cases}}},
};

/* A plan on one device. Its program is built when a case first needs it. */
typedef struct plan_run {
    const struct program_plan *plan;
    shoal_device *device;
    shoal_program *program;
    char failed_case[64]; /* the case whose detail says why the build failed, or "" */
} plan_run;

static char *join_sources(const struct program_plan *plan)
{
    char *source = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&source, &length);
    if (stream == NULL)
        return NULL;
    for (const topic *each = plan->topics; each->name != NULL; each++)
        (void)fprintf(stream, "#line 1 \"%s\"\n%s", each->file, each->source);
    if (fclose(stream) == 0)
        return source;
    free(source);
    return NULL;
}

static bool build(plan_run *run, const char *name, char detail[TRIAL_DETAIL_BYTES])
{
    if (run->failed_case[0] != '\0') {
        (void)snprintf(detail, TRIAL_DETAIL_BYTES, "not built: see %s", run->failed_case);
        return false;
    }
    char *source = join_sources(run->plan);
    const char *definitions[] = {"FROM_HOST=42", run->plan->is_wide ? "WIDE" : NULL, NULL};
    if (source == NULL)
        (void)snprintf(detail, TRIAL_DETAIL_BYTES, "out of memory");
    else if (shoal_program_build(run->device, source,
                                 SHOAL_BUILD_OPTIONS(.definitions = definitions),
                                 &run->program) != SHOAL_OK)
        (void)snprintf(detail, TRIAL_DETAIL_BYTES, "%s", shoal_last_error());
    free(source);
    if (run->program == NULL)
        (void)snprintf(run->failed_case, sizeof run->failed_case, "%s", name);
    return run->program != NULL;
}

static conformance_outcome run_case(plan_run *run, const trial_case *chosen, const char *name,
                                    char detail[TRIAL_DETAIL_BYTES])
{
    const struct program_plan *plan = run->plan;
    if ((shoal_device_describe(run->device)->features & plan->features) != plan->features) {
        (void)snprintf(detail, TRIAL_DETAIL_BYTES, "the device lacks %s", plan->features_in_words);
        return CONFORMANCE_SKIPPED;
    }
    if (plan->topics[0].source != NULL && run->program == NULL && !build(run, name, detail))
        return CONFORMANCE_FAILED;
    trial t = {.device = run->device,
               .program = run->program,
               .width = plan->is_wide ? sizeof(uint64_t) : sizeof(uint32_t),
               .detail = detail};
    return run_trial(&t, chosen->run);
}

void conformance_run(shoal_device *device, const conformance_listener *listener)
{
    for (size_t i = 0; i < sizeof plans / sizeof plans[0]; i++) {
        plan_run run = {.plan = &plans[i], .device = device};
        for (const topic *each = plans[i].topics; each->name != NULL; each++) {
            for (const trial_case *chosen = each->cases; chosen->name != NULL; chosen++) {
                char name[sizeof run.failed_case];
                (void)snprintf(name, sizeof name, "%s/%s", each->name, chosen->name);
                if (!listener->begin(listener->context, name))
                    continue;
                char detail[TRIAL_DETAIL_BYTES] = "";
                const conformance_outcome outcome = run_case(&run, chosen, name, detail);
                listener->end(listener->context, name, outcome, detail);
            }
        }
        shoal_program_release(run.program);
    }
}
