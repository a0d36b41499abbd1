/* An image's CPU code. At run time a kernel is compiled for its block size and this processor. Here
 * it is compiled for any size and for the likely ones, at each level of processor. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "device/cpu/cpu.h"
#include "pool/pool.h"
#include "ship/assembly.h"
#include "ship/emit.h"
#include "ship/facts.h"
#include "store/cache.h"
#include "store/file.h"

enum {
    OWN_SHAPES = 3, /* the most that add_kernel adds unasked */
    MOST_MACHINE_FLAGS = 24
};

typedef struct outcome {
    shoal_status status;
    char *message; /* NULL without memory */
} outcome;

typedef struct batch {
    const shoal_emission *emission;
    const shoal_translation *translation;
    shoal_compiler compiler;
    const shoal_machine *machine;
    size_t count;
    shoal_shipped_module *modules;
    shoal_object *objects;
    outcome *outcomes;
} batch;

static shoal_status fail_for_memory(void)
{
    return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to compile an image");
}

static shoal_status compile_in(const char *folder, const shoal_compiler *compiler,
                               const shoal_variant *variant, shoal_object *object, char **warnings)
{
    char *text = shoal_write_source(variant);
    char path[PATH_MAX];
    shoal_status status =
        text ? shoal_compile(compiler, text, folder, path, warnings) : fail_for_memory();
    free(text);
    RETURN_IF_FAILED(status);
    object->bytes = shoal_read_own_file(path, UINT32_MAX, &object->size);
    if (!object->bytes && errno == ENOMEM)
        return fail_for_memory();
    return object->bytes ? SHOAL_OK
                         : shoal_fail(SHOAL_ERROR_DEVICE, "can't read what the compiler %s made",
                                      compiler->path);
}

/* The object and the warnings are for the caller to free, whatever happens. */
static shoal_status compile(const shoal_compiler *compiler, const shoal_variant *variant,
                            shoal_object *object, char **warnings)
{
    char folder[PATH_MAX];
    RETURN_IF_FAILED(shoal_make_compiler_folder(folder));
    shoal_status status = compile_in(folder, compiler, variant, object, warnings);
    shoal_remove_work_folder(folder);
    return status;
}

/* Compiling and linking it all once gives each message once, and shows the compiler's machine. */
static shoal_status try_whole(batch *work, shoal_draft *draft)
{
    shoal_compiler compiler = work->compiler;
    compiler.machine_flags = (const char *const[]){"-O1", "-g0", NULL};
    shoal_variant whole = {work->translation, 0, work->translation->kernel_count,
                           .block = {1, 1, 1}, .is_shipped = true};
    shoal_object library = {NULL, 0};
    char *warnings = NULL;
    shoal_status status = compile(&compiler, &whole, &library, &warnings);
    if (status == SHOAL_OK)
        status = shoal_machine_of(library, &work->machine);
    if (warnings && *warnings)
        shoal_add(&draft->warnings, "%s\n", warnings);
    free(warnings);
    free(library.bytes);
    return status;
}

static shoal_variant variant_of(const batch *work, const shoal_shipped_module *module)
{
    const uint32_t *block = module->block;
    return (shoal_variant){
        work->translation, module->kernel, 1, {block[0], block[1], block[2]}, .is_shipped = true};
}

static void add_shape(batch *work, size_t kernel, const uint32_t block[3])
{
    shoal_shipped_module module = {.kernel = kernel, .block = {block[0], block[1], block[2]}};
    for (size_t i = work->count; i > 0 && work->modules[i - 1].kernel == kernel; i--)
        if (memcmp(work->modules[i - 1].block, block, sizeof module.block) == 0)
            return;
    /* Fibers run a thread at a time, so AVX-512 has little to give them. */
    shoal_variant variant = variant_of(work, &module);
    uint32_t levels = work->machine->level_count;
    if (shoal_runs_on_fibers(&variant))
        levels = (uint32_t)min_size(levels, SHOAL_LEVEL_AVX2 + 1);
    if (work->compiler.debugs)
        levels = 1;
    for (; module.level < levels; module.level++)
        work->modules[work->count++] = module;
}

static void add_kernel(batch *work, size_t kernel)
{
    const shoal_translation *translation = work->translation;
    const shoal_emit_options *options = &work->emission->options;
    if (translation->has_initialiser && kernel + 1 == translation->kernel_count) {
        work->modules[work->count++] = (shoal_shipped_module){.kernel = kernel, .block = {1, 1, 1}};
        return;
    }
    add_shape(work, kernel, (const uint32_t[]){0, 0, 0});
    if (work->compiler.debugs)
        return;
    uint32_t uses = translation->kernels[kernel].uses;
    if (uses & (SHOAL_USES_BARRIER | SHOAL_USES_WARPS))
        add_shape(work, kernel, (const uint32_t[]){0, 1, 1});
    else
        add_shape(work, kernel, (const uint32_t[]){SHOAL_PLAIN_BLOCK, 1, 1});
    if (uses & (SHOAL_USES_FOR | SHOAL_USES_AICORE))
        add_shape(work, kernel, (const uint32_t[]){1, 1, 1});
    for (size_t i = 0; i < options->block_count; i++) {
        const uint32_t *block = &options->blocks[3 * i];
        add_shape(work, kernel,
                  (const uint32_t[]){block[0], block[1] + !block[1], block[2] + !block[2]});
    }
}

static void choose_flags(const batch *work, uint32_t level, const char **flags)
{
    *flags++ = "-g0";
    *flags++ = "-fno-asynchronous-unwind-tables";
    *flags++ = "-fno-unwind-tables";
    if (work->machine->gcc_flag && shoal_seems_gcc(&work->compiler))
        *flags++ = work->machine->gcc_flag;
    for (uint32_t each = 0; each <= level; each++)
        for (const char *const *flag = work->machine->level_flags[each]; *flag; flag++)
            *flags++ = *flag;
    *flags = NULL;
}

static void compile_module(void *context, size_t index, unsigned worker)
{
    (void)worker;
    batch *work = context;
    const char *flags[MOST_MACHINE_FLAGS];
    choose_flags(work, work->modules[index].level, flags);
    shoal_compiler compiler = work->compiler;
    compiler.machine_flags = flags;
    compiler.only_compiles = true;
    shoal_variant variant = variant_of(work, &work->modules[index]);
    char *warnings = NULL;
    shoal_status status = compile(&compiler, &variant, &work->objects[index], &warnings);
    free(warnings);
    if (status != SHOAL_OK)
        work->outcomes[index] = (outcome){status, strdup(shoal_last_error())};
}

static shoal_status check_room(const batch *work, const shoal_shipped_module *module)
{
    const shoal_kernel_facts *kernel = &work->translation->kernels[module->kernel];
    if (module->storage_bytes <= SHOAL_CPU_BLOCK_MEMORY + SHOAL_PRELUDE_STORAGE_BYTES)
        return SHOAL_OK;
    return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                      "%s:%u: error: the __shared__ arrays of %s take %zu KiB; cpu has %d bytes",
                      kernel->file, kernel->line, kernel->info.name, module->storage_bytes / 1024,
                      SHOAL_CPU_BLOCK_MEMORY);
}

static shoal_status compile_and_put(batch *work, shoal_draft *draft)
{
    for (size_t i = 0; i < work->translation->kernel_count; i++)
        add_kernel(work, i);
    shoal_parallel_for(shoal_default_threads(), work->count, compile_module, work);
    for (const outcome *each = work->outcomes; each < work->outcomes + work->count; each++)
        if (each->status != SHOAL_OK)
            return each->message ? shoal_fail(each->status, "%s", each->message)
                                 : fail_for_memory();

    const char *name = work->emission->options.name;
    shoal_add(
        &draft->code,
        "#if !defined(%s) || !defined(__ELF__)\n"
        "#error \"this CPU code is for Linux on %s; give shoal compile the target's --compiler\"\n"
        "#endif\n"
        "extern void (*const %s" SHOAL_FUNCTIONS_SUFFIX "[])(void);\n",
        work->machine->macro, work->machine->name, name);
    RETURN_IF_FAILED(
        shoal_put_assembly(&draft->code, name, work->objects, work->modules, work->count));
    for (size_t i = 0; i < work->count; i++)
        RETURN_IF_FAILED(check_room(work, &work->modules[i]));
    shoal_put_modules(&draft->facts, work->modules, work->count);
    return SHOAL_OK;
}

shoal_status shoal_draft_cpu(shoal_emission *emission, shoal_draft *draft)
{
    batch work = {.emission = emission};
    shoal_source source = emission->source;
    RETURN_IF_FAILED(shoal_find_compiler(source.compiler, &work.compiler));
    work.compiler.flags = (char *const *)source.compiler_flags;
    work.compiler.contracts = emission->flags & SHOAL_BUILD_CONTRACT;
    work.compiler.debugs = emission->flags & SHOAL_BUILD_DEBUG;
    RETURN_IF_FAILED(shoal_cpu_choose_target(NULL, &source));
    RETURN_IF_FAILED(shoal_begin_draft(emission, &source, draft));
    work.translation = draft->translation;
    RETURN_IF_FAILED(try_whole(&work, draft));

    size_t most = work.translation->kernel_count * SHOAL_PROCESSOR_LEVELS *
                  (OWN_SHAPES + emission->options.block_count);
    work.modules = calloc(most, sizeof *work.modules);
    work.objects = calloc(most, sizeof *work.objects);
    work.outcomes = calloc(most, sizeof *work.outcomes);
    shoal_status status = work.modules && work.objects && work.outcomes
                              ? compile_and_put(&work, draft)
                              : fail_for_memory();
    for (size_t i = 0; i < work.count; i++) {
        free(work.objects[i].bytes);
        free(work.outcomes[i].message);
    }
    free(work.modules);
    free(work.objects);
    free(work.outcomes);
    return status;
}
