#include "device/opencl/driver.h"

#include <dlfcn.h>
#include <string.h>

#include "base/status.h"
#include "device/library.h"

shoal_opencl_driver shoal_opencl;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define DRIVER_SYMBOL(result, name, ...) {#name, offsetof(shoal_opencl_driver, name)},
#define USM_SYMBOL(result, name, ...) {#name, offsetof(shoal_opencl_usm, name)},

shoal_status shoal_opencl_load_driver(void)
{
    static const char *const names[] = {"libOpenCL.so.1", "libOpenCL.so", NULL};
    static const shoal_symbol required[] = {SHOAL_OPENCL_FUNCTIONS(DRIVER_SYMBOL)};
    static const shoal_symbol svm[] = {SHOAL_OPENCL_SVM_FUNCTIONS(DRIVER_SYMBOL)};

    /* An OpenCL that the program links or preloads, as Oclgrind does, is the one that it means. */
    void *library = RTLD_DEFAULT;
    if (shoal_find_symbols(library, required, COUNT_OF(required), &shoal_opencl)) {
        library = shoal_open_library(names);
        if (!library)
            return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                              "OpenCL's loader libOpenCL.so.1 was not found; install "
                              "ocl-icd-libopencl1, and then " SHOAL_OPENCL_ADVICE);
        const char *missing =
            shoal_find_symbols(library, required, COUNT_OF(required), &shoal_opencl);
        if (missing)
            return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                              "libOpenCL lacks %s; install a loader for OpenCL 1.2 or later, such "
                              "as ocl-icd-libopencl1",
                              missing);
    }
    shoal_opencl.has_svm = !shoal_find_symbols(library, svm, COUNT_OF(svm), &shoal_opencl);
    return SHOAL_OK;
}

bool shoal_opencl_load_usm(ocl_platform platform, shoal_opencl_usm *usm)
{
    static const shoal_symbol symbols[] = {SHOAL_OPENCL_USM_FUNCTIONS(USM_SYMBOL)};
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *address =
            shoal_opencl.clGetExtensionFunctionAddressForPlatform(platform, symbols[i].name);
        if (!address)
            return false;
        memcpy((char *)usm + symbols[i].offset, &address, sizeof address);
    }
    return true;
}

static const char *name_of(int error)
{
#define ERROR_NAME(name, value)                                                                    \
    case value: return #name;
    switch (error) {
        SHOAL_OPENCL_ERRORS(ERROR_NAME)
    default: return "error";
    }
}

shoal_status shoal_opencl_check(int error, const char *task)
{
    if (error == SHOAL_CL_SUCCESS)
        return SHOAL_OK;
    bool lacks_memory = error == SHOAL_CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                        error == SHOAL_CL_OUT_OF_HOST_MEMORY ||
                        error == SHOAL_CL_INVALID_BUFFER_SIZE;
    return shoal_fail(lacks_memory ? SHOAL_ERROR_MEMORY : SHOAL_ERROR_DEVICE,
                      "OpenCL failed to %s: %s%s (%d)", task,
                      lacks_memory ? "there is not enough memory, " : "", name_of(error), error);
}
