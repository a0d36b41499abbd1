/* Keys and pairs against CUB. On a device that isn't CUDA's, shoal runs alone. */
#include <cstring>

#include "cub_sort.h"
#include "ours.h"

namespace
{

/* The two contenders' arrays and scratch, and one array more for all else. */
uint64_t bytes_needed(const work &job)
{
    return job.n * sizeof(uint32_t) * (job.has_values ? 9 : 5);
}

void benchmark(const settings &chosen)
{
    const device_handle ours = open_device(chosen.device);
    const shoal_device_info *info = shoal_device_describe(ours.get());
    for (const bool has_values : {false, true}) {
        work job = {SHOAL_U32, size_t{1} << chosen.log_keys, has_values};
        while (bytes_needed(job) > info->memory)
            job.n /= 2;
        contenders all;
        all.push_back(our_buffer_sort(ours.get(), job, SHOAL_ALGORITHM_AUTO));
        if (info->backend == SHOAL_BACKEND_CUDA)
            all.push_back(cub_sort(std::stoi(std::strchr(info->selector, ':') + 1), job));
        race({has_values ? "pairs" : "keys", 0.8, 1.1}, info->name, job, all, chosen.rounds);
    }
}

} // namespace

int main(int argc, char **argv)
{
    return run_benchmark(argc, argv, {"cuda", 28, 3}, benchmark);
}
