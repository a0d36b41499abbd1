/* How near the tuner's pick is to the best of an exhaustive sweep. docs/bench.md has the method. */
#include <stdio.h>
#include <string.h>

#include "sweep.h"

int main(int argc, char **argv)
{
    const char *part = argc > 1 ? argv[1] : "";
    bool has_all = strcmp(part, "all") == 0;
    bool has_kernels = argc == 1 || has_all || strcmp(part, "kernels") == 0;
    bool has_sorts = argc == 1 || has_all || strcmp(part, "sorts") == 0;
    if (argc > 2 || !(has_kernels || has_sorts)) {
        (void)fputs("Usage: bench_tune [kernels | sorts | all]\n", stderr);
        return 2;
    }
    puts("| Work | Device | Tuner tried | Swept | Pick | Best | Pick's speed-up | Pick's time over "
         "the best's | Target |\n|---|---|--:|--:|---|---|--:|--:|---|");
    int misses = 0;
    for (size_t i = 0; i < shoal_device_count(); i++) {
        const shoal_device_info *info = shoal_device_at(i);
        shoal_device *device = NULL;
        must(shoal_device_open(info->selector, &device));
        if (has_kernels)
            misses += judge_kernels(device);
        if (has_sorts && info->backend != SHOAL_BACKEND_CPU)
            misses += judge_sorts(device, has_all);
        shoal_device_release(device);
    }
    printf("\nPicks that missed the target: %d. Every result was verified.\n", misses);
    if (has_sorts && shoal_device_count() == 1)
        puts("SKIPPED the sorts: there is no OpenCL or CUDA device");
    return 0;
}
