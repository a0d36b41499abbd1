/* Plays the scene that its argument names, for test_trace.py to read the trace of. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <shoal/shoal.h>

enum { N = 4, CROWD = 4, SORTS = 200 };

static void demand(bool holds)
{
    if (!holds) {
        (void)fprintf(stderr, "failed; the last error is \"%s\"\n", shoal_last_error());
        _exit(1);
    }
}

static void sort_once(void)
{
    int32_t keys[N] = {3, 1, 2, 0};
    errno = EDOM;
    demand(shoal_sort(keys, N, SHOAL_I32, NULL) == SHOAL_OK && keys[0] == 0 && keys[3] == 3);
    demand(errno == EDOM && !*shoal_last_error());
}

static void sort_often(void)
{
    for (int i = 0; i < SORTS; i++)
        sort_once();
}

static int compare(const void *a, const void *b, void *context)
{
    (void)context;
    return memcmp(a, b, 1);
}

static void call_everything(void)
{
    const shoal_type type = SHOAL_I32;
    int32_t keys[N] = {0};
    int32_t out[N] = {0};
    const size_t offsets[] = {0, N};
    size_t length = 0;
    bool is_sorted = false;
    const shoal_field field = {.type = type};
    const shoal_column column = {.keys = keys, .type = type};
    const shoal_sorted_run run = {.keys = keys, .n = N};
    demand(!shoal_sort(keys, N, type, NULL) && !shoal_argsort(keys, N, type, out, type, NULL) &&
           !shoal_sort_pairs(keys, N, type, out, sizeof *out, NULL) &&
           !shoal_argsort_first(keys, N, type, 1, out, type, NULL) &&
           !shoal_select(keys, N, type, offsets, 1, out, NULL) &&
           !shoal_is_sorted(keys, N, type, &is_sorted, NULL) &&
           !shoal_sorted_until(keys, N, type, &length, NULL) &&
           !shoal_search(keys, N, type, keys, 1, SHOAL_BEFORE_EQUAL, out, type, NULL) &&
           !shoal_merge(&run, 1, type, out, NULL, 0, NULL) &&
           !shoal_sort_records(keys, N, sizeof *keys, &field, 1, NULL) &&
           !shoal_argsort_columns(&column, 1, N, out, type, NULL) &&
           !shoal_sort_with(keys, N, sizeof *keys, compare, NULL, NULL) &&
           !shoal_sort_rows(keys, 2, 2, type, NULL) &&
           !shoal_argsort_rows(keys, 2, 2, type, out, type, NULL) &&
           !shoal_argsort_first_rows(keys, 2, 2, type, 1, out, type, NULL) &&
           !shoal_sort_segments(keys, N, type, offsets, 1, NULL) &&
           !shoal_argsort_segments(keys, N, type, offsets, 1, out, type, NULL) &&
           !shoal_argsort_first_segments(keys, N, type, offsets, 1, 1, out, type, NULL));

    /* No handle is released. */
    static shoal_device *device;
    static shoal_queue *queue;
    static shoal_buffer *a;
    static shoal_buffer *b;
    demand(!shoal_device_open("cpu", &device) && !shoal_queue_create(device, &queue) &&
           !shoal_buffer_create(device, sizeof keys, SHOAL_MEMORY_DEVICE, keys, &a) &&
           !shoal_buffer_create(device, sizeof keys, SHOAL_MEMORY_DEVICE, keys, &b) &&
           !shoal_buffer_sort(queue, a, 0, N, type, NULL) &&
           !shoal_buffer_sort_pairs(queue, a, 0, N, type, b, 0, sizeof *keys, NULL) &&
           !shoal_buffer_argsort(queue, a, 0, N, type, b, 0, type, NULL) &&
           !shoal_queue_wait(queue) && !shoal_buffer_fill(queue, a, 0, 0, 1));
}

static void *sort_on_thread(void *unused)
{
    sort_often();
    return unused;
}

static void join_child(pid_t child)
{
    int status = -1;
    demand(waitpid(child, &status, 0) == child && status == 0);
}

static pid_t fork_to(void (*scene)(void))
{
    pid_t child = fork();
    if (child == 0) {
        scene();
        _exit(0);
    }
    return child;
}

static void fork_in_turn(void)
{
    join_child(fork_to(sort_once));
    join_child(fork_to(sort_once));
}

static void crowd(void)
{
    pthread_t threads[CROWD];
    pid_t children[CROWD];
    sort_once();
    for (int i = 0; i < CROWD; i++) {
        children[i] = fork_to(sort_often);
        demand(pthread_create(&threads[i], NULL, sort_on_thread, NULL) == 0);
    }
    for (int i = 0; i < CROWD; i++) {
        demand(pthread_join(threads[i], NULL) == 0);
        join_child(children[i]);
    }
}

static shoal_queue *shared_queue;
static shoal_buffer *shared_buffer;

static void fill_and_wait(void)
{
    demand(!shoal_buffer_fill(shared_queue, shared_buffer, 0, 0, 1) &&
           !shoal_queue_wait(shared_queue));
}

static void fork_with_work_unread(void)
{
    shoal_device *device = NULL;
    shoal_mark *mark = NULL;
    double seconds = 0;
    demand(!shoal_device_open("cpu", &device) && !shoal_queue_create(device, &shared_queue) &&
           !shoal_buffer_create(device, 2, SHOAL_MEMORY_DEVICE, NULL, &shared_buffer) &&
           !shoal_buffer_fill(shared_queue, shared_buffer, 0, 0, 2) &&
           !shoal_queue_mark(shared_queue, &mark) && !shoal_mark_seconds(mark, mark, &seconds));
    shoal_mark_release(mark);
    join_child(fork_to(fill_and_wait));
    fill_and_wait();
}

static void load_twice(void)
{
    for (int i = 0; i < 2; i++) {
        void *library = dlopen(LIBRARY_PATH, RTLD_NOW);
        void *symbol = library ? dlsym(library, "shoal_sort") : NULL;
        shoal_status (*sort)(void *, size_t, shoal_type, const shoal_options *) = NULL;
        demand(symbol != NULL);
        memcpy(&sort, &symbol, sizeof sort);
        demand(!sort((int32_t[N]){0}, N, SHOAL_I32, NULL) && dlclose(library) == 0);
    }
    fork_in_turn();
}

static void become_a_daemon(void)
{
    enum { FILES = 32 };
    sort_once();
    for (int file = STDERR_FILENO + 1; file < FILES; file++)
        (void)close(file);
    for (int file = STDERR_FILENO + 1; file < FILES; file++)
        demand(open("own", O_RDWR | O_CREAT, S_IRUSR | S_IWUSR) >= 0);
    demand(chdir("/") == 0);
    sort_once();
}

static void get_killed(void)
{
    sort_once();
    (void)raise(SIGKILL);
}

static void sort_and_ask(void)
{
    sort_often();
    if (shoal_environment_status() != SHOAL_OK)
        puts(shoal_last_error());
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"everything", call_everything}, {"crowd", crowd},
                  {"forks", fork_in_turn},         {"queue", fork_with_work_unread},
                  {"loads", load_twice},           {"daemon", become_a_daemon},
                  {"killed", get_killed},          {"ask", sort_and_ask}};
    for (size_t i = 0; argc == 2 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            return 0;
        }
    }
    return 2;
}
