/* The conformance suite: what every device must do, checked through the public interface. */
#ifndef SHOAL_CONFORMANCE_SUITE_H
#define SHOAL_CONFORMANCE_SUITE_H

#include <shoal/shoal.h>

typedef enum conformance_outcome {
    CONFORMANCE_PASSED,
    CONFORMANCE_FAILED,
    CONFORMANCE_SKIPPED
} conformance_outcome;

/* Names are "TOPIC/CASE". `detail` says why a case failed or was skipped, and is else "". */
typedef struct conformance_listener {
    void *context;
    bool (*begin)(void *context, const char *name); /* false leaves the case out */
    void (*end)(void *context, const char *name, conformance_outcome outcome, const char *detail);
} conformance_listener;

/* Two cases redirect standard output or error, so no other thread may print meanwhile. A
 * listener that leaves out every case needs no device. */
void conformance_run(shoal_device *device, const conformance_listener *listener);

#endif
