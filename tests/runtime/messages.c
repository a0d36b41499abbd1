/* Messages of any length, such as a compiler's. */
#include <pthread.h>
#include <string.h>

#include "base/status.h"
#include "support/testing.h"

static void every_length_is_kept_whole(void **state)
{
    (void)state;
    shoal_set_error("%s", "");
    for (size_t length = 1; length < 1000; length++) {
        shoal_set_error("%sx", shoal_last_error());
        assert_int_equal(strlen(shoal_last_error()), length);
        assert_int_equal(strspn(shoal_last_error(), "x"), length);
    }
    shoal_set_error("short");
    assert_string_equal(shoal_last_error(), "short");
}

static void *fail_at_length(void *length)
{
    shoal_set_error("%70000s", "");
    *(size_t *)length = strlen(shoal_last_error());
    return NULL;
}

/* The leak checker sees whether the thread's exit frees its text. */
static void a_long_message_is_one_threads(void **state)
{
    (void)state;
    shoal_set_error("%500s", "");
    pthread_t thread;
    size_t length = 0;
    assert_int_equal(pthread_create(&thread, NULL, fail_at_length, &length), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(length, 70000);
    assert_int_equal(strlen(shoal_last_error()), 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_is_kept_whole),
        cmocka_unit_test(a_long_message_is_one_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
