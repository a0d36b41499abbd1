/* What every part of shoal shares: statuses, key types, options and facts about this process.
 * The rules at the top of <shoal/shoal.h> hold. */
#ifndef SHOAL_BASE_H
#define SHOAL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SHOAL_VERSION_MAJOR 1
#define SHOAL_VERSION_MINOR 0
#define SHOAL_VERSION_PATCH 0

#if defined(__GNUC__)
#define SHOAL_API __attribute__((visibility("default")))
#else
#define SHOAL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases may add failures, so take any status but SHOAL_OK as one. */
typedef enum shoal_status {
    SHOAL_OK = 0,
    SHOAL_ERROR_ARGUMENT = 1,    /* an argument is wrong; nothing was changed */
    SHOAL_ERROR_MEMORY = 2,      /* memory ran out; nothing was changed */
    SHOAL_ERROR_UNSUPPORTED = 3, /* valid, but beyond this build or device; nothing was changed */
    SHOAL_ERROR_UNAVAILABLE = 4, /* no such device, or its driver or compiler is not installed */
    SHOAL_ERROR_COMPILE = 5,     /* a kernel's source is wrong, or can't be read */
    SHOAL_ERROR_DEVICE = 6       /* a device, its driver or the system failed */
} shoal_status;

/* Keys are in the host's byte order. */
typedef enum shoal_type {
    SHOAL_U8 = 1,
    SHOAL_I8 = 2,
    SHOAL_U16 = 3,
    SHOAL_I16 = 4,
    SHOAL_U32 = 5,
    SHOAL_I32 = 6,
    SHOAL_U64 = 7,
    SHOAL_I64 = 8,
    SHOAL_F16 = 9,   /* IEEE 754 binary16 */
    SHOAL_BF16 = 10, /* bfloat16: the top half of a float */
    SHOAL_F32 = 11,
    SHOAL_F64 = 12,

    /* Strings, for the fields and columns of <shoal/records.h> only. They compare byte by byte as
     * unsigned char, and a prefix comes before what extends it. */
    SHOAL_CHARS = 32, /* char[size], up to its first NUL if it has one */
    SHOAL_BYTES = 33, /* char[size], all of it, as memcmp compares */
    SHOAL_STRING = 34 /* char *, ended by a NUL; a NULL goes where a NaN would */
} shoal_type;

typedef enum shoal_algorithm {
    SHOAL_ALGORITHM_AUTO = 0,
    SHOAL_ALGORITHM_BITONIC = 1,
    SHOAL_ALGORITHM_RADIX = 2
} shoal_algorithm;

#define SHOAL_DESCENDING 0x1U /* largest first; equal keys still keep their input order */
#define SHOAL_NAN_FIRST 0x2U  /* NaNs before all numbers instead of after them */

#define SHOAL_MAX_THREADS 1024 /* a larger options.threads is an error */

typedef struct shoal_device shoal_device;

/* In every field zero means the default, and a NULL pointer to options means all defaults. The
 * struct only grows at its end: a shorter one is accepted, and a longer one whose tail is zero. */
typedef struct shoal_options {
    uint32_t struct_size; /* sizeof(shoal_options), which both macros below fill in */
    uint32_t flags;       /* SHOAL_DESCENDING, SHOAL_NAN_FIRST */
    uint32_t threads;     /* at most this many, the caller included; 0: shoal_default_threads() */
    uint32_t algorithm;   /* a shoal_algorithm */
    shoal_device *device; /* NULL: the CPU */
    void *scratch;        /* memory to work in, instead of allocating: see <shoal/scratch.h> */
    size_t scratch_size;  /* its size in bytes */
} shoal_options;

/* shoal_options options = SHOAL_OPTIONS_INIT; */
#define SHOAL_OPTIONS_INIT                                                                         \
    {                                                                                              \
        sizeof(shoal_options), 0, 0, 0, NULL, NULL, 0                                              \
    }

/* As an argument, in C: shoal_sort(x, n, SHOAL_F32, SHOAL_OPTIONS(.threads = 1)); */
#define SHOAL_OPTIONS(...)                                                                         \
    (&(const shoal_options){.struct_size = sizeof(shoal_options), __VA_ARGS__})

/* A sentence on the cause of this thread's latest failure, or "" if it has had none. The text
 * belongs to the library and lasts until this thread's next failure. */
SHOAL_API const char *shoal_last_error(void);

/* For callbacks, and libraries that report failures as shoal does: makes a copy of `text` this
 * thread's shoal_last_error(), of which it may be a part. NULL is taken as "". If memory has run
 * out, only the start of a long message is kept. */
SHOAL_API void shoal_set_last_error(const char *text);

/* The version of the library in use, as "MAJOR.MINOR.PATCH". */
SHOAL_API const char *shoal_version(void);

/* Bytes in one key, or 0 if `type` is no numeric type. */
SHOAL_API size_t shoal_type_size(shoal_type type);

/* "u8", "bf16", "f64" and so on, or NULL if `type` is no numeric type. */
SHOAL_API const char *shoal_type_name(shoal_type type);

/* The instruction set that CPU sorts use: "scalar", "avx2", "avx512" or "neon". It is the best one
 * that the CPU has, up to the ceiling in the environment variable SHOAL_ISA, which is read once. */
SHOAL_API const char *shoal_isa(void);

/* The thread limit of a call that sets none: the environment variable SHOAL_THREADS, which is read
 * once, or else the least of the affinity mask and the cgroup's CPU quota. */
SHOAL_API uint32_t shoal_default_threads(void);

/* The bytes of memory that the machine has, or the limit of this process's cgroup if that is less.
 * It is not what is free, and takes no account of rlimits. Each call reads it anew. */
SHOAL_API size_t shoal_memory_limit(void);

/* The library ignores a SHOAL_ISA or SHOAL_THREADS that it can't read, and a SHOAL_TRACE that it
 * can't write, so that a typing error in a shell can't leave data unsorted. This reports such a
 * value, as SHOAL_ERROR_ARGUMENT. */
SHOAL_API shoal_status shoal_environment_status(void);

#ifdef __cplusplus
}
#endif

#include <shoal/type_of.h>

#endif
