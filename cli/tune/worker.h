/* The process that runs a search's candidates. One may crash, hang, overwrite memory or wreck a
 * driver's context: the worker is then replaced, and the search goes on with all that it knows. So
 * the search's own process must load no driver, which a child could not use. */
#ifndef SHOAL_CLI_TUNE_WORKER_H
#define SHOAL_CLI_TUNE_WORKER_H

#include <sys/types.h>

#include "trials.h"

enum { SAID_BYTES = 1 << 14 };

typedef struct worker {
    const search_space *space;
    pid_t process; /* 0 while there is none */
    int socket;
    int log; /* its standard error */
    work_reply reply;
    bool is_late;
    char said[SAID_BYTES]; /* during the latest order */
} worker;

/* Starts a worker if need be, and returns the reply's code. After EXIT_SYSTEM, which a crash or
 * passing `seconds` (0: no limit) also gives, the worker is gone. */
int ask_worker(worker *hand, order_kind kind, const int64_t *choice, double seconds);

void stop_worker(worker *hand);

#endif
