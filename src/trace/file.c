/* Two bytes of the file serve as locks. Each process that traces has a shared one on the first for
 * as long as it lives, so one that finds none knows the contents for an earlier run's. The second
 * is held while writing. The descriptor is never closed: if the library is loaded again, its lock
 * keeps what was traced before. */
#include "trace/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/status.h"
#include "trace/events.h"

enum { PRESENCE_BYTE, WRITING_BYTE };
enum { END_BYTES = sizeof SHOAL_TRACE_END - 1, USUAL_BYTES = 1024, MOST_FILE_BYTES = 1 << 30 };

atomic_bool shoal_trace_is_possible = true;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_started;
static struct {
    char path[PATH_MAX];
    int descriptor;
    struct stat identity;
    off_t most_bytes;
    pid_t named_process;
    int error; /* why the trace stopped, or 0 */
} file = {.descriptor = -1};

static void stop(int error)
{
    file.error = error;
    atomic_store(&shoal_trace_is_possible, false);
}

/* Where a file system has no locks, a single process still gets its trace. */
static void set_lock(off_t byte, short type)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    while (fcntl(file.descriptor, F_OFD_SETLKW, &range) != 0 && errno == EINTR)
        continue;
}

static bool is_alone(void)
{
    struct flock range = {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = PRESENCE_BYTE, .l_len = 1};
    return fcntl(file.descriptor, F_OFD_GETLK, &range) != 0 || range.l_type == F_UNLCK;
}

static bool write_at(off_t offset, const char *text, size_t length)
{
    while (length > 0) {
        ssize_t count = pwrite(file.descriptor, text, length, offset);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return false;
        text += count;
        offset += count;
        length -= (size_t)count;
    }
    return true;
}

/* Never as a standard stream that the program has closed, and might still print to. */
static bool open_path(void)
{
    int opened = open(file.path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, DEFFILEMODE);
    file.descriptor = opened < 0 ? -1 : fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (opened >= 0)
        (void)close(opened);
    if (file.descriptor < 0 || fstat(file.descriptor, &file.identity) != 0)
        return false;
    if (S_ISREG(file.identity.st_mode))
        return true;
    (void)close(file.descriptor);
    errno = ESPIPE;
    return false;
}

/* The program may have closed the descriptor, and have another file under its number. */
static bool is_still_open(void)
{
    struct stat now;
    return fstat(file.descriptor, &now) == 0 && now.st_dev == file.identity.st_dev &&
           now.st_ino == file.identity.st_ino;
}

static bool reopen(void)
{
    if (!open_path())
        return false;
    set_lock(PRESENCE_BYTE, F_RDLCK);
    return true;
}

/* Puts `text`, which ends in SHOAL_TRACE_END, in place of the file's own ending. */
static bool extend(const char *text, size_t length)
{
    static const char empty[] = SHOAL_TRACE_START SHOAL_TRACE_END;
    off_t size = lseek(file.descriptor, 0, SEEK_END);
    bool is_new = size < (off_t)strlen(empty);
    if (is_new)
        size = (off_t)strlen(empty);
    errno = EFBIG;
    if (size + (off_t)length > file.most_bytes || (is_new && !write_at(0, empty, strlen(empty))))
        return false;
    if (write_at(size - END_BYTES, text, length))
        return true;
    int error = errno;
    if (ftruncate(file.descriptor, size) == 0)
        (void)write_at(size - END_BYTES, SHOAL_TRACE_END, END_BYTES);
    errno = error;
    return false;
}

/* The path is made absolute, since the program may change its folder. */
static bool choose_path(const char *name)
{
    shoal_page path = {file.path, sizeof file.path, 0};
    char folder[PATH_MAX];
    if (*name != '/' && getcwd(folder, sizeof folder))
        shoal_put(&path, "%s/", folder);
    const char *field = strstr(name, "%p");
    if (field)
        shoal_put(&path, "%.*s%d", (int)(field - name), name, getpid());
    shoal_put(&path, "%s", field ? field + strlen("%p") : name);
    errno = ENAMETOOLONG;
    return path.length < path.size;
}

static bool begin_file(const char *name)
{
    /* Passing the limit would raise a signal that ends the program. */
    struct rlimit limit;
    bool is_limited = getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < MOST_FILE_BYTES;
    file.most_bytes = is_limited ? (off_t)limit.rlim_cur : MOST_FILE_BYTES;
    if (!choose_path(name) || !open_path())
        return false;
    set_lock(WRITING_BYTE, F_WRLCK);
    bool is_ready =
        (!is_alone() || ftruncate(file.descriptor, 0) == 0) && extend(SHOAL_TRACE_END, END_BYTES);
    int error = errno;
    set_lock(PRESENCE_BYTE, F_RDLCK);
    set_lock(WRITING_BYTE, F_UNLCK);
    errno = error;
    return is_ready;
}

static const char *asked_name(void)
{
    const char *name = secure_getenv("SHOAL_TRACE");
    return name && *name ? name : NULL;
}

typedef struct caller_state {
    int error;
    int cancel_state;
} caller_state;

static caller_state enter(void)
{
    caller_state saved = {errno, 0};
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved.cancel_state);
    (void)pthread_mutex_lock(&lock);
    return saved;
}

static void leave(caller_state saved)
{
    (void)pthread_mutex_unlock(&lock);
    (void)pthread_setcancelstate(saved.cancel_state, &saved.cancel_state);
    errno = saved.error;
}

bool shoal_is_tracing(void)
{
    if (!atomic_load(&has_started)) {
        caller_state saved = enter();
        const char *name = asked_name();
        if (!atomic_load(&has_started) && !(name && begin_file(name)))
            stop(name ? errno : 0);
        atomic_store(&has_started, true);
        leave(saved);
    }
    return atomic_load(&shoal_trace_is_possible);
}

shoal_status shoal_check_trace(void)
{
    if (shoal_is_tracing() || file.error == 0)
        return SHOAL_OK;
    return shoal_fail(SHOAL_ERROR_ARGUMENT, "SHOAL_TRACE names %s, which can't be written: %s",
                      file.path,
                      file.error == ESPIPE ? "it is no regular file" : strerror(file.error));
}

static void append(const shoal_page *page)
{
    if (!is_still_open() && !reopen()) {
        stop(errno);
        return;
    }
    set_lock(WRITING_BYTE, F_WRLCK);
    if (!extend(page->text, page->length))
        stop(errno);
    set_lock(WRITING_BYTE, F_UNLCK);
}

static void name_process(void)
{
    char text[USUAL_BYTES];
    shoal_page page = {text, sizeof text, 0};
    file.named_process = getpid();
    shoal_put_process_name(&page, file.named_process, program_invocation_short_name);
    shoal_put(&page, SHOAL_TRACE_END);
    if (page.length < page.size)
        append(&page);
}

/* Events that there is no memory for are dropped. */
void shoal_trace(void (*put)(shoal_page *page, void *context), void *context)
{
    caller_state saved = enter();
    char usual[USUAL_BYTES];
    shoal_page page = {usual, sizeof usual, 0};
    put(&page, context);
    if (page.length + END_BYTES >= page.size) {
        size_t size = page.length + END_BYTES + 1;
        page = (shoal_page){malloc(size), size, 0};
        if (page.text)
            put(&page, context);
    }
    if (shoal_may_trace() && !file.named_process)
        name_process();
    if (shoal_may_trace() && page.text) {
        shoal_put(&page, SHOAL_TRACE_END);
        append(&page);
    }
    if (page.text != usual)
        free(page.text);
    leave(saved);
}

/* A parent that has yet to call the library opens the file now, so that its children share it. */
static void lock_for_fork(void)
{
    if (asked_name())
        (void)shoal_is_tracing();
    (void)pthread_mutex_lock(&lock);
}

static void unlock_after_fork(void)
{
    (void)pthread_mutex_unlock(&lock);
}

/* Locks belong to an opening of the file, so the child needs its own. */
static void reopen_in_child(void)
{
    int error = errno;
    if (atomic_load(&has_started) && shoal_may_trace() && is_still_open()) {
        int inherited = file.descriptor;
        if (!reopen())
            stop(errno);
        (void)close(inherited);
    }
    file.named_process = 0;
    errno = error;
    unlock_after_fork();
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    (void)pthread_atfork(lock_for_fork, unlock_after_fork, reopen_in_child);
}
