/* Hand-offs. A thread's atomics release the clock of its last fence at their addresses, and whoever
 * reads there with an atomic or a volatile acquires it. */
#include "base/arithmetic.h"
#include "check/run/run.h"

/* What has been released at an address, either for all, or for the block that has a seat. */
typedef struct mailbox {
    uintptr_t address; /* 0 if the entry is free */
    uint64_t seat;
    uint64_t block;
    shoal_clock *clock;
} mailbox;

enum { FOR_ALL = 0, FIRST_CAPACITY = 1 << 10, MOST_MAILBOXES = 1 << 17 };

static mailbox *mailboxes;
static size_t mailbox_count, mailbox_capacity;

/* All further addresses share this, which bounds the memory. It may hide a race, but invents none.
 */
static mailbox overflow;

static mailbox *find_mailbox(uintptr_t address, uint64_t seat)
{
    for (uint64_t i = (address + (seat << 48)) * GOLDEN_RATIO >> 24;; i++) {
        mailbox *box = &mailboxes[i & (mailbox_capacity - 1)];
        if (!box->address || (box->address == address && box->seat == seat))
            return box;
    }
}

static void grow_mailboxes(void)
{
    mailbox *old = mailboxes;
    const size_t old_capacity = mailbox_capacity;
    mailbox_capacity = max_size(2 * old_capacity, FIRST_CAPACITY);
    mailboxes = shoal_run_allocate(mailbox_capacity * sizeof *mailboxes);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].address)
            *find_mailbox(old[i].address, old[i].seat) = old[i];
    shoal_run_free(old, old_capacity * sizeof *old);
}

static void post(uintptr_t address, uint64_t seat, shoal_clock *own, shoal_clock *of_block)
{
    if (!own && !of_block)
        return;
    if (4 * mailbox_count >= 3 * mailbox_capacity)
        grow_mailboxes();
    mailbox *box = find_mailbox(address, seat);
    if (!box->address && mailbox_count == MOST_MAILBOXES) {
        box = &overflow;
        overflow.seat |= seat; /* whether it has any that are for a block */
    } else {
        mailbox_count += !box->address;
        if (seat != FOR_ALL && box->block != shoal_run.block.index)
            shoal_clock_clear(&box->clock);
        *box = (mailbox){address, seat, shoal_run.block.index, box->clock};
    }
    shoal_clock_absorb(&box->clock, of_block);
    shoal_clock_absorb(&box->clock, own);
}

void shoal_release_to(uintptr_t address, bool is_block)
{
    const shoal_block *block = &shoal_run.block;
    const shoal_knowledge *own = &shoal_run.thread->knowledge;
    if (!block->has_knowledge)
        return;
    post(address, is_block ? block->seat : FOR_ALL, own->fenced, block->knowledge.fenced);
    post(address, block->seat, own->fenced_near, block->knowledge.fenced_near);
}

void shoal_acquire_from(uintptr_t address)
{
    if (mailbox_count == 0)
        return;
    shoal_clock **acquired = &shoal_run.thread->knowledge.acquired;
    const mailbox *near = find_mailbox(address, shoal_run.block.seat);
    const mailbox *far = find_mailbox(address, FOR_ALL);
    shoal_clock_absorb(acquired, far->clock);
    if (!far->address || (!near->address && overflow.seat != FOR_ALL))
        shoal_clock_absorb(acquired, overflow.clock);
    if (near->block == shoal_run.block.index)
        shoal_clock_absorb(acquired, near->clock);
    shoal_run.block.has_knowledge |= *acquired != NULL;
}
