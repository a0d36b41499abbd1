/* What `shoal tune` was asked. The functions return an exit code. */
#ifndef SHOAL_CLI_TUNE_REQUEST_H
#define SHOAL_CLI_TUNE_REQUEST_H

#include "cli/kernel/request.h"

typedef struct tune_request {
    kernel_request launch;
    word_list sweeps;  /* NAME[=VALUE,...] */
    word_list ignored; /* ARG */
    double budget;     /* this and the next are in seconds, and 0 if not given */
    double time_limit;
    const char *config_path;
    shoal_type type; /* for sorts */
    bool has_device, has_memory_kind;
    bool saves;
} tune_request;

int tune_kernel(const tune_request *request);
int tune_sorts(const tune_request *request);

#endif
