/* How much memory shoal sort may use, and where its temporary files go. */
#include <linux/magic.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "diagnostics.h"
#include "io/parallel.h"
#include "io/spill.h"
#include "sort.h"

enum {
    KIB = 1 << 10,
    MIB = 1 << 20,
    LEAST_BUDGET = KIB,
    /* The most scratch that the library takes for a thread. A few come on top of the budget. */
    THREAD_BYTES = 8 * MIB,
    UNCHARGED_THREADS = 2,
    /* Address space for the program and the stacks of its first threads. */
    RESERVED_ADDRESSES = 64 * MIB
};

/* Returns the bytes that a unit stands for, or 0. */
static double unit_of(const char *text)
{
    static const char letters[] = "kmgt";
    if (strcmp(text, "%") == 0)
        return (double)shoal_memory_limit() / 100;
    if (*text == '\0' || strcasecmp(text, "b") == 0)
        return 1;
    const char *letter = strchr(letters, io_lower(*text++));
    if (letter == NULL ||
        (*text != '\0' && strcasecmp(text, "b") != 0 && strcasecmp(text, "ib") != 0))
        return 0;
    return (double)((uint64_t)KIB << 10 * (letter - letters));
}

bool parse_memory(const char *text, size_t *bytes)
{
    const size_t digits = strspn(text, "0123456789.");
    if (text[digits] == '^' || text[digits] == 'e') {
        uint64_t count = 0;
        const bool succeeded = parse_count("--memory", text, LEAST_BUDGET, PTRDIFF_MAX, &count);
        *bytes = count;
        return succeeded;
    }
    char *end = NULL;
    const double size = strtod(text, &end) * unit_of(text + digits + (text[digits] == ' '));
    if (end != text + digits || size < LEAST_BUDGET || size >= (double)PTRDIFF_MAX) {
        fail_usage("--memory needs a size of at least 1K, such as 500M, 1.5G or 25%%, not '%s'",
                   text);
        return false;
    }
    *bytes = (size_t)size;
    return true;
}

/* What the system could give without swapping, or SIZE_MAX if it doesn't say. */
static size_t available_memory(void)
{
    static const char name[] = "MemAvailable:";
    char text[256] = "";
    FILE *file = fopen("/proc/meminfo", "re");
    if (file != NULL) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        (void)fclose(file);
    }
    const char *found = strstr(text, name);
    return found != NULL ? strtoull(found + strlen(name), NULL, 10) * KIB : SIZE_MAX;
}

static size_t limit_on_addresses(void)
{
    struct rlimit all = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = all;
    (void)getrlimit(RLIMIT_AS, &all);
    (void)getrlimit(RLIMIT_DATA, &data);
    return io_least(all.rlim_cur, data.rlim_cur);
}

/* Addresses run out sooner than memory: stacks count in full, and so does room to grow. */
static size_t default_budget(size_t addresses)
{
    const size_t of_memory = io_least(shoal_memory_limit() / 2, available_memory() / 4 * 3);
    const size_t of_addresses = (addresses - io_least(addresses, RESERVED_ADDRESSES)) / 3;
    return io_most(io_least(of_memory, of_addresses), MIB);
}

static bool lies_in_memory(const char *folder)
{
    struct statfs system;
    return statfs(folder, &system) == 0 && system.f_type == TMPFS_MAGIC;
}

static const char *default_folder(void)
{
    const char *named = getenv("TMPDIR");
    if (named != NULL && *named != '\0')
        return named;
    return lies_in_memory("/tmp") && access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

/* Threads may take up to a quarter of the budget. */
static void charge_threads(uint32_t *threads, size_t *budget)
{
    const size_t wanted = *threads > 0 ? *threads : shoal_default_threads();
    *threads = (uint32_t)io_least(wanted, UNCHARGED_THREADS + *budget / 4 / THREAD_BYTES);
    *budget -= (*threads - io_least(*threads, UNCHARGED_THREADS)) * THREAD_BYTES;
}

int settle_budget(sort_request *asked)
{
    io_budget *budget = &asked->budget;
    const size_t addresses = limit_on_addresses();
#ifdef M_ARENA_MAX
    /* Each further arena would reserve 64 MiB of them. */
    if (addresses != RLIM_INFINITY)
        (void)mallopt(M_ARENA_MAX, 1);
#endif
    if (!asked->has_memory)
        budget->bytes = default_budget(addresses);
    charge_threads(&asked->table.sort.threads, &budget->bytes);
    asked->table.budget = budget;
    if (budget->folder == NULL) {
        budget->folder = default_folder();
        return EXIT_DONE;
    }
    /* A wrong folder shows at once, and not only on the day that the input is large. */
    io_error error;
    io_spill *trial = io_spill_open(budget, &error);
    const int code = trial != NULL ? EXIT_DONE : fail_io(&error);
    io_spill_close(trial);
    return code;
}
