/* <curand_kernel.h>: the distributions. Each takes as many integers from the stream as cuRAND's. */
#if defined(__cplusplus) && !defined(SHOAL_CURAND)
#define SHOAL_CURAND

#include <shoal/curand/generators.h>

/* In (0, 1]. */
inline float shoal_unit_float(unsigned bits_)
{
    return bits_ * 0x1p-32F + 0x1p-33F;
}

inline double shoal_unit_double(unsigned low_, unsigned high_)
{
    return (low_ ^ (unsigned long long)high_ << 21) * 0x1p-53 + 0x1p-54;
}

template <class State_> float curand_uniform(State_ *state_)
{
    return shoal_unit_float(curand(state_));
}

inline float4 curand_uniform4(curandStatePhilox4_32_10 *state_)
{
    uint4 bits_ = curand4(state_);
    return {shoal_unit_float(bits_.x), shoal_unit_float(bits_.y), shoal_unit_float(bits_.z),
            shoal_unit_float(bits_.w)};
}

inline double curand_uniform_double(curandStateXORWOW *state_)
{
    unsigned low_ = curand(state_);
    return shoal_unit_double(low_, curand(state_));
}

/* Of 32 bits only, as cuRAND's is. */
inline double curand_uniform_double(curandStatePhilox4_32_10 *state_)
{
    return (curand(state_) + 1.0) * 0x1p-32;
}

template <class State_> double2 curand_uniform2_double(State_ *state_)
{
    uint4 bits_ = {curand(state_), curand(state_), curand(state_), curand(state_)};
    return {shoal_unit_double(bits_.x, bits_.y), shoal_unit_double(bits_.z, bits_.w)};
}

/* Box and Muller's transform. */
template <class State_> float2 curand_normal2(State_ *state_)
{
    float radius_ = sqrtf(-2 * logf(curand_uniform(state_)));
    float angle_ = 6.2831855F * curand_uniform(state_);
    return {radius_ * sinf(angle_), radius_ * cosf(angle_)};
}

template <class State_> double2 curand_normal2_double(State_ *state_)
{
    double2 units_ = curand_uniform2_double(state_);
    double radius_ = sqrt(-2 * log(units_.x)), angle_ = 6.283185307179586 * units_.y;
    return {radius_ * sin(angle_), radius_ * cos(angle_)};
}

/* The second of a pair waits in the state for the next call of the same kind, which as in cuRAND
 * returns it whatever mean and spread it asks for. */
enum { SHOAL_NO_SPARE, SHOAL_SPARE_NORMAL, SHOAL_SPARE_LOG_NORMAL };

/* clang-format off */
#define SHOAL_SINGLE(real, suffix, kind, pair) \
    if (state_->spare##suffix##_kind_ == kind) { \
        state_->spare##suffix##_kind_ = SHOAL_NO_SPARE; \
        return state_->spare##suffix##_; \
    } \
    real##2 pair_ = pair; \
    state_->spare##suffix##_kind_ = kind; \
    state_->spare##suffix##_ = pair_.y; \
    return pair_.x;

#define SHOAL_NORMALS(real, suffix, exponential) \
    template <class State_> real curand_normal##suffix(State_ *state_) \
    { \
        SHOAL_SINGLE(real, suffix, SHOAL_SPARE_NORMAL, curand_normal2##suffix(state_)) \
    } \
    template <class State_> real##2 curand_log_normal2##suffix(State_ *state_, real mean_, real spread_) \
    { \
        real##2 pair_ = curand_normal2##suffix(state_); \
        return {exponential(mean_ + spread_ * pair_.x), exponential(mean_ + spread_ * pair_.y)}; \
    } \
    template <class State_> real curand_log_normal##suffix(State_ *state_, real mean_, real spread_) \
    { \
        SHOAL_SINGLE(real, suffix, SHOAL_SPARE_LOG_NORMAL, curand_log_normal2##suffix(state_, mean_, spread_)) \
    }
SHOAL_NORMALS(float, , expf)
SHOAL_NORMALS(double, _double, exp)
#undef SHOAL_NORMALS
#undef SHOAL_SINGLE

#define SHOAL_FOUR(real, name, pair, ...) \
    inline real##4 name(curandStatePhilox4_32_10 *state_, ##__VA_ARGS__) \
    { \
        real##2 first_ = pair, second_ = pair; \
        return {first_.x, first_.y, second_.x, second_.y}; \
    }
SHOAL_FOUR(double, curand_uniform4_double, curand_uniform2_double(state_))
SHOAL_FOUR(float, curand_normal4, curand_normal2(state_))
SHOAL_FOUR(double, curand_normal4_double, curand_normal2_double(state_))
SHOAL_FOUR(float, curand_log_normal4, curand_log_normal2(state_, mean_, spread_), float mean_, float spread_)
SHOAL_FOUR(double, curand_log_normal4_double, curand_log_normal2_double(state_, mean_, spread_), double mean_, double spread_)
#undef SHOAL_FOUR
/* clang-format on */

/* Knuth's product of uniform numbers, over parts of the mean that a float can take the exponential
 * of. For a large mean, the normal distribution is near enough. */
template <class State_> unsigned curand_poisson(State_ *state_, double mean_)
{
    const double part_ = 64, large_ = 4000;
    if (mean_ > large_)
        return (unsigned)(sqrt(mean_) * curand_normal_double(state_) + mean_ + 0.5);
    unsigned events_ = 0;
    do {
        float product_ = expf((float)(mean_ < part_ ? mean_ : part_));
        while ((product_ *= curand_uniform(state_)) > 1)
            events_++;
        mean_ -= part_;
    } while (mean_ > 0);
    return events_;
}

inline uint4 curand_poisson4(curandStatePhilox4_32_10 *state_, double mean_)
{
    return {curand_poisson(state_, mean_), curand_poisson(state_, mean_),
            curand_poisson(state_, mean_), curand_poisson(state_, mean_)};
}

#endif
