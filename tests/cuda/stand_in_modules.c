/* Modules and launches. */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

enum { MOST_KERNELS = 64 };

struct CUfunc_st {
    char name[sizeof stand_in.launch.kernel];
    int dynamic_limit;
};

struct CUmod_st {
    struct CUfunc_st kernels[MOST_KERNELS];
    size_t kernel_count, size;
    bool is_cubin;
    char variable[64];
    char image[];
};

static size_t size_of_cubin(const Elf64_Ehdr *header)
{
    size_t sections_end = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    size_t segments_end = header->e_phoff + (size_t)header->e_phnum * header->e_phentsize;
    return sections_end > segments_end ? sections_end : segments_end;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned numOptions,
                            CUjit_option *options, void **optionValues)
{
    STEP(stand_in_call());
    STEP(stand_in_require(numOptions == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER &&
                              options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                          "options that the stand-in lacks"));
    bool is_cubin = memcmp(image, ELFMAG, SELFMAG) == 0;
    CUresult result = is_cubin ? stand_in.cubin_result : stand_in.ptx_result;
    if (result != CUDA_SUCCESS) {
        (void)snprintf(optionValues[0], (uintptr_t)optionValues[1], "the loader's own words");
        return result;
    }
    size_t size = is_cubin ? size_of_cubin(image) : strlen(image);
    *module = stand_in_new(sizeof **module + size);
    (*module)->size = size;
    (*module)->is_cubin = is_cubin;
    memcpy((*module)->image, image, size);
    stand_in.cubins += is_cubin;
    free(stand_in.ptx);
    stand_in.ptx = is_cubin ? NULL : strdup(image);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    STEP(stand_in_call());
    STEP(stand_in_require(hmod->kernel_count < MOST_KERNELS, "too many kernels"));
    char entry[sizeof ".entry (" + sizeof stand_in.launch.kernel];
    int length = snprintf(entry, sizeof entry, hmod->is_cubin ? ".text.%s" : ".entry %s(", name);
    if (!memmem(hmod->image, hmod->size, entry, (size_t)length + hmod->is_cubin))
        return CUDA_ERROR_NOT_FOUND;
    *hfunc = &hmod->kernels[hmod->kernel_count++];
    (void)snprintf((*hfunc)->name, sizeof(*hfunc)->name, "%s", name);
    (*hfunc)->dynamic_limit = STAND_IN_USUAL_BLOCK_MEMORY - stand_in.kernel_block_memory;
    return CUDA_SUCCESS;
}

/* Every variable gets the same memory. Its name must be a whole string of the cubin's. */
CUresult cuModuleGetGlobal(CUdeviceptr *dptr, size_t *bytes, CUmodule hmod, const char *name)
{
    STEP(stand_in_call());
    char whole[sizeof stand_in.launch.kernel];
    int length = snprintf(whole, sizeof whole, "%c%s", '\0', name);
    if (bytes || !memmem(hmod->image, hmod->size, whole, (size_t)length + 1))
        return CUDA_ERROR_NOT_FOUND;
    *dptr = (uintptr_t)hmod->variable;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule hmod)
{
    STEP(stand_in_require(!stand_in_is_touched(hmod, sizeof *hmod), "an unload under a launch"));
    return stand_in_delete(hmod);
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc)
{
    STEP(stand_in_require(hfunc, "no function"));
    *pi = attrib == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? stand_in.kernel_threads
          : attrib == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES   ? stand_in.kernel_block_memory
                                                            : 0;
    return stand_in_call();
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value)
{
    STEP(stand_in_require(attrib == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
                              value + stand_in.kernel_block_memory <= STAND_IN_MOST_BLOCK_MEMORY,
                          "a request for more block memory than there is"));
    hfunc->dynamic_limit = value;
    return stand_in_call();
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra)
{
    STEP(stand_in_require(!extra && (int)sharedMemBytes <= f->dynamic_limit,
                          "a launch with more block memory than was asked for"));
    STEP(stand_in_call());
    stand_in_launch *launch = &stand_in.launch;
    *launch = (stand_in_launch){.grid = {gridDimX, gridDimY, gridDimZ},
                                .block = {blockDimX, blockDimY, blockDimZ},
                                .shared_bytes = sharedMemBytes,
                                .stream = hStream};
    memcpy(launch->kernel, f->name, sizeof f->name);
    for (int i = 0; i < STAND_IN_PARAMETERS && stand_in.parameter_bytes[i]; i++)
        memcpy(&launch->parameters[i], kernelParams[i], (size_t)stand_in.parameter_bytes[i]);
    stand_in.launches++;
    (void)stand_in_queue(hStream, f, NULL, 0, 0);
    return CUDA_SUCCESS;
}
