#include "device_sort/programs.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "device/handles.h"
#include "device/registry.h"
#include "store/tuning.h"

enum { MOST_PROGRAMS = 32, KEY_WIDTHS = 4 };

typedef struct kept_program {
    shoal_sort_recipe recipe;
    shoal_program *program;
} kept_program;

typedef struct kept_parameters {
    uint64_t generation; /* of the saved tuning; 0 until they are read */
    shoal_sort_parameters parameters;
} kept_parameters;

typedef struct shoal_sort_programs {
    pthread_mutex_t lock;
    size_t built; /* the next one replaces the oldest */
    kept_program programs[MOST_PROGRAMS];
    kept_parameters parameters[KEY_WIDTHS][2];
} shoal_sort_programs;

static shoal_status lock_programs(shoal_device *device, shoal_sort_programs **locked)
{
    RETURN_IF_FAILED(check_usable(device));
    shoal_sort_programs *kept = atomic_load(&device->sort_programs);
    if (!kept) {
        shoal_sort_programs *made = shoal_allocate_handle(sizeof *made);
        if (!made)
            return SHOAL_ERROR_MEMORY;
        made->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        if (atomic_compare_exchange_strong(&device->sort_programs, &kept, made))
            kept = made;
        else
            free(made);
    }
    (void)pthread_mutex_lock(&kept->lock);
    *locked = kept;
    return SHOAL_OK;
}

/* A program holds its device, so a device that held its programs would never close. While the
 * device keeps one, that program's reference is left out of the count. */
static void keep(shoal_device *device, kept_program *slot, kept_program made)
{
    if (slot->program) {
        shoal_retain(&device->references);
        shoal_program_release(slot->program);
    }
    *slot = made;
    if (made.program)
        (void)drop_reference(&device->references);
}

void shoal_drop_sort_programs(shoal_device *device)
{
    shoal_sort_programs *kept = atomic_load(&device->sort_programs);
    if (!kept)
        return;
    shoal_retain(&device->references); /* it is closing, and must not close again */
    for (size_t i = 0; i < MOST_PROGRAMS; i++)
        keep(device, &kept->programs[i], (kept_program){.program = NULL});
    free(kept);
}

/* NVRTC is preferred, since it compiles for this very GPU and for tuned parameters. */
static bool needs_images(const shoal_device *device)
{
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    bool lacks_nvrtc = device->table->backend == SHOAL_BACKEND_CUDA &&
                       shoal_load_compiler(SHOAL_BACKEND_CUDA) != SHOAL_OK;
    (void)shoal_restore_error(&earlier, SHOAL_OK);
    return lacks_nvrtc;
}

static shoal_status build(shoal_device *device, const shoal_sort_recipe *recipe,
                          shoal_program **program)
{
    for (const shoal_sort_image *each = shoal_sort_images; each->image; each++)
        if (memcmp(&each->recipe, recipe, sizeof *recipe) == 0 && needs_images(device))
            return shoal_program_load(device, each->image, program);
    char *text = shoal_sort_program_text(recipe);
    if (!text)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for the source of a sort's kernels");
    shoal_status status = shoal_program_build(device, text, NULL, program);
    free(text);
    return status;
}

static shoal_status find_or_build(shoal_device *device, shoal_sort_programs *kept,
                                  const shoal_sort_recipe *recipe, shoal_program **program)
{
    for (size_t i = 0; i < min_size(kept->built, MOST_PROGRAMS); i++) {
        if (memcmp(&kept->programs[i].recipe, recipe, sizeof *recipe) == 0) {
            *program = kept->programs[i].program;
            return SHOAL_OK;
        }
    }
    RETURN_IF_FAILED(build(device, recipe, program));
    keep(device, &kept->programs[kept->built++ % MOST_PROGRAMS], (kept_program){*recipe, *program});
    return SHOAL_OK;
}

shoal_status shoal_get_sort_program(shoal_device *device, const shoal_sort_recipe *recipe,
                                    shoal_program **program)
{
    shoal_sort_programs *kept;
    RETURN_IF_FAILED(lock_programs(device, &kept));
    shoal_status status = find_or_build(device, kept, recipe, program);
    if (status == SHOAL_OK)
        shoal_retain(&(*program)->references);
    (void)pthread_mutex_unlock(&kept->lock);
    return status;
}

/* The images suit only the default kernels. */
static shoal_sort_parameters read_parameters(const shoal_device *device, shoal_sort_class kind)
{
    return needs_images(device) ? shoal_default_sort_parameters(&device->info, kind)
                                : shoal_read_sort_parameters(&device->info, kind);
}

shoal_status shoal_get_sort_parameters(shoal_device *device, shoal_sort_class kind,
                                       shoal_sort_parameters *parameters)
{
    shoal_sort_programs *kept;
    RETURN_IF_FAILED(lock_programs(device, &kept));
    kept_parameters *slot = &kept->parameters[bit_width(kind.key_bytes) - 1][kind.has_items];
    uint64_t generation = shoal_tuning_generation();
    if (slot->generation != generation)
        *slot = (kept_parameters){generation, read_parameters(device, kind)};
    *parameters = slot->parameters;
    (void)pthread_mutex_unlock(&kept->lock);
    return SHOAL_OK;
}
