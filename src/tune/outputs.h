/* The buffers that tuned work changes: restoring them, and comparing what trials leave in them. */
#ifndef SHOAL_TUNE_OUTPUTS_H
#define SHOAL_TUNE_OUTPUTS_H

#include <shoal/tune.h>

typedef struct shoal_outputs {
    shoal_queue *queue;
    const shoal_tune_buffer *buffers;
    size_t count;
    double tolerance;
    char *initial;   /* the buffers' bytes, one after another */
    char *reference; /* the same, as the first trial to be compared left them */
    char *actual;    /* room for the largest */
    bool has_reference;
    char reason[160];
} shoal_outputs;

/* Copies the buffers. The first four fields are set, and the rest zero. Call shoal_free_outputs
 * whatever the result. */
shoal_status shoal_keep_outputs(shoal_outputs *outputs);
void shoal_free_outputs(shoal_outputs *outputs);

/* Both wait for the queue. The second rejects the trial if its output differs. */
shoal_status shoal_restore_outputs(const shoal_outputs *outputs);
shoal_status shoal_compare_outputs(shoal_outputs *outputs, shoal_trial *trial);

#endif
