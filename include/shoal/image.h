/* Kernels that are compiled ahead of time, for machines with no compiler. The rules at the top of
 * <shoal/device.h> hold. */
#ifndef SHOAL_IMAGE_H
#define SHOAL_IMAGE_H

#include <shoal/kernel.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `shoal compile k.cu -o k.c` writes a file that defines one. Every later release can load it.
 *
 *     extern const shoal_image k_image;
 */
typedef struct shoal_image shoal_image;

/* Makes a program of the image's code for that device, with no system compiler, NVRTC or cache. The
 * image must outlast the program. Fails with SHOAL_ERROR_UNSUPPORTED, and the reason, if the image
 * has no such code or is of a later release's format. */
SHOAL_API shoal_status shoal_program_load(shoal_device *device, const shoal_image *image,
                                          shoal_program **program);

#define SHOAL_EMIT_CPU 0x1U
#define SHOAL_EMIT_OPENCL 0x2U
#define SHOAL_EMIT_CUDA 0x4U

/* Zero, NULL and `struct_size` work as in shoal_options. */
typedef struct shoal_emit_options {
    uint32_t struct_size;
    /* SHOAL_EMIT_*: just these, and each must take the kernels. With none, all that can. */
    uint32_t targets;
    const char *name; /* of the image, a C identifier; by default "kernels_image" */
    /* Any block size can be launched. These, as x, y and z each, get CPU code of their own. */
    const uint32_t *blocks;
    size_t block_count;
} shoal_emit_options;

#define SHOAL_EMIT_OPTIONS_INIT                                                                    \
    {                                                                                              \
        sizeof(shoal_emit_options), 0, NULL, NULL, 0                                               \
    }

/* As an argument, in C. */
#define SHOAL_EMIT_OPTIONS(...)                                                                    \
    (&(const shoal_emit_options){.struct_size = sizeof(shoal_emit_options), __VA_ARGS__})

/* It lasts until shoal_emitted_release, and grows at the end. */
typedef struct shoal_emitted {
    const char *text;         /* of the C file */
    const char *warnings;     /* and notes on targets that were left out: a line each, or "" */
    const char *const *files; /* that were read, ended by a NULL */
} shoal_emitted;

/* What `shoal compile` does: compiles the kernels at `path` into the text of a C file that defines
 * an image. The compiler and flags of `build` are for the CPU code, and may be a cross compiler's.
 * Either options may be NULL. Fails as shoal_program_build does. */
SHOAL_API shoal_status shoal_emit(const char *path, const shoal_build_options *build,
                                  const shoal_emit_options *options, shoal_emitted **emitted);
SHOAL_API void shoal_emitted_release(shoal_emitted *emitted);

#ifdef __cplusplus
}
#endif

#endif
