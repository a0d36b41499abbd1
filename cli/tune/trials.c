#include "trials.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/diagnostics.h"
#include "cli/kernel/results.h"

/* The kernel as built with some macros, on buffers of one kind. */
typedef struct variant {
    struct variant *next;
    int64_t choice[SHOAL_MAX_SWEEPS];
    kernel_request request;
    kernel_job job;
} variant;

/* It lasts until the process ends, since a worker is killed when it has served. */
typedef struct workshop {
    const search_space *space;
    int output;
    variant *variants;
    kernel_results reference; /* `expected` is what each compared buffer must hold */
    bool has_reference;
} workshop;

static int describe_device(const char *selector, device_facts *facts)
{
    shoal_device *device = NULL;
    const int code = kernel_exit_code(shoal_device_open(selector, &device));
    if (code != EXIT_DONE)
        return code;
    const shoal_device_info *info = shoal_device_describe(device);
    (void)snprintf(facts->selector, sizeof facts->selector, "%s", info->selector);
    (void)snprintf(facts->name, sizeof facts->name, "%s", info->name);
    facts->has_two_memories =
        info->backend != SHOAL_BACKEND_CPU && (info->features & SHOAL_FEATURE_SHARED_MEMORY) != 0;
    facts->max_block_threads = info->max_block_threads;
    facts->block_count = shoal_tune_usual_values(device, "block", facts->blocks);
    facts->grid_count = shoal_tune_usual_values(device, "grid", facts->grids);
    shoal_device_release(device);
    return EXIT_DONE;
}

static int add_variant(workshop *shop, const int64_t *choice, const kernel_job *lender,
                       variant **added)
{
    variant *made = calloc(1, sizeof *made);
    if (made == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    memcpy(made->choice, choice, sizeof made->choice);
    int code = make_request(shop->space, choice, &made->request);
    if (code == EXIT_DONE)
        code = open_job_beside(&made->job, &made->request, lender);
    if (code != EXIT_DONE) {
        close_job(&made->job);
        free(made->request.definitions.words);
        free(made);
        return code;
    }
    made->next = shop->variants;
    *added = shop->variants = made;
    return EXIT_DONE;
}

/* Variants of one memory kind share their buffers, so where those lie favours none. */
static int find_variant(workshop *shop, const int64_t *choice, variant **found)
{
    kernel_request wanted;
    choose_launch(shop->space, choice, &wanted);
    const kernel_job *lender = NULL;
    for (variant *each = shop->variants; each != NULL; each = each->next) {
        if (each->request.memory_kind != wanted.memory_kind)
            continue;
        if (have_same_macros(shop->space, choice, each->choice)) {
            each->request.size = wanted.size;
            *found = each;
            return EXIT_DONE;
        }
        lender = &each->job;
    }
    return add_variant(shop, choice, lender, found);
}

static bool is_ignored(const workshop *shop, const char *name)
{
    const char **word = shop->space->request->ignored.words;
    while (*word != NULL && strcmp(*word, name) != 0)
        word++;
    return *word != NULL;
}

static int plan_reference(workshop *shop, kernel_job *job)
{
    int code = plan_results(&shop->reference, job);
    size_t index = 0;
    for (const char **word = shop->space->request->ignored.words;
         *word != NULL && code == EXIT_DONE; word++)
        code = find_buffer(job, "--ignore", *word, &index);
    return code;
}

/* A buffer with nothing expected of it is kept as `actual`, in case this run is the reference. */
static int compare_buffer(workshop *shop, kernel_job *job, size_t known)
{
    const shoal_parameter_info *parameter = shop->reference.job->kernel->parameters[known];
    kernel_result *result = &shop->reference.each[known];
    const bool is_expected = result->expected.data != NULL;
    if (!is_expected && (!is_writable(parameter) || is_ignored(shop, parameter->name)))
        return EXIT_DONE;
    free(result->actual.data);
    result->actual.data = NULL;
    size_t index = 0;
    int code = find_parameter(job, parameter->name, &index);
    if (code == EXIT_DONE)
        code = read_job_buffer(job, index, &result->actual);
    if (code != EXIT_DONE || !is_expected)
        return code;
    return compare_arrays(parameter->name, &result->actual, &result->expected,
                          job->request->tolerance);
}

/* Where the grid is still to be found, too few blocks must not pass for the right output. */
static int check_reference(const workshop *shop)
{
    const kernel_job *job = shop->reference.job;
    const bool seeks_grid = find_setting(shop->space, SETS_GRID) != NULL &&
                            (shop->space->request->launch.size.flags & SHOAL_LAUNCH_ANY_GRID) != 0;
    for (size_t i = 0; i < job->kernel->parameter_count; i++) {
        const char *name = job->kernel->parameters[i]->name;
        size_t first = 0;
        if (!job->values[i].is_output ||
            count_unwritten(&shop->reference.each[i].actual, &first) == 0)
            continue;
        if (seeks_grid)
            return fail(EXIT_VERDICT, "%s[%zu] is unwritten, though out: asks for every element",
                        name, first);
        fail(EXIT_DONE, "warning: the reference left %s[%zu] unwritten, so each candidate must",
             name, first);
    }
    return EXIT_DONE;
}

static int keep_reference(workshop *shop)
{
    const int code = check_reference(shop);
    shop->has_reference = code == EXIT_DONE;
    for (size_t i = 0; shop->has_reference && i < shop->reference.job->kernel->parameter_count;
         i++) {
        kernel_result *result = &shop->reference.each[i];
        if (result->expected.data == NULL) {
            result->expected = result->actual;
            result->actual.data = NULL;
        }
    }
    return code;
}

static int run_trial(workshop *shop, kernel_job *job, work_reply *reply)
{
    reply->step = STEP_OPTIONS;
    int code = shop->reference.each == NULL ? plan_reference(shop, job) : EXIT_DONE;
    if (code != EXIT_DONE)
        return code;
    reply->step = STEP_LAUNCH;
    code = restore_job(job);
    if (code == EXIT_DONE)
        code = launch_job(job, &reply->seconds);
    if (code != EXIT_DONE)
        return code;
    reply->step = STEP_COMPARE;
    for (size_t i = 0; i < shop->reference.job->kernel->parameter_count && code == EXIT_DONE; i++)
        code = compare_buffer(shop, job, i);
    return code == EXIT_DONE && !shop->has_reference ? keep_reference(shop) : code;
}

static shoal_status save_size(const kernel_job *job, const shoal_launch_size *size)
{
    size_t count = 0;
    const shoal_argument *arguments = launch_arguments(job, &count);
    return shoal_tune_save_launch(job->program, job->kernel->name, size, arguments, count);
}

/* A grid is saved for buffers of these very lengths, and a program's own have no margins. */
static void save_without_margins(const kernel_job *job, const shoal_launch_size *size)
{
    const size_t count = job->kernel->parameter_count;
    kernel_job bare = *job;
    bare.arguments = calloc(count + 1, sizeof *bare.arguments);
    if (bare.arguments == NULL)
        return;
    shoal_status status = SHOAL_OK;
    for (size_t i = 0; i < count && status == SHOAL_OK; i++) {
        bare.arguments[i] = job->arguments[i];
        if (bare.arguments[i].kind != SHOAL_ARGUMENT_BUFFER)
            continue;
        bare.arguments[i].offset = 0;
        status = shoal_buffer_create(job->device, array_bytes(&job->values[i].array),
                                     SHOAL_MEMORY_DEVICE, NULL, &bare.arguments[i].as.buffer);
    }
    if (status == SHOAL_OK)
        (void)save_size(&bare, size);
    for (size_t i = 0; i < count; i++) {
        if (bare.arguments[i].kind == SHOAL_ARGUMENT_BUFFER)
            shoal_buffer_release(bare.arguments[i].as.buffer);
    }
    free(bare.arguments);
}

static int save_sizes(const workshop *shop, const kernel_job *job)
{
    shoal_launch_size size = job->request->size;
    if (find_setting(shop->space, SETS_BLOCK) != NULL)
        size.flags |= SHOAL_LAUNCH_ANY_BLOCK;
    if (find_setting(shop->space, SETS_GRID) != NULL) {
        size.flags |= SHOAL_LAUNCH_ANY_GRID;
        save_without_margins(job, &size);
    }
    if (save_size(job, &size) == SHOAL_OK)
        return EXIT_DONE;
    return fail(EXIT_SYSTEM, "warning: nothing was saved: %s", shoal_last_error());
}

static int give_results(const workshop *shop, kernel_job *job)
{
    kernel_results results = {0};
    double seconds = 0;
    int code = restore_job(job);
    if (code == EXIT_DONE)
        code = launch_job(job, &seconds);
    (void)fflush(stdout);
    (void)dup2(shop->output, STDOUT_FILENO);
    if (code == EXIT_DONE)
        code = plan_results(&results, job);
    if (code == EXIT_DONE)
        code = collect_results(&results);
    if (code == EXIT_DONE)
        code = report_results(&results);
    free_results(&results);
    return fflush(stdout) == 0 ? code : fail(EXIT_SYSTEM, "standard output: can't write");
}

static int carry_out(workshop *shop, const work_order *order, work_reply *reply)
{
    if (order->kind == ORDER_FACTS)
        return describe_device(shop->space->request->launch.device, &reply->device);
    variant *chosen = NULL;
    const int code = find_variant(shop, order->choice, &chosen);
    if (chosen == NULL)
        return code;
    (void)snprintf(reply->kernel, sizeof reply->kernel, "%s", chosen->job.kernel->name);
    switch (order->kind) {
    case ORDER_SAVE: return save_sizes(shop, &chosen->job);
    case ORDER_RESULTS: return give_results(shop, &chosen->job);
    default: return run_trial(shop, &chosen->job, reply);
    }
}

void serve_orders(const search_space *space, int socket, int output)
{
    static workshop shop;
    shop = (workshop){.space = space, .output = output};
    work_order order;
    while (recv(socket, &order, sizeof order, 0) == sizeof order) {
        work_reply reply = {0};
        reply.code = carry_out(&shop, &order, &reply);
        (void)send(socket, &reply, sizeof reply, MSG_NOSIGNAL);
    }
}
