/* Launches. lang/lang.h says how a kernel's parameters become OpenCL's. */
#include "base/arithmetic.h"
#include "device/opencl/handles.h"

enum { USUAL_THREADS = 256 };

uint32_t shoal_opencl_suit_block(const shoal_program *program, const shoal_kernel *kernel,
                                 bool by_items)
{
    (void)kernel;
    /* A CPU runs a block's threads in turn, so with one of them SHOAL_FOR walks memory in order. */
    return program->device->info.kind == SHOAL_DEVICE_CPU && !by_items ? 1 : USUAL_THREADS;
}

static int set_buffer(opencl_queue *queue, ocl_kernel kernel, unsigned index, shoal_buffer *buffer)
{
    static const opencl_memory nowhere = {IN_OBJECT, NULL, NULL};
    const opencl_memory *memory = buffer ? opencl_memory_of(buffer) : &nowhere;
    if (!memory->pointer)
        return shoal_opencl.clSetKernelArg(kernel, index, sizeof(ocl_memory), &memory->object);
    if (memory->storage == IN_USM)
        return opencl_device_of(queue->base.device)
            ->usm.clSetKernelArgMemPointerINTEL(kernel, index, memory->pointer);
    int error = shoal_opencl_keep_buffer(queue, buffer);
    return error ? error : shoal_opencl.clSetKernelArgSVMPointer(kernel, index, memory->pointer);
}

static int set_arguments(opencl_queue *queue, const shoal_launch_plan *plan)
{
    const shoal_kernel_info *info = plan->kernel->info;
    ocl_kernel kernel = plan->kernel->native;
    unsigned index = 0;
    int error = SHOAL_CL_SUCCESS;
    for (size_t i = 0; !error && i < info->parameter_count; i++) {
        const shoal_value *value = &plan->values[i];
        size_t size = shoal_type_size(info->parameters[i]->type);
        if (info->parameters[i]->flags & SHOAL_PARAMETER_POINTER) {
            error = set_buffer(queue, kernel, index++, value->buffer);
            size = sizeof value->as.offset;
        }
        if (!error)
            error = shoal_opencl.clSetKernelArg(kernel, index++, size, &value->as);
    }
    if (!error && (plan->kernel->facts->uses & SHOAL_USES_DYNAMIC_MEMORY))
        error = shoal_opencl.clSetKernelArg(kernel, index, max_size(plan->shared_bytes, 1), NULL);
    return error;
}

shoal_status shoal_opencl_launch(shoal_queue *base, const shoal_launch_plan *plan)
{
    opencl_queue *queue = (opencl_queue *)base;
    opencl_program *program = (opencl_program *)plan->program;
    const size_t shape[3] = {plan->block[0], plan->block[1], plan->block[2]};
    const size_t row[3] = {shape[0] * shape[1] * shape[2], 1, 1};
    const size_t *block = program->has_warps ? row : shape;
    size_t threads[3];
    for (int axis = 0; axis < 3; axis++)
        threads[axis] = block[axis] * plan->grid[axis];

    ocl_event event = NULL;
    int error = shoal_opencl_begin(queue);
    pthread_mutex_lock(&program->lock);
    if (!error)
        error = set_arguments(queue, plan);
    if (!error)
        error = shoal_opencl.clEnqueueNDRangeKernel(queue->handle, plan->kernel->native, 3,
                                                    program->has_warps ? shape : NULL, threads,
                                                    block, 0, NULL, plan->probe ? &event : NULL);
    pthread_mutex_unlock(&program->lock);
    if (plan->probe)
        plan->probe->event = event;
    shoal_status status = shoal_opencl_end(queue, error, "launch it");
    if (status != SHOAL_OK)
        return shoal_fail(status, "kernel %s: %s", plan->kernel->info->name, shoal_last_error());
    return SHOAL_OK;
}
