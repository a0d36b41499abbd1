/* Finding, describing and opening OpenCL devices. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "device/opencl/handles.h"

enum { MOST_PLATFORMS = 16, MOST_SIZES = 16, MOST_IN_CONTEXT = 256, WARP_THREADS = 32 };

static opencl_facts listed[SHOAL_MOST_DEVICES];

/* 0 if the device doesn't know the query. The host is little-endian, so any width fits. */
static uint64_t number_of(ocl_device id, unsigned query)
{
    uint64_t value = 0;
    return shoal_opencl.clGetDeviceInfo(id, query, sizeof value, &value, NULL) ? 0 : value;
}

static const char *text_of(ocl_device id, unsigned query, char text[OPENCL_TEXT_BYTES])
{
    memset(text, 0, OPENCL_TEXT_BYTES);
    (void)shoal_opencl.clGetDeviceInfo(id, query, OPENCL_TEXT_BYTES - 1, text, NULL);
    for (size_t length = strlen(text); length && text[length - 1] == ' '; length--)
        text[length - 1] = '\0';
    return text;
}

static bool lists(const char *extensions, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = extensions; (at = strstr(at, name)); at += length)
        if (at[length] == ' ' || at[length] == '\0')
            return true;
    return false;
}

static bool has_warps(ocl_device id, const char *extensions)
{
    size_t sizes[MOST_SIZES] = {0};
    if (!lists(extensions, "cl_intel_subgroups") ||
        !lists(extensions, "cl_intel_required_subgroup_size"))
        return false;
    (void)shoal_opencl.clGetDeviceInfo(id, SHOAL_CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes,
                                       sizes, NULL);
    for (size_t i = 0; i < MOST_SIZES; i++)
        if (sizes[i] == WARP_THREADS)
            return true;
    return false;
}

static uint32_t find_features(opencl_facts *facts)
{
    enum { USUAL_EXTENSIONS_BYTES = 8192 };
    ocl_device id = facts->id;
    size_t size = 0;
    (void)shoal_opencl.clGetDeviceInfo(id, SHOAL_CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    /* This is asked once, so a passing lack of memory would cost the features for good. */
    char usual[USUAL_EXTENSIONS_BYTES] = "";
    char *extensions = size < sizeof usual ? usual : calloc(size + 1, 1);
    if (!extensions)
        return 0;
    (void)shoal_opencl.clGetDeviceInfo(id, SHOAL_CL_DEVICE_EXTENSIONS, size, extensions, NULL);
    uint64_t svm = shoal_opencl.has_svm ? number_of(id, SHOAL_CL_DEVICE_SVM_CAPABILITIES) : 0;
    facts->has_svm = svm != 0;
    facts->has_usm = lists(extensions, "cl_intel_unified_shared_memory");
    facts->rounds_correctly =
        number_of(id, SHOAL_CL_DEVICE_SINGLE_FP_CONFIG) & SHOAL_CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    bool has_atomics = lists(extensions, "cl_khr_int64_base_atomics") &&
                       lists(extensions, "cl_khr_int64_extended_atomics");
    uint32_t features =
        (lists(extensions, "cl_khr_fp64") ? SHOAL_FEATURE_F64 : 0) |
        (has_atomics ? SHOAL_FEATURE_ATOMICS_64 : 0) |
        (has_warps(id, extensions) ? SHOAL_FEATURE_WARPS : 0) |
        (svm & SHOAL_CL_DEVICE_SVM_FINE_GRAIN_BUFFER ? SHOAL_FEATURE_SHARED_MEMORY : 0);
    if (extensions != usual)
        free(extensions);
    return features;
}

static void find_names(opencl_facts *facts)
{
    char platform[OPENCL_TEXT_BYTES] = "";
    char version[OPENCL_TEXT_BYTES];
    (void)shoal_opencl.clGetDeviceInfo(facts->id, SHOAL_CL_DEVICE_PLATFORM, sizeof(ocl_platform),
                                       &facts->platform, NULL);
    (void)shoal_opencl.clGetPlatformInfo(facts->platform, SHOAL_CL_PLATFORM_NAME,
                                         sizeof platform - 1, platform, NULL);
    (void)shoal_opencl.clGetPlatformInfo(facts->platform, SHOAL_CL_PLATFORM_VERSION,
                                         OPENCL_TEXT_BYTES - 1, facts->versions[0], NULL);
    text_of(facts->id, SHOAL_CL_DEVICE_VERSION, facts->versions[1]);
    text_of(facts->id, SHOAL_CL_DEVICE_NAME, facts->name);
    (void)snprintf(facts->driver, sizeof facts->driver, "%s %s", platform,
                   text_of(facts->id, SHOAL_CL_DRIVER_VERSION, version));
}

/* Why kernels can't run there, or NULL. */
static const char *shortcoming_of(ocl_device id)
{
    char version[OPENCL_TEXT_BYTES];
    if (!number_of(id, SHOAL_CL_DEVICE_AVAILABLE))
        return "is not available";
    if (!number_of(id, SHOAL_CL_DEVICE_COMPILER_AVAILABLE))
        return "has no compiler";
    if (strcmp(text_of(id, SHOAL_CL_DEVICE_OPENCL_C_VERSION, version), "OpenCL C 1.2") < 0)
        return "lacks OpenCL C 1.2";
    if (!number_of(id, SHOAL_CL_DEVICE_ENDIAN_LITTLE))
        return "is big-endian";
    /* A size_t in a struct must be the host's. */
    return number_of(id, SHOAL_CL_DEVICE_ADDRESS_BITS) != 64 ? "has no 64-bit addresses" : NULL;
}

static shoal_status describe(ocl_device id, opencl_facts *facts, shoal_device_info *info)
{
    *facts = (opencl_facts){.id = id};
    find_names(facts);
    const char *shortcoming = shortcoming_of(id);
    if (shortcoming)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE, "the OpenCL device %s %s; " SHOAL_OPENCL_ADVICE,
                          facts->name, shortcoming);
    uint64_t type = number_of(id, SHOAL_CL_DEVICE_TYPE);
    info->name = facts->name;
    info->driver = facts->driver;
    /* A simulator claims to be every type. */
    info->kind = type & SHOAL_CL_DEVICE_TYPE_CPU   ? SHOAL_DEVICE_CPU
                 : type & SHOAL_CL_DEVICE_TYPE_GPU ? SHOAL_DEVICE_GPU
                                                   : SHOAL_DEVICE_OTHER;
    info->cores = (uint32_t)number_of(id, SHOAL_CL_DEVICE_MAX_COMPUTE_UNITS);
    info->features = find_features(facts);
    info->memory = number_of(id, SHOAL_CL_DEVICE_GLOBAL_MEM_SIZE);
    info->max_buffer = number_of(id, SHOAL_CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->max_block_memory = number_of(id, SHOAL_CL_DEVICE_LOCAL_MEM_SIZE);
    info->max_block_threads =
        (uint32_t)min_size(number_of(id, SHOAL_CL_DEVICE_MAX_WORK_GROUP_SIZE), UINT32_MAX);
    size_t sizes[MOST_SIZES] = {0};
    (void)shoal_opencl.clGetDeviceInfo(id, SHOAL_CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes,
                                       NULL);
    for (int axis = 0; axis < 3; axis++) {
        info->max_block[axis] = (uint32_t)min_size(sizes[axis], info->max_block_threads);
        info->max_grid[axis] = INT32_MAX;
    }
    return SHOAL_OK;
}

static shoal_status discover(shoal_device_info *devices, uint32_t *count)
{
    enum {
        TYPES =
            SHOAL_CL_DEVICE_TYPE_CPU | SHOAL_CL_DEVICE_TYPE_GPU | SHOAL_CL_DEVICE_TYPE_ACCELERATOR
    };
    *count = 0;
    RETURN_IF_FAILED(shoal_opencl_load_driver());
    ocl_platform platforms[MOST_PLATFORMS];
    unsigned platform_count = 0;
    if (shoal_opencl.clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) ||
        !platform_count)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "OpenCL's loader finds no driver; " SHOAL_OPENCL_ADVICE);
    bool has_reason = false;
    for (size_t p = 0; p < min_size(platform_count, MOST_PLATFORMS); p++) {
        ocl_device ids[SHOAL_MOST_DEVICES];
        unsigned found = 0;
        if (shoal_opencl.clGetDeviceIDs(platforms[p], TYPES, SHOAL_MOST_DEVICES, ids, &found))
            continue;
        for (size_t i = 0; i < min_size(found, SHOAL_MOST_DEVICES) && *count < SHOAL_MOST_DEVICES;
             i++) {
            *count += describe(ids[i], &listed[*count], &devices[*count]) == SHOAL_OK;
            has_reason = true;
        }
    }
    if (!has_reason)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "no OpenCL driver finds a device; " SHOAL_OPENCL_ADVICE);
    return *count ? SHOAL_OK : SHOAL_ERROR_UNAVAILABLE;
}

static shoal_status adopt_context(opencl_device *device, opencl_wrapped_device given)
{
    ocl_device ids[MOST_IN_CONTEXT];
    size_t size = 0;
    if (shoal_opencl.clGetContextInfo(given.context, SHOAL_CL_CONTEXT_DEVICES, sizeof ids, ids,
                                      &size))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "OpenCL doesn't know this context");
    size_t count = size / sizeof(ocl_device);
    if (!given.id && count != 1)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "the OpenCL context has %zu devices; name one",
                          count);
    size_t index = 0;
    while (given.id && index < count && ids[index] != given.id)
        index++;
    if (index == count)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "the OpenCL device is not in this context");
    RETURN_IF_FAILED(describe(ids[index], &device->facts, &device->base.info));
    device->context = given.context;
    return shoal_opencl_check(shoal_opencl.clRetainContext(given.context), "retain a context");
}

static shoal_status create_context(opencl_device *device)
{
    device->facts = listed[device->base.index];
    intptr_t properties[] = {SHOAL_CL_CONTEXT_PLATFORM, (intptr_t)device->facts.platform, 0};
    int error;
    device->context =
        shoal_opencl.clCreateContext(properties, 1, &device->facts.id, NULL, NULL, &error);
    return shoal_opencl_check(error, "open the device");
}

static shoal_status open_device(shoal_device *base, const void *native)
{
    opencl_device *device = opencl_device_of(base);
    RETURN_IF_FAILED(native ? adopt_context(device, *(const opencl_wrapped_device *)native)
                            : create_context(device));
    device->facts.has_usm =
        device->facts.has_usm && shoal_opencl_load_usm(device->facts.platform, &device->usm);
    return SHOAL_OK;
}

static void close_device(shoal_device *base)
{
    (void)shoal_opencl.clReleaseContext(opencl_device_of(base)->context);
}

static shoal_status choose_target(shoal_device *device, shoal_source *source)
{
    (void)device;
    source->target = SHOAL_TARGET_OPENCL;
    return SHOAL_OK;
}

const shoal_backend_table shoal_opencl_backend = {
    .backend = SHOAL_BACKEND_OPENCL,
    .name = "opencl",
    .survives_fork = false,
    .device_bytes = sizeof(opencl_device),
    .queue_bytes = sizeof(opencl_queue),
    .mark_bytes = sizeof(opencl_mark),
    .buffer_bytes = sizeof(opencl_buffer),
    .program_bytes = sizeof(opencl_program),
    .discover = discover,
    .open_device = open_device,
    .close_device = close_device,
    .open_queue = shoal_opencl_open_queue,
    .wait = shoal_opencl_wait,
    .close_queue = shoal_opencl_close_queue,
    .open_mark = shoal_opencl_open_mark,
    .mark_seconds = shoal_opencl_mark_seconds,
    .close_mark = shoal_opencl_close_mark,
    .probe_nanoseconds = shoal_opencl_probe_nanoseconds,
    .close_probe = shoal_opencl_close_probe,
    .open_buffer = shoal_opencl_open_buffer,
    .close_buffer = shoal_opencl_close_buffer,
    .write = shoal_opencl_write,
    .read = shoal_opencl_read,
    .copy = shoal_opencl_copy,
    .fill = shoal_opencl_fill,
    .choose_target = choose_target,
    .build = shoal_opencl_build,
    .close_program = shoal_opencl_close_program,
    .suit_block = shoal_opencl_suit_block,
    .launch = shoal_opencl_launch,
};
