/* The settings that are searched for a kernel, and the launch that a choice among them makes. A
 * choice has, for each setting, the index of a value or AS_GIVEN; for a size it may also have
 * UNTUNED, as if its option were left out. Functions return an exit code. */
#ifndef SHOAL_CLI_TUNE_SPACE_H
#define SHOAL_CLI_TUNE_SPACE_H

#include <string.h>

#include "request.h"

enum { UNTUNED = -2, AS_GIVEN = -1, MOST_VALUES = 64, VALUE_BYTES = 128 };

typedef enum setting_kind { SETS_BLOCK, SETS_GRID, SETS_MEMORY, SETS_MACRO } setting_kind;

typedef struct setting {
    setting_kind kind;
    char name[VALUE_BYTES / 2];
    size_t count;
    char words[MOST_VALUES][VALUE_BYTES]; /* NAME=VALUE */
    uint32_t sizes[MOST_VALUES][3];       /* of a block or a grid */
    bool has_usual_values;
} setting;

static inline bool is_size(const setting *one)
{
    return one->kind == SETS_BLOCK || one->kind == SETS_GRID;
}

typedef struct search_space {
    const tune_request *request;
    size_t count;
    setting settings[SHOAL_MAX_SWEEPS];
} search_space;

/* What the usual values depend on. */
typedef struct device_facts {
    char selector[32], name[VALUE_BYTES];
    bool has_two_memories;
    uint32_t max_block_threads;
    size_t block_count, grid_count;
    int64_t blocks[SHOAL_MAX_USUAL_VALUES], grids[SHOAL_MAX_USUAL_VALUES];
} device_facts;

/* The first reads --sweep into a zeroed space, and the second adds what that leaves open. */
int read_sweeps(search_space *space, const tune_request *request);
void complete_space(search_space *space, const device_facts *device);

const setting *find_setting(const search_space *space, setting_kind kind);

/* Only the sizes and the memory kind of the request that a choice makes. */
void choose_launch(const search_space *space, const int64_t *choice, kernel_request *launch);

/* A whole request, which borrows from the space's. Free its definitions.words, and nothing else. */
int make_request(const search_space *space, const int64_t *choice, kernel_request *made);

/* What the command line alone gives a setting, as a value of it; "" if nothing. */
void spell_given(const search_space *space, const setting *one, char text[VALUE_BYTES]);

/* The same for any value that a choice may have for it. */
void spell_choice(const search_space *space, const setting *one, int64_t value,
                  char text[VALUE_BYTES]);

/* "256" or "16x16", with another letter than 'x' if need be. */
void spell_sizes(const uint32_t sizes[3], char between, char text[VALUE_BYTES]);

static inline const char *value_of_setting(const setting *one, int64_t index)
{
    return one->words[index] + strlen(one->name) + 1;
}

/* Whether two choices build the same program. */
bool have_same_macros(const search_space *space, const int64_t *choice, const int64_t *other);

#endif
