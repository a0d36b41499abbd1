/* Running a trial in a child process, on copies of the buffers. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check/bits.h"
#include "check/trial.h"
#include "device/cpu/loader.h"
#include "device/cpu/stacks.h"

/* Half of such a slot is as far as a 32-bit index of 16-byte elements goes. */
#ifndef WIDEST_SLOT_SHIFT
#define WIDEST_SLOT_SHIFT 37
#endif

static shoal_status fail_for_memory(void)
{
    return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to check this launch; try a smaller input");
}

static void *map(void *place, size_t bytes, int protection, int flags)
{
    void *start = mmap(place, bytes, protection, MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

static void *map_shared(size_t bytes)
{
    return map(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED);
}

static size_t bytes_with_margins(const shoal_area *area)
{
    return round_up(area->size, SHOAL_MARGIN_BYTES) + 2 * SHOAL_MARGIN_BYTES;
}

/* Narrower slots serve where addresses are scarce, as under `ulimit -v` or a sanitizer. */
static bool reserve_slots(shoal_check_trial *trial)
{
    size_t largest = 0;
    for (size_t i = 0; i < trial->area_count; i++)
        largest = max_size(largest, bytes_with_margins(&trial->areas[i]));
    const unsigned least = bit_width(largest) + 1;
    for (unsigned shift = least > WIDEST_SLOT_SHIFT ? least : WIDEST_SLOT_SHIFT;; shift -= 4) {
        trial->slot_shift = shift > least ? shift : least;
        trial->slots = map(NULL, trial->area_count << trial->slot_shift, PROT_NONE, MAP_PRIVATE);
        if (trial->slots || shift <= least)
            return trial->slots != NULL;
    }
}

/* The child fills the copies. Those that it only reads are its own, and so quicker to make. */
static bool map_copies(shoal_check_trial *trial)
{
    for (size_t i = 0; i < trial->area_count; i++) {
        shoal_area *area = &trial->areas[i];
        const bool comes_back = area->buffer && !area->is_const;
        char *middle = trial->slots + ((2 * i + 1) << (trial->slot_shift - 1));
        if (!map(middle, bytes_with_margins(area), PROT_READ | PROT_WRITE,
                 MAP_FIXED | (comes_back ? MAP_SHARED : MAP_PRIVATE)))
            return false;
        area->copy = middle + SHOAL_MARGIN_BYTES;
        if (comes_back && !(area->touched = map_shared(bytes_for_bits(area->size))))
            return false;
    }
    for (size_t i = 0; i < trial->plan->kernel->info->parameter_count; i++) {
        const int area = trial->area_of[i];
        trial->words[i] = trial->plan->values[i].as.offset +
                          (area == SHOAL_NO_AREA ? 0 : (uintptr_t)trial->areas[area].copy);
    }
    return true;
}

static shoal_status explain(const shoal_check_trial *trial, int status)
{
    switch (trial->log->outcome) {
    case SHOAL_OUT_OF_MEMORY: return fail_for_memory();
    case SHOAL_OUT_OF_STAMPS:
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "the launch has more than 2^36 blocks and barriers, too many to check");
    case SHOAL_DIED:
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
            return fail_for_memory();
        return shoal_fail(SHOAL_ERROR_DEVICE, "the check was ended early (%s)",
                          WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "for no known cause");
    default: return SHOAL_OK;
    }
}

/* If the caller ignores SIGCHLD or reaps every child, the wait still lasts until the child ends. */
static shoal_status fork_and_wait(const shoal_check_trial *trial)
{
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0)
        return shoal_fail(errno == ENOMEM ? SHOAL_ERROR_MEMORY : SHOAL_ERROR_DEVICE,
                          "can't start a process for the check: %s", strerror(errno));
    if (child == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            (void)kill(getpid(), SIGKILL);
        shoal_run_as_child(trial);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return explain(trial, status);
}

static shoal_status run_once(shoal_check_trial *trial)
{
    /* Not in the child, where another thread may have left a sanitizer's allocator locked. */
    const shoal_module *module = trial->program->module;
    if (!shoal_can_have_storage(module->storage_bytes))
        return fail_for_memory();
    (void)module->prepare_thread();

    trial->stacks = shoal_take_stacks(threads_of(trial->plan), 0);
    trial->log = map_shared(sizeof *trial->log);
    if (!trial->stacks || !trial->log || !reserve_slots(trial) || !map_copies(trial))
        return fail_for_memory();
    /* A cancelled caller would leave the child behind. */
    int cancel_state = 0;
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    shoal_status status = fork_and_wait(trial);
    (void)pthread_setcancelstate(cancel_state, &cancel_state);
    return status;
}

shoal_status shoal_run_trial(shoal_check_trial *trial)
{
    RETURN_IF_FAILED(run_once(trial));
    if (trial->log->outcome != SHOAL_WROTE_TO_CONST)
        return SHOAL_OK;
    shoal_end_trial(trial);
    for (size_t i = 0; i < trial->area_count; i++)
        trial->areas[i].is_const = false;
    return run_once(trial);
}

void shoal_end_trial(shoal_check_trial *trial)
{
    for (size_t i = 0; i < trial->area_count; i++) {
        shoal_area *area = &trial->areas[i];
        if (area->touched)
            (void)munmap(area->touched, bytes_for_bits(area->size));
        area->touched = NULL;
    }
    if (trial->slots)
        (void)munmap(trial->slots, trial->area_count << trial->slot_shift);
    if (trial->log)
        (void)munmap(trial->log, sizeof *trial->log);
    if (trial->stacks)
        shoal_return_stacks(trial->stacks, 0);
    trial->slots = NULL;
    trial->log = NULL;
    trial->stacks = NULL;
}
