/* From the front end's text to an image that the driver loads, by NVRTC or from the cache. */
#ifndef SHOAL_DEVICE_CUDA_COMPILE_H
#define SHOAL_DEVICE_CUDA_COMPILE_H

#include <shoal/base.h>

typedef struct shoal_cuda_request {
    const char *text;
    int architecture; /* one that NVRTC knows */
    bool as_ptx;      /* which the driver compiles for that or any later GPU; else a cubin */
    bool may_contract;
    char *const *flags; /* NULL, or at most SHOAL_MOST_COMPILER_FLAGS and a NULL */
} shoal_cuda_request;

typedef struct shoal_cuda_image {
    char *bytes;          /* for the caller to free */
    const char *warnings; /* part of the same allocation */
} shoal_cuda_image;

shoal_status shoal_cuda_compile(const shoal_cuda_request *request, shoal_cuda_image *image);

#endif
