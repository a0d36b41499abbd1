#include "device/cuda/driver.h"

#include "base/status.h"
#include "device/library.h"

shoal_cuda_driver shoal_cuda;

#define SYMBOL(name, ...) {#name, offsetof(shoal_cuda_driver, name)},
static const shoal_symbol symbols[] = {SHOAL_CUDA_FUNCTIONS(SYMBOL)};

shoal_status shoal_cuda_check(cu_result result, const char *task)
{
    if (result == SHOAL_CUDA_SUCCESS)
        return SHOAL_OK;
    const char *name = NULL;
    const char *meaning = NULL;
    (void)shoal_cuda.cuGetErrorName(result, &name);
    (void)shoal_cuda.cuGetErrorString(result, &meaning);
    return shoal_fail(result == SHOAL_CUDA_ERROR_OUT_OF_MEMORY ? SHOAL_ERROR_MEMORY
                                                               : SHOAL_ERROR_DEVICE,
                      "CUDA failed to %s: %s (%s, %u)", task, meaning ? meaning : "unknown error",
                      name ? name : "no name", result);
}

static shoal_status start_driver(void)
{
    cu_result result = shoal_cuda.cuInit(0);
    if (result == SHOAL_CUDA_ERROR_STUB_LIBRARY)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "libcuda.so.1 is the CUDA toolkit's stub; install NVIDIA's driver, and "
                          "keep the toolkit's stubs folder out of LD_LIBRARY_PATH");
    if (result == SHOAL_CUDA_ERROR_NO_DEVICE)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE, SHOAL_CUDA_NO_GPU);
    if (result == SHOAL_CUDA_SUCCESS)
        result = shoal_cuda.cuDriverGetVersion(&shoal_cuda.version);
    if (shoal_cuda_check(result, "start") != SHOAL_OK)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE, "%s; see whether nvidia-smi works",
                          shoal_last_error());
    return SHOAL_OK;
}

shoal_status shoal_cuda_load_driver(void)
{
    void *library = shoal_open_library((const char *[]){"libcuda.so.1", NULL});
    if (!library)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "CUDA has no driver (libcuda.so.1 was not found); for an NVIDIA GPU, "
                          "install NVIDIA's driver");
    const char *missing =
        shoal_find_symbols(library, symbols, sizeof symbols / sizeof *symbols, &shoal_cuda);
    if (missing)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "the CUDA driver lacks %s; install one for CUDA 11.2 or later", missing);
    return start_driver();
}
