/* shoal compile */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "diagnostics.h"
#include "kernel/request.h"
#include "output_file.h"
#include "subcommands.h"

static const char help[] =
    "Usage: shoal compile KERNEL_FILE -o FILE.c [OPTION]...\n"
    "\n"
    "Writes kernels as one C file, for machines with no compiler. It holds CPU code,\n"
    "OpenCL source and, if NVRTC is installed, PTX. Link it into your program, with\n"
    "-lm, and load it:\n"
    "\n"
    "  extern const shoal_image FILE_image;\n"
    "  shoal_program_load(device, &FILE_image, &program);\n"
    "\n"
    "Options:\n"
    "  -o, --output FILE.c        the file to write, or - for standard output\n"
    "      --name NAME            the image's name in C (default: FILE_image)\n"
    "      --kernel NAME          only this kernel, or a template's instance such as\n"
    "                             'reduce<float, 256>'; may be repeated\n"
    "      --targets LIST         just these of cpu,opencl,cuda, and fail unless each\n"
    "                             takes the kernels (default: all that do)\n"
    "      --block X[,Y,Z]        add CPU code made for this block size, though any can\n"
    "                             be launched; may be repeated\n"
    "  -D, --define NAME[=VALUE]  define a macro\n"
    "  -I, --include DIR          look for included files here too\n"
    "      --compiler NAME        for the CPU code, and perhaps a cross compiler\n"
    "                             (default: SHOAL_COMPILER, or the first on the PATH)\n"
    "      --compiler-flags TEXT  more flags for it, parted by blanks\n"
    "      --contract             let a * b + c round once\n"
    "  -g, --debug                unoptimised CPU code, with lines and variables for gdb\n"
    "      --depfile FILE         write the files that were read, as a rule for make\n"
    "      --config FILE          read settings from a JSON file; flags override them\n"
    "  -h, --help                 show this help\n"
    "\n"
    "Examples:\n"
    "  shoal compile add.cu -o add.c\n"
    "  cc main.c add.c $(pkg-config --cflags --libs shoal) -lm\n"
    "\n"
    "Exit codes: 0 done; 2 wrong usage, bad input or a compile error; 3 no compiler,\n"
    "or the system failed.\n";

enum { OPTION_CONTRACT = FIRST_OWN_OPTION, OPTION_DEPFILE, OPTION_NAME, OPTION_TARGETS };

static const char letters[] = ":hgD:I:o:";

static const struct option options[] = {
    {"block", required_argument, NULL, OPTION_BLOCK},
    {"compiler", required_argument, NULL, OPTION_COMPILER},
    {"compiler-flags", required_argument, NULL, OPTION_COMPILER_FLAGS},
    {"contract", no_argument, NULL, OPTION_CONTRACT},
    {"debug", no_argument, NULL, 'g'},
    {"define", required_argument, NULL, 'D'},
    {"depfile", required_argument, NULL, OPTION_DEPFILE},
    {"help", no_argument, NULL, 'h'},
    {"include", required_argument, NULL, 'I'},
    {"kernel", required_argument, NULL, OPTION_KERNEL},
    {"name", required_argument, NULL, OPTION_NAME},
    {"output", required_argument, NULL, 'o'},
    {"targets", required_argument, NULL, OPTION_TARGETS},
    {NULL, 0, NULL, 0},
};

const command_syntax compile_syntax = {"compile", letters, options, KERNEL_FILE_OPERAND};

typedef struct compile_request {
    kernel_request common;
    const char *output, *depfile;
    bool may_contract;
    shoal_emit_options emit;
    word_list kernels;
    uint32_t *blocks;
    char *default_name;
} compile_request;

static bool parse_targets(const char *text, uint32_t *targets)
{
    static const struct {
        const char *name;
        uint32_t bit;
    } known[] = {{"cpu", SHOAL_EMIT_CPU}, {"opencl", SHOAL_EMIT_OPENCL}, {"cuda", SHOAL_EMIT_CUDA}};
    *targets = 0;
    for (const char *rest = text;; rest++) {
        const size_t length = strcspn(rest, ",");
        uint32_t bit = 0;
        for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
            if (strlen(known[i].name) == length && strncmp(rest, known[i].name, length) == 0)
                bit = known[i].bit;
        }
        if (bit == 0) {
            fail_usage("--targets needs some of cpu,opencl,cuda, not '%s'", text);
            return false;
        }
        *targets |= bit;
        rest += length;
        if (*rest == '\0')
            return true;
    }
}

static bool add_block(compile_request *request, const char *value)
{
    const uint32_t *block = request->common.size.block;
    if (!apply_kernel_option(&request->common, OPTION_BLOCK, value))
        return false;
    memcpy(&request->blocks[3 * request->emit.block_count++], block, 3 * sizeof *block);
    return true;
}

static bool apply_option(compile_request *request, int option, const char *value)
{
    switch (option) {
    case 'o': request->output = value; return true;
    case OPTION_BLOCK: return add_block(request, value);
    case OPTION_CONTRACT: request->may_contract = true; return true;
    case OPTION_DEPFILE: request->depfile = value; return true;
    case OPTION_KERNEL: request->kernels.words[request->kernels.count++] = value; return true;
    case OPTION_NAME: request->emit.name = value; return true;
    case OPTION_TARGETS: return parse_targets(value, &request->emit.targets);
    default: return apply_kernel_option(&request->common, option, value);
    }
}

/* blur_image for out/blur.c, and _2d_blur_image for 2d-blur.c. NULL without memory. */
static char *name_after(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *file = slash != NULL ? slash + 1 : path;
    char *name = NULL;
    if (asprintf(&name, "%s%.*s_image", isdigit((unsigned char)*file) ? "_" : "",
                 (int)strcspn(file, "."), file) < 0)
        return NULL;
    for (char *letter = name; *letter != '\0'; letter++) {
        if (!isalnum((unsigned char)*letter))
            *letter = '_';
    }
    return name;
}

/* It takes up to twice the path's length. Returns the end. */
static char *put_for_make(char *end, const char *path)
{
    for (; *path != '\0'; path++) {
        if (strchr(" \t#$", *path) != NULL)
            *end++ = *path == '$' ? '$' : '\\';
        *end++ = *path;
    }
    return end;
}

/* The empty rules let make go on after a header is deleted. */
static int save_depfile(const compile_request *request, const char *const *files)
{
    size_t room = 2 * strlen(request->output) + sizeof ":\n";
    for (size_t i = 0; files[i] != NULL; i++)
        room += 4 * strlen(files[i]) + sizeof " \\\n :\n";
    char *text = malloc(room);
    if (text == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    char *end = stpcpy(put_for_make(text, request->output), ":");
    for (size_t i = 0; files[i] != NULL; i++)
        end = put_for_make(stpcpy(end, " \\\n "), files[i]);
    end = stpcpy(end, "\n");
    for (size_t i = 1; files[0] != NULL && files[i] != NULL; i++)
        end = stpcpy(put_for_make(end, files[i]), ":\n");
    const int code = save_bytes(request->depfile, text, (size_t)(end - text));
    free(text);
    return code;
}

static int refuse_to_overwrite(const char *output, const char *const *files)
{
    struct stat written;
    struct stat read;
    if (output == NULL || stat(output, &written) != 0 || !S_ISREG(written.st_mode))
        return EXIT_DONE;
    for (; *files != NULL; files++) {
        if (stat(*files, &read) == 0 && read.st_dev == written.st_dev &&
            read.st_ino == written.st_ino)
            return fail(EXIT_BAD_INPUT, "%s is part of the source; write to another file", output);
    }
    return EXIT_DONE;
}

static int save(const compile_request *request, const shoal_emitted *emitted)
{
    (void)fputs(emitted->warnings, stderr);
    int code = refuse_to_overwrite(request->output, emitted->files);
    if (code == EXIT_DONE)
        code = refuse_to_overwrite(request->depfile, emitted->files);
    if (code == EXIT_DONE && request->depfile != NULL)
        code = save_depfile(request, emitted->files);
    if (code != EXIT_DONE)
        return code;
    if (strcmp(request->output, "-") != 0)
        return save_bytes(request->output, emitted->text, strlen(emitted->text));
    (void)fputs(emitted->text, stdout);
    return EXIT_DONE;
}

static int compile(compile_request *request, const char *path)
{
    const bool is_piped = strcmp(request->output, "-") == 0;
    if (request->emit.name == NULL)
        request->emit.name = request->default_name = name_after(is_piped ? path : request->output);
    if (request->emit.name == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    shoal_build_options build = build_options_of(&request->common);
    build.kernels = request->kernels.words;
    build.flags |= request->may_contract ? SHOAL_BUILD_CONTRACT : 0;
    request->emit.blocks = request->blocks;

    shoal_emitted *emitted = NULL;
    int code = is_piped ? EXIT_DONE : probe_output(request->output);
    if (code == EXIT_DONE)
        code = kernel_exit_code(shoal_emit(path, &build, &request->emit, &emitted));
    if (code == EXIT_DONE)
        code = save(request, emitted);
    shoal_emitted_release(emitted);
    return code;
}

static int parse_and_compile(int argc, char **argv, compile_request *request)
{
    int option = 0;
    while ((option = next_option(argc, argv, letters, options)) != OPTIONS_END) {
        if (!apply_option(request, option, optarg))
            return EXIT_BAD_INPUT;
    }
    if (request->common.wants_help) {
        (void)fputs(help, stdout);
        return EXIT_DONE;
    }
    if (argc - optind != 1)
        return fail_usage("name one kernel file");
    if (request->output == NULL)
        return fail_usage("name the C file to write, with -o");
    return compile(request, argv[optind]);
}

int compile_command(int argc, char **argv)
{
    compile_request request = {.emit = SHOAL_EMIT_OPTIONS_INIT};
    request.kernels.words = calloc((size_t)argc, sizeof *request.kernels.words);
    request.blocks = calloc((size_t)argc, 3 * sizeof *request.blocks);
    int code = begin_kernel_request(&request.common, argc);
    if (code == EXIT_DONE)
        code = request.kernels.words != NULL && request.blocks != NULL
                   ? parse_and_compile(argc, argv, &request)
                   : fail(EXIT_SYSTEM, "out of memory");
    end_kernel_request(&request.common);
    free(request.kernels.words);
    free(request.blocks);
    free(request.default_name);
    return code;
}
