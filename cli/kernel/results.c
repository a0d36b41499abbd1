#include "results.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/diagnostics.h"
#include "cli/json.h"
#include "cli/output_file.h"

static const char *file_of(const char *word)
{
    return strchr(word, '=') + 1;
}

int find_buffer(const kernel_job *job, const char *option, const char *word, size_t *index)
{
    const int code = find_parameter(job, word, index);
    if (code != EXIT_DONE || is_pointer(job->kernel->parameters[*index]))
        return code;
    return fail_usage("%s needs a buffer, but %s is a scalar", option,
                      job->kernel->parameters[*index]->name);
}

/* Shows a wrong path before a long launch. A pipe is not tried, as its reader would see it end. */
static int check_saving(const kernel_request *request, const char *path)
{
    if (strcmp(path, "-") == 0) {
        if (isatty(STDOUT_FILENO) || request->wants_json || request->prints.count > 0)
            return fail_usage("binary on standard output would garble what else goes there");
        return EXIT_DONE;
    }
    return probe_output(path);
}

static int load_expected(const kernel_value *value, const char *path, io_array *expected)
{
    const char *name = value->parameter->name;
    if (expected->data != NULL)
        return fail_usage("--expect names %s more than once", name);
    const element_type element =
        value->is_ring ? (element_type){SHOAL_U64, false} : element_type_of(&value->array.layout);
    return load_array(name, path, element, expected);
}

int plan_results(kernel_results *results, kernel_job *job)
{
    const kernel_request *request = job->request;
    kernel_result *each = calloc(job->kernel->parameter_count + 1, sizeof *each);
    *results = (kernel_results){job, each, false};
    if (each == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    int code = EXIT_DONE;
    size_t index = 0;
    for (const char **word = request->prints.words; *word != NULL && code == EXIT_DONE; word++) {
        code = find_buffer(job, "--print", *word, &index);
        each[index].is_printed = true;
    }
    for (const char **word = request->saves.words; *word != NULL && code == EXIT_DONE; word++) {
        code = find_buffer(job, "--save", *word, &index);
        each[index].is_saved = true;
        if (code == EXIT_DONE)
            code = check_saving(request, file_of(*word));
    }
    for (const char **word = request->expects.words; *word != NULL && code == EXIT_DONE; word++) {
        code = find_buffer(job, "--expect", *word, &index);
        if (code == EXIT_DONE)
            code = load_expected(&job->values[index], file_of(*word), &each[index].expected);
    }
    return code;
}

void free_results(kernel_results *results)
{
    for (size_t i = 0; results->each != NULL && i < results->job->kernel->parameter_count; i++) {
        free(results->each[i].expected.data);
        free(results->each[i].actual.data);
    }
    free(results->each);
}

static number element_of(const io_array *array, size_t index)
{
    return load_element(array->data, index, array->layout.type);
}

static number_text text_of_element(const io_array *array, size_t index)
{
    return text_of_number(element_of(array, index), array->layout.type);
}

static bool agree(number actual, number expected, number tolerance)
{
    if (!isfinite(actual) || !isfinite(expected))
        return actual == expected || (isnan(actual) && isnan(expected));
    return fabsl(actual - expected) <= tolerance * fmaxl(1, fabsl(expected));
}

/* Elements that only one of the two has are mismatches too. */
static void compare(kernel_result *result, double tolerance)
{
    const size_t actual_count = result->actual.layout.count;
    const size_t expected_count = result->expected.layout.count;
    if (actual_count == expected_count &&
        result->actual.layout.type == result->expected.layout.type &&
        memcmp(result->actual.data, result->expected.data, array_bytes(&result->actual)) == 0)
        return;
    const number allowed = is_real(result->actual.layout.type) ? tolerance : 0;
    for (size_t i = 0; i < actual_count || i < expected_count; i++) {
        const bool is_same =
            i < actual_count && i < expected_count &&
            agree(element_of(&result->actual, i), element_of(&result->expected, i), allowed);
        if (!is_same && result->mismatches++ == 0)
            result->first_mismatch = i;
    }
}

static int save(io_array *array, const char *path)
{
    io_error error;
    io_output output;
    if (!io_output_open(&output, path, &error))
        return fail_io(&error);
    if (!io_array_write(array, &output, &error)) {
        io_output_discard(&output);
        return fail_io(&error);
    }
    return io_output_commit(&output, &error) ? EXIT_DONE : fail_io(&error);
}

int collect_results(kernel_results *results)
{
    kernel_job *job = results->job;
    for (size_t i = 0; i < job->kernel->parameter_count; i++) {
        kernel_result *result = &results->each[i];
        const bool is_output = job->values[i].is_output;
        if (!result->is_printed && !result->is_saved && result->expected.data == NULL && !is_output)
            continue;
        const int code = read_job_buffer(job, i, &result->actual);
        if (code != EXIT_DONE)
            return code;
        if (result->expected.data != NULL)
            compare(result, job->request->tolerance);
        if (is_output)
            result->unwritten = count_unwritten(&result->actual, &result->first_unwritten);
    }
    int code = EXIT_DONE;
    size_t index = 0;
    for (const char **word = job->request->saves.words; *word != NULL && code == EXIT_DONE;
         word++) {
        code = find_parameter(job, *word, &index);
        if (code == EXIT_DONE)
            code = save(&results->each[index].actual, file_of(*word));
    }
    return code;
}

static void print_lines(const kernel_results *results)
{
    size_t index = 0;
    for (const char **word = results->job->request->prints.words; *word != NULL; word++) {
        find_parameter(results->job, *word, &index);
        const io_array *array = &results->each[index].actual;
        printf("%s =", results->job->kernel->parameters[index]->name);
        for (size_t i = 0; i < array->layout.count; i++) {
            const number_text item = text_of_element(array, i);
            printf(" %s", item.text);
        }
        putchar('\n');
    }
}

static void print_json_values(const io_array *array)
{
    printf(", \"values\": [");
    for (size_t i = 0; i < array->layout.count; i++) {
        const number_text item = text_of_element(array, i);
        const char *quote = isfinite(element_of(array, i)) ? "" : "\"";
        printf("%s%s%s%s", i == 0 ? "" : ", ", quote, item.text, quote);
    }
    putchar(']');
}

static void print_json_buffer(const kernel_result *result, bool is_output)
{
    printf(": {\"type\": \"%s\", \"count\": %zu", shoal_type_name(result->actual.layout.type),
           result->actual.layout.count);
    if (is_output)
        printf(", \"unwritten\": %zu", result->unwritten);
    if (result->expected.data != NULL)
        printf(", \"mismatches\": %zu", result->mismatches);
    if (result->mismatches > 0)
        printf(", \"first_mismatch\": %zu", result->first_mismatch);
    if (result->is_printed)
        print_json_values(&result->actual);
    putchar('}');
}

static void print_json(const kernel_results *results, bool is_as_expected)
{
    const kernel_job *job = results->job;
    printf(",\n  \"ok\": %s,\n  \"buffers\": {", json_bool(is_as_expected));
    const char *before = "\n    ";
    for (size_t i = 0; i < job->kernel->parameter_count; i++) {
        if (results->each[i].actual.data == NULL)
            continue;
        print_json_string(before, job->kernel->parameters[i]->name);
        print_json_buffer(&results->each[i], job->values[i].is_output);
        before = ",\n    ";
    }
    printf("\n  }");
}

static int report_mismatch(const char *name, const kernel_result *result)
{
    const size_t count = result->actual.layout.count;
    if (count != result->expected.layout.count)
        return fail(EXIT_VERDICT, "%s is not as expected: it has %zu elements, not %zu", name,
                    count, result->expected.layout.count);
    const number_text actual = text_of_element(&result->actual, result->first_mismatch);
    const number_text expected = text_of_element(&result->expected, result->first_mismatch);
    return fail(
        EXIT_VERDICT, "%s is not as expected in %zu of its %zu elements: %s[%zu] is %s, not %s",
        name, result->mismatches, count, name, result->first_mismatch, actual.text, expected.text);
}

int compare_arrays(const char *name, const io_array *actual, const io_array *expected,
                   double tolerance)
{
    kernel_result result = {.actual = *actual, .expected = *expected};
    compare(&result, tolerance);
    return result.mismatches > 0 ? report_mismatch(name, &result) : EXIT_DONE;
}

int report_results(const kernel_results *results)
{
    const kernel_job *job = results->job;
    int code = results->has_faults ? EXIT_VERDICT : EXIT_DONE;
    for (size_t i = 0; i < job->kernel->parameter_count; i++) {
        const kernel_result *result = &results->each[i];
        const char *name = job->kernel->parameters[i]->name;
        if (result->unwritten > 0 && !job->request->is_checked)
            fail(EXIT_DONE,
                 "warning: the kernel left %zu of %s's %zu elements unwritten, first "
                 "%s[%zu]",
                 result->unwritten, name, result->actual.layout.count, name,
                 result->first_unwritten);
        if (result->mismatches > 0)
            code = report_mismatch(name, result);
    }
    if (job->request->wants_json)
        print_json(results, code == EXIT_DONE);
    else
        print_lines(results);
    return code;
}
