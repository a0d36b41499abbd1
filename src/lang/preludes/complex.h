/* <cuComplex.h>, and the types that kernels take from <cufft.h>. */
#ifndef SHOAL_COMPLEX
#define SHOAL_COMPLEX

/* clang-format off */
#define SHOAL_COMPLEX_OF(whole, pair, real, f) \
    typedef pair whole; \
    static inline whole make_##whole(real a_, real b_) { return make_##pair(a_, b_); } \
    static inline real cuCreal##f(whole a_) { return a_.x; } \
    static inline real cuCimag##f(whole a_) { return a_.y; } \
    static inline real cuCabs##f(whole a_) { return hypot##f(a_.x, a_.y); } \
    static inline whole cuConj##f(whole a_) { return make_##pair(a_.x, -a_.y); } \
    static inline whole cuCadd##f(whole a_, whole b_) { return make_##pair(a_.x + b_.x, a_.y + b_.y); } \
    static inline whole cuCsub##f(whole a_, whole b_) { return make_##pair(a_.x - b_.x, a_.y - b_.y); } \
    static inline whole cuCmul##f(whole a_, whole b_) \
    { \
        return make_##pair(a_.x * b_.x - a_.y * b_.y, a_.x * b_.y + a_.y * b_.x); \
    } \
    static inline whole cuCfma##f(whole a_, whole b_, whole c_) { return cuCadd##f(cuCmul##f(a_, b_), c_); } \
    static inline whole cuCdiv##f(whole a_, whole b_) \
    { \
        real size_ = cuCabs##f(b_); \
        whole turned_ = cuCmul##f(a_, make_##pair(b_.x / size_, -b_.y / size_)); \
        return make_##pair(turned_.x / size_, turned_.y / size_); \
    }
SHOAL_COMPLEX_OF(cuFloatComplex, float2, float, f)
SHOAL_COMPLEX_OF(cuDoubleComplex, double2, double, )
static inline double2 cuComplexFloatToDouble(float2 a_) { return make_double2(a_.x, a_.y); }
static inline float2 cuComplexDoubleToFloat(double2 a_) { return make_float2((float)a_.x, (float)a_.y); }
/* clang-format on */
#undef SHOAL_COMPLEX_OF

#define make_cuComplex make_cuFloatComplex
typedef cuFloatComplex cuComplex;
typedef cuFloatComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef float cufftReal;
typedef double cufftDoubleReal;

#endif
