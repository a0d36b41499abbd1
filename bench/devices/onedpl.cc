#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <sycl/sycl.hpp>

#include "onedpl.h"

namespace
{

class usm_sort : public contender
{
  public:
    usm_sort(const sycl::device &device, size_t count)
        : queue(device), n(count), keys(sycl::malloc_device<float>(n, queue))
    {
        if (!keys)
            throw std::bad_alloc();
    }

    ~usm_sort() override
    {
        sycl::free(keys, queue);
    }

    std::string name() const override
    {
        return "oneDPL";
    }

    void load(const arrays &input) override
    {
        queue.memcpy(keys, input.keys.data(), n * sizeof *keys).wait_and_throw();
    }

    void sort() override
    {
        oneapi::dpl::sort(oneapi::dpl::execution::make_device_policy(queue), keys, keys + n);
        queue.wait_and_throw();
    }

    void fetch(arrays &output) override
    {
        queue.memcpy(output.keys.data(), keys, n * sizeof *keys).wait_and_throw();
    }

  private:
    sycl::queue queue;
    size_t n;
    float *keys;
};

} // namespace

std::unique_ptr<contender> onedpl_sort(void *device_id, size_t n)
{
    for (const sycl::device &device : sycl::device::get_devices())
        if (device.get_backend() == sycl::backend::opencl &&
            sycl::get_native<sycl::backend::opencl>(device) == device_id)
            return std::make_unique<usm_sort>(device, n);
    return nullptr;
}
