#include "ours.h"

#include <stdexcept>

namespace
{

class buffer_sort : public contender
{
  public:
    buffer_sort(shoal_device *device, const work &wanted, shoal_algorithm algorithm)
        : job(wanted), keys(make_buffer(device, job.n)),
          values(make_buffer(device, job.has_values ? job.n : 0))
    {
        shoal_queue *made = nullptr;
        need(shoal_queue_create(device, &made));
        queue.reset(made);
        options.algorithm = algorithm;
    }

    std::string name() const override
    {
        return "shoal";
    }

    void load(const arrays &input) override
    {
        need(shoal_buffer_write(queue.get(), keys.get(), 0, input.keys.data(), bytes()));
        if (job.has_values)
            need(shoal_buffer_write(queue.get(), values.get(), 0, input.values.data(), bytes()));
        need(shoal_queue_wait(queue.get()));
    }

    void sort() override
    {
        need(job.has_values
                 ? shoal_buffer_sort_pairs(queue.get(), keys.get(), 0, job.n, job.type,
                                           values.get(), 0, sizeof(uint32_t), &options)
                 : shoal_buffer_sort(queue.get(), keys.get(), 0, job.n, job.type, &options));
        need(shoal_queue_wait(queue.get()));
    }

    void fetch(arrays &output) override
    {
        need(shoal_buffer_read(queue.get(), keys.get(), 0, output.keys.data(), bytes()));
        if (job.has_values)
            need(shoal_buffer_read(queue.get(), values.get(), 0, output.values.data(), bytes()));
        need(shoal_queue_wait(queue.get()));
    }

  private:
    using buffer_handle = std::unique_ptr<shoal_buffer, decltype(&shoal_buffer_release)>;

    static buffer_handle make_buffer(shoal_device *device, size_t n)
    {
        shoal_buffer *made = nullptr;
        need(
            shoal_buffer_create(device, n * sizeof(uint32_t), SHOAL_MEMORY_DEVICE, nullptr, &made));
        return {made, shoal_buffer_release};
    }

    size_t bytes() const
    {
        return job.n * sizeof(uint32_t);
    }

    work job;
    buffer_handle keys, values;
    std::unique_ptr<shoal_queue, decltype(&shoal_queue_release)> queue{nullptr,
                                                                       shoal_queue_release};
    shoal_options options = SHOAL_OPTIONS_INIT;
};

} // namespace

void need(shoal_status status)
{
    if (status != SHOAL_OK)
        throw std::runtime_error(shoal_last_error());
}

device_handle open_device(const std::string &selector)
{
    shoal_device *device = nullptr;
    need(shoal_device_open(selector.c_str(), &device));
    return {device, shoal_device_release};
}

std::unique_ptr<contender> our_buffer_sort(shoal_device *device, const work &job,
                                           shoal_algorithm algorithm)
{
    return std::make_unique<buffer_sort>(device, job, algorithm);
}
