/* Programs as modules, and their launches. */
#include <stdio.h>
#include <stdlib.h>

#include "device/cuda/compile.h"
#include "device/cuda/handles.h"
#include "device/cuda/nvrtc.h"
#include "device/handles.h"
#include "device/image.h"

enum { SUITED_BLOCK = 256, LOADER_LOG_BYTES = 2048 };

/* A missing compiler is no reason to refuse the device: its buffers work, and a build says why. */
void shoal_cuda_define_architecture(cuda_device *device)
{
    int architecture = 0;
    (void)shoal_nvrtc_architecture(device->capability, &architecture);
    (void)snprintf(device->architecture_definition, sizeof device->architecture_definition,
                   "__CUDA_ARCH__=%d0", architecture);
    device->definitions[0] = device->architecture_definition;
}

shoal_status shoal_cuda_choose_target(shoal_device *device, shoal_source *source)
{
    source->target = SHOAL_TARGET_CUDA;
    source->target_definitions = ((cuda_device *)device)->definitions;
    return SHOAL_OK;
}

uint32_t shoal_cuda_level(const shoal_device *device)
{
    return (uint32_t)((const cuda_device *)device)->capability;
}

/* `*loaded` is the driver's own verdict. */
static shoal_status load_code(cuda_program *program, const char *code, cu_result *loaded)
{
    char log[LOADER_LOG_BYTES] = "";
    cu_enum options[] = {SHOAL_CU_JIT_ERROR_LOG_BUFFER, SHOAL_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)(uintptr_t)(sizeof log - 1)};
    *loaded = shoal_cuda.cuModuleLoadDataEx(&program->module, code,
                                            sizeof options / sizeof *options, options, values);
    shoal_status status = shoal_cuda_check(*loaded, "load the program");
    return status != SHOAL_OK && *log ? shoal_fail(status, "%s\n%s", shoal_last_error(), log)
                                      : status;
}

static shoal_status load_module(cuda_program *program, const shoal_cuda_request *request,
                                cu_result *loaded)
{
    shoal_cuda_image image;
    RETURN_IF_FAILED(shoal_cuda_compile(request, &image));
    shoal_status status = load_code(program, image.bytes, loaded);
    if (status == SHOAL_OK)
        shoal_add_warnings(&program->base, image.warnings);
    free(image.bytes);
    return status;
}

/* A cubin loads at once. PTX serves a GPU that is newer than NVRTC, or that refuses the cubin. */
static shoal_status load_cubin_or_ptx(cuda_program *program)
{
    int capability = ((cuda_device *)program->base.device)->capability;
    shoal_cuda_request request = {.text = program->base.translation->text,
                                  .flags = program->base.compiler_flags,
                                  .may_contract = program->base.flags & SHOAL_BUILD_CONTRACT};
    RETURN_IF_FAILED(shoal_nvrtc_architecture(capability, &request.architecture));
    cu_result loaded = SHOAL_CUDA_SUCCESS;
    if (request.architecture == capability) {
        shoal_status status = load_module(program, &request, &loaded);
        if (loaded != SHOAL_CUDA_ERROR_NO_BINARY_FOR_GPU &&
            loaded != SHOAL_CUDA_ERROR_INVALID_IMAGE)
            return status;
    }
    request.as_ptx = true;
    return load_module(program, &request, &loaded);
}

static shoal_status prepare_kernel(const cuda_program *program, shoal_kernel *kernel)
{
    cu_function function = NULL;
    int threads = 0;
    int fixed_bytes = 0;
    RETURN_IF_FAILED(CHECKED(
        "find a kernel", cuModuleGetFunction(&function, program->module, kernel->facts->symbol)));
    RETURN_IF_FAILED(CHECKED(
        "describe a kernel",
        cuFuncGetAttribute(&threads, SHOAL_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function)));
    RETURN_IF_FAILED(CHECKED(
        "describe a kernel",
        cuFuncGetAttribute(&fixed_bytes, SHOAL_CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function)));
    kernel->native = function;
    kernel->block_memory = (uint64_t)fixed_bytes;
    if ((uint32_t)threads < kernel->max_block_threads)
        kernel->max_block_threads = (uint32_t)threads;

    /* More than 48 KiB must be asked for. This only lifts the limit: a launch takes what it names.
     */
    int spare_bytes = (int)program->base.device->info.max_block_memory - fixed_bytes;
    return CHECKED("allow a kernel all block memory",
                   cuFuncSetAttribute(function,
                                      SHOAL_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                      spare_bytes));
}

static shoal_status load(cuda_program *program)
{
    const shoal_shipment *shipment = program->base.shipment;
    cu_result loaded = SHOAL_CUDA_SUCCESS;
    RETURN_IF_FAILED(shipment ? load_code(program, shipment->part->code, &loaded)
                              : load_cubin_or_ptx(program));
    shoal_status status = SHOAL_OK;
    for (size_t i = 0; i < program->base.kernel_count && status == SHOAL_OK; i++)
        status = prepare_kernel(program, &program->base.kernels[i]);
    if (status != SHOAL_OK)
        (void)shoal_cuda.cuModuleUnload(program->module);
    return status;
}

shoal_status shoal_cuda_build(shoal_program *program)
{
    RETURN_IN_CONTEXT(program->device, load((cuda_program *)program));
}

void shoal_cuda_close_program(shoal_program *program)
{
    cu_module module = ((cuda_program *)program)->module;
    CLOSE_IN_CONTEXT(program->device,
                     (shoal_cuda.cuCtxSynchronize(), shoal_cuda.cuModuleUnload(module)));
}

static shoal_status find_global(const cuda_program *program, const char *symbol,
                                cu_address *address)
{
    RETURN_IN_CONTEXT(
        program->base.device,
        CHECKED("find a variable", cuModuleGetGlobal_v2(address, NULL, program->module, symbol)));
}

/* It is wrapped as empty, since the driver need not describe a module's memory as an allocation. */
shoal_status shoal_cuda_open_variable(shoal_program *program, const shoal_variable_facts *variable,
                                      shoal_buffer **buffer)
{
    cu_address address = 0;
    RETURN_IF_FAILED(find_global((cuda_program *)program, variable->symbol, &address));
    void *pointer = (void *)(uintptr_t)address;
    RETURN_IF_FAILED(
        shoal_make_buffer(program->device, 0, SHOAL_MEMORY_DEVICE, NULL, &pointer, buffer));
    (*buffer)->size = variable->bytes;
    (*buffer)->owner = program;
    shoal_retain(&program->references);
    return SHOAL_OK;
}

uint32_t shoal_cuda_suit_block(const shoal_program *program, const shoal_kernel *kernel,
                               bool by_items)
{
    (void)program;
    (void)kernel;
    (void)by_items;
    return SUITED_BLOCK;
}

shoal_status shoal_cuda_launch(shoal_queue *queue, const shoal_launch_plan *plan)
{
    /* The driver copies from each as many bytes as the parameter has. */
    uint64_t words[SHOAL_MOST_PARAMETERS];
    void *parameters[SHOAL_MOST_PARAMETERS];
    for (size_t i = 0; i < plan->kernel->info->parameter_count; i++) {
        const shoal_value *value = &plan->values[i];
        words[i] = value->as.offset + (value->buffer ? address_of(value->buffer) : 0);
        parameters[i] = &words[i];
    }
    const uint32_t *grid = plan->grid;
    const uint32_t *block = plan->block;
    RETURN_IN_CONTEXT(
        queue->device,
        CHECKED("launch the kernel",
                cuLaunchKernel(plan->kernel->native, grid[0], grid[1], grid[2], block[0], block[1],
                               block[2], plan->shared_bytes, stream_of(queue), parameters, NULL)));
}
