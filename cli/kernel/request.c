#include "request.h"

#include <stdlib.h>
#include <string.h>

#include "cli/diagnostics.h"

const char kernel_options_help[] =
    "Arguments go by parameter name, and take their types from the signature:\n"
    "  n=6                    a scalar; also -1.5, 1e6, 2^20, 0xff, true\n"
    "  x=FILE.npy             a NumPy array of the parameter's type\n"
    "  x=list:1,2,3           these elements\n"
    "  x=zeros:N              N zeros\n"
    "  x=iota:N               0, 1, ..., N-1\n"
    "  x=random:N[:LOW:HIGH]  from LOW up to, but without, HIGH (default: 0 to 1 for\n"
    "                         floating point, 0 to 100 for integers)\n"
    "  y=out:N                N elements that the kernel must all write\n"
    "  p=null                 a null pointer\n"
    "  p=f32:zeros:N          for a pointer to void, bytes or structs: a type, then a\n"
    "                         form. Without the type, N counts structs, such as float4\n"
    "  box.size=4  v=1,2,3    for a struct: each member, or all if they have one type\n"
    "  table=iota:9           for a __constant__ or __device__ variable, if you wish\n"
    "  r=ring:N               for a shoal_ring *: an empty ring that holds N values\n"
    "\n"
    "Options:\n"
    "      --kernel NAME          which kernel, if the file has several; for a\n"
    "                             template, as 'reduce<float, 256>'\n"
    "      --device SELECTOR      cpu (default), opencl[:N], cuda[:N], gpu or auto\n"
    "      --grid X[,Y,Z]         blocks (default: as tuned, or else 1)\n"
    "      --items N              instead, enough blocks to give N threads\n"
    "      --block X[,Y,Z]        threads in a block; optional with --items, and for\n"
    "                             kernels that use SHOAL_FOR or __aicore__\n"
    "      --shared BYTES         the size of extern __shared__ memory\n"
    "      --memory-kind KIND     of the buffers: device (default), or shared with the\n"
    "                             host\n"
    "  -D, --define NAME[=VALUE]  define a macro\n"
    "  -I, --include DIR          look for included files here too\n"
    "      --compiler NAME        the cpu device's compiler (default: SHOAL_COMPILER,\n"
    "                             or the first on the PATH)\n"
    "      --compiler-flags TEXT  more flags for the device's compiler, parted by blanks\n"
    "      --seed S               the seed of random: (default: 1)\n"
    "      --print ARG            print a buffer after the launch\n"
    "      --save ARG=FILE.npy    write it to a file\n"
    "      --expect ARG=FILE.npy  compare it with a file, and exit with 1 if they differ\n"
    "      --tolerance T          let floating-point elements differ by T, or by that\n"
    "                             share of an expected value above 1 (default: 0)\n"
    "      --json                 print the outcome as JSON\n"
    "      --config FILE          read settings from a JSON file; flags override them\n"
    "  -h, --help                 show this help\n";

int begin_kernel_request(kernel_request *request, int argc)
{
    *request = (kernel_request){
        .device = "cpu", .size = {.struct_size = sizeof(shoal_launch_size)}, .seed = 1};
    word_list *lists[] = {&request->definitions, &request->include_folders, &request->values,
                          &request->prints,      &request->saves,           &request->expects};
    const size_t list_count = sizeof lists / sizeof lists[0];
    const char **words = calloc(list_count * (size_t)argc, sizeof *words);
    if (words == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    for (size_t i = 0; i < list_count; i++)
        lists[i]->words = words + i * (size_t)argc;
    return EXIT_DONE;
}

void end_kernel_request(kernel_request *request)
{
    free(request->definitions.words); /* the start of all the lists */
    free(request->compiler_text);
}

shoal_build_options build_options_of(const kernel_request *request)
{
    return *SHOAL_BUILD_OPTIONS(.flags = request->wants_debugging ? SHOAL_BUILD_DEBUG : 0,
                                .definitions = request->definitions.words,
                                .include_folders = request->include_folders.words,
                                .compiler = request->compiler,
                                .compiler_flags = request->compiler_flags);
}

bool saves_to_output(const kernel_request *request)
{
    for (const char **word = request->saves.words; *word != NULL; word++) {
        if (strcmp(strchr(*word, '='), "=-") == 0)
            return true;
    }
    return false;
}

static bool append(word_list *list, const char *word)
{
    list->words[list->count++] = word;
    return true;
}

static bool is_assignment(const char *word)
{
    const char *sign = strchr(word, '=');
    return sign != NULL && sign != word && sign[1] != '\0';
}

static bool append_file(word_list *list, const char *option, const char *word)
{
    if (is_assignment(word))
        return append(list, word);
    fail_usage("%s needs ARG=FILE.npy, not '%s'", option, word);
    return false;
}

static bool append_name(word_list *list, const char *word)
{
    if (strchr(word, '=') == NULL)
        return append(list, word);
    fail_usage("--print needs a name alone, not '%s'", word);
    return false;
}

static bool parse_u32(const char *option, const char *text, uint32_t least, uint32_t *value)
{
    uint64_t count = 0;
    const bool is_valid = parse_count(option, text, least, UINT32_MAX, &count);
    *value = (uint32_t)count;
    return is_valid;
}

static bool parse_dimensions(const char *option, const char *text, uint32_t sizes[3])
{
    char copy[128];
    char *rest = copy;
    sizes[0] = sizes[1] = sizes[2] = 1;
    if (strlen(text) < sizeof copy) {
        memcpy(copy, text, strlen(text) + 1);
        for (size_t axis = 0; axis < 3 && rest != NULL; axis++) {
            if (!parse_u32(option, strsep(&rest, ","), 1, &sizes[axis]))
                return false;
        }
    }
    if (rest != NULL)
        fail_usage("%s needs one to three sizes, as X[,Y,Z], not '%s'", option, text);
    return rest == NULL;
}

static bool parse_tolerance(const char *text, double *tolerance)
{
    char *end = NULL;
    *tolerance = strtod(text, &end);
    if (end != text && *end == '\0' && *tolerance >= 0)
        return true;
    fail_usage("--tolerance needs a number from 0 up, such as 1e-5, not '%s'", text);
    return false;
}

static bool parse_memory_kind(const char *text, shoal_memory_kind *kind)
{
    *kind = strcmp(text, "shared") == 0 ? SHOAL_MEMORY_SHARED : SHOAL_MEMORY_DEVICE;
    if (*kind == SHOAL_MEMORY_SHARED || strcmp(text, "device") == 0)
        return true;
    fail_usage("--memory-kind needs device or shared, not '%s'", text);
    return false;
}

static bool parse_compiler_flags(const char *text, kernel_request *request)
{
    free(request->compiler_text);
    char *rest = request->compiler_text = strdup(text);
    if (rest == NULL) {
        fail(EXIT_SYSTEM, "out of memory");
        return false;
    }
    for (size_t i = 0; i <= MOST_COMPILER_FLAGS; i++) {
        request->compiler_flags[i] = strtok_r(i == 0 ? rest : NULL, " \t\n", &rest);
        if (request->compiler_flags[i] == NULL)
            return true;
    }
    fail_usage("--compiler-flags may have at most %d words", MOST_COMPILER_FLAGS);
    return false;
}

bool apply_kernel_option(kernel_request *request, int option, const char *value)
{
    shoal_launch_size *size = &request->size;
    switch (option) {
    case 'D': return append(&request->definitions, value);
    case 'I': return append(&request->include_folders, value);
    case 'g': request->wants_debugging = true; return true;
    case 'h': request->wants_help = true; return true;
    case OPTION_BLOCK: return parse_dimensions("--block", value, size->block);
    case OPTION_COMPILER: request->compiler = value; return true;
    case OPTION_COMPILER_FLAGS: return parse_compiler_flags(value, request);
    case OPTION_DEVICE: request->device = value; return true;
    case OPTION_EXPECT: return append_file(&request->expects, "--expect", value);
    case OPTION_GRID: return parse_dimensions("--grid", value, size->grid);
    case OPTION_ITEMS:
        request->has_items = true;
        return parse_count("--items", value, 0, UINT64_MAX, &size->items);
    case OPTION_JSON: request->wants_json = true; return true;
    case OPTION_KERNEL: request->kernel = value; return true;
    case OPTION_MEMORY_KIND: return parse_memory_kind(value, &request->memory_kind);
    case OPTION_PRINT: return append_name(&request->prints, value);
    case OPTION_SAVE: return append_file(&request->saves, "--save", value);
    case OPTION_SEED: return parse_count("--seed", value, 0, UINT64_MAX, &request->seed);
    case OPTION_SHARED:
        request->has_shared = true;
        return parse_u32("--shared", value, 0, &size->shared_bytes);
    case OPTION_TOLERANCE: return parse_tolerance(value, &request->tolerance);
    default: return false;
    }
}

bool take_kernel_operands(kernel_request *request, int count, char **words)
{
    if (count == 0) {
        fail_usage("name a kernel file");
        return false;
    }
    request->path = words[0];
    for (int i = 1; i < count; i++) {
        if (!is_assignment(words[i])) {
            fail_usage("after the kernel file, arguments go as NAME=VALUE, not '%s'", words[i]);
            return false;
        }
        append(&request->values, words[i]);
    }
    if (request->has_items && request->size.grid[0] != 0) {
        fail_usage("give --grid or --items, not both");
        return false;
    }
    if (!request->has_items && request->size.grid[0] == 0) {
        request->size.grid[0] = 1;
        request->size.flags |= SHOAL_LAUNCH_ANY_GRID;
    }
    return true;
}
