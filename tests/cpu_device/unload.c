/* Unloading the shared library while a queue's thread is alive. */
#include <dlfcn.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include <shoal/shoal.h>

#include "support/testing.h"
#include "support/threads.h"

enum { HANG_SECONDS = 120 };

#define FIND(name)                                                                                 \
    __typeof__(shoal_##name) *name = NULL; /* NOLINT(bugprone-macro-parentheses) */                \
    memcpy(&(name), &(void *){dlsym(library, "shoal_" #name)}, sizeof(name))

static void a_queue_that_is_never_released_leaves_no_thread(void **state)
{
    (void)state;
    alarm(HANG_SECONDS);
    void *library = dlopen(LIBRARY_PATH, RTLD_NOW);
    assert_non_null(library);
    FIND(device_open);
    FIND(queue_create);
    FIND(queue_mark);
    FIND(queue_wait);
    shoal_device *device = NULL;
    shoal_queue *queue = NULL;
    shoal_mark *mark = NULL;
    assert_int_equal(device_open("cpu", &device), SHOAL_OK);
    assert_int_equal(queue_create(device, &queue), SHOAL_OK);
    assert_int_equal(count_threads(), 1);
    assert_int_equal(queue_mark(queue, &mark), SHOAL_OK);
    assert_int_equal(queue_wait(queue), SHOAL_OK);

    assert_int_equal(dlclose(library), 0);
    assert_null(dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_NOLOAD));
    /* The kernel lists a thread for a moment after it has been joined. One that was left behind
     * would wake up in unmapped code. */
    while (count_threads() > 1)
        sched_yield();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_queue_that_is_never_released_leaves_no_thread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
