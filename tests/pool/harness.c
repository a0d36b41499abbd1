#include "harness.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { HANG_SECONDS = 120, NAP_NANOSECONDS = 200000 };

void in_child(void (*body)(void))
{
    (void)fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        /* cmocka's usual way to fail is a longjmp, after which the child would run every test. */
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        (void)signal(SIGSEGV, SIG_DFL);
        alarm(HANG_SECONDS);
        body();
        exit(EXIT_SUCCESS);
    }
    /* The alarm can't end a child whose remaining threads all block it. */
    int status = -1;
    for (time_t start = time(NULL); waitpid(child, &status, WNOHANG) == 0; nap()) {
        if (time(NULL) - start > HANG_SECONDS)
            kill(child, SIGKILL);
    }
    assert_int_equal(status, 0);
}

void run_child_test(void **state)
{
    const child_test *test = *state;
    in_child(test->body);
}

void nap(void)
{
    nanosleep(&(struct timespec){0, NAP_NANOSECONDS}, NULL);
}

void wait_until_at_least(atomic_uint *counter, unsigned value)
{
    while (atomic_load(counter) < value)
        nap();
}

typedef struct meeting {
    unsigned threads;
    shoal_task *task;
    void *context;
    atomic_uint arrived;
} meeting;

static void meet(void *context, size_t index, unsigned worker)
{
    meeting *all = context;
    atomic_fetch_add(&all->arrived, 1);
    wait_until_at_least(&all->arrived, all->threads);
    if (all->task != NULL)
        all->task(all->context, index, worker);
}

void on_each_thread(unsigned threads, shoal_task *task, void *context)
{
    meeting all = {threads, task, context, 0};
    shoal_parallel_for(threads, threads, meet, &all);
    assert_int_equal(atomic_load(&all.arrived), threads);
}

/* Not atomic, so that ThreadSanitizer checks the pool's ordering of memory. */
typedef struct ledger {
    unsigned threads;
    unsigned char *runs;
    struct {
        bool busy;
        size_t least_index;
    } * workers;
} ledger;

static void record(void *context, size_t index, unsigned worker)
{
    ledger *book = context;
    assert_true(worker < book->threads);
    volatile bool *busy = &book->workers[worker].busy;
    assert_false(*busy);
    *busy = true;
    assert_true(index >= book->workers[worker].least_index);
    book->workers[worker].least_index = index + 1;
    book->runs[index]++;
    *busy = false;
}

void check_loop(unsigned threads, size_t count)
{
    ledger book = {threads > 0 ? threads : 1, calloc(count + 1, 1), NULL};
    book.workers = calloc(book.threads, sizeof *book.workers);
    if (book.runs == NULL || book.workers == NULL)
        abort();
    shoal_parallel_for(threads, count, record, &book);
    for (size_t i = 0; i <= count; i++)
        assert_int_equal(book.runs[i], i < count);
    free(book.workers);
    free(book.runs);
}
