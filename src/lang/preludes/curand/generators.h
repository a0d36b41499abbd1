/* The generators of <curand_kernel.h>. Their states are laid out and seeded as cuRAND's are, so
 * that they give its streams. */
#include <shoal/curand/jumps.h>

/* A kernel that draws in many places would otherwise take seconds to compile. */
#define SHOAL_OUT_OF_LINE __attribute__((noinline)) inline

/* The xorwow of George Marsaglia, "Xorshift RNGs", 2003: a xorshift of five words plus a counter.
 */
struct curandStateXORWOW {
    unsigned d, v[5];
    int spare_kind_, spare_double_kind_;
    float spare_;
    unsigned padding_; /* named, so that curand_init writes every byte */
    double spare_double_;
};
typedef curandStateXORWOW curandStateXORWOW_t;
typedef curandStateXORWOW curandState_t;
typedef curandStateXORWOW curandState;

enum { SHOAL_XORWOW_DEGREE = 160, SHOAL_XORWOW_INCREMENT = 362437 };

inline unsigned shoal_xorshift(unsigned oldest_, unsigned newest_)
{
    oldest_ ^= oldest_ >> 2;
    return newest_ ^ newest_ << 4 ^ (oldest_ ^ oldest_ << 1);
}

inline unsigned curand(curandStateXORWOW *state_)
{
    unsigned next_ = shoal_xorshift(state_->v[0], state_->v[4]);
    for (int at_ = 0; at_ < 4; at_++)
        state_->v[at_] = state_->v[at_ + 1];
    state_->v[4] = next_;
    state_->d += SHOAL_XORWOW_INCREMENT;
    return next_ + state_->d;
}

inline unsigned long long shoal_coefficients(shoal_polynomial of_, int word_)
{
    return word_ == 0 ? of_.low_ : word_ == 1 ? of_.middle_ : of_.high_;
}

SHOAL_OUT_OF_LINE shoal_polynomial shoal_xorwow_product(shoal_polynomial a_, shoal_polynomial b_)
{
    const shoal_polynomial modulus_ = shoal_xorwow_modulus[0];
    shoal_polynomial sum_ = {0, 0, 0};
    while (b_.low_ | b_.middle_ | b_.high_) {
        unsigned long long adds_ = 0 - (b_.low_ & 1), wraps_ = 0 - (a_.high_ >> 31);
        sum_ = {sum_.low_ ^ (a_.low_ & adds_), sum_.middle_ ^ (a_.middle_ & adds_),
                sum_.high_ ^ (a_.high_ & adds_)};
        a_ = {a_.low_ << 1 ^ (modulus_.low_ & wraps_),
              (a_.middle_ << 1 | a_.low_ >> 63) ^ (modulus_.middle_ & wraps_),
              (a_.high_ << 1 | a_.middle_ >> 63) ^ (modulus_.high_ & wraps_)};
        b_ = {b_.low_ >> 1 | b_.middle_ << 63, b_.middle_ >> 1 | b_.high_ << 63, b_.high_ >> 1};
    }
    return sum_;
}

inline shoal_polynomial shoal_xorwow_power(shoal_polynomial base_, unsigned long long exponent_)
{
    shoal_polynomial power_ = {1, 0, 0};
    for (int bit_ = 63 - __clzll(exponent_); bit_ >= 0; bit_--) {
        power_ = shoal_xorwow_product(power_, power_);
        if (exponent_ >> bit_ & 1)
            power_ = shoal_xorwow_product(power_, base_);
    }
    return power_;
}

/* The step is linear, so a far state is a sum of the next 160, which the polynomial picks. */
SHOAL_OUT_OF_LINE void shoal_xorwow_jump(curandStateXORWOW *state_, shoal_polynomial jump_)
{
    unsigned words_[SHOAL_XORWOW_DEGREE + 4], sum_[5] = {};
    for (int at_ = 0; at_ < 5; at_++)
        words_[at_] = state_->v[at_];
    unsigned newest_ = words_[4];
    for (int at_ = 5; at_ < SHOAL_XORWOW_DEGREE + 4; at_++)
        words_[at_] = newest_ = shoal_xorshift(words_[at_ - 5], newest_);
    for (int word_ = 0; word_ < 3; word_++) {
        for (auto rest_ = shoal_coefficients(jump_, word_); rest_; rest_ &= rest_ - 1) {
            int first_ = 64 * word_ + __ffsll(rest_) - 1;
            for (int at_ = 0; at_ < 5; at_++)
                sum_[at_] ^= words_[first_ + at_];
        }
    }
    for (int at_ = 0; at_ < 5; at_++)
        state_->v[at_] = sum_[at_];
}

inline void skipahead(unsigned long long count_, curandStateXORWOW *state_)
{
    if (count_)
        shoal_xorwow_jump(state_, shoal_xorwow_power({2, 0, 0}, count_));
    state_->d += SHOAL_XORWOW_INCREMENT * (unsigned)count_;
}

/* A subsequence has 2^67 numbers, which bring the counter back to where it was. */
inline void skipahead_sequence(unsigned long long count_, curandStateXORWOW *state_)
{
    const shoal_polynomial *jumps_ = shoal_xorwow_jumps;
    for (int place_ = 0; place_ < SHOAL_XORWOW_PLACES; place_++, count_ /= 16, jumps_ += 15)
        if (count_ % 16)
            shoal_xorwow_jump(state_, jumps_[count_ % 16 - 1]);
    if (count_)
        shoal_xorwow_jump(state_, shoal_xorwow_power(*jumps_, count_));
}

/* Marsaglia's starting values, with each half of the seed stirred in by cuRAND's constants. */
inline void curand_init(unsigned long long seed_, unsigned long long subsequence_,
                        unsigned long long offset_, curandStateXORWOW *state_)
{
    unsigned low_ = ((unsigned)seed_ ^ 0xAAD26B49U) * 1099087573U;
    unsigned high_ = ((unsigned)(seed_ >> 32) ^ 0xF7DCEFDDU) * 2591861531U;
    curandStateXORWOW made_ = {
        6615241 + low_ + high_,
        {123456789 + low_, 362436069 ^ low_, 521288629 + high_, 88675123 ^ high_, 5783321 + low_}};
    skipahead_sequence(subsequence_, &made_);
    skipahead(offset_, &made_);
    *state_ = made_;
}

/* The Philox of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", 2011:
 * ten rounds turn a counter and a key into four numbers. */
struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned used_; /* of the output's four */
    int spare_kind_, spare_double_kind_;
    float spare_;
    double spare_double_;
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

SHOAL_OUT_OF_LINE uint4 curand_Philox4x32_10(uint4 words_, uint2 key_)
{
    for (int round_ = 0; round_ < 10; round_++) {
        unsigned long long first_ = 0xD2511F53ULL * words_.x, second_ = 0xCD9E8D57ULL * words_.z;
        words_ = {(unsigned)(second_ >> 32) ^ words_.y ^ key_.x, (unsigned)second_,
                  (unsigned)(first_ >> 32) ^ words_.w ^ key_.y, (unsigned)first_};
        key_ = {key_.x + 0x9E3779B9U, key_.y + 0xBB67AE85U};
    }
    return words_;
}

/* Adds to the counter, whose upper half is the subsequence. */
inline void shoal_philox_advance(curandStatePhilox4_32_10 *state_, unsigned long long by_low_,
                                 unsigned long long by_high_)
{
    const uint4 old_ = state_->ctr;
    unsigned long long low_ = ((unsigned long long)old_.y << 32 | old_.x) + by_low_;
    unsigned long long high_ =
        ((unsigned long long)old_.w << 32 | old_.z) + by_high_ + (low_ < by_low_);
    state_->ctr = {(unsigned)low_, (unsigned)(low_ >> 32), (unsigned)high_,
                   (unsigned)(high_ >> 32)};
    state_->output = curand_Philox4x32_10(state_->ctr, state_->key);
}

inline void skipahead(unsigned long long count_, curandStatePhilox4_32_10 *state_)
{
    unsigned used_ = state_->used_ + count_ % 4;
    state_->used_ = used_ % 4;
    if (count_ >= 4 || used_ >= 4)
        shoal_philox_advance(state_, count_ / 4 + used_ / 4, 0);
}

inline void skipahead_sequence(unsigned long long count_, curandStatePhilox4_32_10 *state_)
{
    shoal_philox_advance(state_, 0, count_);
}

inline void curand_init(unsigned long long seed_, unsigned long long subsequence_,
                        unsigned long long offset_, curandStatePhilox4_32_10 *state_)
{
    curandStatePhilox4_32_10 made_ = {
        {}, {}, {(unsigned)seed_, (unsigned)(seed_ >> 32)}, (unsigned)offset_ % 4};
    shoal_philox_advance(&made_, offset_ / 4, subsequence_);
    *state_ = made_;
}

inline unsigned curand(curandStatePhilox4_32_10 *state_)
{
    const uint4 four_ = state_->output;
    unsigned used_ = state_->used_;
    skipahead(1, state_);
    return used_ == 0 ? four_.x : used_ == 1 ? four_.y : used_ == 2 ? four_.z : four_.w;
}

inline uint4 curand4(curandStatePhilox4_32_10 *state_)
{
    const uint4 old_ = state_->output;
    shoal_philox_advance(state_, 1, 0);
    const uint4 next_ = state_->output;
    const unsigned both_[] = {old_.x, old_.y, old_.z, old_.w, next_.x, next_.y, next_.z};
    unsigned at_ = state_->used_ % 4;
    return {both_[at_], both_[at_ + 1], both_[at_ + 2], both_[at_ + 3]};
}

#undef SHOAL_OUT_OF_LINE
