/* The primitives of <cuda_pipeline.h>. A copy is made at once, so there is nothing to wait for. */
#ifndef SHOAL_PIPELINE
#define SHOAL_PIPELINE

#define SHOAL_COPY_AND_FILL(to, from, bytes, zeros, ...)                                           \
    ((void)memcpy(to, from, (bytes) - (zeros)),                                                    \
     (zeros) ? (void)memset((char *)(to) + (bytes) - (zeros), 0, zeros) : (void)0)
#define __pipeline_memcpy_async(...) SHOAL_COPY_AND_FILL(__VA_ARGS__, 0, 0)
#define __pipeline_commit() ((void)0)
#define __pipeline_wait_prior(pending) ((void)(pending))

#endif
