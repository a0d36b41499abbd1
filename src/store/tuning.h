/* Saved results of tuning: a few named numbers for one subject on one device and driver.
 * docs/tune.md has the file's format.
 *
 * Nothing here is fatal or sets shoal_last_error. A file that is absent, damaged, of an unknown
 * version or for something else reads as empty, as all do with SHOAL_TUNED=0. Numbers that are read
 * are still only hints: check them against the device's limits before using them. */
#ifndef SHOAL_STORE_TUNING_H
#define SHOAL_STORE_TUNING_H

#include <shoal/device.h>

#include "store/hash.h"

enum { SHOAL_TUNING_ENTRIES = 64, SHOAL_TUNING_NAME_BYTES = 64, SHOAL_TUNING_NUMBERS = 6 };

typedef struct shoal_tuning_entry {
    char name[SHOAL_TUNING_NAME_BYTES];
    size_t count;
    int64_t numbers[SHOAL_TUNING_NUMBERS];
} shoal_tuning_entry;

/* The oldest entry comes first. {0} is an empty one. */
typedef struct shoal_tuning {
    size_t count;
    shoal_tuning_entry entries[SHOAL_TUNING_ENTRIES];
} shoal_tuning;

typedef struct shoal_tuning_subject {
    const shoal_device_info *device;
    const char *name;  /* "sort", "kernel add" */
    shoal_digest code; /* of what was timed, so that a change makes the results stale; or zeros */
} shoal_tuning_subject;

/* This opens a file: read once, and again only when shoal_tuning_generation has changed. */
void shoal_tuning_read(const shoal_tuning_subject *subject, shoal_tuning *tuning);

/* Adds `changes` to what is saved, in one step, and says whether that worked. */
bool shoal_tuning_save(const shoal_tuning_subject *subject, const shoal_tuning *changes);

/* Starts at 1, and grows whenever this process saves. One atomic load. */
uint64_t shoal_tuning_generation(void);

/* The first number of that entry, or `fallback`. */
int64_t shoal_tuning_get(const shoal_tuning *tuning, const char *name, int64_t fallback);

/* False for one that is empty, too long, or has '=' or a control character. */
bool shoal_is_tuning_name(const char *name);

/* Replaces the entry of that name, or else adds one, in place of the oldest if need be. False for a
 * wrong name or `count`. */
bool shoal_tuning_set(shoal_tuning *tuning, const char *name, const int64_t *numbers, size_t count);

#endif
