/* The bitonic network on the CPU device, against std::sort. */
#include <algorithm>
#include <cstring>

#include "ours.h"

namespace
{

class host_sort : public contender
{
  public:
    using function = void (*)(std::vector<float> &);

    host_sort(const char *its_title, function its_sort) : title(its_title), sort_keys(its_sort)
    {
    }

    std::string name() const override
    {
        return title;
    }

    void load(const arrays &input) override
    {
        keys.resize(input.keys.size());
        std::memcpy(keys.data(), input.keys.data(), keys.size() * sizeof(float));
    }

    void sort() override
    {
        sort_keys(keys);
    }

    void fetch(arrays &output) override
    {
        std::memcpy(output.keys.data(), keys.data(), keys.size() * sizeof(float));
    }

  private:
    const char *title;
    function sort_keys;
    std::vector<float> keys;
};

template <uint32_t threads> void sort_bitonically(std::vector<float> &keys)
{
    shoal_options options = SHOAL_OPTIONS_INIT;
    options.algorithm = SHOAL_ALGORITHM_BITONIC;
    options.threads = threads;
    need(shoal_sort(keys.data(), keys.size(), SHOAL_F32, &options));
}

void race_with(host_sort::function ours, uint32_t threads, const settings &chosen)
{
    contenders all;
    all.push_back(std::make_unique<host_sort>("shoal", ours));
    all.push_back(std::make_unique<host_sort>(
        "std::sort", [](std::vector<float> &keys) { std::sort(keys.begin(), keys.end()); }));
    const std::string device = std::string("cpu, ") + shoal_isa() + ", " + std::to_string(threads) +
                               (threads == 1 ? " thread" : " threads");
    race({"bitonic", 3.8, 10}, device, {SHOAL_F32, size_t{1} << chosen.log_keys, false}, all,
         chosen.rounds);
}

void benchmark(const settings &chosen)
{
    race_with(sort_bitonically<0>, shoal_default_threads(), chosen);
    if (shoal_default_threads() > 1)
        race_with(sort_bitonically<1>, 1, chosen);
}

} // namespace

int main(int argc, char **argv)
{
    return run_benchmark(argc, argv, {"", 22, 5}, benchmark);
}
