/* Linux grants a lease on a file that nobody has open for writing. Whoever opens it so afterwards
 * is held back, and we get SIGIO. */
#include "mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "partial_file.h"

enum { LEAST_MAPPED_BYTES = 4 << 20, EXIT_SYSTEM_FAILURE = 3 };

static struct {
    int descriptor;
    struct stat status;
    char *data;
    size_t shared_size; /* whole pages of the file; the rest is a copy, with the spare bytes */
    size_t size;
} mapping;

static atomic_bool is_shared;

static bool is_unchanged(void)
{
    struct stat now;
    return fstat(mapping.descriptor, &now) == 0 && now.st_size == mapping.status.st_size &&
           now.st_mtim.tv_sec == mapping.status.st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == mapping.status.st_mtim.tv_nsec;
}

/* Other threads may go on reading, since the pages are exchanged in one step. */
static bool replace_by_copy(void)
{
    const size_t size = mapping.shared_size;
    char *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED || !is_unchanged())
        return false;
    memcpy(copy, mapping.data, size);
    return is_unchanged() &&
           mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, mapping.data) != MAP_FAILED;
}

/* The disk has failed, memory has run out, or we were stopped for longer than a writer waits. */
static void give_up(int number)
{
    static const char message[] = "shoal: the input changed or became unreadable while in use\n";
    (void)number;
    io_partial_file_remove();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_SYSTEM_FAILURE);
}

static void let_go(int number)
{
    const int errno_before = errno;
    if (atomic_exchange(&is_shared, false)) {
        if (!replace_by_copy())
            give_up(number);
        (void)fcntl(mapping.descriptor, F_SETLEASE, F_UNLCK);
    }
    if (number == SIGTSTP) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
    errno = errno_before;
}

/* A suspended command couldn't answer a writer, so it lets go first. */
static void catch_signals(void)
{
    struct sigaction action = {.sa_handler = let_go, .sa_flags = SA_RESTART};
    struct sigaction before;
    (void)sigaddset(&action.sa_mask, SIGTSTP);
    (void)sigaction(SIGIO, &action, NULL);
    if (sigaction(SIGTSTP, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        (void)sigaction(SIGTSTP, &action, NULL);
    action.sa_handler = give_up;
    (void)sigaction(SIGBUS, &action, NULL);
}

/* A lease doesn't hold back other machines. */
static bool is_local(int descriptor)
{
    struct statfs system;
    if (fstatfs(descriptor, &system) != 0)
        return false;
    switch ((uint32_t)system.f_type) {
    case EXT4_SUPER_MAGIC:
    case XFS_SUPER_MAGIC:
    case BTRFS_SUPER_MAGIC:
    case TMPFS_MAGIC:
    case OVERLAYFS_SUPER_MAGIC: return true;
    default: return false;
    }
}

static bool map_leased_file(void)
{
    const size_t file_size = (size_t)mapping.status.st_size;
    const size_t tail_size = file_size % (size_t)sysconf(_SC_PAGESIZE);
    mapping.shared_size = file_size - tail_size;
    mapping.size = file_size + IO_SPARE_BYTES;
    mapping.data = mmap(NULL, mapping.size, PROT_READ, MAP_PRIVATE, mapping.descriptor, 0);
    if (mapping.data == MAP_FAILED)
        return false;
    char *tail = mapping.data + mapping.shared_size;
    if (mmap(tail, tail_size + IO_SPARE_BYTES, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED &&
        pread(mapping.descriptor, tail, tail_size, (off_t)mapping.shared_size) ==
            (ssize_t)tail_size)
        return true;
    (void)munmap(mapping.data, mapping.size);
    return false;
}

/* The file is opened anew, or a lease on standard input could outlive us. */
static bool lease_and_map(const io_input *input)
{
    char path[sizeof "/proc/self/fd/-2147483648"];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", input->descriptor);
    mapping.descriptor = open(path, O_RDONLY);
    if (mapping.descriptor < 0)
        return false;
    catch_signals();
    if (fcntl(mapping.descriptor, F_SETLEASE, F_RDLCK) == 0 &&
        fstat(mapping.descriptor, &mapping.status) == 0 &&
        (size_t)mapping.status.st_size == input->expected_size && map_leased_file())
        return true;
    (void)close(mapping.descriptor);
    return false;
}

bool io_map_input(io_input *input, io_bytes *bytes)
{
    if (input->expected_size < LEAST_MAPPED_BYTES || !is_local(input->descriptor) ||
        lseek(input->descriptor, 0, SEEK_CUR) != (off_t)input->offset)
        return false;
    /* A writer's signal waits until there is a mapping to copy. */
    sigset_t writer_signal;
    (void)sigemptyset(&writer_signal);
    (void)sigaddset(&writer_signal, SIGIO);
    (void)pthread_sigmask(SIG_BLOCK, &writer_signal, NULL);
    const bool is_mapped = lease_and_map(input);
    is_shared = is_mapped;
    (void)pthread_sigmask(SIG_UNBLOCK, &writer_signal, NULL);
    if (!is_mapped)
        return false;
    *bytes = (io_bytes){mapping.data, input->expected_size};
    (void)lseek(input->descriptor, (off_t)bytes->size, SEEK_SET);
    input->offset = bytes->size;
    input->has_ended = true;
    return true;
}

void io_unmap_input(void)
{
    /* Another thread may still be making the copy, so a copy lasts until the program ends. */
    if (!atomic_exchange(&is_shared, false))
        return;
    (void)munmap(mapping.data, mapping.size);
    (void)close(mapping.descriptor);
}
