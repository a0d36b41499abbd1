// Sorts a SYCL program's own arrays, on its own queue, through shoal.
//
//   icpx -fsycl sycl_sort.cpp $(pkg-config --cflags --libs shoal) -lOpenCL
//
// With --copy it does what it would do on a queue that isn't OpenCL's, such as Level Zero's.
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <vector>

#include <sycl/sycl.hpp>

#include <shoal/opencl.h>
#include <shoal/shoal.h>

static void check(shoal_status status)
{
    if (status != SHOAL_OK)
        throw std::runtime_error(shoal_last_error());
}

template <typename T, typename Release> static auto owned(T *handle, Release release)
{
    return std::unique_ptr<T, Release>(handle, release);
}

// Keep one for as long as its queue: shoal's handles hold the compiled sorts and their scratch.
class sorter
{
  public:
    sorter(const sycl::queue &own_queue, bool always_copies) : sycl_queue(own_queue)
    {
        constexpr sycl::backend opencl = sycl::backend::opencl;
        if (always_copies || sycl_queue.get_backend() != opencl)
            return;
        // get_native retains each handle, and so does shoal.
        auto context = owned(sycl::get_native<opencl>(sycl_queue.get_context()), clReleaseContext);
        auto id = owned(sycl::get_native<opencl>(sycl_queue.get_device()), clReleaseDevice);
        auto commands = owned(sycl::get_native<opencl>(sycl_queue), clReleaseCommandQueue);

        shoal_device *wrapped_device;
        check(shoal_opencl_wrap_context(context.get(), id.get(), &wrapped_device));
        device.reset(wrapped_device, shoal_device_release);
        shoal_queue *wrapped_queue;
        check(shoal_opencl_wrap_queue(device.get(), commands.get(), &wrapped_queue));
        queue.reset(wrapped_queue, shoal_queue_release);
    }

    bool copies() const
    {
        return !queue;
    }

    // `keys` is unified shared memory of any kind. Blocks until they are sorted.
    void sort(float *keys, size_t n)
    {
        // SYCL may hold back work, or spread it over several OpenCL queues.
        sycl_queue.wait_and_throw();
        if (copies())
            sort_a_copy(keys, n);
        else
            sort_in_place(keys, n);
    }

  private:
    void sort_in_place(float *keys, size_t n)
    {
        shoal_buffer *wrapped;
        check(shoal_opencl_wrap_usm(device.get(), keys, n * sizeof *keys, &wrapped));
        auto buffer = owned(wrapped, shoal_buffer_release);
        check(shoal_buffer_sort(queue.get(), buffer.get(), 0, n, SHOAL_F32, nullptr));
        check(shoal_queue_wait(queue.get()));
    }

    void sort_a_copy(float *keys, size_t n)
    {
        std::vector<float> copy(n);
        sycl_queue.copy(keys, copy.data(), n).wait_and_throw();
        check(shoal_sort(copy.data(), n, SHOAL_F32, nullptr));
        sycl_queue.copy(copy.data(), keys, n).wait_and_throw();
    }

    sycl::queue sycl_queue;
    std::shared_ptr<shoal_device> device;
    std::shared_ptr<shoal_queue> queue;
};

// A kernel shuffles the numbers below n, shoal sorts them, and the host checks and frees them.
static void demonstrate(sycl::queue &queue, sorter &shoal, float *keys, size_t n, const char *name)
{
    constexpr size_t step = 7919; // a prime, so every number occurs once unless it divides n
    auto array = owned(keys, [&](float *memory) { sycl::free(memory, queue); });
    if (!keys)
        throw std::bad_alloc();

    queue.parallel_for(n, [=](sycl::id<1> i) { keys[i] = static_cast<float>(i * step % n); });
    shoal.sort(keys, n);

    std::vector<float> result(n);
    queue.copy(keys, result.data(), n).wait_and_throw();
    for (size_t i = 0; i < n; i++)
        if (result[i] != static_cast<float>(i))
            throw std::runtime_error(std::string(name) + ": wrong key at " + std::to_string(i));
    std::printf("%s: sorted %s\n", name, shoal.copies() ? "through a copy" : "in place");
}

int main(int argc, char **argv)
{
    try {
        sycl::queue queue;
        std::printf("%s\n", queue.get_device().get_info<sycl::info::device::name>().c_str());
        sorter shoal(queue, argc > 1 && std::strcmp(argv[1], "--copy") == 0);
        const size_t n = 1000003;
        demonstrate(queue, shoal, sycl::malloc_shared<float>(n, queue), n, "malloc_shared");
        demonstrate(queue, shoal, sycl::malloc_device<float>(n, queue), n, "malloc_device");
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
