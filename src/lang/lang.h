/* The kernel language's front end: from a user's source to signatures, and to text for a compiler.
 *
 * The text stands alone. Includes, conditions and the user's macros are resolved in it, so it needs
 * no -D or -I and is all that a cache key needs of the source. #line keeps the user's positions.
 * A back end compiles its own prelude, then the text. preludes/common.h says what each must define.
 *
 * It has only what the chosen kernels reach. Every kernel's symbol is a plain function of numbers
 * and pointers: one that is not gets a wrapper that is.
 *
 * For C, C++ and CUDA the text differs from the source in these ways:
 * - A kernel starts `__global__`, and for CUDA `extern "C" __global__`. It is not static or inline.
 *   Other functions are `__device__`, and on the CPU static too. No other `extern "C"` is left, and
 * no `__host__`.
 * - The Ascend spellings are gone, and `restrict` is `__restrict__`.
 * - `static __shared__` is `__shared__`.
 * - For C and C++, `extern __shared__ T name[];` is gone, and each use of the name is
 *   `((T *)shoal_dynamic_block_memory())`.
 * - For C and C++, an atomic's `&array[i]` in block memory is `shoal_in_block_memory(&array[i])`.
 * - For C and C++, each use of a variable of the program is `SHOAL_VARIABLE(name, index)`.
 * - For C, `constexpr` is gone, a struct's tag names its type, and `float(x)` is `(float)(x)`. */
#ifndef SHOAL_LANG_LANG_H
#define SHOAL_LANG_LANG_H

#include <shoal/kernel.h>
#include <stdbool.h>

typedef enum shoal_target {
    SHOAL_TARGET_C,   /* the CPU device with a C compiler */
    SHOAL_TARGET_CXX, /* the CPU device with a C++ compiler */
    SHOAL_TARGET_OPENCL,
    SHOAL_TARGET_CUDA
} shoal_target;

/* Lists end with a NULL, and may be NULL. */
typedef struct shoal_source {
    const char *text; /* any bytes; NULL to read the file `file_name` */
    size_t length;
    const char *file_name; /* NULL: "<source>", in the working folder */
    const char *const *definitions;
    const char *const *include_folders;
    const char *compiler; /* this and its flags are for the back end alone */
    const char *const *compiler_flags;
    const char *const *kernels; /* as in shoal_build_options */
    bool only_describes;        /* SHOAL_BUILD_DESCRIBE: no text, and of the facts only names */
    shoal_target target;
    const char *const *target_definitions; /* what #if should know: "__CUDA_ARCH__=900" */
    uint32_t missing_features;             /* SHOAL_FEATURE_F64 and _WARPS: refuse their use */
    bool includes_no_files;                /* only built-in headers are found */
} shoal_source;

/* What a kernel uses, itself or through functions and macros. */
#define SHOAL_USES_BARRIER 0x1U /* __syncthreads or a tile copy */
#define SHOAL_USES_WARPS 0x2U
#define SHOAL_USES_FOR 0x4U /* SHOAL_FOR */
#define SHOAL_USES_AICORE 0x8U
#define SHOAL_USES_BLOCK_MEMORY 0x10U   /* __shared__ or __ubuf__ of a fixed size */
#define SHOAL_USES_DYNAMIC_MEMORY 0x20U /* extern __shared__ */
#define SHOAL_USES_F64 0x40U            /* the type double, by name */

/* Those that shoal_kernel_info shows. */
static inline uint32_t shoal_kernel_flags_of(uint32_t uses)
{
    return uses & SHOAL_USES_DYNAMIC_MEMORY ? SHOAL_KERNEL_DYNAMIC_SHARED : 0;
}

/* For OpenCL, names get this ending and perhaps some letters, which messages should be without. A
 * pointer parameter becomes a buffer and a 64-bit offset in bytes, and a kernel that uses dynamic
 * block memory takes it as a last parameter. */
#define SHOAL_RENAMED "_shoal_"

enum { SHOAL_WORD_BYTES = 8 };

static inline bool shoal_is_struct_value(const shoal_parameter_info *parameter)
{
    return (parameter->flags & (SHOAL_PARAMETER_STRUCT | SHOAL_PARAMETER_POINTER)) ==
           SHOAL_PARAMETER_STRUCT;
}

/* How many parameters of a kernel's symbol stand for this one of its signature. */
static inline size_t shoal_words_of(const shoal_parameter_info *parameter)
{
    return shoal_is_struct_value(parameter)
               ? (parameter->size + SHOAL_WORD_BYTES - 1) / SHOAL_WORD_BYTES
               : 1;
}

typedef struct shoal_kernel_facts {
    /* What `symbol` takes: pointers, and scalars, which always have a type. A struct has become
     * words of 8 bytes, of which those that hold pointers are named like "A.elements". Last comes a
     * pointer to each of `variables`. */
    shoal_kernel_info info;
    const char *symbol; /* its name in the text */
    const char *file;
    uint32_t line;
    uint32_t uses;               /* SHOAL_USES_* */
    uint32_t max_threads;        /* from __launch_bounds__; 0 without */
    shoal_kernel_info signature; /* as the source has it */
    const size_t *variables;     /* indices in the translation; none on CUDA */
    size_t variable_count;
    const char *dynamic_name; /* of its `extern __shared__` array, or NULL */
} shoal_kernel_facts;

/* A variable of the program. On CUDA it lies in the module, and elsewhere in a buffer. */
typedef struct shoal_variable_facts {
    shoal_parameter_info info;
    size_t bytes;
    const char *symbol; /* on CUDA */
} shoal_variable_facts;

typedef struct shoal_translation {
    const char *text; /* ended by a NUL, and with none inside */
    size_t length;
    const char *warnings; /* "FILE:LINE: warning: ...\n" each, or "" */
    const shoal_kernel_facts *kernels;
    size_t kernel_count; /* at least 1 */
    const shoal_variable_facts *variables;
    size_t variable_count;
    /* The last kernel is ours: one thread of it gives the zeroed variables their initial values. */
    bool has_initialiser;
    const char *advice; /* lines to add to a compiler's errors, each after a line break; or "" */
    const char *files;  /* the paths that were read, each ended by a NUL */
    size_t files_bytes;
} shoal_translation;

/* Fails with SHOAL_ERROR_COMPILE and "FILE:LINE: error: ...", with SHOAL_ERROR_UNSUPPORTED for a
 * missing feature, with SHOAL_ERROR_ARGUMENT for a bad definition or kernel's name, or with
 * SHOAL_ERROR_MEMORY. */
shoal_status shoal_translate(const shoal_source *source, shoal_translation **translation);
void shoal_translation_release(shoal_translation *translation);

#endif
