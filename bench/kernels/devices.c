#include "devices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"

enum { MOST_PLATFORMS = 16 };

extern const char shoal_source[], pocl_source[];

static char version[256];

void need_shoal(shoal_status status)
{
    if (status != SHOAL_OK)
        give_up("%s", shoal_last_error());
}

void need_opencl(cl_int status)
{
    if (status != CL_SUCCESS)
        give_up("PoCL failed with error %d", status);
}

const our_side *shoal(void)
{
    static our_side side;
    if (!side.device) {
        need_shoal(shoal_device_open("cpu", &side.device));
        need_shoal(shoal_queue_create(side.device, &side.queue));
    }
    return &side;
}

static cl_platform_id find_pocl(void)
{
    /* PoCL would otherwise start a thread for each CPU, whatever the process may use. */
    char threads[16];
    (void)snprintf(threads, sizeof threads, "%u", shoal_default_threads());
    setenv("POCL_MAX_PTHREAD_COUNT", threads, 0);

    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    (void)clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        if (clGetPlatformInfo(platforms[i], CL_PLATFORM_VERSION, sizeof version, version, NULL) ==
                CL_SUCCESS &&
            strstr(version, "PoCL "))
            return platforms[i];
    }
    give_up("PoCL is not among the OpenCL platforms; install pocl-opencl-icd");
}

const char *pocl_version(void)
{
    char *name = strstr(version, "PoCL ");
    if (name)
        name[sizeof "PoCL" + strcspn(name + sizeof "PoCL", " ")] = '\0';
    return name;
}

const pocl_side *pocl(void)
{
    static pocl_side side;
    if (!side.device) {
        cl_int status = CL_SUCCESS;
        need_opencl(clGetDeviceIDs(find_pocl(), CL_DEVICE_TYPE_CPU, 1, &side.device, NULL));
        side.context = clCreateContext(NULL, 1, &side.device, NULL, NULL, &status);
        need_opencl(status);
        side.queue = clCreateCommandQueue(side.context, side.device, 0, &status);
        need_opencl(status);
    }
    return &side;
}

shoal_program *build_for_shoal(void)
{
    shoal_program *program = NULL;
    need_shoal(shoal_program_build(shoal()->device, shoal_source, NULL, &program));
    return program;
}

cl_program build_for_pocl(const unsigned char *binary, size_t size)
{
    const pocl_side *side = pocl();
    const char *source = pocl_source;
    cl_int status = CL_SUCCESS;
    cl_program program = binary
                             ? clCreateProgramWithBinary(side->context, 1, &side->device, &size,
                                                         &binary, NULL, &status)
                             : clCreateProgramWithSource(side->context, 1, &source, NULL, &status);
    need_opencl(status);
    need_opencl(clBuildProgram(program, 1, &side->device, NULL, NULL, NULL));
    return program;
}

cl_kernel find_pocl_kernel(cl_program program, const char *name)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    need_opencl(status);
    return kernel;
}

void run_on_pocl(cl_kernel kernel, size_t blocks, size_t block)
{
    size_t threads = blocks * block;
    need_opencl(
        clEnqueueNDRangeKernel(pocl()->queue, kernel, 1, NULL, &threads, &block, 0, NULL, NULL));
    need_opencl(clFinish(pocl()->queue));
}
