/* <cuda_fp16.h> and <cuda_bf16.h>. Each operation is done in float and rounded to nearest. */
#if defined(__cplusplus) && !defined(SHOAL_HALVES)
#define SHOAL_HALVES

inline unsigned short shoal_narrow_bfloat16(float real_)
{
    unsigned bits_ = __float_as_uint(real_);
    return real_ != real_ ? 0x7FFF : (bits_ + 0x7FFF + (bits_ >> 16 & 1)) >> 16;
}

inline float shoal_widen_bfloat16(unsigned bits_)
{
    return __uint_as_float(bits_ << 16);
}

inline unsigned short shoal_narrow_half(float real_)
{
    unsigned sign_ = __float_as_uint(real_) >> 16 & 0x8000;
    unsigned bits_ = __float_as_uint(real_) & 0x7FFFFFFF;
    if (bits_ >= 0x47800000) /* 2^16 */
        return real_ != real_ ? 0x7FFF : sign_ | 0x7C00;
    if (bits_ < 0x38800000) /* below 2^-14, steps are of 2^-24, as they are for floats near 0.5 */
        return sign_ | (__float_as_uint(__uint_as_float(bits_) + 0.5F) & 0x7FF);
    return sign_ | (bits_ - (112U << 23) + 0xFFF + (bits_ >> 13 & 1)) >> 13;
}

inline float shoal_widen_half(unsigned bits_)
{
    unsigned size_ = bits_ & 0x7FFF;
    unsigned wide_ = size_ < 0x400 ? __float_as_uint(size_ / 16777216.0F)
                                   : (size_ << 13) + ((size_ < 0x7C00 ? 112U : 224U) << 23);
    return __uint_as_float(wide_ | (bits_ & 0x8000) << 16);
}

/* Rounds to an odd float, after which a narrower type rounds as if from `wide_` itself. */
inline float shoal_to_odd(double wide_)
{
    float near_ = (float)wide_;
    if (near_ == wide_ || near_ != near_)
        return near_;
    return __uint_as_float((__float_as_uint(near_) - (fabs(near_) > fabs(wide_))) | 1);
}

/* Adds to either number of a pair, or both, by exchanging the whole word. */
template <class Pair_> Pair_ shoal_add_pair(Pair_ *at_, Pair_ by_, bool to_low_, bool to_high_)
{
    for (unsigned seen_ = 0, next_;;) {
        Pair_ old_;
        memcpy((void *)&old_, &seen_, sizeof seen_);
        Pair_ sum_ = {to_low_ ? old_.x + by_.x : old_.x, to_high_ ? old_.y + by_.y : old_.y};
        memcpy(&next_, &sum_, sizeof next_);
        unsigned found_ = atomicCAS((unsigned *)at_, seen_, next_);
        if (found_ == seen_)
            return old_;
        seen_ = found_;
    }
}

/* What serves a volatile number is a template, so that the type stays trivial to copy. */
template <class One_, class T_> struct shoal_volatile {
};
template <class One_> struct shoal_volatile<One_, volatile One_> {
    typedef int type_;
};
template <class One_> struct shoal_volatile<One_, const volatile One_> {
    typedef int type_;
};

/* clang-format off */
#define SHOAL_OPERATOR(one, two, sign, name) \
    inline one operator sign(one a_, one b_) { return (float)a_ sign (float)b_; } \
    inline one &operator sign##=(one &a_, one b_) { return a_ = a_ sign b_; } \
    inline two operator sign(two a_, two b_) { return {a_.x sign b_.x, a_.y sign b_.y}; } \
    inline two &operator sign##=(two &a_, two b_) { return a_ = a_ sign b_; } \
    inline one name(one a_, one b_) { return a_ sign b_; } \
    inline two name##2(two a_, two b_) { return a_ sign b_; } \
    inline one name##_rn(one a_, one b_) { return a_ sign b_; } \
    inline two name##2_rn(two a_, two b_) { return a_ sign b_; } \
    inline one name##_sat(one a_, one b_) { return __saturatef(a_ sign b_); } \
    inline two name##2_sat(two a_, two b_) { return {name##_sat(a_.x, b_.x), name##_sat(a_.y, b_.y)}; }

#define SHOAL_COMPARISON(one, two, name, holds) \
    inline bool __h##name(one a_, one b_) { float left_ = a_, right_ = b_; return holds; } \
    inline two __h##name##2(two a_, two b_) { return {(float)__h##name(a_.x, b_.x), (float)__h##name(a_.y, b_.y)}; } \
    inline unsigned __h##name##2_mask(two a_, two b_) { return __h##name(a_.x, b_.x) * 0xFFFFU | __h##name(a_.y, b_.y) * 0xFFFF0000U; } \
    inline bool __hb##name##2(two a_, two b_) { return __h##name(a_.x, b_.x) && __h##name(a_.y, b_.y); }

/* By way of float, which holds every number of the narrow types. */
#define SHOAL_TO_WHOLE(one, kind, name, T) \
    inline T __##kind##2##name##_rn(one a_) { return __float2##name##_rn(a_); } \
    inline T __##kind##2##name##_rz(one a_) { return __float2##name##_rz(a_); } \
    inline T __##kind##2##name##_rd(one a_) { return __float2##name##_rd(a_); } \
    inline T __##kind##2##name##_ru(one a_) { return __float2##name##_ru(a_); } \
    inline one __##name##2##kind##_rn(T whole_) { return shoal_to_odd(whole_); }

#define SHOAL_MATHS(one, two, name, of_float) \
    inline one h##name(one a_) { return of_float((float)a_); } \
    inline two h2##name(two a_) { return {h##name(a_.x), h##name(a_.y)}; }

#define SHOAL_NARROW(one, two, kind) \
    struct one##_raw { unsigned short x; }; \
    struct one { \
        unsigned short bits_; \
        one() = default; \
        one(one##_raw raw_) : bits_(raw_.x) {} \
        operator one##_raw() const { return {bits_}; } \
        one(float real_) : bits_(shoal_narrow_##kind(real_)) {} \
        operator float() const { return shoal_widen_##kind(bits_); } \
        template <class T_, class = typename shoal_volatile<one, T_>::type_> one(T_ &from_) : bits_(from_.bits_) {} \
        template <class = void> operator float() const volatile { return shoal_widen_##kind(bits_); } \
        template <class = void> void operator=(one from_) volatile { bits_ = from_.bits_; } \
    }; \
    struct __align__(4) two { \
        one x, y; \
        two() = default; \
        two(one low_, one high_) : x(low_), y(high_) {} \
    }; \
    SHOAL_OPERATOR(one, two, +, __hadd) \
    SHOAL_OPERATOR(one, two, -, __hsub) \
    SHOAL_OPERATOR(one, two, *, __hmul) \
    SHOAL_OPERATOR(one, two, /, __hdiv) \
    inline one __hneg(one a_) { return -(float)a_; } \
    inline one __habs(one a_) { return fabsf(a_); } \
    inline two __hneg2(two a_) { return {__hneg(a_.x), __hneg(a_.y)}; } \
    inline two __habs2(two a_) { return {__habs(a_.x), __habs(a_.y)}; } \
    inline two __h2div(two a_, two b_) { return a_ / b_; } \
    inline one operator+(one a_) { return a_; } \
    inline two operator+(two a_) { return a_; } \
    inline one operator-(one a_) { return __hneg(a_); } \
    inline two operator-(two a_) { return __hneg2(a_); } \
    inline one &operator++(one &a_) { return a_ += 1; } \
    inline one &operator--(one &a_) { return a_ -= 1; } \
    inline one operator++(one &a_, int) { one old_ = a_; ++a_; return old_; } \
    inline one operator--(one &a_, int) { one old_ = a_; --a_; return old_; } \
    SHOAL_MATHS(one, two, exp, expf) \
    SHOAL_MATHS(one, two, exp2, exp2f) \
    SHOAL_MATHS(one, two, log, logf) \
    SHOAL_MATHS(one, two, log2, log2f) \
    SHOAL_MATHS(one, two, exp10, exp10f) \
    SHOAL_MATHS(one, two, log10, log10f) \
    SHOAL_MATHS(one, two, sqrt, sqrtf) \
    SHOAL_MATHS(one, two, rsqrt, rsqrtf) \
    SHOAL_MATHS(one, two, sin, sinf) \
    SHOAL_MATHS(one, two, cos, cosf) \
    SHOAL_MATHS(one, two, tanh, tanhf) \
    SHOAL_MATHS(one, two, floor, floorf) \
    SHOAL_MATHS(one, two, ceil, ceilf) \
    SHOAL_MATHS(one, two, rint, rintf) \
    SHOAL_MATHS(one, two, trunc, truncf) \
    SHOAL_MATHS(one, two, rcp, 1 /) \
    inline bool __hisnan(one a_) { return (float)a_ != (float)a_; } \
    inline int __hisinf(one a_) { return ((float)a_ == INFINITY) - ((float)a_ == -INFINITY); } \
    SHOAL_COMPARISON(one, two, ne, left_ < right_ || left_ > right_) \
    SHOAL_COMPARISON(one, two, eq, left_ == right_) \
    SHOAL_COMPARISON(one, two, lt, left_ < right_) \
    SHOAL_COMPARISON(one, two, le, left_ <= right_) \
    SHOAL_COMPARISON(one, two, gt, left_ > right_) \
    SHOAL_COMPARISON(one, two, ge, left_ >= right_) \
    SHOAL_COMPARISON(one, two, neu, left_ != right_) \
    SHOAL_COMPARISON(one, two, equ, !(left_ < right_ || left_ > right_)) \
    SHOAL_COMPARISON(one, two, ltu, !(left_ >= right_)) \
    SHOAL_COMPARISON(one, two, leu, !(left_ > right_)) \
    SHOAL_COMPARISON(one, two, gtu, !(left_ <= right_)) \
    SHOAL_COMPARISON(one, two, geu, !(left_ < right_)) \
    inline bool operator==(two a_, two b_) { return __hbeq2(a_, b_); } \
    inline bool operator!=(two a_, two b_) { return __hbneu2(a_, b_); } \
    inline two __hisnan2(two a_) { return __hneu2(a_, a_); } \
    inline one __hmin_nan(one a_, one b_) { return __hisnan(a_) || __hisnan(b_) ? NAN : fminf(a_, b_); } \
    inline one __hmax_nan(one a_, one b_) { return __hisnan(a_) || __hisnan(b_) ? NAN : fmaxf(a_, b_); } \
    inline one __hmin(one a_, one b_) { return fminf(a_, b_); } \
    inline one __hmax(one a_, one b_) { return fmaxf(a_, b_); } \
    inline two __hmin2(two a_, two b_) { return {__hmin(a_.x, b_.x), __hmin(a_.y, b_.y)}; } \
    inline two __hmax2(two a_, two b_) { return {__hmax(a_.x, b_.x), __hmax(a_.y, b_.y)}; } \
    inline one __hfma(one a_, one b_, one c_) { return fmaf(a_, b_, c_); } \
    inline two __hfma2(two a_, two b_, two c_) \
    { \
        return {__hfma(a_.x, b_.x, c_.x), __hfma(a_.y, b_.y, c_.y)}; \
    } \
    inline one __hfma_sat(one a_, one b_, one c_) { return __saturatef(__hfma(a_, b_, c_)); } \
    inline one __hfma_relu(one a_, one b_, one c_) { one d_ = __hfma(a_, b_, c_); return (float)d_ < 0 ? one(0) : d_; } \
    inline two __hfma2_sat(two a_, two b_, two c_) { return {__hfma_sat(a_.x, b_.x, c_.x), __hfma_sat(a_.y, b_.y, c_.y)}; } \
    inline two __hfma2_relu(two a_, two b_, two c_) { return {__hfma_relu(a_.x, b_.x, c_.x), __hfma_relu(a_.y, b_.y, c_.y)}; } \
    inline one __float2##kind(float real_) { return real_; } \
    inline one __float2##kind##_rn(float real_) { return real_; } \
    inline float __##kind##2float(one a_) { return a_; } \
    inline unsigned short __##kind##_as_ushort(one a_) { return a_.bits_; } \
    inline one __ushort_as_##kind(unsigned short bits_) { one a_; a_.bits_ = bits_; return a_; } \
    inline short __##kind##_as_short(one a_) { return a_.bits_; } \
    inline one __short_as_##kind(short bits_) { return __ushort_as_##kind(bits_); } \
    inline one __double2##kind(double real_) { return shoal_to_odd(real_); } \
    inline one __short2##kind##_rn(short whole_) { return (float)whole_; } \
    inline one __ushort2##kind##_rn(unsigned short whole_) { return (float)whole_; } \
    SHOAL_TO_WHOLE(one, kind, int, int) \
    SHOAL_TO_WHOLE(one, kind, uint, unsigned) \
    inline one __float2##kind##_rz(float real_) \
    { \
        one near_ = real_; \
        near_.bits_ -= fabsf(near_) > fabsf(real_); \
        return near_; \
    } \
    inline one __float2##kind##_ru(float real_) \
    { \
        one cut_ = __float2##kind##_rz(real_); \
        cut_.bits_ += (float)cut_ < real_; \
        return cut_; \
    } \
    inline one __float2##kind##_rd(float real_) { return -__float2##kind##_ru(-real_); } \
    inline two __low2##kind##2(two a_) { return {a_.x, a_.x}; } \
    inline two __high2##kind##2(two a_) { return {a_.y, a_.y}; } \
    inline two __lows2##kind##2(two a_, two b_) { return {a_.x, b_.x}; } \
    inline two __highs2##kind##2(two a_, two b_) { return {a_.y, b_.y}; } \
    inline two __lowhigh2highlow(two a_) { return {a_.y, a_.x}; } \
    inline two __##kind##2##kind##2(one a_) { return {a_, a_}; } \
    inline two make_##kind##2(one a_, one b_) { return {a_, b_}; } \
    inline two __halves2##kind##2(one a_, one b_) { return {a_, b_}; } \
    inline two __floats2##kind##2_rn(float a_, float b_) { return {a_, b_}; } \
    inline two __float2##kind##2_rn(float a_) { return {a_, a_}; } \
    inline two __float22##kind##2_rn(float2 a_) { return {a_.x, a_.y}; } \
    inline float2 __##kind##22float2(two a_) { return {a_.x, a_.y}; } \
    inline one __low2##kind(two a_) { return a_.x; } \
    inline one __high2##kind(two a_) { return a_.y; } \
    inline two atomicAdd(two *at_, two by_) { return shoal_add_pair(at_, by_, true, true); } \
    inline one atomicAdd(one *at_, one by_) \
    { \
        bool is_high_ = (size_t)at_ & 2; \
        two old_ = shoal_add_pair((two *)(at_ - is_high_), two{by_, by_}, !is_high_, is_high_); \
        return is_high_ ? old_.y : old_.x; \
    } \
    inline float __low2float(two a_) { return a_.x; } \
    inline float __high2float(two a_) { return a_.y; }

SHOAL_NARROW(__half, __half2, half)
SHOAL_NARROW(__nv_bfloat16, __nv_bfloat162, bfloat16)

/* The CPU's shuffles and hints take any type, but NVRTC's only numbers and vectors. */
#ifdef SHOAL_TARGET_CUDA
#define SHOAL_MOVE(type, name, operand) \
    inline type name(unsigned mask_, type own_, operand which_, int width_ = 32) \
    { \
        unsigned word_ = 0; \
        memcpy(&word_, &own_, sizeof own_); \
        word_ = name(mask_, word_, which_, width_); \
        memcpy((void *)&own_, &word_, sizeof own_); \
        return own_; \
    }
#define SHOAL_MOVES(type) \
    SHOAL_MOVE(type, __shfl_sync, int) \
    SHOAL_MOVE(type, __shfl_up_sync, unsigned) \
    SHOAL_MOVE(type, __shfl_down_sync, unsigned) \
    SHOAL_MOVE(type, __shfl_xor_sync, int) \
    inline type __ldg(const type *at_) { return *at_; } \
    inline type __ldcs(const type *at_) { return *at_; } \
    inline void __stcs(type *at_, type value_) { *at_ = value_; }
SHOAL_MOVES(__half)
SHOAL_MOVES(__half2)
SHOAL_MOVES(__nv_bfloat16)
SHOAL_MOVES(__nv_bfloat162)
#undef SHOAL_MOVES
#undef SHOAL_MOVE
#endif
/* clang-format on */
#undef SHOAL_NARROW
#undef SHOAL_MATHS
#undef SHOAL_COMPARISON
#undef SHOAL_TO_WHOLE
#undef SHOAL_OPERATOR

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)

typedef __half half;
typedef __half2 half2;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#endif
