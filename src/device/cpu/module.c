#include "device/cpu/module.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/status.h"
#include "device/cpu/loader.h"
#include "device/image.h"
#include "store/cache.h"
#include "store/file.h"

typedef struct cache_keys {
    shoal_digest object, warnings;
} cache_keys;

static cache_keys make_keys(const shoal_compiler *compiler, const char *text)
{
    shoal_hash hash;
    shoal_hash_begin(&hash);
    shoal_hash_text(&hash, "cpu");
    shoal_hash_compiler(&hash, compiler);
    shoal_hash_text(&hash, text);
    cache_keys keys = {.object = shoal_hash_digest(&hash)};
    shoal_hash_text(&hash, "warnings");
    keys.warnings = shoal_hash_digest(&hash);
    return keys;
}

/* The file may be gone a moment later, so the checker's view of it is taken here. */
static bool open_object(const char *path, shoal_module *module)
{
    if (module->variant.substitutes) {
        free(module->file);
        module->file = shoal_read_own_file(path, UINT32_MAX, &module->file_bytes);
    }
    shoal_enter_loader();
    module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    shoal_leave_loader();
    return module->library != NULL;
}

static bool open_cached(const cache_keys *keys, shoal_module *module)
{
    char path[PATH_MAX];
    return shoal_cache_find(&keys->object, path) && open_object(path, module);
}

static shoal_status compile_in(const char *folder, const shoal_compiler *compiler, const char *text,
                               const cache_keys *keys, shoal_module *module, char **warnings)
{
    char object[PATH_MAX];
    RETURN_IF_FAILED(shoal_compile(compiler, text, folder, object, warnings));
    if (**warnings)
        (void)shoal_cache_write(&keys->warnings, *warnings, strlen(*warnings));
    /* The cache's copy is preferred, because debuggers and profilers can still find it later. */
    if (!(shoal_cache_write_file(&keys->object, object) && open_cached(keys, module)) &&
        !open_object(object, module))
        return shoal_fail(SHOAL_ERROR_DEVICE,
                          "can't load the compiled kernels (%s); the compiler must be one for this "
                          "machine, and SHOAL_CACHE_DIR a folder where programs may run",
                          dlerror());
    return SHOAL_OK;
}

static shoal_status open_or_compile(const shoal_compiler *compiler, const char *text,
                                    shoal_module *module, char **warnings)
{
    cache_keys keys = make_keys(compiler, text);
    if (open_cached(&keys, module)) {
        size_t length = 0;
        *warnings = shoal_cache_read(&keys.warnings, &length);
        return SHOAL_OK;
    }
    char folder[PATH_MAX];
    RETURN_IF_FAILED(shoal_make_compiler_folder(folder));
    shoal_status status = compile_in(folder, compiler, text, &keys, module, warnings);
    shoal_remove_work_folder(folder);
    return status;
}

typedef struct storage_search {
    size_t module_id;
    size_t bytes;
} storage_search;

static int find_storage(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    storage_search *search = argument;
    if (object->dlpi_tls_modid != search->module_id)
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_TLS)
            search->bytes = object->dlpi_phdr[i].p_memsz;
    return 1;
}

static size_t unnamed_storage_bytes(const shoal_variant *variant)
{
    for (size_t i = 0; i < variant->kernel_count; i++)
        if (variant->translation->kernels[variant->first_kernel + i].uses &
            SHOAL_USES_DYNAMIC_MEMORY)
            return SHOAL_PRELUDE_STORAGE_BYTES + SHOAL_CPU_BLOCK_MEMORY;
    return SHOAL_PRELUDE_STORAGE_BYTES;
}

static shoal_status fail_without_kernels(const shoal_compiler *compiler)
{
    return shoal_fail(SHOAL_ERROR_DEVICE, "what the compiler %s made holds no kernels",
                      compiler->path);
}

static shoal_status measure_storage(const shoal_compiler *compiler, shoal_module *module)
{
    storage_search search = {0, 0};
    if (dlinfo(module->library, RTLD_DI_TLS_MODID, &search.module_id) != 0)
        return fail_without_kernels(compiler);
    shoal_enter_loader();
    (void)dl_iterate_phdr(find_storage, &search);
    shoal_leave_loader();
    module->storage_bytes = search.bytes;
    module->block_memory =
        search.bytes - min_size(search.bytes, unnamed_storage_bytes(&module->variant));
    if (module->block_memory > SHOAL_CPU_BLOCK_MEMORY) /* it will never run */
        return SHOAL_OK;
    if (!shoal_can_have_storage(module->storage_bytes))
        return shoal_fail_without_storage(module->storage_bytes);

    const char *anchor = dlsym(module->library, "shoal_anchor");
    char *start = NULL;
    if (!anchor || dlinfo(module->library, RTLD_DI_TLS_DATA, &start) != 0 || !start)
        return fail_without_kernels(compiler);
    module->anchor_offset = (size_t)(anchor - start);
    return SHOAL_OK;
}

/* ISO C has no cast from an object pointer to a function pointer. */
static bool find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool find_entries(shoal_module *module)
{
    for (size_t i = 0; i < module->variant.kernel_count; i++) {
        char name[sizeof SHOAL_ENTRY_FORMAT "18446744073709551615"];
        (void)snprintf(name, sizeof name, SHOAL_ENTRY_FORMAT, module->variant.first_kernel + i);
        if (!find_function(module->library, name, &module->entries[i]))
            return false;
    }
    return find_function(module->library, "shoal_prepare_thread", &module->prepare_thread);
}

static shoal_status load(const shoal_compiler *compiler, shoal_module *module, char **warnings)
{
    char *text = shoal_write_source(&module->variant);
    if (!text)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for the text of a program");
    shoal_status status = open_or_compile(compiler, text, module, warnings);
    free(text);
    if (status != SHOAL_OK)
        return status;
    return find_entries(module) ? measure_storage(compiler, module)
                                : fail_without_kernels(compiler);
}

static shoal_status allocate(const shoal_variant *variant, shoal_module **module)
{
    *module = calloc(1, sizeof **module + variant->kernel_count * sizeof *(*module)->entries);
    if (!*module)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a program's list of kernels");
    (*module)->variant = *variant;
    return SHOAL_OK;
}

shoal_status shoal_adopt_module(const shoal_shipment *shipment, size_t index, shoal_module **module)
{
    const shoal_shipped_module *shipped = &shipment->modules[index];
    shoal_variant variant = {&shipment->translation, shipped->kernel, 1, .is_shipped = true};
    memcpy(variant.block, shipped->block, sizeof variant.block);
    RETURN_IF_FAILED(allocate(&variant, module));
    shoal_module *made = *module;
    made->prepare_thread = (shoal_cpu_preparation *)shipment->part->functions[2 * index];
    made->entries[0] = (shoal_cpu_entry *)shipment->part->functions[2 * index + 1];
    made->storage_bytes = shipped->storage_bytes;
    made->anchor_offset = shipped->anchor_offset;
    made->block_memory =
        made->storage_bytes - min_size(made->storage_bytes, SHOAL_PRELUDE_STORAGE_BYTES);
    return SHOAL_OK;
}

shoal_status shoal_load_module(const shoal_compiler *compiler, const shoal_variant *variant,
                               shoal_module **module, char **warnings)
{
    shoal_module *made = NULL;
    RETURN_IF_FAILED(allocate(variant, &made));

    /* A cancelled caller would leave a compiler and its files behind. */
    int cancel_state = 0;
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    char *messages = NULL;
    shoal_status status = load(compiler, made, &messages);
    (void)pthread_setcancelstate(cancel_state, &cancel_state);

    if (status == SHOAL_OK && warnings)
        *warnings = messages;
    else
        free(messages);
    if (status == SHOAL_OK)
        *module = made;
    else
        shoal_unload_module(made);
    return status;
}

void shoal_unload_module(shoal_module *module)
{
    if (module->library) {
        shoal_enter_loader();
        (void)dlclose(module->library);
        shoal_leave_loader();
    }
    free(module->file);
    free(module);
}
