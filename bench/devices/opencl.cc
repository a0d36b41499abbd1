/* On each OpenCL device: bitonic against its textbook form, and the automatic choice against
 * Boost.Compute and, where it is linked, oneDPL. */
#include <algorithm>
#include <limits>

#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/core.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

#include <shoal/opencl.h>

#include "onedpl.h"
#include "ours.h"

namespace
{

namespace compute = boost::compute;

/* A peer's floats, in a context of its own on shoal's device. */
class opencl_peer : public contender
{
  public:
    opencl_peer(const compute::device &device, size_t count)
        : n(count), context(device), queue(context, device), keys(context, n * sizeof(float))
    {
    }

    void load(const arrays &input) override
    {
        queue.enqueue_write_buffer(keys, 0, keys.size(), input.keys.data());
        queue.finish();
    }

    void fetch(arrays &output) override
    {
        queue.enqueue_read_buffer(keys, 0, keys.size(), output.keys.data());
    }

  protected:
    size_t n;
    compute::context context;
    compute::command_queue queue;
    compute::buffer keys;
};

class boost_sort : public opencl_peer
{
  public:
    using opencl_peer::opencl_peer;

    std::string name() const override
    {
        return "Boost.Compute";
    }

    void sort() override
    {
        compute::sort(compute::make_buffer_iterator<float>(keys, 0),
                      compute::make_buffer_iterator<float>(keys, n), queue);
        queue.finish();
    }
};

/* One comparator a work item, so that none idles, and no branch on the keys. */
const char *const textbook_source = R"(
__kernel void one_pass(__global float *keys, uint size, uint distance)
{
    uint item = get_global_id(0);
    uint low = 2 * item - (item & (distance - 1)), high = low + distance;
    float a = keys[low], b = keys[high];
    bool swap = (a > b) == ((low & size) == 0);
    keys[low] = swap ? b : a;
    keys[high] = swap ? a : b;
})";

class textbook_bitonic : public opencl_peer
{
  public:
    textbook_bitonic(const compute::device &device, size_t count)
        : opencl_peer(device, count),
          kernel(compute::kernel::create_with_source(textbook_source, "one_pass", context))
    {
        kernel.set_arg(0, keys);
        const float zero = 0;
        queue.enqueue_fill_buffer(keys, &zero, sizeof zero, 0, keys.size());
        group = best_group(
            std::min(n / 2, kernel.get_work_group_info<size_t>(device, CL_KERNEL_WORK_GROUP_SIZE)));
    }

    std::string name() const override
    {
        return "textbook, groups of " + std::to_string(group);
    }

    void sort() override
    {
        for (size_t size = 2; size <= n; size *= 2)
            queue_stage(size, group);
        queue.finish();
    }

  private:
    void queue_stage(size_t size, size_t items)
    {
        kernel.set_arg(1, static_cast<cl_uint>(size));
        for (size_t distance = size / 2; distance > 0; distance /= 2) {
            kernel.set_arg(2, static_cast<cl_uint>(distance));
            queue.enqueue_1d_range_kernel(kernel, 0, n / 2, items);
        }
    }

    /* By the last stage, which has a pass at every distance. A size's first try may compile. */
    size_t best_group(size_t most)
    {
        constexpr size_t fewest = 32, tries = 3;
        size_t best = 1;
        double least = std::numeric_limits<double>::infinity();
        for (size_t attempt = 0; attempt < tries; attempt++)
            for (size_t items = fewest; items <= most; items *= 2) {
                const double seconds = seconds_of([&] {
                    queue_stage(n, items);
                    queue.finish();
                });
                best = seconds < least ? items : best;
                least = std::min(least, seconds);
            }
        return best;
    }

    compute::kernel kernel;
    size_t group;
};

void race_on(const std::string &selector, const settings &chosen)
{
    const device_handle ours = open_device(selector);
    const shoal_device_info *info = shoal_device_describe(ours.get());
    if (info->backend != SHOAL_BACKEND_OPENCL)
        throw std::invalid_argument(selector + " is no OpenCL device");
    const std::string title = std::string(info->name) + ", " + info->driver;
    const compute::device device(static_cast<cl_device_id>(shoal_opencl_device_id(ours.get())));
    const work job = {SHOAL_F32, size_t{1} << chosen.log_keys, false};

    contenders all;
    all.push_back(our_buffer_sort(ours.get(), job, SHOAL_ALGORITHM_BITONIC));
    all.push_back(std::make_unique<textbook_bitonic>(device, job.n));
    race({"bitonic", 3, 6}, title, job, all, chosen.rounds);

    all.clear();
    all.push_back(our_buffer_sort(ours.get(), job, SHOAL_ALGORITHM_AUTO));
    all.push_back(std::make_unique<boost_sort>(device, job.n));
#ifdef HAS_ONEDPL
    if (std::unique_ptr<contender> onedpl = onedpl_sort(device.id(), job.n))
        all.push_back(std::move(onedpl));
#endif
    race({"auto", 2, 4}, title, job, all, chosen.rounds);
}

void benchmark(const settings &chosen)
{
    if (!chosen.device.empty()) {
        race_on(chosen.device, chosen);
        return;
    }
    need(shoal_backend_status(SHOAL_BACKEND_OPENCL));
    for (size_t i = 0; i < shoal_device_count(); i++)
        if (shoal_device_at(i)->backend == SHOAL_BACKEND_OPENCL)
            race_on(shoal_device_at(i)->selector, chosen);
}

} // namespace

int main(int argc, char **argv)
{
    return run_benchmark(argc, argv, {"", 22, 5}, benchmark);
}
