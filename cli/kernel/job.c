#include "job.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "choice.h"
#include "cli/diagnostics.h"
#include "margins.h"
#include "supervise.h"

static int build(kernel_job *job)
{
    const kernel_request *request = job->request;
    shoal_status status = shoal_device_open(request->device, &job->device);
    if (job->lender != NULL)
        job->queue = job->lender->queue;
    else if (status == SHOAL_OK)
        status = shoal_queue_create(job->device, &job->queue);
    if (status != SHOAL_OK)
        return kernel_exit_code(status);
    const int code = build_chosen_kernel(job->device, request, &job->program);
    (void)fputs(shoal_program_warnings(job->program), stderr);
    return code;
}

static bool names(const char *word, const char *name)
{
    return strcspn(word, "=") == strlen(name) && strncmp(word, name, strlen(name)) == 0;
}

int find_parameter(const kernel_job *job, const char *word, size_t *index)
{
    for (*index = 0; *index < job->kernel->parameter_count; ++*index) {
        if (names(word, job->kernel->parameters[*index]->name))
            return EXIT_DONE;
    }
    fail(EXIT_BAD_INPUT, "the kernel has no parameter '%.*s':", (int)strcspn(word, "="), word);
    print_contents(job->program);
    return EXIT_BAD_INPUT;
}

/* Counts the words that give this parameter a value, and sets `text` to the last such value. */
static size_t find_values(const kernel_job *job, size_t index, const char **text)
{
    const word_list *given = &job->request->values;
    const char *name = job->kernel->parameters[index]->name;
    size_t count = 0;
    for (size_t i = 0; i < given->count; i++) {
        if (names(given->words[i], name)) {
            *text = given->words[i] + strlen(name) + 1;
            count++;
        }
    }
    return count;
}

/* All names are checked before any file is read. */
static int check_names(const kernel_job *job)
{
    const word_list *given = &job->request->values;
    for (size_t i = 0, index = 0; i < given->count; i++) {
        if (find_parameter(job, given->words[i], &index) != EXIT_DONE)
            return EXIT_BAD_INPUT;
    }
    char missing[256] = "";
    for (size_t i = 0; i < job->kernel->parameter_count; i++) {
        const char *name = job->kernel->parameters[i]->name;
        const char *text = NULL;
        const size_t count = find_values(job, i, &text);
        const size_t used = strlen(missing);
        if (count > 1)
            return fail_usage("%s is given more than once", name);
        if (count == 0 && leaf_of(job->kernel->parameters[i])->variable == NULL)
            (void)snprintf(missing + used, sizeof missing - used, "%s%s", used ? ", " : "", name);
    }
    if (missing[0] == '\0')
        return EXIT_DONE;
    fail(EXIT_BAD_INPUT, "missing a value for %s; give NAME=VALUE for each parameter of:", missing);
    print_contents(job->program);
    return EXIT_BAD_INPUT;
}

static bool borrow_buffer(kernel_job *job, size_t index)
{
    const kernel_job *lender = job->lender;
    if (lender == NULL || index >= lender->kernel->parameter_count)
        return false;
    const shoal_parameter_info *ours = job->kernel->parameters[index];
    const shoal_parameter_info *theirs = lender->kernel->parameters[index];
    if (!is_pointer(ours) || strcmp(ours->name, theirs->name) != 0 || ours->type != theirs->type ||
        ours->flags != theirs->flags || ours->size != theirs->size ||
        leaf_of(ours)->variable != NULL)
        return false;
    job->values[index] = lender->values[index];
    job->values[index].is_borrowed = true;
    job->arguments[index] = lender->arguments[index];
    return true;
}

/* Reads what the variable holds, and puts any value given over the start of that. */
static int set_variable(kernel_job *job, size_t index, bool is_given)
{
    kernel_value *value = &job->values[index];
    const kernel_leaf *leaf = leaf_of(value->parameter);
    shoal_buffer *buffer = NULL;
    int code = exit_code_of(shoal_program_variable(job->program, leaf->variable, &buffer));
    job->arguments[index] = shoal_buffer_argument_at(buffer, leaf->info.offset);
    io_array given = value->array;
    const element_type element =
        is_given ? element_type_of(&given.layout) : element_for(&leaf->info);
    if (code != EXIT_DONE)
        return code;
    shoal_status status = SHOAL_OK;
    if (is_given)
        status = shoal_buffer_write(job->queue, buffer, leaf->info.offset, given.data,
                                    array_bytes(&given));
    code = make_array(leaf->info.name, element, leaf->bytes / shoal_type_size(element.type),
                      &value->array);
    if (status == SHOAL_OK && code == EXIT_DONE)
        status = shoal_buffer_read(job->queue, buffer, leaf->info.offset, value->array.data,
                                   array_bytes(&value->array));
    const shoal_status waited = shoal_queue_wait(job->queue);
    if (is_given && array_bytes(&given) == leaf->bytes)
        value->array.layout = given.layout;
    free(given.data);
    return code != EXIT_DONE ? code : exit_code_of(status != SHOAL_OK ? status : waited);
}

static int make_argument(kernel_job *job, size_t index)
{
    if (borrow_buffer(job, index))
        return EXIT_DONE;
    kernel_value *value = &job->values[index];
    value->parameter = job->kernel->parameters[index];
    const char *text = "";
    const kernel_leaf *leaf = leaf_of(value->parameter);
    const bool is_given = find_values(job, index, &text) > 0;
    int code = EXIT_DONE;
    if (leaf->is_null)
        value->scalar = shoal_buffer_argument(NULL);
    else if (is_given && leaf->bytes > 0)
        code = make_block(value, text, job->request->seed, leaf->bytes, leaf->variable != NULL);
    else if (is_given)
        code = make_value(value, text, job->request->seed);
    job->arguments[index] = value->scalar;
    if (code == EXIT_DONE && leaf->variable != NULL)
        return set_variable(job, index, is_given);
    if (code != EXIT_DONE || !is_pointer(value->parameter))
        return code;
    const shoal_status status = create_with_margins(job->device, job->queue, job->request, value,
                                                    index, &job->arguments[index]);
    if (status == SHOAL_ERROR_UNSUPPORTED)
        return fail(EXIT_BAD_INPUT, "%s can't share memory with the host; use --memory-kind device",
                    shoal_device_describe(job->device)->selector);
    if (status != SHOAL_OK)
        return fail(EXIT_SYSTEM, "%s: %s", value->parameter->name, shoal_last_error());
    return EXIT_DONE;
}

/* The CPU has block memory to spare, so the launch may well succeed there. The checker reports the
 * accesses themselves. */
static void warn_of_unsized_memory(const kernel_job *job)
{
    if ((job->kernel->flags & SHOAL_KERNEL_DYNAMIC_SHARED) && !job->request->has_shared &&
        !job->request->is_checked)
        fail(EXIT_DONE,
             "warning: %s uses extern __shared__ memory, but the launch has none, which faults on "
             "a GPU; give --shared BYTES",
             job->kernel->name);
}

int open_job(kernel_job *job, const kernel_request *request)
{
    return open_job_beside(job, request, NULL);
}

int open_job_beside(kernel_job *job, const kernel_request *request, const kernel_job *lender)
{
    *job = (kernel_job){.request = request, .lender = lender};
    int code = build(job);
    if (code == EXIT_DONE)
        code = list_leaves(job->program, request, &job->leaves);
    if (code != EXIT_DONE)
        return code;
    job->kernel = &job->leaves->flat;
    code = check_names(job);
    if (code != EXIT_DONE)
        return code;
    warn_of_unsized_memory(job);
    const size_t count = job->kernel->parameter_count;
    job->values = calloc(count + 1, sizeof *job->values);
    job->arguments = calloc(count + 1, sizeof *job->arguments);
    if (job->values == NULL || job->arguments == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    for (size_t i = 0; i < count && code == EXIT_DONE; i++)
        code = make_argument(job, i);
    return code;
}

void close_job(kernel_job *job)
{
    const bool has_values = job->values != NULL && job->arguments != NULL;
    for (size_t i = 0; has_values && i < job->kernel->parameter_count; i++) {
        if (job->values[i].is_borrowed)
            continue;
        free(job->values[i].array.data);
        if (job->arguments[i].kind == SHOAL_ARGUMENT_BUFFER)
            shoal_buffer_release(job->arguments[i].as.buffer);
    }
    free(job->values);
    free(job->arguments);
    free_leaves(job->leaves);
    shoal_program_release(job->program);
    if (job->lender == NULL)
        shoal_queue_release(job->queue);
    shoal_device_release(job->device);
}

const shoal_argument *launch_arguments(const kernel_job *job, size_t *count)
{
    for (size_t i = 0; i < job->kernel->parameter_count; i++) {
        shoal_argument *slot = leaf_of(job->kernel->parameters[i])->slot;
        if (slot != NULL)
            *slot = job->arguments[i];
    }
    *count = job->leaves->signature->parameter_count;
    return job->leaves->arguments;
}

int restore_job(kernel_job *job)
{
    shoal_status status = SHOAL_OK;
    for (size_t i = 0; i < job->kernel->parameter_count && status == SHOAL_OK; i++) {
        const io_array *initial = &job->values[i].array;
        if (is_writable(job->values[i].parameter))
            status =
                shoal_buffer_write(job->queue, job->arguments[i].as.buffer,
                                   job->arguments[i].offset, initial->data, array_bytes(initial));
    }
    return exit_code_of(status == SHOAL_OK ? shoal_queue_wait(job->queue) : status);
}

/* The usual fault is a length or a launch larger than a buffer, so the message gives their sizes.
 */
static void prepare_for_crash(const kernel_job *job)
{
    char sizes[384] = "";
    for (size_t i = 0; i < job->kernel->parameter_count; i++) {
        const kernel_value *value = &job->values[i];
        const size_t used = strlen(sizes);
        if (is_pointer(value->parameter) && !value->is_ring)
            (void)snprintf(sizes + used, sizeof sizes - used, "%s%s[%zu]", used ? ", " : "",
                           value->parameter->name, value->array.layout.count);
    }
    blame_crashes_on("the kernel '%s' of %s", job->kernel->name, job->request->path);
    explain_bad_access("Compare the lengths and the launch size with the buffers: %s.",
                       sizes[0] != '\0' ? sizes : "there are none");
}

shoal_status queue_job(kernel_job *job)
{
    prepare_for_crash(job);
    size_t count = 0;
    const shoal_argument *arguments = launch_arguments(job, &count);
    return shoal_launch(job->queue, job->program, job->kernel->name, &job->request->size, arguments,
                        count);
}

int judge_launch(kernel_job *job, shoal_status status)
{
    int code = kernel_exit_code(status);
    for (size_t i = 0; i < job->kernel->parameter_count && code == EXIT_DONE; i++) {
        const shoal_parameter_info *parameter = job->values[i].parameter;
        if (is_pointer(parameter) && leaf_of(parameter)->variable == NULL)
            code = check_margins(job->queue, &job->values[i], i, job->arguments[i]);
    }
    if (code == EXIT_SYSTEM && (status == SHOAL_OK || status == SHOAL_ERROR_DEVICE))
        point_to_check();
    return code;
}

int launch_job(kernel_job *job, double *seconds)
{
    shoal_status status = shoal_profile_begin(job->queue);
    if (status != SHOAL_OK)
        return exit_code_of(status);
    const shoal_status queued = queue_job(job);
    shoal_profile *profile = NULL;
    status = shoal_profile_end(job->queue, &profile);
    const shoal_activity *launch = shoal_profile_at(profile, 0);
    *seconds = launch != NULL ? (double)launch->nanoseconds / 1e9 : 0;
    shoal_profile_release(profile);
    return judge_launch(job, status != SHOAL_OK ? status : queued);
}

int with_output_aside(int (*work)(void *context), void *context)
{
    const int output = dup(STDOUT_FILENO);
    if (output < 0)
        return fail(EXIT_SYSTEM, "standard output: %s", strerror(errno));
    (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    const int code = work(context);
    (void)fflush(stdout);
    (void)dup2(output, STDOUT_FILENO);
    (void)close(output);
    return code;
}

/* Replaces the ring's bytes with its values. `initial` is the ring before the launch. */
static int drain(const char *name, const shoal_ring *initial, io_array *array)
{
    shoal_ring *ring = array->data;
    const size_t capacity = shoal_ring_capacity(initial);
    if (shoal_ring_capacity(ring) != capacity) {
        fail(EXIT_SYSTEM, "the kernel overwrote the ring %s", name);
        point_to_check();
        return EXIT_SYSTEM;
    }
    const int code = make_array(name, (element_type){SHOAL_U64, false}, capacity, array);
    uint64_t *values = array->data;
    size_t count = 0;
    while (values != NULL && count < capacity &&
           shoal_ring_pop(ring, &values[count]) == SHOAL_RING_OK)
        count++;
    array->layout.count = array->layout.shape[0] = count;
    free(ring);
    return code;
}

int read_job_buffer(kernel_job *job, size_t index, io_array *array)
{
    const kernel_value *value = &job->values[index];
    const char *name = value->parameter->name;
    const io_npy_header *layout = &value->array.layout;
    int code = make_array(name, element_type_of(layout), layout->count, array);
    if (code != EXIT_DONE)
        return code;
    array->layout = *layout;
    const shoal_argument argument = job->arguments[index];
    code = exit_code_of(shoal_buffer_read(job->queue, argument.as.buffer, argument.offset,
                                          array->data, array_bytes(array)));
    if (code == EXIT_DONE)
        code = exit_code_of(shoal_queue_wait(job->queue));
    return code == EXIT_DONE && value->is_ring ? drain(name, value->array.data, array) : code;
}
