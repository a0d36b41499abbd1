/* The part of NVRTC, NVIDIA's run-time compiler, that shoal uses. Every function is in versions
 * from 11.2 on. A test holds these declarations against the toolkit's <nvrtc.h>. */
#ifndef SHOAL_DEVICE_CUDA_NVRTC_H
#define SHOAL_DEVICE_CUDA_NVRTC_H

#include <shoal/base.h>

#include "store/hash.h"

typedef unsigned nvrtc_result;
typedef struct _nvrtcProgram *nvrtc_program;

/* clang-format off */
#define SHOAL_NVRTC_CONSTANTS(each) \
    each(NVRTC_SUCCESS, 0) \
    each(NVRTC_ERROR_OUT_OF_MEMORY, 1) \
    each(NVRTC_ERROR_INVALID_OPTION, 5) \
    each(NVRTC_ERROR_COMPILATION, 6)

#define SHOAL_NVRTC_FUNCTIONS(each) \
    each(const char *, nvrtcGetErrorString, nvrtc_result) \
    each(nvrtc_result, nvrtcVersion, int *, int *) \
    each(nvrtc_result, nvrtcGetNumSupportedArchs, int *) \
    each(nvrtc_result, nvrtcGetSupportedArchs, int *) \
    each(nvrtc_result, nvrtcCreateProgram, nvrtc_program *, const char *, const char *, int, \
         const char *const *, const char *const *) \
    each(nvrtc_result, nvrtcCompileProgram, nvrtc_program, int, const char *const *) \
    each(nvrtc_result, nvrtcGetProgramLogSize, nvrtc_program, size_t *) \
    each(nvrtc_result, nvrtcGetProgramLog, nvrtc_program, char *) \
    each(nvrtc_result, nvrtcGetCUBINSize, nvrtc_program, size_t *) \
    each(nvrtc_result, nvrtcGetCUBIN, nvrtc_program, char *) \
    each(nvrtc_result, nvrtcGetPTXSize, nvrtc_program, size_t *) \
    each(nvrtc_result, nvrtcGetPTX, nvrtc_program, char *) \
    each(nvrtc_result, nvrtcDestroyProgram, nvrtc_program *)
/* clang-format on */

#define SHOAL_NVRTC_CONSTANT(name, value) SHOAL_##name = (value),
enum { SHOAL_NVRTC_CONSTANTS(SHOAL_NVRTC_CONSTANT) };

enum { SHOAL_MOST_ARCHITECTURES = 128 };

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define SHOAL_NVRTC_FIELD(result, name, ...) result (*name)(__VA_ARGS__);

typedef struct shoal_nvrtc_library {
    SHOAL_NVRTC_FUNCTIONS(SHOAL_NVRTC_FIELD)
    int major, minor;
    int architecture_count;
    int architectures[SHOAL_MOST_ARCHITECTURES]; /* 90 for sm_90 */
    shoal_digest identity;                       /* of this very build of it, and of the driver */
} shoal_nvrtc_library;

extern shoal_nvrtc_library shoal_nvrtc;

/* Fills shoal_nvrtc on first use, with a version that suits the driver, or says what is missing. */
shoal_status shoal_load_nvrtc(void);

/* The newest architecture that NVRTC knows and a GPU of `capability` can run. */
shoal_status shoal_nvrtc_architecture(int capability, int *architecture);

#endif
