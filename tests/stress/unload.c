/* The jobs as a plug-in that uses the shared library, which is loaded and unloaded with it. */
#include <dlfcn.h>
#include <sched.h>
#include <string.h>

#include "stress/shortage.h"
#include "support/home.h"
#include "support/threads.h"

enum { HANG_SECONDS = 120, ROUNDS = 3 };

static void load_work_and_unload(void)
{
    void *plugin = dlopen(PLUGIN_PATH, RTLD_NOW);
    assert_non_null(plugin);
    void (*run)(void) = NULL;
    memcpy(&run, &(void *){dlsym(plugin, "run_all_jobs_once")}, sizeof run);
    run();
    assert_true(count_threads() > 1);
    assert_int_equal(dlclose(plugin), 0);
    assert_null(dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_NOLOAD));
    while (count_threads() > 1) /* the kernel lists a thread for a moment after it is joined */
        sched_yield();
}

/* The C library keeps some memory from its first use. */
static void unloading_gives_everything_back(void **state)
{
    (void)state;
    alarm(HANG_SECONDS);
    setenv("SHOAL_THREADS", "4", 1);
    load_work_and_unload();
    const holdings before = count_holdings();
    for (int round = 1; round < ROUNDS; round++)
        load_work_and_unload();
    const holdings after = count_holdings();
    assert_int_equal(after.blocks, before.blocks);
    assert_int_equal(after.mapped_bytes, before.mapped_bytes);
    assert_int_equal(after.files, before.files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(unloading_gives_everything_back)};
    return cmocka_run_group_tests(tests, enter_new_home, remove_home);
}
