#include "base/status.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A sentence fits here, so that a lack of memory can be reported. Of a longer message, such as a
 * compiler's, this has the start, and the heap the whole. */
static _Thread_local char message[SHOAL_MESSAGE_BYTES];

/* Its destructor is libc's own free, which is still there after this library is unloaded. */
static pthread_key_t long_message_key;
static _Atomic bool has_key;

static void make_key(void)
{
    has_key = pthread_key_create(&long_message_key, free) == 0;
}

static char *long_message(void)
{
    return has_key ? pthread_getspecific(long_message_key) : NULL;
}

static void keep_long_message(char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, make_key);
    free(long_message());
    if (!has_key || pthread_setspecific(long_message_key, text) != 0)
        free(text);
}

__attribute__((destructor)) static void delete_key(void)
{
    if (!has_key)
        return;
    keep_long_message(NULL);
    has_key = false;
    (void)pthread_key_delete(long_message_key);
}

void shoal_set_error(const char *format, ...)
{
    char start[SHOAL_MESSAGE_BYTES] = "";
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(start, sizeof start, format, arguments);
    va_end(arguments);

    char *whole = length >= SHOAL_MESSAGE_BYTES ? malloc((size_t)length + 1) : NULL;
    if (whole) {
        va_start(arguments, format);
        (void)vsnprintf(whole, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    memcpy(message, start, sizeof message);
    if (whole || long_message())
        keep_long_message(whole);
}

void shoal_set_last_error(const char *text)
{
    shoal_set_error("%s", text ? text : "");
}

const char *shoal_last_error(void)
{
    const char *whole = long_message();
    return whole ? whole : message;
}

void shoal_save_error(shoal_saved_error *saved)
{
    memcpy(saved->start, message, sizeof message);
    saved->whole = long_message();
    if (saved->whole)
        (void)pthread_setspecific(long_message_key, NULL);
}

shoal_status shoal_restore_error(const shoal_saved_error *saved, shoal_status outcome)
{
    if (outcome != SHOAL_OK) {
        free(saved->whole);
        return outcome;
    }
    memcpy(message, saved->start, sizeof message);
    if (saved->whole || long_message())
        keep_long_message(saved->whole);
    return SHOAL_OK;
}
