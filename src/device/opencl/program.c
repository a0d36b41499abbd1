/* Building programs, through the cache. An entry is the warnings, a NUL, and the driver's binary.
 */
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "device/image.h"
#include "device/opencl/handles.h"
#include "store/cache.h"

extern const char shoal_opencl_basics_prelude[], shoal_opencl_wrap_prelude[],
    shoal_opencl_atomics_prelude[], shoal_opencl_maths_prelude[], shoal_lanes_prelude[],
    shoal_opencl_warps_prelude[];

typedef struct recipe {
    const opencl_device *device;
    shoal_opencl_source source;
    const char *options;
    shoal_digest key;
} recipe;

/* For the caller to free; NULL without memory. */
static char *join_options(const shoal_program *program)
{
    const char *own = opencl_device_of(program->device)->facts.rounds_correctly
                          ? "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt"
                          : "-cl-std=CL1.2";
    size_t bytes = strlen(own) + 1;
    for (char *const *flag = program->compiler_flags; *flag; flag++)
        bytes += 1 + strlen(*flag);
    char *options = malloc(bytes);
    char *end = options ? stpcpy(options, own) : NULL;
    for (char *const *flag = program->compiler_flags; end && *flag; flag++)
        end = stpcpy(stpcpy(end, " "), *flag);
    return options;
}

static bool has_warps(const shoal_translation *translation)
{
    for (size_t i = 0; i < translation->kernel_count; i++)
        if (translation->kernels[i].uses & SHOAL_USES_WARPS)
            return true;
    return false;
}

shoal_opencl_source shoal_opencl_source_of(const shoal_translation *translation, uint32_t flags)
{
    bool is_flat = has_warps(translation);
    return (shoal_opencl_source){
        {
            flags & SHOAL_BUILD_CONTRACT ? "#define SHOAL_CONTRACT\n" : "\n",
            is_flat ? "#define SHOAL_FLAT_BLOCKS\n" : "\n",
            "#line 1 \"shoal/prelude\"\n",
            shoal_opencl_basics_prelude,
            shoal_opencl_wrap_prelude,
            shoal_opencl_atomics_prelude,
            shoal_opencl_maths_prelude,
            is_flat ? shoal_lanes_prelude : "\n",
            is_flat ? shoal_opencl_warps_prelude : "\n",
            translation->text,
        },
        SHOAL_OPENCL_PARTS};
}

static recipe recipe_for(const shoal_program *program, const char *options)
{
    const opencl_device *device = opencl_device_of(program->device);
    recipe made = {
        device,
        program->shipment ? (shoal_opencl_source){{program->shipment->part->code}, 1}
                          : shoal_opencl_source_of(program->translation, program->flags),
        .options = options,
    };
    shoal_hash hash;
    shoal_hash_begin(&hash);
    shoal_hash_text(&hash, "opencl");
    shoal_hash_text(&hash, device->facts.name);
    shoal_hash_text(&hash, device->facts.driver);
    shoal_hash_text(&hash, device->facts.versions[0]);
    shoal_hash_text(&hash, device->facts.versions[1]);
    shoal_hash_text(&hash, made.options);
    for (size_t i = 0; i < made.source.count; i++)
        shoal_hash_text(&hash, made.source.parts[i]);
    made.key = shoal_hash_digest(&hash);
    return made;
}

static int build_for_device(ocl_program handle, const recipe *how)
{
    return shoal_opencl.clBuildProgram(handle, 1, &how->device->facts.id, how->options, NULL, NULL);
}

static void close_handle(opencl_program *program)
{
    for (size_t i = 0; i < program->base.kernel_count; i++) {
        if (program->base.kernels[i].native)
            (void)shoal_opencl.clReleaseKernel(program->base.kernels[i].native);
        program->base.kernels[i].native = NULL;
    }
    if (program->handle)
        (void)shoal_opencl.clReleaseProgram(program->handle);
    program->handle = NULL;
}

static int open_kernels(opencl_program *program, ocl_device id)
{
    int error = SHOAL_CL_SUCCESS;
    for (size_t i = 0; !error && i < program->base.kernel_count; i++) {
        shoal_kernel *kernel = &program->base.kernels[i];
        size_t threads = 0;
        kernel->native =
            shoal_opencl.clCreateKernel(program->handle, kernel->facts->symbol, &error);
        if (!error)
            error = shoal_opencl.clGetKernelWorkGroupInfo(kernel->native, id,
                                                          SHOAL_CL_KERNEL_WORK_GROUP_SIZE,
                                                          sizeof threads, &threads, NULL);
        if (!error)
            error = shoal_opencl.clGetKernelWorkGroupInfo(
                kernel->native, id, SHOAL_CL_KERNEL_LOCAL_MEM_SIZE, sizeof kernel->block_memory,
                &kernel->block_memory, NULL);
        if (!error)
            kernel->max_block_threads = (uint32_t)min_size(kernel->max_block_threads, threads);
    }
    return error;
}

/* A binary that the driver no longer takes is a miss. */
static bool load(opencl_program *program, const recipe *how)
{
    size_t size = 0;
    char *entry = shoal_cache_read(&how->key, &size);
    size_t start = entry ? strlen(entry) + 1 : 0;
    int error = SHOAL_CL_INVALID_VALUE;
    if (start < size) {
        const unsigned char *binary = (const unsigned char *)entry + start;
        size -= start;
        program->handle = shoal_opencl.clCreateProgramWithBinary(
            how->device->context, 1, &how->device->facts.id, &size, &binary, NULL, &error);
    }
    bool is_loaded = entry && !error && !build_for_device(program->handle, how) &&
                     !open_kernels(program, how->device->facts.id);
    if (is_loaded)
        shoal_add_warnings(&program->base, entry);
    else
        close_handle(program);
    free(entry);
    return is_loaded;
}

/* Only a program for a single device, as all but those of a caller's wider context are. */
static void save(ocl_program handle, const recipe *how, const char *warnings)
{
    unsigned devices = 0;
    size_t size = 0;
    if (shoal_opencl.clGetProgramInfo(handle, SHOAL_CL_PROGRAM_NUM_DEVICES, sizeof devices,
                                      &devices, NULL) ||
        devices != 1 ||
        shoal_opencl.clGetProgramInfo(handle, SHOAL_CL_PROGRAM_BINARY_SIZES, sizeof size, &size,
                                      NULL) ||
        !size)
        return;
    size_t start = strlen(warnings) + 1;
    char *entry = malloc(start + size);
    if (!entry)
        return;
    char *binary = (char *)memcpy(entry, warnings, start) + start;
    if (!shoal_opencl.clGetProgramInfo(handle, SHOAL_CL_PROGRAM_BINARIES, sizeof binary, &binary,
                                       NULL))
        (void)shoal_cache_write(&how->key, entry, start + size);
    free(entry);
}

static char *read_log(ocl_program handle, const recipe *how, bool only_warnings)
{
    ocl_device id = how->device->facts.id;
    size_t size = 0;
    (void)shoal_opencl.clGetProgramBuildInfo(handle, id, SHOAL_CL_PROGRAM_BUILD_LOG, 0, NULL,
                                             &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return NULL;
    (void)shoal_opencl.clGetProgramBuildInfo(handle, id, SHOAL_CL_PROGRAM_BUILD_LOG, size, log,
                                             NULL);
    char *tidied = shoal_opencl_tidy_log(log, how->source.parts, only_warnings);
    free(log);
    return tidied;
}

static shoal_status refuse_source(const char *log)
{
    bool is_about_spaces = strstr(log, "address space") != NULL;
    return shoal_fail(SHOAL_ERROR_COMPILE, "%s%s", *log ? log : "the OpenCL compiler failed",
                      is_about_spaces
                          ? "\nnote: on OpenCL a pointer stays in one kind of memory. Use one "
                            "variable for each kind, and where the kind isn't plain from its first "
                            "value, write __gm__ (global) or __ubuf__ (block) before its type"
                          : "");
}

static shoal_status compile(opencl_program *program, recipe *how)
{
    ocl_device id = how->device->facts.id;
    int error;
    program->handle = shoal_opencl.clCreateProgramWithSource(
        how->device->context, how->source.count, how->source.parts, NULL, &error);
    RETURN_IF_FAILED(shoal_opencl_check(error, "create a program"));
    error = build_for_device(program->handle, how);
    if (error == SHOAL_CL_INVALID_BUILD_OPTIONS)
        return shoal_fail(SHOAL_ERROR_COMPILE, "the OpenCL compiler refuses the flags '%s'",
                          how->options);
    char *log = read_log(program->handle, how, !error);
    shoal_status status = error == SHOAL_CL_BUILD_PROGRAM_FAILURE
                              ? refuse_source(log ? log : "")
                              : shoal_opencl_check(error, "build a program");
    if (status == SHOAL_OK)
        status = shoal_opencl_check(open_kernels(program, id), "find a program's kernels");
    if (status == SHOAL_OK && log) {
        shoal_add_warnings(&program->base, log);
        save(program->handle, how, log);
    }
    free(log);
    return status;
}

shoal_status shoal_opencl_build(shoal_program *base)
{
    opencl_program *program = (opencl_program *)base;
    program->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    program->has_warps = has_warps(base->translation);
    char *options = join_options(base);
    if (!options)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a build's options");
    recipe how = recipe_for(base, options);
    shoal_status status = load(program, &how) ? SHOAL_OK : compile(program, &how);
    free(options);
    if (status != SHOAL_OK)
        close_handle(program);
    return status;
}

/* OpenCL keeps a kernel for as long as queued work needs it. */
void shoal_opencl_close_program(shoal_program *base)
{
    close_handle((opencl_program *)base);
}
