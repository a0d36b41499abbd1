/* shoal devices */
#include <inttypes.h>
#include <stdio.h>

#include "arguments.h"
#include "diagnostics.h"
#include "json.h"
#include "subcommands.h"

static const char help[] =
    "Usage: shoal devices [--json]\n"
    "\n"
    "Lists the devices that can run kernels, each under the selector that --device\n"
    "takes. For a back end that can't, it says why, and what to install.\n"
    "\n"
    "Options:\n"
    "      --json  print JSON, with sizes in bytes\n"
    "  -h, --help  show this help\n"
    "\n"
    "Examples:\n"
    "  shoal devices\n"
    "  shoal devices --json | jq -r '.devices[].selector'\n";

enum { JSON_VERSION = 1 };

static const char *const backend_names[] = {
    [SHOAL_BACKEND_CPU] = "cpu", [SHOAL_BACKEND_OPENCL] = "opencl", [SHOAL_BACKEND_CUDA] = "cuda"};

static const char *const kind_names[] = {
    [SHOAL_DEVICE_CPU] = "cpu", [SHOAL_DEVICE_GPU] = "gpu", [SHOAL_DEVICE_OTHER] = "other"};

static const struct {
    uint32_t flag;
    const char *name;
} features[] = {
    {SHOAL_FEATURE_F64, "f64"},
    {SHOAL_FEATURE_ATOMICS_64, "atomics-64"},
    {SHOAL_FEATURE_WARPS, "warps"},
    {SHOAL_FEATURE_SHARED_MEMORY, "shared-memory"},
};

static void print_features(uint32_t flags, const char *quote)
{
    const char *separator = "";
    for (size_t i = 0; i < sizeof features / sizeof features[0]; i++) {
        if (flags & features[i].flag) {
            printf("%s%s%s%s", separator, quote, features[i].name, quote);
            separator = ", ";
        }
    }
}

static void print_bytes(const char *before, uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < sizeof units / sizeof units[0]; unit++)
        amount /= 1024;
    printf("%s%.*g %s", before, amount < 100 ? 3 : 4, amount, units[unit]);
}

static void print_device(const shoal_device_info *info)
{
    printf("%-9s %s\n", info->selector, info->name);
    printf("  kind      %s, %" PRIu32 " core%s\n", kind_names[info->kind], info->cores,
           info->cores == 1 ? "" : "s");
    printf("  driver    %s\n", info->driver);
    print_bytes("  memory    ", info->memory);
    print_bytes(", in buffers of up to ", info->max_buffer);
    printf("\n  block     up to %" PRIu32 " threads (%" PRIu32 " x %" PRIu32 " x %" PRIu32 ")",
           info->max_block_threads, info->max_block[0], info->max_block[1], info->max_block[2]);
    print_bytes(" and ", info->max_block_memory);
    printf("\n  features  %s", info->features == 0 ? "none" : "");
    print_features(info->features, "");
    putchar('\n');
}

static void print_text(void)
{
    for (size_t i = 0; i < shoal_device_count(); i++) {
        printf("%s", i == 0 ? "" : "\n");
        print_device(shoal_device_at(i));
    }
    for (shoal_backend backend = SHOAL_BACKEND_CPU; backend <= SHOAL_BACKEND_CUDA; backend++) {
        if (shoal_backend_status(backend) != SHOAL_OK)
            printf("\n%-9s can't run kernels: %s\n", backend_names[backend], shoal_last_error());
    }
}

static void print_json_device(const shoal_device_info *info)
{
    print_json_string("\n    {\"selector\": ", info->selector);
    print_json_string(", \"name\": ", info->name);
    print_json_string(", \"driver\": ", info->driver);
    print_json_string(",\n     \"backend\": ", backend_names[info->backend]);
    print_json_string(", \"kind\": ", kind_names[info->kind]);
    printf(", \"cores\": %" PRIu32 ", \"memory\": %" PRIu64 ", \"max_buffer\": %" PRIu64,
           info->cores, info->memory, info->max_buffer);
    printf(",\n     \"max_block_memory\": %" PRIu64 ", \"max_block_threads\": %" PRIu32,
           info->max_block_memory, info->max_block_threads);
    printf(", \"max_block\": [%" PRIu32 ", %" PRIu32 ", %" PRIu32 "]", info->max_block[0],
           info->max_block[1], info->max_block[2]);
    printf(",\n     \"max_grid\": [%" PRIu64 ", %" PRIu64 ", %" PRIu64 "], \"features\": [",
           info->max_grid[0], info->max_grid[1], info->max_grid[2]);
    print_features(info->features, "\"");
    printf("]}");
}

static void print_json(void)
{
    printf("{\n  \"version\": %d,\n  \"devices\": [", JSON_VERSION);
    for (size_t i = 0; i < shoal_device_count(); i++) {
        printf("%s", i == 0 ? "" : ",");
        print_json_device(shoal_device_at(i));
    }
    printf("\n  ],\n  \"backends\": [");
    for (shoal_backend backend = SHOAL_BACKEND_CPU; backend <= SHOAL_BACKEND_CUDA; backend++) {
        const bool is_available = shoal_backend_status(backend) == SHOAL_OK;
        printf("%s\n    {\"name\": \"%s\", \"available\": %s",
               backend == SHOAL_BACKEND_CPU ? "" : ",", backend_names[backend],
               json_bool(is_available));
        if (!is_available)
            print_json_string(", \"reason\": ", shoal_last_error());
        putchar('}');
    }
    printf("\n  ]\n}\n");
}

int devices_command(int argc, char **argv)
{
    enum { OPTION_JSON = FIRST_LONG_OPTION };
    static const struct option options[] = {
        {"help", no_argument, NULL, 'h'},
        {"json", no_argument, NULL, OPTION_JSON},
        {NULL, 0, NULL, 0},
    };
    void (*print)(void) = print_text;
    for (int option; (option = next_option(argc, argv, ":h", options)) != OPTIONS_END;) {
        switch (option) {
        case 'h': (void)fputs(help, stdout); return EXIT_DONE;
        case OPTION_JSON: print = print_json; break;
        default: return EXIT_BAD_INPUT;
        }
    }
    if (optind < argc)
        return fail_usage("unexpected argument '%s'", argv[optind]);
    print();
    return EXIT_DONE;
}
