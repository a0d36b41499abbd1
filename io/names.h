/* The keys that a user asks to sort by, and finding them among columns or fields. */
#ifndef SHOAL_IO_NAMES_H
#define SHOAL_IO_NAMES_H

#include "error.h"
#include "span.h"

enum { IO_MOST_KEYS = 64 };

typedef enum io_kind { IO_KIND_UNSAID, IO_KIND_TEXT, IO_KIND_NUMBER, IO_KIND_DATE } io_kind;

typedef struct io_key {
    io_span name;   /* or a number from 1, with '#' before it if it must not be taken for a name */
    bool is_quoted; /* it is a name, even if it looks like a number */
    bool is_descending;
    io_kind kind;
} io_key;

typedef struct io_names {
    const char *file;     /* for messages */
    const char *noun;     /* "column" or "field" */
    const io_span *names; /* NULL if there are only numbers */
    size_t count;
    bool is_latin1;
} io_names;

/* The number that a key spells, or 0 if it spells none. */
size_t io_number_in_key(const io_key *key);

/* Whether io_find_key would accept `name` for the key. */
bool io_key_names(const io_key *key, io_span name, bool is_latin1);

/* Finds the one name that fits best: exactly, else in any letter case, else without regard to
 * blanks, underscores and hyphens. Failing that, the key may be a number. A leading '-' is never
 * dropped from the key, since it may be meant as a direction. */
bool io_find_key(const io_names *known, const io_key *key, size_t *index, io_error *error);

/* Ends a message with a list of the names. */
void io_append_names(const io_names *known, io_error *error);

#endif
