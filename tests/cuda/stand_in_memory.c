/* Allocations and copies. */
#include "stand_in.h"

typedef struct allocation {
    struct allocation *next;
    size_t size;
    int gpu;
    bool is_managed;
    _Alignas(16) char bytes[];
} allocation;

static allocation *allocations;
static size_t bytes_in_use;

static allocation **link_to(CUdeviceptr address)
{
    allocation **link = &allocations;
    while (*link && address - (uintptr_t)(*link)->bytes >= (*link)->size)
        link = &(*link)->next;
    return link;
}

static CUresult allocate(CUdeviceptr *address, size_t size, bool is_managed)
{
    STEP(stand_in_require(size > 0, "an allocation of no bytes"));
    STEP(stand_in_call());
    if (size > STAND_IN_MEMORY - bytes_in_use)
        return CUDA_ERROR_OUT_OF_MEMORY;
    allocation *added = stand_in_new(sizeof *added + size);
    *added = (allocation){allocations, size, stand_in_current_gpu(), is_managed};
    allocations = added;
    bytes_in_use += size;
    *address = (uintptr_t)added->bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize)
{
    return allocate(dptr, bytesize, false);
}

CUresult cuMemAllocManaged(CUdeviceptr *dptr, size_t bytesize, unsigned flags)
{
    STEP(stand_in_require(flags == CU_MEM_ATTACH_GLOBAL, "managed memory for some streams only"));
    return allocate(dptr, bytesize, true);
}

CUresult cuMemFree(CUdeviceptr dptr)
{
    allocation **link = link_to(dptr);
    allocation *freed = *link;
    if (!freed || dptr != (uintptr_t)freed->bytes)
        return stand_in_require(false, "a free of no allocation");
    STEP(stand_in_require(!stand_in_is_touched(freed->bytes, freed->size),
                          "a free under queued work"));
    *link = freed->next;
    bytes_in_use -= freed->size;
    return stand_in_delete(freed);
}

CUresult cuPointerGetAttributes(unsigned numAttributes, CUpointer_attribute *attributes,
                                void **data, CUdeviceptr ptr)
{
    const allocation *found = *link_to(ptr);
    for (unsigned i = 0; found && i < numAttributes; i++) {
        switch (attributes[i]) {
        case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: *(unsigned *)data[i] = CU_MEMORYTYPE_DEVICE; break;
        case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *(CUdeviceptr *)data[i] = ptr; break;
        case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *)data[i] = found->is_managed; break;
        case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *)data[i] = found->gpu; break;
        case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
            *(CUdeviceptr *)data[i] = (uintptr_t)found->bytes;
            break;
        case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t *)data[i] = found->size; break;
        default: return stand_in_require(false, "an attribute that the stand-in lacks");
        }
    }
    return stand_in_call();
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream hStream)
{
    STEP(stand_in_call());
    (void)stand_in_queue(hStream, (void *)(uintptr_t)dst, (void *)(uintptr_t)src, 0, ByteCount);
    return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream)
{
    STEP(stand_in_require(*link_to(dstDevice), "a fill of no allocation"));
    STEP(stand_in_call());
    (void)stand_in_queue(hStream, (void *)(uintptr_t)dstDevice, NULL, uc, N);
    return CUDA_SUCCESS;
}
