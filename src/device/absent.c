/* The parts that this build lacks. */
#include "device/backend.h"

static inline shoal_status find_none(shoal_device_info *devices, uint32_t *count)
{
    (void)devices;
    *count = 0;
    return shoal_fail(SHOAL_ERROR_UNAVAILABLE, "this build lacks that back end");
}

#ifdef LACKS_cpu
const shoal_backend_table shoal_cpu_backend = {SHOAL_BACKEND_CPU, "cpu", .discover = find_none};
#endif
#ifdef LACKS_opencl
const shoal_backend_table shoal_opencl_backend = {SHOAL_BACKEND_OPENCL, "opencl",
                                                  .discover = find_none};
#endif
#ifdef LACKS_cuda
const shoal_backend_table shoal_cuda_backend = {SHOAL_BACKEND_CUDA, "cuda", .discover = find_none};
#endif
#ifdef LACKS_lang
shoal_status shoal_translate(const shoal_source *source, shoal_translation **translation)
{
    (void)source;
    *translation = NULL;
    return shoal_fail(SHOAL_ERROR_UNSUPPORTED, "this build lacks the kernel language");
}

void shoal_translation_release(shoal_translation *translation)
{
    (void)translation;
}
#endif
