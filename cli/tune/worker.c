#include "worker.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/diagnostics.h"
#include "cli/kernel/supervise.h"

enum { MILLISECONDS = 1000, DYING_SECONDS = 2 };

static int serve(void *context)
{
    const worker *hand = context;
    const int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    (void)dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    serve_orders(hand->space, hand->socket, output);
    return EXIT_DONE;
}

static _Noreturn void become_worker(worker *hand, pid_t parent)
{
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Crashes are to be expected here, and each would leave a core file. */
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* An earlier result must not stand in for a size that is left open. */
    (void)setenv("SHOAL_TUNED", "0", 1);
    (void)dup2(hand->log, STDERR_FILENO);
    _exit(getppid() == parent ? supervise(serve, hand) : EXIT_SYSTEM);
}

static bool start_worker(worker *hand)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    hand->log = memfd_create("worker", MFD_CLOEXEC);
    (void)fflush(stdout);
    const pid_t parent = getpid();
    const pid_t child = hand->log >= 0 && fcntl(hand->log, F_SETFL, O_APPEND) == 0 ? fork() : -1;
    const int error = errno;
    hand->socket = ends[child == 0];
    (void)close(ends[child != 0]);
    if (child == 0)
        become_worker(hand, parent);
    if (child < 0) {
        (void)close(hand->socket);
        (void)close(hand->log);
    }
    hand->process = child > 0 ? child : 0;
    errno = error;
    return child > 0;
}

static bool has_news(const worker *hand, double seconds)
{
    struct pollfd wanted = {.fd = hand->socket, .events = POLLIN};
    const bool has_limit = seconds > 0 && seconds * MILLISECONDS < INT_MAX - 1;
    int ready = 0;
    do
        ready = poll(&wanted, 1, has_limit ? (int)(seconds * MILLISECONDS) + 1 : -1);
    while (ready < 0 && errno == EINTR);
    return ready != 0;
}

void stop_worker(worker *hand)
{
    if (hand->process == 0)
        return;
    (void)kill(hand->process, SIGKILL);
    while (waitpid(hand->process, NULL, 0) < 0 && errno == EINTR)
        continue;
    /* Its own child, which runs the kernels, dies next. It would disturb the next timing. */
    (void)has_news(hand, DYING_SECONDS);
    (void)close(hand->socket);
    (void)close(hand->log);
    hand->process = 0;
}

static void take_log(worker *hand)
{
    const ssize_t length = pread(hand->log, hand->said, sizeof hand->said - 1, 0);
    hand->said[length > 0 ? length : 0] = '\0';
    if (length > 0 && ftruncate(hand->log, 0) != 0)
        hand->reply.code = EXIT_SYSTEM;
}

int ask_worker(worker *hand, order_kind kind, const int64_t *choice, double seconds)
{
    hand->reply = (work_reply){.code = EXIT_SYSTEM, .step = STEP_LAUNCH};
    hand->said[0] = '\0';
    if (hand->process == 0 && !start_worker(hand))
        return fail(EXIT_SYSTEM, "can't start a process for the kernel: %s", strerror(errno));
    work_order order;
    memset(&order, 0, sizeof order);
    order.kind = kind;
    if (choice != NULL)
        memcpy(order.choice, choice, hand->space->count * sizeof *choice);
    (void)send(hand->socket, &order, sizeof order, MSG_NOSIGNAL);
    hand->is_late = !has_news(hand, seconds);
    if (!hand->is_late)
        (void)recv(hand->socket, &hand->reply, sizeof hand->reply, 0);
    take_log(hand);
    if (hand->reply.code == EXIT_SYSTEM)
        stop_worker(hand);
    return hand->reply.code;
}
