/* The entry point for writing images. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "api/build_options.h"
#include "base/versioned.h"
#include "device/handles.h"
#include "device/program.h"
#include "lang/preludes/cpu/abi.h"
#include "ship/emit.h"

enum { MOST_BLOCKS = 64 };

_Static_assert(sizeof(shoal_emit_options) == 2 * sizeof(uint32_t) + 3 * sizeof(void *),
               "shoal_emit_options must have no implicit padding");

static const shoal_versioned options_layout = {
    .argument = "options",
    .type = "shoal_emit_options",
    .initialiser = "SHOAL_EMIT_OPTIONS_INIT",
    .size = sizeof(shoal_emit_options),
    .first_size = offsetof(shoal_emit_options, block_count) + sizeof(size_t),
    .narrow_bytes = offsetof(shoal_emit_options, name),
};

typedef struct result {
    shoal_emitted emitted;
    char *text, *warnings, *paths;
    const char *files[];
} result;

static bool is_identifier(const char *name)
{
    static const char letters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return *name > '9' && name[strspn(name, letters)] == '\0';
}

static shoal_status check_block(const uint32_t block[3])
{
    uint64_t threads = block[0];
    for (size_t axis = 1; axis < 3 && threads <= SHOAL_CPU_BLOCK_THREADS; axis++)
        threads *= block[axis] ? block[axis] : 1;
    if (threads >= 1 && threads <= SHOAL_CPU_BLOCK_THREADS)
        return SHOAL_OK;
    return shoal_fail(SHOAL_ERROR_ARGUMENT, "a block has 1 to %d threads, not %u x %u x %u",
                      SHOAL_CPU_BLOCK_THREADS, block[0], block[1], block[2]);
}

static shoal_status read_options(const char *function, const shoal_emit_options *given,
                                 shoal_emit_options *options)
{
    if (given)
        RETURN_IF_FAILED(shoal_read_versioned(function, &options_layout, given, options));
    uint32_t unknown = options->targets & ~(SHOAL_EMIT_CPU | SHOAL_EMIT_OPENCL | SHOAL_EMIT_CUDA);
    if (unknown)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: options.targets has the unknown bits 0x%x",
                          function, unknown);
    if (!options->name)
        options->name = "kernels_image";
    if (!is_identifier(options->name))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "an image's name must be a C identifier, not '%s'",
                          options->name);
    if (options->block_count > MOST_BLOCKS)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "an image can have code for at most %d block sizes",
                          MOST_BLOCKS);
    if (options->block_count > 0)
        RETURN_IF_FAILED(require_argument(function, "options.blocks", options->blocks));
    for (size_t i = 0; i < options->block_count; i++)
        RETURN_IF_FAILED(check_block(&options->blocks[3 * i]));
    return SHOAL_OK;
}

/* Takes over the streams' bytes. */
static shoal_status make_result(const shoal_emission *emission, shoal_emitted **emitted)
{
    char *paths = emission->files.bytes;
    const char *end = paths + emission->files.length;
    size_t most = 0;
    for (const char *path = paths; path < end; path += strlen(path) + 1)
        most++;
    result *made = calloc(1, sizeof *made + (most + 1) * sizeof *made->files);
    if (!made)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for an image's list of files");
    for (const char *path = paths; path < end; path += strlen(path) + 1) {
        const char **slot = made->files;
        while (*slot && strcmp(*slot, path) != 0)
            slot++;
        *slot = path;
    }
    made->text = emission->text.bytes;
    made->warnings = emission->warnings.bytes;
    made->paths = paths;
    made->emitted = (shoal_emitted){made->text, made->warnings, made->files};
    *emitted = &made->emitted;
    return SHOAL_OK;
}

static shoal_status emit(shoal_emission *emission, shoal_emitted **emitted)
{
    shoal_put_preamble(&emission->text);
    shoal_status status = shoal_put_image(emission);
    status = shoal_close_stream(&emission->text, status);
    status = shoal_close_stream(&emission->warnings, status);
    status = shoal_close_stream(&emission->files, status);
    if (status == SHOAL_OK)
        status = make_result(emission, emitted);
    if (status != SHOAL_OK) {
        free(emission->text.bytes);
        free(emission->warnings.bytes);
        free(emission->files.bytes);
    }
    return status;
}

shoal_status shoal_emit(const char *path, const shoal_build_options *build,
                        const shoal_emit_options *options, shoal_emitted **emitted)
{
    REQUIRE_RESULT(emitted);
    REQUIRE(path);
    shoal_emission emission = {.source = {.file_name = path}, .options = SHOAL_EMIT_OPTIONS_INIT};
    RETURN_IF_FAILED(shoal_read_build_options(__func__, build, &emission.source, &emission.flags));
    if (emission.flags & SHOAL_BUILD_DESCRIBE)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: SHOAL_BUILD_DESCRIBE leaves no code to emit",
                          __func__);
    RETURN_IF_FAILED(shoal_check_compiler_flags(emission.source.compiler_flags));
    RETURN_IF_FAILED(read_options(__func__, options, &emission.options));

    /* A cancelled caller would leave compilers and their files behind. */
    int cancel_state = 0;
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    shoal_status status = shoal_restore_error(&earlier, emit(&emission, emitted));
    (void)pthread_setcancelstate(cancel_state, &cancel_state);
    return status;
}

void shoal_emitted_release(shoal_emitted *emitted)
{
    result *made = (result *)emitted;
    if (!made)
        return;
    free(made->text);
    free(made->warnings);
    free(made->paths);
    free(made);
}
