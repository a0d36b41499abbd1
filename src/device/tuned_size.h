/* The sizes that tuning gives to launches which leave them open: those of the trial in progress on
 * this thread, or else the saved ones. Sets of sizes are SHOAL_LAUNCH_ANY_* flags. */
#ifndef SHOAL_DEVICE_TUNED_SIZE_H
#define SHOAL_DEVICE_TUNED_SIZE_H

#include "device/backend.h"

typedef struct shoal_size_trial {
    uint32_t swept;
    uint32_t block, grid; /* 0: as without tuning */
    bool is_saving;       /* each launch saves the sizes that it gets */
    uint32_t used;        /* those of `swept` that a launch has left open */
    bool has_lost_any;    /* saving failed */
} shoal_size_trial;

/* Holds for this thread from now on; NULL for none. Returns the one before. */
shoal_size_trial *shoal_set_size_trial(shoal_size_trial *trial);

/* Replaces the `open` sizes of a plan that has its untuned ones. What is saved is used only if it
 * is within the limits. */
void shoal_use_tuned_sizes(const shoal_launch_size *size, uint32_t open, shoal_launch_plan *plan);

/* After that, once the plan has passed its checks. */
void shoal_note_trial_sizes(const shoal_launch_size *size, uint32_t open,
                            const shoal_launch_plan *plan);

/* Saves those sizes of the plan for launches like it, and says whether that worked. */
bool shoal_save_sizes(const shoal_launch_size *size, uint32_t which, const shoal_launch_plan *plan);

void shoal_forget_tuned_sizes(shoal_kernel *kernel);

#endif
