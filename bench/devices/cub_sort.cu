/* CUB at its quickest: double buffers, so that it may leave the result in either, and all memory
 * allocated beforehand. */
#include <cub/device/device_radix_sort.cuh>
#include <stdexcept>

#include "cub_sort.h"

namespace
{

void need_cuda(cudaError_t status)
{
    if (status != cudaSuccess)
        throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

class radix_sort : public contender
{
  public:
    explicit radix_sort(const work &wanted) : job(wanted)
    {
        for (int side = 0; side < 2; side++) {
            keys.d_buffers[side] = static_cast<uint32_t *>(allocate(bytes()));
            if (job.has_values)
                values.d_buffers[side] = static_cast<uint32_t *>(allocate(bytes()));
        }
        call(); /* without scratch, it only says how much it needs */
        scratch = allocate(scratch_bytes);
    }

    std::string name() const override
    {
        return "CUB";
    }

    void load(const arrays &input) override
    {
        copy(keys.Current(), input.keys.data());
        if (job.has_values)
            copy(values.Current(), input.values.data());
        need_cuda(cudaDeviceSynchronize());
    }

    void sort() override
    {
        call();
        need_cuda(cudaDeviceSynchronize());
    }

    void fetch(arrays &output) override
    {
        copy(output.keys.data(), keys.Current());
        if (job.has_values)
            copy(output.values.data(), values.Current());
    }

  private:
    size_t bytes() const
    {
        return job.n * sizeof(uint32_t);
    }

    void *allocate(size_t size)
    {
        void *memory = nullptr;
        need_cuda(cudaMalloc(&memory, size));
        allocations.emplace_back(memory, cudaFree);
        return memory;
    }

    void copy(void *to, const void *from) const
    {
        need_cuda(cudaMemcpy(to, from, bytes(), cudaMemcpyDefault));
    }

    void call()
    {
        const int n = static_cast<int>(job.n);
        need_cuda(job.has_values
                      ? cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, keys, values, n)
                      : cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, keys, n));
    }

    work job;
    std::vector<std::shared_ptr<void>> allocations;
    cub::DoubleBuffer<uint32_t> keys, values;
    void *scratch = nullptr;
    size_t scratch_bytes = 0;
};

} // namespace

std::unique_ptr<contender> cub_sort(int device, const work &job)
{
    need_cuda(cudaSetDevice(device));
    return std::make_unique<radix_sort>(job);
}
