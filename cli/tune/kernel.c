/* Tuning a kernel file: the library searches, and a worker runs each trial. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/clock.h"
#include "cli/config/config.h"
#include "cli/diagnostics.h"
#include "kernel_report.h"
#include "progress.h"
#include "rivals.h"
#include "worker.h"

#define DEFAULT_BUDGET 30.0
#define LEAST_BUDGET 1e-9

/* Without --time-limit, a candidate gets this long, or this many times the reference's time. */
#define LEAST_LIMIT 10.0
#define LIMIT_FACTOR 4.0

typedef struct tuning {
    search_space space;
    worker hand;
    kernel_outcome outcome;
    double start, budget, limit;
    int64_t baseline[SHOAL_MAX_SWEEPS];
    int64_t reference[SHOAL_MAX_SWEEPS];
    bool has_reference, has_warned;
    int fatal_code;
    char reason[2 * VALUE_BYTES];
} tuning;

static int relay(const worker *hand)
{
    end_progress();
    (void)fputs(hand->said, stderr);
    if (hand->is_late)
        fail(EXIT_SYSTEM, "the kernel didn't end in time; raise --budget or --time-limit");
    return hand->reply.code;
}

/* Nothing can be judged by a reference that fails, or that disagrees with itself. */
static int give_up(tuning *run)
{
    run->fatal_code = relay(&run->hand);
    if (run->fatal_code == EXIT_VERDICT)
        fail(EXIT_VERDICT,
             "two runs with the same settings disagree. If the order of threads may change that "
             "output, give --tolerance T or --ignore ARG; if not, 'shoal check' finds races");
    return run->fatal_code;
}

static void adopt_reference(tuning *run, const int64_t *choice, double seconds)
{
    const double given = run->space.request->time_limit;
    const double scaled = LIMIT_FACTOR * seconds;
    run->limit = given > 0 ? given : scaled > LEAST_LIMIT ? scaled : LEAST_LIMIT;
    run->has_reference = true;
    memcpy(run->reference, choice, run->space.count * sizeof *choice);
    memcpy(run->outcome.kernel, run->hand.reply.kernel, sizeof run->outcome.kernel);
}

static int ask_for_trial(tuning *run, const int64_t *choice)
{
    worker *hand = &run->hand;
    const double patience = run->budget + LEAST_LIMIT + run->space.request->time_limit;
    /* A new worker first needs the reference's output. */
    if (run->has_reference && hand->process == 0 &&
        ask_worker(hand, ORDER_TRIAL, run->reference, patience) != EXIT_DONE)
        return give_up(run);

    const double start = host_seconds();
    const bool is_reference = run->has_reference && memcmp(choice, run->reference,
                                                           run->space.count * sizeof *choice) == 0;
    const bool is_rival = run->has_reference && !is_reference;
    const int code = ask_worker(hand, ORDER_TRIAL, choice, is_rival ? run->limit : patience);
    if (code != EXIT_DONE)
        return is_reference || hand->reply.step == STEP_OPTIONS ? give_up(run) : code;
    if (!run->has_warned && hand->said[0] != '\0') {
        run->has_warned = true;
        relay(hand);
    }
    if (!run->has_reference)
        adopt_reference(run, choice, host_seconds() - start);
    return EXIT_DONE;
}

/* The line of the worker's messages that says the most. */
static void find_reason(tuning *run)
{
    const char *said = run->hand.said;
    const char *line = strstr(said, "error");
    while (line != NULL && line > said && line[-1] != '\n')
        line--;
    const char *own = strstr(said, "shoal tune: ");
    if (own != NULL && (line == NULL || line == own || run->hand.reply.step != STEP_BUILD))
        line = own + strlen("shoal tune: ");
    if (run->hand.is_late)
        line = "it didn't end within the time limit";
    else if (line == NULL)
        line = "its process died";
    (void)snprintf(run->reason, sizeof run->reason, "%.*s", (int)strcspn(line, "\n"), line);
}

static shoal_status run_trial(shoal_trial *trial, void *context)
{
    tuning *run = context;
    if (run->fatal_code != EXIT_DONE)
        return SHOAL_ERROR_DEVICE;
    const int code = ask_for_trial(run, trial->values);
    trial->seconds = run->hand.reply.seconds;
    if (code != EXIT_DONE) {
        find_reason(run);
        trial->reason = run->reason;
        trial->verdict = code == EXIT_VERDICT     ? SHOAL_VERDICT_DIFFERS
                         : code == EXIT_BAD_INPUT ? SHOAL_VERDICT_REFUSED
                                                  : SHOAL_VERDICT_FAILED;
    }
    return SHOAL_OK;
}

static bool goes_on(const shoal_tune_report *so_far, void *context)
{
    const tuning *run = context;
    if (run->fatal_code == EXIT_DONE)
        show_progress(so_far, host_seconds() - run->start, run->budget);
    return run->fatal_code == EXIT_DONE;
}

/* Gives the first of their own values to the settings of that kind which the command line leaves
 * open. False if there are none. */
static bool take_first_values(tuning *run, setting_kind kind)
{
    bool has_any = false;
    for (size_t i = 0; i < run->space.count; i++) {
        const setting *one = &run->space.settings[i];
        char given[VALUE_BYTES];
        spell_given(&run->space, one, given);
        const bool is_open = kind == SETS_GRID
                                 ? run->space.request->launch.size.flags & SHOAL_LAUNCH_ANY_GRID
                                 : given[0] == '\0';
        if (one->kind == kind && is_open && !one->has_usual_values) {
            run->baseline[i] = 0;
            has_any = true;
        }
    }
    return has_any;
}

/* So that the launch as given isn't timed twice under two names. */
static void name_baseline_by_values(tuning *run)
{
    for (size_t i = 0; i < run->space.count; i++) {
        const setting *one = &run->space.settings[i];
        char given[VALUE_BYTES];
        spell_given(&run->space, one, given);
        run->baseline[i] = AS_GIVEN;
        for (int64_t index = 0; index < (int64_t)one->count; index++) {
            if (strcmp(value_of_setting(one, index), given) == 0)
                run->baseline[i] = index;
        }
    }
}

/* The reference is the launch that `shoal run` would make. If that lacks a macro or a size which a
 * sweep names, it takes the first. If even that fails, or isn't as --expect says, the first
 * candidate that passes is the reference. */
static int find_baseline(tuning *run)
{
    name_baseline_by_values(run);
    bool is_guessed = take_first_values(run, SETS_GRID);
    int code = ask_for_trial(run, run->baseline);
    static const struct {
        trial_step step;
        setting_kind kind;
    } remedies[] = {{STEP_BUILD, SETS_MACRO}, {STEP_LAUNCH, SETS_BLOCK}};
    for (size_t i = 0; i < 2; i++) {
        if (code == EXIT_BAD_INPUT && run->hand.reply.step == remedies[i].step &&
            take_first_values(run, remedies[i].kind)) {
            is_guessed = true;
            code = ask_for_trial(run, run->baseline);
        }
    }
    if (code == EXIT_DONE || run->fatal_code != EXIT_DONE)
        return code;
    return is_guessed || code == EXIT_VERDICT ? EXIT_DONE : relay(&run->hand);
}

static int explain_failure(const tuning *run, shoal_status status)
{
    if (run->has_reference)
        return exit_code_of(status);
    const int code = relay(&run->hand);
    return fail((enum exit_code)code, "no candidate %s",
                code == EXIT_VERDICT ? "is as expected" : "ran");
}

static bool may_save(const search_space *space)
{
    return space->request->saves &&
           (find_setting(space, SETS_BLOCK) != NULL || find_setting(space, SETS_GRID) != NULL);
}

static int search(tuning *run, shoal_tune_report **report)
{
    int64_t indices[1 + MOST_VALUES];
    for (int64_t i = 0; i <= MOST_VALUES; i++)
        indices[i] = AS_GIVEN + i;
    /* The library applies sweeps that are named as sizes, but these values are only indices. */
    char names[SHOAL_MAX_SWEEPS][VALUE_BYTES];
    shoal_sweep sweeps[SHOAL_MAX_SWEEPS];
    for (size_t i = 0; i < run->space.count; i++) {
        (void)snprintf(names[i], sizeof names[i], "setting %zu", i);
        /* The usual values must beat the launch as given, so that is one of them. */
        const setting *one = &run->space.settings[i];
        const bool has_given = one->has_usual_values && run->baseline[i] == AS_GIVEN;
        sweeps[i] = (shoal_sweep){names[i], &indices[!has_given], one->count + has_given};
    }
    const double share = may_save(&run->space) ? SHARE_BEFORE_RIVALS : 1;
    const double left = share * (run->budget - (host_seconds() - run->start));
    const shoal_status status =
        shoal_tune(NULL, run_trial,
                   SHOAL_TUNE_OPTIONS(.sweeps = sweeps, .sweep_count = run->space.count,
                                      .reference = run->baseline, .progress = goes_on,
                                      .budget = left > 0 ? left : LEAST_BUDGET, .context = run),
                   report);
    end_progress();
    if (run->fatal_code != EXIT_DONE)
        return run->fatal_code;
    return status == SHOAL_OK ? EXIT_DONE : explain_failure(run, status);
}

static bool leads_its_macros(const tuning *run, const shoal_tune_report *report, size_t rank)
{
    const shoal_candidate *one = report->candidates[rank];
    for (size_t i = 0; i < rank; i++) {
        if (have_same_macros(&run->space, one->values, report->candidates[i]->values))
            return false;
    }
    return one->verdict == SHOAL_VERDICT_ACCEPTED && one->seconds < report->reference->seconds;
}

static bool save_choice(tuning *run, const int64_t *choice)
{
    if (ask_worker(&run->hand, ORDER_SAVE, choice, 0) == EXIT_DONE)
        return true;
    relay(&run->hand);
    return false;
}

/* Sizes are saved for the code that ran. So beside the winner's, the best sizes for other macros
 * are saved, if there is time to try their rivals: one of those builds may be the kernel's default.
 */
static void save(tuning *run, const shoal_tune_report *report)
{
    const search_space *space = &run->space;
    const size_contest contest = {space, report, run_trial, run, run->start + run->budget};
    if (!meet_rivals(&contest, report->best->values, run->outcome.fastest)) {
        if (run->fatal_code == EXIT_DONE)
            fail(EXIT_DONE, "warning: nothing was saved: %s", shoal_last_error());
        return;
    }
    for (size_t rank = report->candidate_count; rank-- > 1;) {
        const int64_t *choice = report->candidates[rank]->values;
        int64_t fastest[SHOAL_MAX_SWEEPS];
        if (leads_its_macros(run, report, rank) &&
            (host_seconds() < contest.deadline || has_met_rivals(&contest, choice)) &&
            meet_rivals(&contest, choice, fastest) && keeps_a_size(space, choice, fastest) &&
            !save_choice(run, fastest))
            return;
    }
    run->outcome.is_saved = keeps_a_size(space, report->best->values, run->outcome.fastest) &&
                            save_choice(run, run->outcome.fastest);
}

static int write_best(const tuning *run, const shoal_candidate *best)
{
    kernel_request launch;
    int code = make_request(&run->space, best->values, &launch);
    if (code == EXIT_DONE)
        code = write_config(run->space.request->config_path, &launch);
    free(launch.definitions.words);
    return code;
}

static int conclude(tuning *run, const shoal_tune_report *report)
{
    const tune_request *request = run->space.request;
    const kernel_request *launch = &request->launch;
    const bool has_winner = report->best == report->candidates[0];
    memcpy(run->outcome.fastest, report->best->values, run->space.count * sizeof(int64_t));
    if (has_winner && may_save(&run->space))
        save(run, report);
    if (run->fatal_code != EXIT_DONE)
        return run->fatal_code;
    run->outcome.seconds = host_seconds() - run->start;
    print_kernel_report(&run->space, report, &run->outcome);
    int code = EXIT_DONE;
    if (has_winner && launch->prints.count + launch->saves.count > 0) {
        (void)fflush(stdout);
        ask_worker(&run->hand, ORDER_RESULTS, report->best->values, 0);
        code = relay(&run->hand);
    }
    if (launch->wants_json)
        printf("\n}\n");
    if (!has_winner)
        return fail(EXIT_VERDICT, "every candidate was rejected");
    return code == EXIT_DONE && request->config_path != NULL ? write_best(run, report->best) : code;
}

static int check_request(const tune_request *request)
{
    const kernel_request *launch = &request->launch;
    if (launch->has_items && launch->size.items == 0)
        return fail_usage("with --items 0 there is nothing to time");
    if (saves_to_output(launch) ||
        (request->config_path != NULL && strcmp(request->config_path, "-") == 0))
        return fail_usage("standard output has the report, so name a file instead of '-'");
    return request->config_path != NULL ? check_config_target(request->config_path) : EXIT_DONE;
}

static int prepare(tuning *run, const tune_request *request)
{
    int code = read_sweeps(&run->space, request);
    if (code == EXIT_DONE)
        code = check_request(request);
    if (code != EXIT_DONE)
        return code;
    if (ask_worker(&run->hand, ORDER_FACTS, NULL, 0) != EXIT_DONE)
        return relay(&run->hand);
    run->outcome.device = run->hand.reply.device;
    /* The next one inherits the whole space. */
    stop_worker(&run->hand);
    complete_space(&run->space, &run->outcome.device);
    return find_baseline(run);
}

int tune_kernel(const tune_request *request)
{
    static tuning run;
    run.hand.space = &run.space;
    run.start = host_seconds();
    run.budget = request->budget > 0 ? request->budget : DEFAULT_BUDGET;
    shoal_tune_report *report = NULL;
    int code = prepare(&run, request);
    if (code == EXIT_DONE)
        code = search(&run, &report);
    if (code == EXIT_DONE)
        code = conclude(&run, report);
    shoal_tune_report_release(report);
    stop_worker(&run.hand);
    return code;
}
