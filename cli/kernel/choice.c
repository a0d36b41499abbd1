#include "choice.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/diagnostics.h"
#include "job.h"

/* An array is shown with its count of elements, which is what a value must give. */
static void print_declaration(const char *before, const shoal_parameter_info *info)
{
    const char *spelling = info->spelling;
    const size_t length = strcspn(spelling, "[");
    const bool has_gap = length > 0 && !strchr("*&", spelling[length - 1]) && *info->name != '\0';
    (void)fprintf(stderr, "%s%.*s%s%s", before, (int)length, spelling, has_gap ? " " : "",
                  info->name);
    if (spelling[length] != '\0' && info->count > 1)
        (void)fprintf(stderr, "[%zu]", info->count);
    else
        (void)fputs(spelling + length, stderr);
}

void print_contents(const shoal_program *program)
{
    for (size_t i = 0; i < shoal_program_kernel_count(program); i++) {
        const shoal_kernel_info *kernel = shoal_program_kernel_at(program, i);
        (void)fprintf(stderr, "  %s(", kernel->name);
        for (size_t k = 0; k < kernel->parameter_count; k++)
            print_declaration(k == 0 ? "" : ", ", kernel->parameters[k]);
        (void)fputs(")\n", stderr);
    }
    const size_t count = shoal_program_variable_count(program);
    if (count > 0)
        (void)fputs("These variables may be set too:\n", stderr);
    for (size_t i = 0; i < count; i++) {
        print_declaration("  ", shoal_program_variable_at(program, i));
        (void)fputc('\n', stderr);
    }
}

static bool has_template(const shoal_program *program)
{
    for (size_t i = 0; i < shoal_program_kernel_count(program); i++) {
        if (strchr(shoal_program_kernel_at(program, i)->name, '<') != NULL)
            return true;
    }
    return false;
}

static bool has_overloads(const shoal_program *program)
{
    for (size_t i = 0; i < shoal_program_kernel_count(program); i++) {
        for (size_t k = 0; k < i; k++) {
            if (strcmp(shoal_program_kernel_at(program, i)->name,
                       shoal_program_kernel_at(program, k)->name) == 0)
                return true;
        }
    }
    return false;
}

static int list_choices(const shoal_program *described, const kernel_request *request)
{
    const size_t count = shoal_program_kernel_count(described);
    if (request->kernel != NULL)
        fail(EXIT_BAD_INPUT, "%s has no kernel '%s', only:", request->path, request->kernel);
    else if (count == 1)
        fail(EXIT_BAD_INPUT, "%s has a template; choose it with --kernel NAME:", request->path);
    else
        fail(EXIT_BAD_INPUT, "%s has %zu kernels; choose one with --kernel NAME:", request->path,
             count);
    print_contents(described);
    if (has_template(described))
        (void)fputs("Give a template its arguments, as in --kernel 'NAME<float, 256>'.\n", stderr);
    if (has_overloads(described))
        (void)fputs("Give an overload its parameters, as in --kernel 'NAME(float *, int)'.\n",
                    stderr);
    return EXIT_BAD_INPUT;
}

static bool is_settled(const shoal_program *program)
{
    return shoal_program_kernel_count(program) == 1 && !has_template(program);
}

/* A pipe can't be read twice, so all its kernels are compiled before they are counted. */
static bool can_be_read_again(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

int build_chosen_kernel(shoal_device *device, const kernel_request *request,
                        shoal_program **program)
{
    shoal_build_options options = build_options_of(request);
    shoal_build_options describing = options;
    describing.flags |= SHOAL_BUILD_DESCRIBE;
    const char *names[] = {request->kernel, NULL};
    options.kernels = names;
    const char *path = request->path;
    const bool may_describe = can_be_read_again(path);

    shoal_status status = SHOAL_OK;
    shoal_program *found = NULL;
    if (request->kernel == NULL && may_describe)
        status = shoal_program_build_file(device, path, &describing, &found);
    if (status == SHOAL_OK && (found == NULL || is_settled(found))) {
        shoal_program_release(found);
        status = shoal_program_build_file(device, path, &options, &found);
        if (status == SHOAL_OK && shoal_program_kernel_count(found) == 1) {
            *program = found;
            return EXIT_DONE;
        }
    }
    if (status == SHOAL_ERROR_ARGUMENT && may_describe &&
        strstr(shoal_last_error(), "has no kernel named") != NULL)
        status = shoal_program_build_file(device, path, &describing, &found);
    const int code = status == SHOAL_OK ? list_choices(found, request) : kernel_exit_code(status);
    shoal_program_release(found);
    return code;
}
