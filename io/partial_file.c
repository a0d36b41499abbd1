#include "partial_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static char partial_path[PATH_MAX + 64];
static volatile sig_atomic_t partial_exists;

void io_partial_file_remove(void)
{
    if (partial_exists)
        (void)unlink(partial_path);
    partial_exists = 0;
}

static void remove_and_end(int number)
{
    io_partial_file_remove();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void catch_ending_signals(const sigset_t *all_signals)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU};
    const struct sigaction action = {.sa_handler = remove_and_end, .sa_mask = *all_signals};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        struct sigaction before;
        /* A signal that is ignored, as under nohup, stays so. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            (void)sigaction(numbers[i], &action, NULL);
    }
}

int io_partial_file_create(const char *folder, mode_t mode)
{
    /* Signals wait while the file exists and the flag doesn't say so yet. */
    sigset_t all_signals;
    sigset_t mask_before;
    (void)sigfillset(&all_signals);
    (void)pthread_sigmask(SIG_BLOCK, &all_signals, &mask_before);
    catch_ending_signals(&all_signals);

    /* mkstemp would do, but it can't give a new file the mode that the umask and ACLs ask for. */
    int descriptor = -1;
    unsigned attempt = 0;
    do {
        (void)snprintf(partial_path, sizeof partial_path, "%sshoal-%d-%u.partial", folder,
                       (int)getpid(), attempt++);
        descriptor = open(partial_path, O_WRONLY | O_CREAT | O_EXCL, mode);
    } while (descriptor < 0 && errno == EEXIST);
    partial_exists = descriptor >= 0;

    (void)pthread_sigmask(SIG_SETMASK, &mask_before, NULL);
    return descriptor;
}

const char *io_partial_file_path(void)
{
    return partial_path;
}

void io_partial_file_adopt(const char *path)
{
    (void)snprintf(partial_path, sizeof partial_path, "%s", path);
    partial_exists = 1;
    sigset_t all_signals;
    (void)sigfillset(&all_signals);
    catch_ending_signals(&all_signals);
}

bool io_partial_file_rename(const char *path)
{
    if (rename(partial_path, path) != 0)
        return false;
    partial_exists = 0;
    return true;
}
