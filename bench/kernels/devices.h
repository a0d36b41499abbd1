/* shoal's CPU device and PoCL, opened on first use. Any failure ends the program. */
#ifndef BENCH_KERNELS_DEVICES_H
#define BENCH_KERNELS_DEVICES_H

#include <CL/cl.h>

#include <shoal/shoal.h>

typedef struct our_side {
    shoal_device *device;
    shoal_queue *queue;
} our_side;

typedef struct pocl_side {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} pocl_side;

const our_side *shoal(void);
const pocl_side *pocl(void);

/* PoCL's name and version, or NULL if it has not been used. */
const char *pocl_version(void);

/* The programs of kernels.cu and kernels.cl. With `binary`, PoCL's is loaded from that instead. */
shoal_program *build_for_shoal(void);
cl_program build_for_pocl(const unsigned char *binary, size_t size);
cl_kernel find_pocl_kernel(cl_program program, const char *name);

/* Launches the kernel, and waits. */
void run_on_pocl(cl_kernel kernel, size_t blocks, size_t block);

void need_shoal(shoal_status status);
void need_opencl(cl_int status);

#endif
