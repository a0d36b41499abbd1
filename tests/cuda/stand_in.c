/* Devices, contexts, streams and events. */
#include "stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 8, MOST_WORK = 256, FIRST_HANDLE = 100 };

stand_in_state stand_in = {
    .version = CUDA_VERSION, .gpu_count = STAND_IN_GPUS, .capability = 90, .kernel_threads = 1024};

struct CUctx_st {
    int references;
};

struct CUstream_st {
    CUcontext context;
};

struct CUevent_st {
    CUstream stream;
    int number;
};

typedef struct work {
    CUstream stream;
    void *destination;
    const void *source;
    size_t size;
    int byte, number;
} work;

static struct CUctx_st contexts[STAND_IN_GPUS];
static CUcontext stack[MOST_DEPTH];
static work queued[MOST_WORK];
static int queued_count, last_number;

CUresult stand_in_require(bool condition, const char *breach)
{
    if (!condition && !stand_in.breach)
        stand_in.breach = breach;
    return condition ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult may_fail(void)
{
    STEP(stand_in_require(stand_in.starts > 0, "a call before cuInit"));
    bool fails = stand_in.calls_until_failure > 0 && --stand_in.calls_until_failure == 0;
    return fails ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

static CUcontext current(void)
{
    return stand_in.context_depth ? stack[stand_in.context_depth - 1] : NULL;
}

int stand_in_current_gpu(void)
{
    return (int)(current() - contexts);
}

CUresult stand_in_cleanup(void)
{
    return stand_in_require(current() && current()->references > 0, "a call with no context");
}

CUresult stand_in_call(void)
{
    STEP(stand_in_cleanup());
    return may_fail();
}

void *stand_in_new(size_t bytes)
{
    void *object = calloc(1, bytes);
    if (!object)
        abort();
    stand_in.live_objects++;
    return object;
}

CUresult stand_in_delete(void *object)
{
    free(object);
    stand_in.live_objects--;
    return stand_in_cleanup();
}

int stand_in_queue(CUstream stream, void *destination, const void *source, int byte, size_t size)
{
    (void)stand_in_require(!stream || stream->context == current(), "another context's stream");
    if (stand_in_require(queued_count < MOST_WORK, "too much work") == CUDA_SUCCESS)
        queued[queued_count++] = (work){stream, destination, source, size, byte, ++last_number};
    return last_number;
}

bool stand_in_is_touched(const void *start, size_t size)
{
    for (const work *each = queued; each < queued + queued_count; each++)
        if ((uintptr_t)each->destination - (uintptr_t)start < size ||
            (uintptr_t)each->source - (uintptr_t)start < size)
            return true;
    return false;
}

/* Does the work of one stream, or with NULL of all, up to that number. */
static void finish(const CUstream *stream, int number)
{
    int kept = 0;
    for (const work *each = queued; each < queued + queued_count; each++) {
        if ((stream && each->stream != *stream) || each->number > number)
            queued[kept++] = *each;
        else if (each->source)
            memcpy(each->destination, each->source, each->size);
        else if (each->size)
            memset(each->destination, each->byte, each->size);
    }
    queued_count = kept;
}

CUresult cuInit(unsigned Flags)
{
    stand_in.starts++;
    STEP(stand_in_require(Flags == 0, "flags for cuInit"));
    return stand_in.start_result;
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    *driverVersion = stand_in.version;
    return may_fail();
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : NULL;
    return *pStr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "a planted fault" : NULL;
    return *pStr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int *count)
{
    *count = stand_in.gpu_count;
    return may_fail();
}

/* A handle differs from its ordinal, so that mixing them up shows. */
CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    *device = FIRST_HANDLE + ordinal;
    return may_fail();
}

static CUresult check_device(CUdevice device)
{
    return stand_in_require(device >= FIRST_HANDLE && device < FIRST_HANDLE + stand_in.gpu_count,
                            "no such device");
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    STEP(check_device(dev));
    (void)snprintf(name, (size_t)len, "Stand-in %d", dev - FIRST_HANDLE);
    return may_fail();
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev)
{
    STEP(check_device(dev));
    *bytes = STAND_IN_MEMORY;
    return may_fail();
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y] = 512,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z] = 64,
        [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X] = INT32_MAX,
        [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y] = 65535,
        [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z] = 65534,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = STAND_IN_USUAL_BLOCK_MEMORY,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = STAND_IN_MOST_BLOCK_MEMORY,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 10 * (1 + dev - FIRST_HANDLE),
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = stand_in.capability / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = stand_in.capability % 10,
        [CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS] = !stand_in.lacks_concurrent_access,
    };
    STEP(check_device(dev));
    *pi = values[attrib];
    return may_fail();
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    STEP(check_device(dev));
    STEP(may_fail());
    *pctx = &contexts[dev - FIRST_HANDLE];
    (*pctx)->references++;
    stand_in.live_objects++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev)
{
    STEP(check_device(dev));
    stand_in.live_objects--;
    return stand_in_require(contexts[dev - FIRST_HANDLE].references-- > 0, "a release too many");
}

CUresult cuCtxPushCurrent(CUcontext ctx)
{
    STEP(stand_in_require(ctx->references > 0, "a push of a released context"));
    STEP(stand_in_require(stand_in.context_depth < MOST_DEPTH, "too many pushes"));
    STEP(may_fail());
    stack[stand_in.context_depth++] = ctx;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *pctx)
{
    STEP(stand_in_cleanup());
    *pctx = stack[--stand_in.context_depth];
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void)
{
    finish(NULL, last_number);
    return stand_in_cleanup();
}

CUresult cuStreamCreate(CUstream *phStream, unsigned Flags)
{
    STEP(stand_in_require(Flags == CU_STREAM_NON_BLOCKING, "a stream tied to the default one"));
    STEP(stand_in_call());
    *phStream = stand_in_new(sizeof **phStream);
    (*phStream)->context = current();
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream hStream, CUcontext *pctx)
{
    *pctx = hStream ? hStream->context : current();
    return stand_in_call();
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    finish(&hStream, last_number);
    return stand_in_call();
}

CUresult cuStreamDestroy(CUstream hStream)
{
    finish(&hStream, last_number);
    return stand_in_delete(hStream);
}

CUresult cuEventCreate(CUevent *phEvent, unsigned Flags)
{
    STEP(stand_in_require(!(Flags & CU_EVENT_DISABLE_TIMING), "an event that can't time"));
    STEP(stand_in_call());
    *phEvent = stand_in_new(sizeof **phEvent);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream)
{
    STEP(stand_in_call());
    *hEvent = (struct CUevent_st){hStream, stand_in_queue(hStream, NULL, NULL, 0, 0)};
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    finish(&hEvent->stream, hEvent->number);
    return stand_in_call();
}

/* Each piece of work takes a millisecond. */
CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd)
{
    for (int i = 0; i < queued_count; i++)
        if (queued[i].number == hStart->number || queued[i].number == hEnd->number)
            return CUDA_ERROR_NOT_READY;
    *pMilliseconds = (float)(hEnd->number - hStart->number);
    return stand_in_call();
}

/* Later headers rename it. Drivers keep the first name too, which is all that older ones have. */
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
__typeof__(cuEventElapsedTime_v2) cuEventElapsedTime
    __attribute__((alias("cuEventElapsedTime_v2")));
#endif

CUresult cuEventDestroy(CUevent hEvent)
{
    return stand_in_delete(hEvent);
}
