/* Times the CPU device and the ring against their peers, and prints a Markdown table. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "contenders.h"
#include "devices.h"

enum { MOST_SIZES = 8, MOST_ITEMS = 1 << 30, ITEMS_PER_RING_VALUE = 8, EXIT_USAGE = 2 };

typedef enum scale { EACH_SIZE, FIRST_SIZE, NO_SIZE } scale;

typedef struct row {
    const char *name;
    const char *title;
    const contender *ours, *peer;
    int work;
    scale sizes;
    double target;
    const char *setting; /* for both contenders */
} row;

#define ON_ARRAYS(peer, work) &shoal_on_arrays, &peer##_on_arrays, work, EACH_SIZE

static const row rows[] = {
    {"add-openmp", "block-stride vector add", ON_ARRAYS(openmp, ADD), 0.9, NULL},
    {"reduce-openmp", "block-stride integer reduction", ON_ARRAYS(openmp, REDUCE), 0.9, NULL},
    {"histogram-openmp", "block-stride histogram", ON_ARRAYS(openmp, HISTOGRAM), 0.9, NULL},
    {"add-pocl", "block-stride vector add", ON_ARRAYS(pocl, ADD), 0.9, NULL},
    {"histogram-pocl", "block-stride histogram", ON_ARRAYS(pocl, HISTOGRAM), 3, NULL},
    {"each-add", "vector add, a thread an element", ON_ARRAYS(pocl, ADD_EACH), 1, NULL},
    {"each-reduce", "reduction with barriers (aim 1x)", ON_ARRAYS(pocl, REDUCE_EACH), 0.15, NULL},
    {"each-reduce-256", "reduction with barriers, both in blocks of 256",
     ON_ARRAYS(pocl, REDUCE_EACH), 0.15, "block 256"},
    {"launch", "an empty launch and wait", &shoal_launching, &pocl_launching, 0, NO_SIZE, 5, NULL},
    {"load", "loading a cached program", &shoal_loading, &pocl_loading, 0, NO_SIZE, 1, NULL},
    {"ring-1", "the host ring, one producer", &shoal_passing, &ck_passing, 1, FIRST_SIZE, 1, NULL},
    {"ring-2", "the host ring, two producers", &shoal_passing, &ck_passing, 2, FIRST_SIZE, 1, NULL},
};

enum { ROWS = sizeof rows / sizeof *rows };

typedef struct request {
    bool is_picked[ROWS];
    size_t sizes[MOST_SIZES];
    size_t size_count;
    schedule plan;
    bool is_strict;
} request;

static _Noreturn void explain(FILE *stream, int status)
{
    (void)fputs("Usage: bench/kernels/run.sh [OPTION]... [ROW]...\n"
                "Runs the rows whose names start with a ROW, or all of them.\n"
                "  --items N         elements in an array; may be repeated (default 4194304 and "
                "16777216).\n"
                "                    The rings pass an eighth of the first\n"
                "  --rounds N        samples of each contender (default 9)\n"
                "  --milliseconds N  the least time of a sample (default 50)\n"
                "  --strict          exit with 1 if a target is missed\n"
                "Rows:",
                stream);
    for (size_t i = 0; i < ROWS; i++)
        (void)fprintf(stream, " %s", rows[i].name);
    (void)fputc('\n', stream);
    exit(status);
}

static size_t read_number(const char *text, size_t most)
{
    char *end = NULL;
    unsigned long number = strtoul(text, &end, 10);
    if (*end || number == 0 || number > most) {
        (void)fprintf(stderr, "bench: '%s' is no number from 1 to %zu\n", text, most);
        exit(EXIT_USAGE);
    }
    return number;
}

static void pick_rows(request *asked, const char *prefix)
{
    bool is_known = false;
    for (size_t i = 0; i < ROWS; i++)
        if (strncmp(rows[i].name, prefix, strlen(prefix)) == 0)
            is_known = asked->is_picked[i] = true;
    if (!is_known) {
        (void)fprintf(stderr, "bench: no row's name starts with '%s'\n", prefix);
        explain(stderr, EXIT_USAGE);
    }
}

static request read_request(int argc, char **argv)
{
    static const struct option options[] = {{"items", required_argument, NULL, 'n'},
                                            {"rounds", required_argument, NULL, 'r'},
                                            {"milliseconds", required_argument, NULL, 'm'},
                                            {"strict", no_argument, NULL, 's'},
                                            {"help", no_argument, NULL, 'h'},
                                            {NULL, 0, NULL, 0}};
    request asked = {.sizes = {1 << 22, 1 << 24}, .plan = {.rounds = 9, .sample_seconds = 0.05}};
    for (int option = 0; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'n' && asked.size_count < MOST_SIZES)
            asked.sizes[asked.size_count++] = read_number(optarg, MOST_ITEMS);
        else if (option == 'r')
            asked.plan.rounds = (unsigned)read_number(optarg, MOST_ROUNDS);
        else if (option == 'm')
            asked.plan.sample_seconds = (double)read_number(optarg, 10000) / 1000;
        else if (option == 's')
            asked.is_strict = true;
        else
            explain(option == 'h' ? stdout : stderr, option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
    }
    if (asked.size_count == 0)
        asked.size_count = 2;
    if (optind == argc)
        pick_rows(&asked, "");
    for (int i = optind; i < argc; i++)
        pick_rows(&asked, argv[i]);
    return asked;
}

static void print_time(double seconds)
{
    bool is_short = seconds < 0.9995e-3;
    double value = seconds * (is_short ? 1e6 : 1e3);
    printf(" %.*f %s |", value < 10 ? 2 : value < 100, value, is_short ? "us" : "ms");
}

/* True if the target is met. */
static bool run_row(const row *each, size_t items, schedule plan)
{
    if (each->sizes == FIRST_SIZE)
        items = items / ITEMS_PER_RING_VALUE + (items < ITEMS_PER_RING_VALUE);
    outcome found = compare(each->ours, each->peer, (task){each->work, items, each->setting}, plan);
    printf("| %s |", each->title);
    if (each->sizes != NO_SIZE)
        printf(" %zu", items);
    printf(" | %s%s%s |", each->peer->name, found.setting ? ", " : "",
           found.setting ? found.setting : "");
    print_time(found.seconds[0]);
    print_time(found.seconds[1]);
    bool is_met = found.ratio >= each->target;
    printf(" %.2fx | %.2f to %.2f | %gx | %s |\n", found.ratio, found.lowest, found.highest,
           each->target, is_met ? "met" : "**missed**");
    (void)fflush(stdout);
    return is_met;
}

int main(int argc, char **argv)
{
    request asked = read_request(argc, argv);
    puts("| Work | Items | Peer | shoal | Peer's time | Speed | Range | Target | |\n"
         "|---|---:|---|---:|---:|---:|---:|---:|---|");
    bool all_met = true;
    for (size_t i = 0; i < ROWS; i++) {
        size_t sizes = rows[i].sizes == EACH_SIZE ? asked.size_count : 1;
        for (size_t size = 0; asked.is_picked[i] && size < sizes; size++)
            all_met &= run_row(&rows[i], asked.sizes[size], asked.plan);
    }
    const char *peer = pocl_version();
    printf("\n%s, %u threads, %s%s%s. Medians of %u interleaved rounds, each verified.\n",
           shoal_device_describe(shoal()->device)->name, shoal_default_threads(), shoal_isa(),
           peer ? ", " : "", peer ? peer : "", asked.plan.rounds);
    return all_met || !asked.is_strict ? EXIT_SUCCESS : EXIT_FAILURE;
}
