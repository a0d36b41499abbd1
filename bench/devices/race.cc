#include "race.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "ours.h"
#include "workload/generate.h"

namespace
{

enum exit_code { DONE, WRONG_RESULT, WRONG_USAGE, FAILED };

struct wrong_result : std::runtime_error {
    using runtime_error::runtime_error;
};

/* Until the threads of whatever ran before have stopped spinning. */
constexpr std::chrono::milliseconds settling_time{20};

void generate(arrays &input, const work &job, uint64_t seed)
{
    input.keys.resize(job.n);
    workload_generate(input.keys.data(), job.n, job.type, WORKLOAD_UNIFORM, seed);
    input.values.resize(job.has_values ? job.n : 0);
    std::iota(input.values.begin(), input.values.end(), 0U);
}

/* By the CPU's default sort, which shares no method with any contender. */
void solve(arrays &data, const work &job)
{
    need(job.has_values ? shoal_sort_pairs(data.keys.data(), job.n, job.type, data.values.data(),
                                           sizeof(uint32_t), nullptr)
                        : shoal_sort(data.keys.data(), job.n, job.type, nullptr));
}

double sample(contender &who, const arrays &input, const arrays &expected, arrays &output)
{
    output = input;
    std::this_thread::sleep_for(settling_time);
    who.load(input);
    const double seconds = seconds_of([&] { who.sort(); });
    who.fetch(output);
    if (output.keys != expected.keys || output.values != expected.values)
        throw wrong_result(who.name() + " gave a wrong result");
    return seconds;
}

using samples = std::vector<double>;

std::vector<samples> measure(const work &job, const contenders &all, unsigned rounds)
{
    std::vector<samples> seconds(all.size());
    arrays input, expected, output;
    for (unsigned round = 0; round < rounds; round++) {
        generate(input, job, round + 1);
        expected = input;
        solve(expected, job);
        for (size_t turn = 0; turn < all.size(); turn++) {
            const size_t who = (round + turn) % all.size();
            if (round == 0) { /* untimed, to compile and to allocate */
                all[who]->load(input);
                all[who]->sort();
            }
            seconds[who].push_back(sample(*all[who], input, expected, output));
        }
    }
    return seconds;
}

double median(samples values)
{
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

void print_ratio(const samples &ours, const samples &peer, const goal &wanted)
{
    samples ratios(ours.size());
    std::transform(peer.begin(), peer.end(), ours.begin(), ratios.begin(), std::divides<>());
    const double ratio = median(ratios);
    const auto range = std::minmax_element(ratios.begin(), ratios.end());
    std::printf(" | %.2fx%s | %.2f to %.2f", ratio, ratio < wanted.must_reach ? " (short)" : "",
                *range.first, *range.second);
}

unsigned number_from(const std::string &option, const char *text, unsigned most)
{
    char *end = nullptr;
    const unsigned long number = std::strtoul(text, &end, 10);
    if (*end != '\0' || number < 1 || number > most)
        throw std::invalid_argument(option + " needs a number from 1 to " + std::to_string(most));
    return static_cast<unsigned>(number);
}

/* Returns whether the table's heading was asked for. */
bool read_options(int argc, char **argv, settings &chosen)
{
    bool wants_heading = false;
    for (int i = 1; i < argc; i++) {
        const std::string option = argv[i];
        const bool has_value = i + 1 < argc;
        if (option == "--heading")
            wants_heading = true;
        else if (option == "--device" && has_value)
            chosen.device = argv[++i];
        else if (option == "--log-keys" && has_value)
            chosen.log_keys = number_from(option, argv[++i], 30);
        else if (option == "--rounds" && has_value)
            chosen.rounds = number_from(option, argv[++i], 99);
        else
            throw std::invalid_argument(
                "the options are --log-keys N, for 2^N keys, and --rounds N");
    }
    return wants_heading;
}

int complain(exit_code code, const std::exception &error)
{
    std::fprintf(stderr, "bench: %s\n", error.what());
    return code;
}

} // namespace

double seconds_of(const std::function<void()> &action)
{
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void race(const goal &wanted, const std::string &device, const work &job, const contenders &all,
          unsigned rounds)
{
    const std::vector<samples> seconds = measure(job, all, rounds);
    std::printf("| %s, 2^%d %s | %s | %.2f |", wanted.title, __builtin_ctzll(job.n),
                shoal_type_name(job.type), device.c_str(), median(seconds[0]) * 1e3);
    for (size_t peer = 1; peer < all.size(); peer++)
        std::printf("%s %s: %.2f", peer > 1 ? ";" : "", all[peer]->name().c_str(),
                    median(seconds[peer]) * 1e3);
    const auto fastest =
        std::min_element(seconds.begin() + 1, seconds.end(),
                         [](const samples &a, const samples &b) { return median(a) < median(b); });
    if (fastest == seconds.end())
        std::printf(" none runs on this device | - | -");
    else
        print_ratio(seconds[0], *fastest, wanted);
    std::printf(" | %gx | %gx |\n", wanted.must_reach, wanted.aim);
    std::fflush(stdout);
}

int run_benchmark(int argc, char **argv, settings defaults, void (*benchmark)(const settings &))
{
    try {
        if (read_options(argc, argv, defaults))
            std::puts("| Work | Device | shoal, ms | Peers, ms | Ratio | Over the rounds | "
                      "Must reach | Aim |\n|---|---|---|---|---|---|---|---|");
        benchmark(defaults);
        return DONE;
    } catch (const wrong_result &error) {
        return complain(WRONG_RESULT, error);
    } catch (const std::invalid_argument &error) {
        return complain(WRONG_USAGE, error);
    } catch (const std::exception &error) {
        return complain(FAILED, error);
    }
}
