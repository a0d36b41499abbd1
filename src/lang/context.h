/* What the passes of one translation share: memory, limits, tokens and the way out.
 *
 * All memory is freed together, so a pass that fails jumps straight back to shoal_translate. No
 * input takes long or overflows the stack: loops that could outgrow the input's size spend from one
 * budget, and all recursion counts against one depth. */
#ifndef SHOAL_LANG_CONTEXT_H
#define SHOAL_LANG_CONTEXT_H

#include <setjmp.h>

#include "lang/lang.h"
#include "lang/words.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { MOST_STEPS = 1 << 25, BYTES_A_STEP = 16, MOST_DEPTH = 256, MOST_FILE_BYTES = 1 << 24 };

typedef struct lang_token {
    lang_word *word;
    const char *file;
    uint32_t line;
    uint16_t column; /* from 0 */
    bool starts_line : 1;
    bool follows_space : 1;
    bool is_spent : 1; /* a macro's name met inside that macro, which never expands */
    bool is_built_in : 1;
    bool is_asked : 1; /* from the source's list of kernels */
} lang_token;

typedef struct lang_tokens {
    lang_token *at;
    size_t count, capacity;
} lang_tokens;

/* Ended by a NUL once anything, even "", has been appended. */
typedef struct lang_text {
    char *bytes;
    size_t length, capacity;
} lang_text;

typedef struct lang_file {
    const char *path;
    const char *text;
    size_t length;
    uint64_t device, inode; /* its identity; no real file has inode 0 */
    bool is_built_in;
} lang_file;

typedef struct lang_context {
    shoal_translation translation; /* first, so that releasing it finds the rest */
    const shoal_source *source;
    lang_file main_file; /* read once, since it may be a pipe */
    struct lang_chunk *chunks;
    size_t steps;
    unsigned depth;
    const lang_token *place; /* near the work in hand, for failures that have no better one */
    jmp_buf way_out;
    shoal_status status;

    lang_word **buckets;
    size_t bucket_count, word_count;
    lang_word *nothing; /* the word of KIND_END */
    unsigned counter;   /* __COUNTER__ */
    lang_text warnings;
    lang_text advice;
    lang_text files;
    bool poses_as_nvcc;         /* the CPU defines __CUDACC__ and __CUDA_ARCH__ */
    const lang_token *assembly; /* that the target has been found to lack */
} lang_context;

static inline bool is_for_cxx(const lang_context *context)
{
    return context->source->target == SHOAL_TARGET_CXX ||
           context->source->target == SHOAL_TARGET_CUDA;
}

/* `place` may be NULL. */
_Noreturn void shoal_lang_stop(lang_context *context, shoal_status status, const lang_token *place,
                               const char *format, ...) __attribute__((format(printf, 4, 5)));
#define REFUSE(context, place, ...)                                                                \
    shoal_lang_stop(context, SHOAL_ERROR_COMPILE, place, __VA_ARGS__)
void shoal_lang_warn(lang_context *context, const lang_token *place, const char *message);

static inline void spend(lang_context *context, size_t steps)
{
    context->steps += steps;
    if (context->steps > MOST_STEPS)
        REFUSE(context, context->place,
               "the source is too large once its includes, macros and constants are expanded");
}

static inline void descend(lang_context *context, const lang_token *place)
{
    if (++context->depth > MOST_DEPTH)
        REFUSE(context, place, "includes, macros, expressions or calls nest too deeply here");
}

static inline void ascend(lang_context *context)
{
    context->depth--;
}

/* Zeroed. */
void *shoal_lang_allocate(lang_context *context, size_t bytes) __attribute__((returns_nonnull));
#define NEW_ARRAY(context, type, count)                                                            \
    ((type *)shoal_lang_allocate(context, sizeof(type) * (count)))
#define NEW(context, type) NEW_ARRAY(context, type, 1)
void shoal_lang_free_all(lang_context *context);

/* With a NUL added. */
char *shoal_lang_copy(lang_context *context, const char *text, size_t length);

void shoal_lang_push(lang_context *context, lang_tokens *list, lang_token token);
void shoal_lang_append(lang_context *context, lang_text *text, const char *bytes, size_t length);
void shoal_lang_print(lang_context *context, lang_text *text, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Appends `plain` as the inside of a string literal. */
void shoal_lang_escape(lang_context *context, lang_text *text, const char *plain);

#endif
