/* The CPU device's in-order queues. */
#ifndef SHOAL_DEVICE_CPU_QUEUE_H
#define SHOAL_DEVICE_CPU_QUEUE_H

#include <pthread.h>

#include "device/backend.h"

/* The start of each kind of queued work. */
typedef struct shoal_command {
    struct shoal_command *next;
    shoal_status (*run)(struct shoal_command *self);
    void (*discard)(struct shoal_command *self); /* afterwards: releases all that it holds */
} shoal_command;

typedef enum shoal_runner_state {
    SHOAL_RUNNER_NONE,
    SHOAL_RUNNER_AWAKE, /* it will look at the queue unasked */
    SHOAL_RUNNER_ASLEEP,
    SHOAL_RUNNER_RETIRED /* it has yet to be joined */
} shoal_runner_state;

typedef struct shoal_cpu_queue {
    shoal_queue base;
    struct shoal_cpu_queue *next, **link; /* in the list of all queues */
    shoal_command *first, **end;          /* those not yet started */
    uint64_t submitted, finished;
    bool is_running, is_closing;
    bool was_interrupted; /* by a fork */
    pthread_cond_t progress, work;
    shoal_runner_state runner_state;
    pthread_t runner;
} shoal_cpu_queue;

/* Takes the command over. Returns a ticket for shoal_wait_for_ticket. */
uint64_t shoal_submit(shoal_queue *base, shoal_command *command);

/* Returns when that command and those before it are done, and runs them if nobody else is. */
void shoal_wait_for_ticket(shoal_queue *base, uint64_t ticket);

shoal_status shoal_cpu_open_queue(shoal_queue *base, const void *native);
shoal_status shoal_cpu_wait(shoal_queue *queue);
void shoal_cpu_close_queue(shoal_queue *base);

#endif
