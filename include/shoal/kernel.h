/* Building and launching kernels. The rules at the top of <shoal/device.h> hold. */
#ifndef SHOAL_KERNEL_H
#define SHOAL_KERNEL_H

#include <shoal/arguments.h>
#include <shoal/device.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shoal_program shoal_program;

#define SHOAL_BUILD_CONTRACT 0x1U /* lets a * b + c round once, so devices may disagree */
/* Compiles nothing. The program lists every kernel of the source, a template as
 * "reduce<class T, int N>", with the names and spellings of its parameters. None can be launched.
 */
#define SHOAL_BUILD_DESCRIBE 0x2U
/* CPU code is not optimised, and tells debuggers its lines and variables. Other devices ignore it.
 */
#define SHOAL_BUILD_DEBUG 0x4U

/* Zero, NULL and `struct_size` work as in shoal_options. Lists end with a NULL. */
typedef struct shoal_build_options {
    uint32_t struct_size;
    uint32_t flags;                     /* SHOAL_BUILD_* */
    const char *file_name;              /* for messages, and the folder of #include "..." */
    const char *const *definitions;     /* "NAME" or "NAME=VALUE", as after -D */
    const char *const *include_folders; /* as after -I */
    /* The CPU device's compiler: a name or a path, in place of SHOAL_COMPILER. Others ignore it. */
    const char *compiler;
    /* Up to 64 words, put after shoal's own, for the device's compiler: the system's, the OpenCL
     * driver's or NVRTC. -D, -U and -I are refused, since that compiler sees no #if or #include. */
    const char *const *compiler_flags;
    /* The kernels to compile, with any namespace and template arguments: "reduce<float, 256>". The
     * others need not compile. Without it: all but templates, and their explicit instantiations. */
    const char *const *kernels;
} shoal_build_options;

#define SHOAL_BUILD_OPTIONS_INIT                                                                   \
    {                                                                                              \
        sizeof(shoal_build_options), 0, NULL, NULL, NULL, NULL, NULL, NULL                         \
    }

/* As an argument, in C. */
#define SHOAL_BUILD_OPTIONS(...)                                                                   \
    (&(const shoal_build_options){.struct_size = sizeof(shoal_build_options), __VA_ARGS__})

/* Compiles `source`, or loads it from the cache, and blocks meanwhile. After SHOAL_ERROR_COMPILE,
 * shoal_last_error has the compiler's messages, with the source's own file names and lines. Having
 * no compiler is SHOAL_ERROR_UNAVAILABLE. */
SHOAL_API shoal_status shoal_program_build(shoal_device *device, const char *source,
                                           const shoal_build_options *options,
                                           shoal_program **program);
SHOAL_API shoal_status shoal_program_build_file(shoal_device *device, const char *path,
                                                const shoal_build_options *options,
                                                shoal_program **program);

/* The build's warnings, a line each, or "". The text belongs to the program. */
SHOAL_API const char *shoal_program_warnings(const shoal_program *program);
SHOAL_API void shoal_program_release(shoal_program *program);

#define SHOAL_PARAMETER_POINTER 0x1U
#define SHOAL_PARAMETER_CONST 0x2U  /* what it points to is const */
#define SHOAL_PARAMETER_BOOL 0x4U   /* its type, SHOAL_U8, stands for bool */
#define SHOAL_PARAMETER_STRUCT 0x8U /* it is, or points to, a struct or a vector such as float4 */

/* A parameter, a member of a struct, or a variable. It belongs to the program, and grows at the
 * end, as shoal_kernel_info does. */
typedef struct shoal_parameter_info {
    const char *name;
    const char *spelling; /* its type as written: "const float *" */
    shoal_type type;      /* its own or what it points to; 0 if that is no number */
    uint32_t flags;       /* SHOAL_PARAMETER_* */
    size_t size;   /* bytes of one element, or of one that it points to; 0 if that is unknown */
    size_t count;  /* the elements of an array, in all its dimensions; else 1 */
    size_t offset; /* of a member, in bytes */
    size_t member_count; /* of a union, only the first is listed */
    const struct shoal_parameter_info *const *members;
} shoal_parameter_info;

#define SHOAL_KERNEL_DYNAMIC_SHARED 0x1U /* it uses extern __shared__, which a launch must size */

typedef struct shoal_kernel_info {
    const char *name;
    size_t parameter_count;
    const shoal_parameter_info *const *parameters;
    uint32_t flags; /* SHOAL_KERNEL_*; 0 with SHOAL_BUILD_DESCRIBE */
} shoal_kernel_info;

/* The kernels in the order of the source. shoal_program_kernel_at gives NULL past the end. */
SHOAL_API size_t shoal_program_kernel_count(const shoal_program *program);
SHOAL_API const shoal_kernel_info *shoal_program_kernel_at(const shoal_program *program,
                                                           size_t index);

/* The __device__ and __constant__ variables that can be set, in the order of the source. The latter
 * have SHOAL_PARAMETER_CONST. shoal_program_variable_at gives NULL past the end. */
SHOAL_API size_t shoal_program_variable_count(const shoal_program *program);
SHOAL_API const shoal_parameter_info *shoal_program_variable_at(const shoal_program *program,
                                                                size_t index);

/* The memory of the variable of that name, such as "weights" or "physics::step", to write, read or
 * fill like any buffer. The caller releases it, before or after the program. Each program has its
 * own variables, which start with their initial values and last from launch to launch. */
SHOAL_API shoal_status shoal_program_variable(shoal_program *program, const char *name,
                                              shoal_buffer **buffer);

/* The launch is right for any such size, so the one given yields to one that tuning has saved. */
#define SHOAL_LAUNCH_ANY_BLOCK 0x1U
#define SHOAL_LAUNCH_ANY_GRID 0x2U

/* Give `grid` or `items`. A y or z of 0 is 1. With `block` left out, a kernel that uses SHOAL_FOR
 * and no warp function, or a launch by `items`, gets a tuned size, or else one that suits the
 * device; any other __aicore__ kernel gets one thread a block; the rest get an error.
 * `struct_size` works as in shoal_options. */
typedef struct shoal_launch_size {
    uint32_t struct_size;
    uint32_t grid[3];      /* blocks */
    uint32_t block[3];     /* threads in a block */
    uint32_t shared_bytes; /* for extern __shared__ */
    uint64_t items;        /* enough blocks to give this many threads */
    uint64_t flags;        /* SHOAL_LAUNCH_* */
} shoal_launch_size;

#define SHOAL_LAUNCH_SIZE_INIT                                                                     \
    {                                                                                              \
        sizeof(shoal_launch_size), {0, 0, 0}, {0, 0, 0}, 0, 0, 0                                   \
    }

/* As an argument, in C: SHOAL_LAUNCH_SIZE(.grid = {64, 64}, .block = {16, 16}) */
#define SHOAL_LAUNCH_SIZE(...)                                                                     \
    (&(const shoal_launch_size){.struct_size = sizeof(shoal_launch_size), __VA_ARGS__})

/* Queues the kernel of that name, in which spaces don't count, or with NULL the program's only one.
 * With neither blocks nor items to run, it does nothing.
 *
 *     shoal_launch(queue, program, "add", SHOAL_LAUNCH_SIZE(.items = n), SHOAL_ARGUMENTS(x, y, n));
 */
SHOAL_API shoal_status shoal_launch(shoal_queue *queue, shoal_program *program, const char *kernel,
                                    const shoal_launch_size *size, const shoal_argument *arguments,
                                    size_t argument_count);

#ifdef __cplusplus
}
#endif

#endif
