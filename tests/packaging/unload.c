/* Loading the shared library, sorting on several threads, and unloading it. */
#include <dirent.h>
#include <dlfcn.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <shoal/shoal.h>

#include <cmocka.h>

enum { KEYS = 1 << 21, ODD_STRIDE = 1234567, ROUNDS = 3, HANG_SECONDS = 120 };

typedef shoal_status sort_function(void *, size_t, shoal_type, const shoal_options *);

static int count_threads(void)
{
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    if (tasks == NULL)
        return -1;
    for (const struct dirent *entry = NULL; (entry = readdir(tasks)) != NULL;)
        count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

static void sort_on_threads(void *library)
{
    static uint32_t keys[KEYS];
    for (uint32_t i = 0; i < KEYS; i++)
        keys[i] = i * ODD_STRIDE % KEYS;
    sort_function *sort = NULL;
    void *symbol = dlsym(library, "shoal_sort");
    assert_non_null(symbol);
    memcpy(&sort, &symbol, sizeof sort);
    assert_int_equal(sort(keys, KEYS, SHOAL_U32, SHOAL_OPTIONS(.threads = 4)), SHOAL_OK);
    for (uint32_t i = 0; i < KEYS; i++)
        assert_int_equal(keys[i], i);
}

/* A fork handler left behind would jump into unmapped memory. */
static void expect_fork_to_work(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void unloading_leaves_nothing_behind(void **state)
{
    (void)state;
    alarm(HANG_SECONDS);
    int own_threads = count_threads();
    for (int round = 0; round < ROUNDS; round++) {
        void *library = dlopen(LIBRARY_PATH, RTLD_NOW);
        assert_non_null(library);
        assert_int_equal(count_threads(), own_threads);
        sort_on_threads(library);
        assert_true(count_threads() > own_threads);
        assert_int_equal(dlclose(library), 0);
        assert_null(dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_NOLOAD));
        /* The kernel lists a thread for a moment after it has been joined. */
        while (count_threads() > own_threads)
            sched_yield();
        expect_fork_to_work();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(unloading_leaves_nothing_behind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
