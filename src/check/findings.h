/* The list of findings, and putting a trial's sightings into it. */
#ifndef SHOAL_CHECK_FINDINGS_H
#define SHOAL_CHECK_FINDINGS_H

#include "check/trial.h"

enum { SHOAL_MOST_BLOCK_SIZES = 4, SHOAL_MOST_RANGES = 1000 };

/* A finding and what it points to. */
typedef struct shoal_kept_finding {
    shoal_finding finding;
    shoal_party parties[2];
    const shoal_party *party_list[2];
    shoal_range *ranges;
    char *texts[16];
    size_t text_count;
    bool is_incomplete; /* memory ran out */
} shoal_kept_finding;

struct shoal_findings {
    shoal_kept_finding **each;
    size_t count;
    uint32_t block_threads[SHOAL_MOST_BLOCK_SIZES];
};

/* A text that lasts as long as the finding. If memory runs out it is "", and the finding is marked.
 */
__attribute__((format(printf, 2, 3))) const char *shoal_keep_text(shoal_kept_finding *kept,
                                                                  const char *format, ...);
void shoal_free_finding(shoal_kept_finding *kept);

/* Whether two are at the same line, of the same kind, and in the same array. */
bool shoal_are_alike(const shoal_finding *a, const shoal_finding *b);

/* Takes `kept` over, which may be NULL for lack of memory. It is dropped if one like it is there.
 */
shoal_status shoal_add_finding(shoal_findings *findings, shoal_kept_finding *kept);

/* These are in wording.c, and give NULL if memory ran out. With `tells_size`, the text says which
 * block size was being tried. */
shoal_kept_finding *shoal_word_sighting(const shoal_check_trial *trial,
                                        const shoal_sighting *sighting, bool tells_size);

/* Takes the ranges over. */
shoal_kept_finding *shoal_word_unwritten(const shoal_launch_plan *plan, size_t parameter,
                                         shoal_range *ranges, size_t range_count, size_t unwritten,
                                         size_t elements, bool tells_size);

/* Bytes in an element of a pointer parameter, or 0 if that is not known. */
size_t shoal_element_size(const shoal_parameter_info *parameter);

#endif
