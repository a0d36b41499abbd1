// What the driver and the contenders share. A contender NAME exports:
//
//   const char *bench_start_NAME(const char *isa)  holds it to shoal's instruction set; returns its
//                                                  version, or nullptr if it can't be held
//   Outcome bench_OPERATION_NAME(const Job *job)   for each operation that it offers
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <shoal/base.h>

#include <cstddef>
#include <cstdint>

#define BENCH_EXPORT extern "C" __attribute__((visibility("default")))

// driver/native.py mirrors these two types.
enum class Outcome : int { done, unsupported, failed };

struct Job {
    void *keys; // `arrays` adjacent arrays of `n` keys
    size_t arrays;
    size_t n;
    shoal_type type;
    uint32_t threads;
    bool has_nan;
};

#endif
