// What the driver and the contenders share. A contender's NAME starts with that of its MAKER:
//
//   const char *bench_start_MAKER(const char *isa)  holds it to shoal's instruction set; returns
//                                                   its version, or nullptr if it can't be held
//   Outcome bench_OPERATION_NAME(const Job *job)    for each operation that it offers
//
// A contender that can't do a job returns Outcome::unsupported. The operations:
//
//   sort          sorts each array of `keys`
//   argsort       writes each array's order to `output`
//   pairs         sorts `keys`, and moves the 32-bit values in `operand` with them
//   records       sorts the Records in `keys` by their key
//   callback      the same, through a comparison function
//   compare       sorts `keys`, through a comparison function
//   first         writes the `count` largest keys to `output`, falling; shoal writes their indices
//   select        writes the keys of the `count` ranks in `operand` to `output`
//   search        writes the lower bounds of the `count` keys in `operand` to `output`
//   merge         merges the `count` equally long runs in `keys` into `output`
//
// Only the first two get more than one array, and only the first gets NaNs or narrow keys.
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <shoal/base.h>

#include <cstddef>
#include <cstdint>

#define BENCH_EXPORT extern "C" __attribute__((visibility("default")))

// driver/native.py mirrors these types.
enum class Outcome : int { done, unsupported, failed };

struct Job {
    void *keys; // `arrays` adjacent arrays of `n` keys
    size_t arrays;
    size_t n;
    shoal_type type;
    uint32_t threads; // 0: shoal's default
    bool has_nan;
    bool as_rows; // the arrays are a matrix, which may be handled in one call
    void *operand;
    size_t count;
    void *output;
    size_t index_size;
};

struct Record {
    uint64_t position;
    double key;
    uint64_t check;
};

template <class Key> int compare_keys(const void *left, const void *right)
{
    const Key a = *static_cast<const Key *>(left);
    const Key b = *static_cast<const Key *>(right);
    return static_cast<int>(a > b) - static_cast<int>(a < b);
}

inline int compare_records(const void *left, const void *right)
{
    return compare_keys<double>(&static_cast<const Record *>(left)->key,
                                &static_cast<const Record *>(right)->key);
}

inline Outcome done_if(bool succeeded)
{
    return succeeded ? Outcome::done : Outcome::failed;
}

#endif
