/* The numbers that shape a device's sorts. They change speed, never results. */
#ifndef SHOAL_DEVICE_SORT_PARAMETERS_H
#define SHOAL_DEVICE_SORT_PARAMETERS_H

#include "device_sort/task.h"

typedef enum shoal_sort_parameter {
    SHOAL_RADIX_ONESWEEP, /* 1 for Onesweep, which OpenCL can't run; 0 for the portable form */
    SHOAL_RADIX_THREADS,  /* in a block; 1 is the portable form's shape for CPUs */
    SHOAL_RADIX_KEYS,     /* that a thread holds, where a block has several */
    SHOAL_RADIX_BLOCKS,   /* for each core, in the portable form and in Onesweep's count */
    SHOAL_BITONIC_THREADS,
    SHOAL_BITONIC_TILE,    /* bytes of block memory */
    SHOAL_BITONIC_STRIDES, /* that are done in registers, and so share a launch */
    SHOAL_BITONIC_LANES,   /* neighbouring words that a thread treats as a vector */
    /* The crossovers, in keys. */
    SHOAL_RADIX_FROM,  /* below it, SHOAL_ALGORITHM_AUTO is bitonic */
    SHOAL_DEVICE_FROM, /* below it, "auto" sorts host memory on the CPU; 0: by an estimate */
    SHOAL_SORT_PARAMETER_COUNT
} shoal_sort_parameter;

#define SHOAL_NEVER INT64_MAX /* as a crossover */

typedef struct shoal_sort_parameters {
    int64_t values[SHOAL_SORT_PARAMETER_COUNT];
} shoal_sort_parameters;

enum { SHOAL_MOST_CANDIDATES = 8 };

typedef struct shoal_sort_parameter_facts {
    const char *name;
    shoal_algorithm algorithm; /* whose speed it changes; SHOAL_ALGORITHM_AUTO for a crossover */
    size_t candidate_count;    /* 0 for a crossover */
    int64_t candidates[SHOAL_MOST_CANDIDATES];
} shoal_sort_parameter_facts;

extern const shoal_sort_parameter_facts shoal_sort_parameter_list[SHOAL_SORT_PARAMETER_COUNT];

/* Sorts of one class share their parameters. */
typedef struct shoal_sort_class {
    size_t key_bytes;
    bool has_items; /* values or indices */
} shoal_sort_class;

static inline shoal_sort_class class_of(const shoal_sort_task *task)
{
    return (shoal_sort_class){shoal_type_size(task->type), task->item_bytes > 0};
}

shoal_sort_parameters shoal_default_sort_parameters(const shoal_device_info *device,
                                                    shoal_sort_class kind);

/* Whether they are candidates that go together, and fit the device's limits. */
bool shoal_sort_parameters_fit(const shoal_device_info *device, shoal_sort_class kind,
                               const shoal_sort_parameters *parameters);

/* Makes the radix sort's tiles smaller until they fit, with positions of that size. */
void shoal_shrink_radix_to_fit(const shoal_device_info *device, size_t key_bytes,
                               size_t position_bytes, shoal_sort_parameters *parameters);

/* For a kernel that needs too many registers. False if its blocks are of one thread already. */
bool shoal_lower_threads(shoal_sort_parameters *parameters, shoal_algorithm algorithm);

/* The saved ones if they fit, and else the defaults. This opens a file. */
shoal_sort_parameters shoal_read_sort_parameters(const shoal_device_info *device,
                                                 shoal_sort_class kind);

/* Says whether that worked. Later sorts of this process use them too. */
bool shoal_save_sort_parameters(const shoal_device_info *device, shoal_sort_class kind,
                                const shoal_sort_parameters *parameters);

/* Queues the sort as kernels, also on the CPU device, and with NULL under the saved parameters.
 * Those that don't fit give SHOAL_ERROR_UNSUPPORTED. `items` are the values or the indices. The
 * device keeps its latest programs, so a repeat compiles nothing. */
shoal_status shoal_launch_sort(shoal_queue *queue, const shoal_sort_task *task, shoal_place keys,
                               shoal_place items, const shoal_sort_parameters *parameters);

#endif
