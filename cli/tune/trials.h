/* What the worker does for the search: all that touches a device. It says why a step failed on
 * standard error, as any command does. */
#ifndef SHOAL_CLI_TUNE_TRIALS_H
#define SHOAL_CLI_TUNE_TRIALS_H

#include "space.h"

typedef enum order_kind {
    ORDER_FACTS,
    ORDER_TRIAL, /* the first that is accepted becomes the reference */
    ORDER_SAVE,
    ORDER_RESULTS /* --print and --save */
} order_kind;

typedef struct work_order {
    order_kind kind;
    int64_t choice[SHOAL_MAX_SWEEPS];
} work_order;

typedef enum trial_step { STEP_BUILD, STEP_OPTIONS, STEP_LAUNCH, STEP_COMPARE } trial_step;

typedef struct work_reply {
    int code;        /* an exit code */
    trial_step step; /* the last that was begun */
    double seconds;
    char kernel[2 * VALUE_BYTES];
    device_facts device;
} work_reply;

/* Carries out the orders that come through the socket until it closes. Results go to `output`, and
 * what kernels print is dropped. */
void serve_orders(const search_space *space, int socket, int output);

#endif
