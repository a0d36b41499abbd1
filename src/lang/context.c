#include "lang/context.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/status.h"

/* Under AddressSanitizer each part is an allocation of its own, so that overruns show. */
#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_BYTES = 0 };
#else
enum { CHUNK_BYTES = 1 << 16 };
#endif
enum { MESSAGE_BYTES = 1024 };

typedef struct lang_chunk {
    struct lang_chunk *next;
    size_t used, size;
    alignas(max_align_t) char bytes[];
} lang_chunk;

void shoal_lang_stop(lang_context *context, shoal_status status, const lang_token *place,
                     const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (place && place->file)
        shoal_set_error("%s:%u: error: %s", place->file, place->line, message);
    else
        shoal_set_error("%s", message);
    context->status = status;
    longjmp(context->way_out, 1);
}

void shoal_lang_warn(lang_context *context, const lang_token *place, const char *message)
{
    shoal_lang_print(context, &context->warnings, "%s:%u: warning: %s\n", place->file, place->line,
                     message);
}

void *shoal_lang_allocate(lang_context *context, size_t bytes)
{
    spend(context, 1 + bytes / BYTES_A_STEP);
    bytes = round_up(bytes, alignof(max_align_t));
    lang_chunk *chunk = context->chunks;
    if (!chunk || bytes > chunk->size - chunk->used) {
        size_t size = max_size(bytes, CHUNK_BYTES);
        chunk = calloc(1, sizeof *chunk + size);
        if (!chunk)
            shoal_lang_stop(context, SHOAL_ERROR_MEMORY, NULL, "no memory to read a kernel");
        chunk->next = context->chunks;
        chunk->size = size;
        context->chunks = chunk;
    }
    chunk->used += bytes;
    return chunk->bytes + chunk->used - bytes;
}

void shoal_lang_free_all(lang_context *context)
{
    while (context->chunks) {
        lang_chunk *chunk = context->chunks;
        context->chunks = chunk->next;
        free(chunk);
    }
}

static void *copy_with_room(lang_context *context, const void *bytes, size_t used, size_t room)
{
    void *copy = shoal_lang_allocate(context, room);
    return used ? memcpy(copy, bytes, used) : copy;
}

char *shoal_lang_copy(lang_context *context, const char *text, size_t length)
{
    return copy_with_room(context, text, length, length + 1);
}

void shoal_lang_push(lang_context *context, lang_tokens *list, lang_token token)
{
    spend(context, 1);
    if (list->count == list->capacity) {
        list->capacity = max_size(4, 2 * list->count);
        list->at = copy_with_room(context, list->at, list->count * sizeof token,
                                  list->capacity * sizeof token);
    }
    list->at[list->count++] = token;
}

/* Lengthens the text, and returns the new part for the caller to fill. */
static char *extend(lang_context *context, lang_text *text, size_t length)
{
    spend(context, length / BYTES_A_STEP);
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 1;
        text->bytes = copy_with_room(context, text->bytes, text->length, text->capacity);
    }
    text->length += length;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - length;
}

void shoal_lang_append(lang_context *context, lang_text *text, const char *bytes, size_t length)
{
    memcpy(extend(context, text, length), bytes, length);
}

void shoal_lang_print(lang_context *context, lang_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = extend(context, text, length);
    va_start(arguments, format);
    (void)vsnprintf(room, length + 1, format, arguments);
    va_end(arguments);
}

void shoal_lang_escape(lang_context *context, lang_text *text, const char *plain)
{
    for (; *plain; plain++) {
        spend(context, 1);
        if (*plain == '"' || *plain == '\\')
            shoal_lang_append(context, text, "\\", 1);
        if ((unsigned char)*plain < ' ')
            shoal_lang_print(context, text, "\\%03o", (unsigned)*plain);
        else
            shoal_lang_append(context, text, plain, 1);
    }
}
