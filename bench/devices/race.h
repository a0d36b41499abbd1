/* Timing several sorts of the same input, and printing how shoal compares. */
#ifndef BENCH_DEVICES_RACE_H
#define BENCH_DEVICES_RACE_H

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <shoal/base.h>

/* The bits of 32-bit keys, and their values unless that vector is empty. */
struct arrays {
    std::vector<uint32_t> keys, values;
};

struct work {
    shoal_type type;
    size_t n;
    bool has_values;
};

/* Only `sort` is timed, and it returns when the device is done. Failures are exceptions. */
struct contender {
    virtual ~contender() = default;
    virtual std::string name() const = 0;
    virtual void load(const arrays &input) = 0;
    virtual void sort() = 0;
    virtual void fetch(arrays &output) = 0; /* into vectors of the input's sizes */
};

using contenders = std::vector<std::unique_ptr<contender>>;

struct goal {
    const char *title;
    double must_reach, aim;
};

struct settings {
    std::string device; /* empty: the program's own choice */
    unsigned log_keys;
    unsigned rounds;
};

/* shoal is the first contender. Prints a row of the table, against the fastest of the others. */
void race(const goal &wanted, const std::string &device, const work &job, const contenders &all,
          unsigned rounds);

double seconds_of(const std::function<void()> &action);

/* The whole of a main function: reads the options over `defaults`, and returns the exit code. */
int run_benchmark(int argc, char **argv, settings defaults, void (*benchmark)(const settings &));

#endif
