/* A launch that leaves its block open is right for any, so a saved block serves launches of about
 * the same size. How many blocks are right can depend on the problem in ways that tuning can't see,
 * so a saved grid serves only the very problem on which its output was compared.
 *
 * A kernel's file is read at its first open launch, and again after this process has saved. */
#include "device/tuned_size.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "device/program.h"
#include "store/tuning.h"

enum { NEAR_FACTOR = 4, SUBJECT_BYTES = 200 };

typedef enum measure { BY_ITEMS, BY_BLOCKS, BY_PROBLEM, MEASURE_COUNT } measure;

static const char *const measure_names[MEASURE_COUNT] = {"items", "blocks", "problem"};

typedef struct tuned_launch {
    measure measure;
    uint64_t amount; /* for a problem, its digest */
    uint32_t shared_bytes;
    uint32_t block[3];
    uint32_t grid[3]; /* for a problem */
} tuned_launch;

typedef struct shoal_tuned_sizes {
    struct shoal_tuned_sizes *older; /* other threads may still be reading it */
    uint64_t generation;
    size_t count;
    tuned_launch launches[];
} shoal_tuned_sizes;

static _Thread_local shoal_size_trial *current_trial;

shoal_size_trial *shoal_set_size_trial(shoal_size_trial *trial)
{
    shoal_size_trial *before = current_trial;
    current_trial = trial;
    return before;
}

/* Without #line and empty lines, so that neither the file's path nor a comment matters. */
static void hash_code(shoal_hash *hash, const char *text)
{
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        text += strspn(text, " \t");
        length = strcspn(text, "\n");
        if (length > 0 && strncmp(text, "#line ", strlen("#line ")) != 0)
            shoal_hash_bytes(hash, text, length + 1);
    }
}

static shoal_tuning_subject subject_of(const shoal_launch_plan *plan, char name[SUBJECT_BYTES])
{
    const shoal_program *program = plan->program;
    shoal_hash hash;
    shoal_hash_begin(&hash);
    hash_code(&hash, program->translation->text);
    shoal_hash_text(&hash, plan->kernel->info->name);
    shoal_hash_number(&hash, program->flags);
    shoal_hash_text(&hash, program->compiler);
    for (char *const *flag = program->compiler_flags; *flag; flag++)
        shoal_hash_text(&hash, *flag);
    (void)snprintf(name, SUBJECT_BYTES, "kernel %s", plan->kernel->info->name);
    return (shoal_tuning_subject){&program->device->info, name, shoal_hash_digest(&hash)};
}

/* Its integers and the lengths of its buffers, and its block unless that is open too. */
static uint64_t problem_of(const shoal_launch_plan *plan, uint32_t open)
{
    shoal_hash hash;
    shoal_hash_begin(&hash);
    if (!(open & SHOAL_LAUNCH_ANY_BLOCK))
        shoal_hash_bytes(&hash, plan->block, sizeof plan->block);
    for (size_t i = 0; i < plan->kernel->info->parameter_count; i++) {
        const shoal_parameter_info *parameter = plan->kernel->info->parameters[i];
        const shoal_value *value = &plan->values[i];
        if (parameter->flags & SHOAL_PARAMETER_POINTER)
            shoal_hash_number(&hash, value->buffer ? value->buffer->size - value->as.offset : 0);
        else if (parameter->type < SHOAL_F16)
            shoal_hash_number(&hash, value->as.offset);
    }
    shoal_digest digest = shoal_hash_digest(&hash);
    uint64_t problem = 0;
    memcpy(&problem, digest.bytes, sizeof problem);
    return problem;
}

static uint64_t volume(const uint32_t sizes[3])
{
    return (uint64_t)sizes[0] * sizes[1] * sizes[2];
}

/* With the grid open it is a problem. */
static tuned_launch describe(const shoal_launch_size *size, const shoal_launch_plan *plan,
                             uint32_t open)
{
    tuned_launch launch = {BY_ITEMS, size->items, size->shared_bytes, {0}, {0}};
    memcpy(launch.block, plan->block, sizeof launch.block);
    if (open & SHOAL_LAUNCH_ANY_GRID) {
        launch.measure = BY_PROBLEM;
        launch.amount = problem_of(plan, open);
        memcpy(launch.grid, plan->grid, sizeof launch.grid);
    } else if (!size->items) {
        launch.measure = BY_BLOCKS;
        launch.amount = volume(plan->grid);
    }
    return launch;
}

/* "MEASURE AMOUNT shared BYTES = BLOCK... [GRID...]" */
static void write_launch(const tuned_launch *launch, shoal_tuning *tuning)
{
    char name[SHOAL_TUNING_NAME_BYTES];
    (void)snprintf(name, sizeof name, "%s %" PRIu64 " shared %" PRIu32,
                   measure_names[launch->measure], launch->amount, launch->shared_bytes);
    const int64_t numbers[] = {launch->block[0], launch->block[1], launch->block[2],
                               launch->grid[0],  launch->grid[1],  launch->grid[2]};
    shoal_tuning_set(tuning, name, numbers, launch->measure == BY_PROBLEM ? 6 : 3);
}

/* Moves past "WORD NUMBER". */
static bool take_number(const char **text, const char *word, uint64_t *number)
{
    if (strncmp(*text, word, strlen(word)) != 0)
        return false;
    char *end = NULL;
    *number = strtoull(*text + strlen(word), &end, 10);
    *text = end;
    return true;
}

static bool read_sizes(const shoal_tuning_entry *entry, const shoal_launch_plan *plan,
                       tuned_launch *launch)
{
    const shoal_device_info *device = &plan->program->device->info;
    if (entry->count != (launch->measure == BY_PROBLEM ? 6U : 3U))
        return false;
    for (size_t i = 0; i < entry->count; i++) {
        uint64_t most = i < 3 ? min_size(device->max_block[i], plan->kernel->max_block_threads)
                              : min_size(device->max_grid[i - 3], UINT32_MAX);
        if (entry->numbers[i] < 1 || (uint64_t)entry->numbers[i] > most)
            return false;
        (i < 3 ? launch->block : launch->grid)[i % 3] = (uint32_t)entry->numbers[i];
    }
    return volume(launch->block) <= plan->kernel->max_block_threads;
}

static bool read_launch(const shoal_tuning_entry *entry, const shoal_launch_plan *plan,
                        tuned_launch *launch)
{
    const char *rest = entry->name;
    *launch = (tuned_launch){0};
    while (launch->measure < MEASURE_COUNT &&
           !take_number(&rest, measure_names[launch->measure], &launch->amount))
        launch->measure++;
    uint64_t shared_bytes = 0;
    if (launch->measure == MEASURE_COUNT || !take_number(&rest, " shared", &shared_bytes))
        return false;
    launch->shared_bytes = (uint32_t)shared_bytes;
    return *rest == '\0' && read_sizes(entry, plan, launch);
}

static shoal_tuned_sizes *read_saved(const shoal_launch_plan *plan, uint64_t generation)
{
    shoal_tuning *tuning = malloc(sizeof *tuning);
    if (!tuning)
        return NULL;
    char name[SUBJECT_BYTES];
    shoal_tuning_subject subject = subject_of(plan, name);
    shoal_tuning_read(&subject, tuning);
    shoal_tuned_sizes *saved = calloc(1, sizeof *saved + tuning->count * sizeof(tuned_launch));
    for (size_t i = 0; saved && i < tuning->count; i++)
        saved->count += read_launch(&tuning->entries[i], plan, &saved->launches[saved->count]);
    if (saved)
        saved->generation = generation;
    free(tuning);
    return saved;
}

/* Without memory to read them, there are none. */
static const shoal_tuned_sizes *saved_sizes(const shoal_launch_plan *plan)
{
    static const shoal_tuned_sizes none;
    shoal_kernel *kernel = &plan->program->kernels[plan->kernel->index];
    uint64_t generation = shoal_tuning_generation();
    shoal_tuned_sizes *saved = atomic_load_explicit(&kernel->tuned, memory_order_acquire);
    if (saved && saved->generation == generation)
        return saved;
    shoal_tuned_sizes *fresh = read_saved(plan, generation);
    if (!fresh)
        return &none;
    do
        fresh->older = saved;
    while (!atomic_compare_exchange_weak(&kernel->tuned, &saved, fresh));
    return fresh;
}

void shoal_forget_tuned_sizes(shoal_kernel *kernel)
{
    for (shoal_tuned_sizes *saved = atomic_load(&kernel->tuned), *older; saved; saved = older) {
        older = saved->older;
        free(saved);
    }
}

/* The one of the nearest amount. A problem must be the same. */
static const tuned_launch *find_like(const shoal_tuned_sizes *saved, const tuned_launch *wanted)
{
    const tuned_launch *nearest = NULL;
    double least = NEAR_FACTOR;
    for (size_t i = 0; i < saved->count; i++) {
        const tuned_launch *launch = &saved->launches[i];
        if (launch->measure != wanted->measure || launch->shared_bytes != wanted->shared_bytes)
            continue;
        if (launch->amount == wanted->amount)
            return launch;
        double factor = (double)max_size(launch->amount, wanted->amount) /
                        (double)max_size(min_size(launch->amount, wanted->amount), 1);
        if (wanted->measure != BY_PROBLEM && factor <= least) {
            nearest = launch;
            least = factor;
        }
    }
    return nearest;
}

static bool use_saved_grid(const shoal_tuned_sizes *saved, const shoal_launch_size *size,
                           uint32_t open, shoal_launch_plan *plan)
{
    tuned_launch wanted = describe(size, plan, open);
    const tuned_launch *found = find_like(saved, &wanted);
    if (!found)
        return false;
    memcpy(plan->block, found->block, sizeof plan->block);
    memcpy(plan->grid, found->grid, sizeof plan->grid);
    return true;
}

/* On another number of items a block must not add what the untuned one has none of: threads to
 * spare, which a kernel without a test of its index doesn't survive, or too many blocks. */
static bool suits(const tuned_launch *found, uint64_t items, const shoal_launch_plan *plan)
{
    uint64_t threads = volume(found->block);
    uint64_t most = min_size(plan->program->device->info.max_grid[0], UINT32_MAX);
    return divide_up(items, threads) <= most &&
           (items == found->amount || items % threads == 0 || items % volume(plan->block) != 0);
}

static void use_saved(const shoal_launch_size *size, uint32_t open, shoal_launch_plan *plan)
{
    const shoal_tuned_sizes *saved = saved_sizes(plan);
    if (saved->count == 0 ||
        ((open & SHOAL_LAUNCH_ANY_GRID) && use_saved_grid(saved, size, open, plan)))
        return;
    tuned_launch wanted = describe(size, plan, SHOAL_LAUNCH_ANY_BLOCK);
    const tuned_launch *found = open & SHOAL_LAUNCH_ANY_BLOCK ? find_like(saved, &wanted) : NULL;
    if (found && suits(found, size->items, plan))
        memcpy(plan->block, found->block, sizeof plan->block);
}

void shoal_use_tuned_sizes(const shoal_launch_size *size, uint32_t open, shoal_launch_plan *plan)
{
    shoal_size_trial *trial = current_trial;
    uint32_t swept = trial ? open & trial->swept : 0;
    if (!swept) {
        use_saved(size, open, plan);
        return;
    }
    trial->used |= swept;
    if ((swept & SHOAL_LAUNCH_ANY_BLOCK) && trial->block)
        memcpy(plan->block, (uint32_t[3]){trial->block, 1, 1}, sizeof plan->block);
    if ((swept & SHOAL_LAUNCH_ANY_GRID) && trial->grid)
        memcpy(plan->grid, (uint32_t[3]){trial->grid, 1, 1}, sizeof plan->grid);
}

static bool is_saved(const shoal_tuned_sizes *saved, const tuned_launch *launch)
{
    const tuned_launch *found = find_like(saved, launch);
    return found && found->amount == launch->amount &&
           memcmp(found->block, launch->block, sizeof found->block) == 0 &&
           memcmp(found->grid, launch->grid, sizeof found->grid) == 0;
}

static void add_change(const shoal_launch_size *size, uint32_t open, const shoal_launch_plan *plan,
                       shoal_tuning *changes)
{
    tuned_launch launch = describe(size, plan, open);
    if (!is_saved(saved_sizes(plan), &launch))
        write_launch(&launch, changes);
}

bool shoal_save_sizes(const shoal_launch_size *size, uint32_t which, const shoal_launch_plan *plan)
{
    shoal_tuning *changes = calloc(1, sizeof *changes);
    if (!changes)
        return false;
    if (which & SHOAL_LAUNCH_ANY_BLOCK)
        add_change(size, SHOAL_LAUNCH_ANY_BLOCK, plan, changes);
    /* The grid serves a launch that names this block, and one that leaves it open if it may. */
    if (which & SHOAL_LAUNCH_ANY_GRID)
        add_change(size, SHOAL_LAUNCH_ANY_GRID, plan, changes);
    if ((which & SHOAL_LAUNCH_ANY_GRID) &&
        (shoal_open_sizes(size, plan->kernel) & SHOAL_LAUNCH_ANY_BLOCK))
        add_change(size, SHOAL_LAUNCH_ANY_BLOCK | SHOAL_LAUNCH_ANY_GRID, plan, changes);
    char name[SUBJECT_BYTES];
    shoal_tuning_subject subject = subject_of(plan, name);
    bool succeeded = changes->count == 0 || shoal_tuning_save(&subject, changes);
    free(changes);
    return succeeded;
}

void shoal_note_trial_sizes(const shoal_launch_size *size, uint32_t open,
                            const shoal_launch_plan *plan)
{
    shoal_size_trial *trial = current_trial;
    if (trial && trial->is_saving && (open & trial->swept))
        trial->has_lost_any |= !shoal_save_sizes(size, open & trial->swept, plan);
}
