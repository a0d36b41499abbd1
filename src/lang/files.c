/* Reading the source, and finding its headers. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "lang/preprocess.h"

extern const char shoal_array_prelude[], shoal_assert_prelude[], shoal_atomic_prelude[],
    shoal_collectives_prelude[], shoal_common_prelude[], shoal_complex_prelude[],
    shoal_constants_prelude[], shoal_groups_prelude[], shoal_halves_prelude[],
    shoal_helper_math_prelude[], shoal_intrinsics_prelude[], shoal_pipeline_prelude[],
    shoal_ring_prelude[], shoal_runtime_prelude[], shoal_split_prelude[], shoal_std_prelude[],
    shoal_vectors_prelude[];
extern const char shoal_cub_block_prelude[], shoal_cub_cub_prelude[], shoal_cub_movement_prelude[],
    shoal_cub_sort_prelude[], shoal_cub_warp_prelude[], shoal_curand_generators_prelude[],
    shoal_curand_jumps_prelude[], shoal_curand_kernel_prelude[], shoal_functional_prelude[];
extern const char shoal_math_constants_prelude[], shoal_packed_prelude[], shoal_ptx_prelude[],
    shoal_rounding_prelude[], shoal_complex_class_prelude[], shoal_overloads_prelude[],
    shoal_special_prelude[], shoal_thrust_prelude[], shoal_tuple_prelude[];

/* In messages their names are in angle brackets, which tells them from the user's files. */
typedef struct built_in_header {
    const char *name, *text;
} built_in_header;

static const built_in_header built_in_headers[] = {
    {"<array>", shoal_array_prelude},
    {"<assert.h>", shoal_assert_prelude},
    {"<cassert>", shoal_assert_prelude},
    {"<complex>", shoal_complex_class_prelude},
    {"<cooperative_groups.h>", shoal_groups_prelude},
    {"<cooperative_groups/memcpy_async.h>", shoal_groups_prelude},
    {"<cooperative_groups/reduce.h>", shoal_groups_prelude},
    {"<cooperative_groups/scan.h>", shoal_groups_prelude},
    {"<cub/cub.cuh>", shoal_cub_cub_prelude},
    {"<cublas_v2.h>", "#include <cuda_fp16.h>\n#include <cuComplex.h>\n"},
    {"<cuComplex.h>", shoal_complex_prelude},
    {"<cufft.h>", shoal_complex_prelude},
    {"<cuda/atomic>", shoal_atomic_prelude},
    {"<cuda/functional>", shoal_functional_prelude},
    {"<cuda/std/array>", shoal_array_prelude},
    {"<cuda/std/complex>", shoal_complex_class_prelude},
    {"<cuda/std/functional>", shoal_functional_prelude},
    {"<cuda/std/tuple>", shoal_tuple_prelude},
    {"<cuda_bf16.h>", shoal_halves_prelude},
    {"<cuda_fp16.h>", shoal_halves_prelude},
    {"<cuda_pipeline.h>", shoal_pipeline_prelude},
    {"<cuda_pipeline_primitives.h>", shoal_pipeline_prelude},
    {"<curand_kernel.h>", shoal_curand_kernel_prelude},
    {"<math_constants.h>", shoal_math_constants_prelude},
    {"<shoal/collectives.h>", shoal_collectives_prelude},
    {"<shoal/constants.h>", shoal_constants_prelude},
    {"<shoal/cub/block.h>", shoal_cub_block_prelude},
    {"<shoal/cub/movement.h>", shoal_cub_movement_prelude},
    {"<shoal/cub/sort.h>", shoal_cub_sort_prelude},
    {"<shoal/cub/warp.h>", shoal_cub_warp_prelude},
    {"<shoal/curand/generators.h>", shoal_curand_generators_prelude},
    {"<shoal/curand/jumps.h>", shoal_curand_jumps_prelude},
    {"<shoal/intrinsics.h>", shoal_intrinsics_prelude},
    {"<shoal/overloads.h>", shoal_overloads_prelude},
    {"<shoal/packed.h>", shoal_packed_prelude},
    {"<shoal/ptx.h>", shoal_ptx_prelude},
    {"<shoal/ring.h>", shoal_ring_prelude},
    {"<shoal/rounding.h>", shoal_rounding_prelude},
    {"<shoal/runtime.h>", shoal_runtime_prelude},
    {"<shoal/special.h>", shoal_special_prelude},
    {"<shoal/split.h>", shoal_split_prelude},
    {"<shoal/std.h>", shoal_std_prelude},
    {"<shoal/vectors.h>", shoal_vectors_prelude},
    {"<thrust/complex.h>", shoal_complex_class_prelude},
    {"<thrust/functional.h>", shoal_thrust_prelude},
    {"<tuple>", shoal_tuple_prelude},
    {NULL, NULL},
};

/* For when the real ones are not found. */
static const built_in_header stand_ins[] = {
    {"<helper_math.h>", shoal_helper_math_prelude},
    {"<cutil_math.h>", shoal_helper_math_prelude},
    {"<helper_cuda.h>", "#ifndef MAX\n#define MAX(a, b) ((a) > (b) ? (a) : (b))\n#endif\n"
                        "#ifndef MIN\n#define MIN(a, b) ((a) < (b) ? (a) : (b))\n#endif\n"},
    {"<cupy/complex.cuh>", "#include <thrust/complex.h>\nusing thrust::complex;\n"},
    {"<pycuda-complex.hpp>", "#include <thrust/complex.h>\nnamespace pycuda = thrust;\n"},
    {"<helper_functions.h>", "#include <helper_cuda.h>\n"},
    {NULL, NULL},
};

/* Every kernel already has what it can use of these, or of the folders that end in a slash. */
static const char empty_headers[] =
    " stdint.h stddef.h stdbool.h stdio.h stdlib.h inttypes.h limits.h float.h math.h string.h"
    " time.h unistd.h sys/ cstdint cstddef cstdio cstdlib climits cfloat cmath cstring"
    " cuda.h cuda_runtime.h cuda_runtime_api.h cuda_profiler_api.h device_launch_parameters.h"
    " device_functions.h device_atomic_functions.h vector_types.h vector_functions.h"
    " math_functions.h builtin_types.h driver_types.h cuda/"
    " shoal/shoal.h kernel_operator.h simt_api/device_atomic_functions.h ";

static bool is_empty_header(lang_context *context, const char *name)
{
    lang_text key = {0};
    shoal_lang_print(context, &key, " %s ", name);
    if (strstr(empty_headers, key.bytes))
        return true;
    key.length = 1 + strcspn(name, "/");
    shoal_lang_print(context, &key, "/ ");
    return strchr(name, '/') && strstr(empty_headers, key.bytes);
}

static lang_file built_in_file(const char *name, const char *text)
{
    return (lang_file){name, text, strlen(text), .is_built_in = true};
}

static lang_file find_built_in(const built_in_header *header, const char *name)
{
    size_t length = strlen(name);
    for (; header->name; header++)
        if (strlen(header->name) == length + 2 && strncmp(header->name + 1, name, length) == 0)
            return built_in_file(header->name, header->text);
    return (lang_file){0};
}

lang_file shoal_lang_common_prelude(void)
{
    return built_in_file("<shoal/common.h>", shoal_common_prelude);
}

/* Returns an errno value. The size that stat gives is only a hint: a pipe has none. */
static int read_up_to(const char *path, char *bytes, size_t room, size_t *length)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int error = 0;
    for (ssize_t got = 1; got != 0 && !error && *length < room;) {
        got = read(descriptor, bytes + *length, room - *length);
        if (got > 0)
            *length += (size_t)got;
        else if (got < 0 && errno != EINTR)
            error = errno;
    }
    close(descriptor);
    return error;
}

static lang_file read_file(lang_context *context, const lang_token *place, const char *path,
                           const struct stat *facts)
{
    size_t most = S_ISREG(facts->st_mode) ? min_size((size_t)facts->st_size, MOST_FILE_BYTES)
                                          : MOST_FILE_BYTES;
    char *bytes = shoal_lang_allocate(context, most + 1);
    lang_file file = {path, bytes, 0, facts->st_dev, facts->st_ino, false};
    int error = read_up_to(path, bytes, most + 1, &file.length);
    if (error || file.length > most)
        REFUSE(context, place, "can't read %s: %s", path, strerror(error ? error : EFBIG));
    shoal_lang_append(context, &context->files, path, strlen(path) + 1);
    return file;
}

lang_file shoal_lang_main_file(lang_context *context)
{
    const shoal_source *source = context->source;
    const char *name = source->file_name ? source->file_name : "<source>";
    name = shoal_lang_copy(context, name, strlen(name));
    if (source->text)
        return (lang_file){name, source->text, .length = source->length};
    struct stat facts;
    if (stat(name, &facts) != 0)
        REFUSE(context, NULL, "can't read %s: %s", name, strerror(errno));
    return read_file(context, NULL, name, &facts);
}

/* Leaves `file` alone unless the folder has a regular file of that name. */
static void look_in(lang_context *context, const lang_token *place, const char *folder,
                    size_t folder_length, const char *name, lang_file *file)
{
    enum { STEPS_A_LOOK = 256 };
    spend(context, STEPS_A_LOOK);
    if (context->source->includes_no_files)
        return;
    lang_text path = {0};
    if (name[0] != '/' && folder_length) {
        shoal_lang_append(context, &path, folder, folder_length);
        shoal_lang_append(context, &path, "/", folder[folder_length - 1] != '/');
    }
    shoal_lang_append(context, &path, name, strlen(name));
    struct stat facts;
    if (stat(path.bytes, &facts) == 0 && S_ISREG(facts.st_mode))
        *file = read_file(context, place, path.bytes, &facts);
}

lang_file shoal_lang_find_header(lang_context *context, const lang_token *place, const char *name,
                                 const lang_file *includer)
{
    lang_file file = {0};
    if (includer) {
        const char *slash = strrchr(includer->path, '/');
        size_t folder_length = slash ? (size_t)(slash + 1 - includer->path) : 0;
        look_in(context, place, includer->path, folder_length, name, &file);
    }
    if (strncmp(name, "cub/", strlen("cub/")) == 0)
        name = "cub/cub.cuh";
    if (strncmp(name, "thrust/", strlen("thrust/")) == 0 && strcmp(name, "thrust/complex.h") != 0)
        name = "thrust/functional.h";
    /* Ours come before the -I folders, which may hold the host's headers of the same names. */
    if (!file.path)
        file = find_built_in(built_in_headers, name);
    if (!file.path && is_empty_header(context, name))
        file = built_in_file("<empty>", "");
    for (const char *const *folder = context->source->include_folders;
         !file.path && folder && *folder; folder++)
        look_in(context, place, *folder, strlen(*folder), name, &file);
    return file.path ? file : find_built_in(stand_ins, name);
}

void shoal_lang_note_missing(lang_context *context, const lang_token *place, const char *name,
                             bool is_quoted)
{
    bool is_of_the_toolkit = strncmp(name, "helper_", strlen("helper_")) == 0 ||
                             strncmp(name, "cuda_", strlen("cuda_")) == 0;
    /* Finding one of C++'s, or one of a library for kernels, would not help. */
    if (!strchr(name, '.') || strncmp(name, "curand", strlen("curand")) == 0)
        return;
    shoal_lang_print(context, &context->advice,
                     "\n%s:%u: note: can't find the header %s; if the kernel needs it, name its "
                     "folder with -I",
                     place->file, place->line, name);
    /* One of the program's own may define a macro that changes the kernel without an error. */
    lang_text warning = {0};
    shoal_lang_print(context, &warning, "can't find the header %s, so it is taken for the host's",
                     name);
    if (is_quoted && !is_of_the_toolkit)
        shoal_lang_warn(context, place, warning.bytes);
}
