#include "device/registry.h"

#include <pthread.h>
#include <stdio.h>

#include "device/handles.h"
#include "device/library.h"

enum { SELECTOR_BYTES = 24, REASON_BYTES = 512 };

typedef struct registry {
    const shoal_backend_table *table;
    pthread_mutex_t lock;
    atomic_bool uses_driver; /* set before the driver loads, since a fork may come at any time */
    bool is_inherited;
    bool is_loaded;
    shoal_status status;
    char reason[REASON_BYTES];
    uint32_t count;
    shoal_device_info devices[SHOAL_MOST_DEVICES];
    char selectors[SHOAL_MOST_DEVICES][SELECTOR_BYTES];
    shoal_device *open[SHOAL_MOST_DEVICES];
} registry;

static registry registries[SHOAL_BACKEND_COUNT] = {
    {.table = &shoal_cpu_backend, .lock = PTHREAD_MUTEX_INITIALIZER},
    {.table = &shoal_opencl_backend, .lock = PTHREAD_MUTEX_INITIALIZER},
    {.table = &shoal_cuda_backend, .lock = PTHREAD_MUTEX_INITIALIZER},
};

static registry *registry_of(shoal_backend backend)
{
    return &registries[backend - SHOAL_BACKEND_CPU];
}

/* The locks aren't taken before a fork, because a driver may itself fork while it loads. */
static void reset_in_child(void)
{
    for (registry *each = registries; each < registries + SHOAL_BACKEND_COUNT; each++) {
        each->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        each->is_inherited = each->uses_driver && !each->table->survives_fork;
    }
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    (void)pthread_atfork(NULL, NULL, reset_in_child);
}

bool shoal_is_inherited(const shoal_device *device)
{
    return registry_of(device->table->backend)->is_inherited;
}

static void discover(registry *found)
{
    const shoal_backend_table *table = found->table;
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    found->uses_driver = true;
    if (table->backend != SHOAL_BACKEND_CPU)
        found->status =
            shoal_check_dynamic("a driver; link it without -static, though still with libshoal.a");
    if (found->status == SHOAL_OK)
        found->status = table->discover(found->devices, &found->count);
    if (found->status != SHOAL_OK) {
        (void)snprintf(found->reason, sizeof found->reason, "%s", shoal_last_error());
        found->count = 0;
        found->uses_driver = false;
    }
    (void)shoal_restore_error(&earlier, SHOAL_OK);
    for (uint32_t i = 0; i < found->count; i++) {
        char *selector = found->selectors[i];
        (void)snprintf(selector, SELECTOR_BYTES, "%s:%u", table->name, i);
        found->devices[i].selector = table->backend == SHOAL_BACKEND_CPU ? table->name : selector;
        found->devices[i].backend = table->backend;
    }
    found->is_loaded = true;
}

const shoal_device_info *shoal_backend_devices(shoal_backend backend, uint32_t *count)
{
    registry *found = registry_of(backend);
    *count = 0;
    if (found->is_inherited)
        return found->devices;
    (void)pthread_mutex_lock(&found->lock);
    if (!found->is_loaded)
        discover(found);
    (void)pthread_mutex_unlock(&found->lock);
    *count = found->count;
    return found->devices;
}

shoal_status shoal_load_backend(shoal_backend backend)
{
    const registry *found = registry_of(backend);
    if (found->is_inherited)
        return shoal_fail_inherited(found->table);
    uint32_t count;
    (void)shoal_backend_devices(backend, &count);
    return found->status == SHOAL_OK ? SHOAL_OK : shoal_fail(found->status, "%s", found->reason);
}

shoal_status shoal_load_compiler(shoal_backend backend)
{
    RETURN_IF_FAILED(shoal_load_backend(backend));
    const shoal_backend_table *table = registry_of(backend)->table;
    return table->check_compiler ? table->check_compiler() : SHOAL_OK;
}

shoal_status shoal_open_listed(shoal_backend backend, uint32_t index, shoal_device **device)
{
    registry *found = registry_of(backend);
    shoal_status status = SHOAL_OK;
    (void)pthread_mutex_lock(&found->lock);
    if (found->open[index])
        shoal_retain(&found->open[index]->references);
    else
        status = shoal_make_device(found->table, index, &found->devices[index], NULL,
                                   &found->open[index]);
    *device = found->open[index];
    (void)pthread_mutex_unlock(&found->lock);
    return status;
}

void shoal_device_release(shoal_device *device)
{
    if (!device)
        return;
    /* Under the lock, so that an open can't revive a device that is being closed. */
    registry *found = registry_of(device->table->backend);
    (void)pthread_mutex_lock(&found->lock);
    bool was_last = drop_reference(&device->references);
    if (was_last && device->index != SHOAL_WRAPPED)
        found->open[device->index] = NULL;
    (void)pthread_mutex_unlock(&found->lock);
    if (was_last)
        shoal_destroy_device(device);
}
