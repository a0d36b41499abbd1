/* From a selector to a device, loading no driver that the answer doesn't need. */
#include <stdlib.h>
#include <string.h>

#include "device/handles.h"

static bool is_better(const shoal_device_info *a, const shoal_device_info *b)
{
    return a->cores != b->cores ? a->cores > b->cores : a->memory > b->memory;
}

/* Leaves `*index` alone if the back end has no GPU. */
static bool find_best_gpu(shoal_backend backend, uint32_t *index)
{
    uint32_t count;
    const shoal_device_info *devices = shoal_backend_devices(backend, &count);
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        if (devices[i].kind == SHOAL_DEVICE_GPU &&
            (!found || is_better(&devices[i], &devices[*index]))) {
            *index = i;
            found = true;
        }
    }
    return found;
}

static shoal_status open_cpu(shoal_device **device)
{
    RETURN_IF_FAILED(shoal_load_backend(SHOAL_BACKEND_CPU));
    return shoal_open_listed(SHOAL_BACKEND_CPU, 0, device);
}

/* One that can build programs from source. */
static shoal_status open_gpu(shoal_device **device)
{
    uint32_t index = 0;
    if (shoal_load_compiler(SHOAL_BACKEND_CUDA) == SHOAL_OK &&
        find_best_gpu(SHOAL_BACKEND_CUDA, &index))
        return shoal_open_listed(SHOAL_BACKEND_CUDA, index, device);
    if (find_best_gpu(SHOAL_BACKEND_OPENCL, &index))
        return shoal_open_listed(SHOAL_BACKEND_OPENCL, index, device);
    (void)shoal_load_compiler(SHOAL_BACKEND_CUDA);
    return shoal_fail(SHOAL_ERROR_UNAVAILABLE, "no GPU was found: OpenCL offers none, and %s",
                      shoal_last_error());
}

/* Without NVRTC, CUDA still runs images, and the sorts if the library has their PTX. */
static shoal_status open_any_gpu(shoal_device **device)
{
    uint32_t index = 0;
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    shoal_status status = open_gpu(device);
    if (status == SHOAL_ERROR_UNAVAILABLE && find_best_gpu(SHOAL_BACKEND_CUDA, &index))
        status = shoal_open_listed(SHOAL_BACKEND_CUDA, index, device);
    return shoal_restore_error(&earlier, status);
}

static shoal_status open_automatic(shoal_device **device)
{
    shoal_device *gpu = NULL;
    return open_gpu(&gpu) == SHOAL_OK ? shoal_make_automatic(gpu, device) : open_cpu(device);
}

/* `rest` is what follows the back end's name: "" or ":N". */
static shoal_status open_numbered(shoal_backend backend, const char *selector, const char *rest,
                                  shoal_device **device)
{
    RETURN_IF_FAILED(shoal_load_backend(backend));
    uint32_t index = 0;
    if (*rest == '\0') {
        (void)find_best_gpu(backend, &index);
        return shoal_open_listed(backend, index, device);
    }
    uint32_t count;
    const shoal_device_info *devices = shoal_backend_devices(backend, &count);
    unsigned long number = strtoul(rest + 1, NULL, 10);
    if (number >= count)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE, "there is no device %s; the last is %s",
                          selector, devices[count - 1].selector);
    return shoal_open_listed(backend, (uint32_t)number, device);
}

/* What follows `name` if the selector is NAME or NAME:DIGITS; else NULL. */
static const char *after_name(const char *selector, const char *name)
{
    size_t length = strlen(name);
    if (strncmp(selector, name, length) != 0)
        return NULL;
    const char *rest = selector + length;
    size_t digits = *rest == ':' ? strspn(rest + 1, "0123456789") : 0;
    return *rest == '\0' || (digits > 0 && rest[1 + digits] == '\0') ? rest : NULL;
}

shoal_status shoal_open_selected(const char *selector, shoal_device **device)
{
    if (strcmp(selector, "cpu") == 0)
        return open_cpu(device);
    if (strcmp(selector, "gpu") == 0)
        return open_any_gpu(device);
    if (strcmp(selector, "auto") == 0)
        return open_automatic(device);
    const char *rest = after_name(selector, "opencl");
    if (rest)
        return open_numbered(SHOAL_BACKEND_OPENCL, selector, rest, device);
    rest = after_name(selector, "cuda");
    if (rest)
        return open_numbered(SHOAL_BACKEND_CUDA, selector, rest, device);
    return shoal_fail(SHOAL_ERROR_ARGUMENT,
                      "'%s' names no device; use cpu, opencl, opencl:N, cuda, cuda:N, gpu or auto",
                      selector);
}
