/* CUDA's functions that are macros here, or on the CPU, with the parameters that CUDA gives them.
 * Where a source in C++ declares such a name, these take the macro's place: see lang/claims.c,
 * which looks for each name between a `(` and a `,`. */

/* clang-format off */
#define SHOAL_OWN_0(name, R) inline R shoal_own_##name() { return name(); }
#define SHOAL_OWN_1(name, A) inline auto shoal_own_##name(A a_) { return name(a_); }
#define SHOAL_OWN_2(name, A, B) inline auto shoal_own_##name(A a_, B b_) { return name(a_, b_); }
#define SHOAL_OWN_3(name, A, B, C) inline auto shoal_own_##name(A a_, B b_, C c_) { return name(a_, b_, c_); }

/* The empty pack lets a template of the source's win where it fits as well. */
template <bool holds_> struct shoal_only_if {};
template <> struct shoal_only_if<true> { typedef int type_; };
template <bool holds_> using shoal_if = typename shoal_only_if<holds_>::type_;
#define SHOAL_GENERIC(holds) \
    template <class T_, class... None_, shoal_if<sizeof...(None_) == 0 && (holds)> = 0> auto
#define SHOAL_OWN_REALS(name, ...) \
    inline auto shoal_own_##name(float a_) { return name(a_); } \
    inline auto shoal_own_##name(double a_) { return name(a_); } \
    SHOAL_GENERIC(!__is_class(T_)) shoal_own_##name(T_ a_, None_...) { return name((double)a_); }
#define SHOAL_OWN_LOAD(name, ...) \
    SHOAL_GENERIC(true) shoal_own_##name(const T_ *at_, None_...) { return name(at_); }
#define SHOAL_OWN_STORE(name, ...) \
    SHOAL_GENERIC(true) shoal_own_##name(T_ *at_, decltype(T_()) value_, None_...) { name(at_, value_); }
#define SHOAL_OWN_ATOMIC(name, ...) \
    SHOAL_GENERIC(!__is_class(T_)) shoal_own_##name(T_ *at_, decltype(+*at_) by_, None_...) { return name(at_, by_); }
#define SHOAL_OWN_EXCHANGE(name, ...) \
    SHOAL_GENERIC(!__is_class(T_)) shoal_own_##name(T_ *at_, decltype(+*at_) old_, decltype(+*at_) next_, None_...) { return name(at_, old_, next_); }
#define SHOAL_OWN_OF_LANES(name, ...) \
    SHOAL_GENERIC(!__is_class(T_)) shoal_own_##name(unsigned mask_, T_ value_, None_...) { return name(mask_, value_); }
#define SHOAL_OWN_MATCH(name, ...) \
    SHOAL_GENERIC(!__is_class(T_)) shoal_own_##name(unsigned mask_, T_ value_, int *same_, None_...) { return name(mask_, value_, same_); }
#define SHOAL_OWN_SHUFFLE(name, Lane) \
    SHOAL_GENERIC(sizeof(T_) <= 8) shoal_own_##name(unsigned mask_, T_ value_, Lane lane_, int width_ = 32, None_...) { return name(mask_, value_, lane_, width_); }
#define SHOAL_OWN_OLD_SHUFFLE(name, Lane) \
    SHOAL_GENERIC(sizeof(T_) <= 8) shoal_own_##name(T_ value_, Lane lane_, int width_ = 32, None_...) { return name(value_, lane_, width_); }

SHOAL_OWN_OLD_SHUFFLE(__shfl, int) SHOAL_OWN_OLD_SHUFFLE(__shfl_xor, int)
SHOAL_OWN_OLD_SHUFFLE(__shfl_up, unsigned) SHOAL_OWN_OLD_SHUFFLE(__shfl_down, unsigned)
SHOAL_OWN_1(__ballot, int) SHOAL_OWN_1(__any, int) SHOAL_OWN_1(__all, int)

#ifdef SHOAL_TARGET_CPU
SHOAL_OWN_SHUFFLE(__shfl_sync, int) SHOAL_OWN_SHUFFLE(__shfl_xor_sync, int)
SHOAL_OWN_SHUFFLE(__shfl_up_sync, unsigned) SHOAL_OWN_SHUFFLE(__shfl_down_sync, unsigned)
SHOAL_OWN_2(__ballot_sync, unsigned, int) SHOAL_OWN_2(__any_sync, unsigned, int)
SHOAL_OWN_2(__all_sync, unsigned, int) SHOAL_OWN_2(__uni_sync, unsigned, int)
SHOAL_OWN_OF_LANES(__reduce_add_sync,) SHOAL_OWN_OF_LANES(__reduce_min_sync,)
SHOAL_OWN_OF_LANES(__reduce_max_sync,) SHOAL_OWN_OF_LANES(__match_any_sync,)
SHOAL_OWN_MATCH(__match_all_sync,)
SHOAL_OWN_1(__syncthreads_count, int) SHOAL_OWN_1(__syncthreads_and, int)
SHOAL_OWN_1(__syncthreads_or, int) SHOAL_OWN_1(__ffs, int)
SHOAL_OWN_1(__popc, unsigned) SHOAL_OWN_1(__nanosleep, unsigned) SHOAL_OWN_1(__nv_bswap32, unsigned)
SHOAL_OWN_1(__popcll, unsigned long long) SHOAL_OWN_1(__ull2float_rn, unsigned long long)
SHOAL_OWN_1(__ull2double_rn, unsigned long long) SHOAL_OWN_1(__nv_bswap64, unsigned long long)
SHOAL_OWN_1(__ffsll, long long) SHOAL_OWN_1(__ll2float_rn, long long)
SHOAL_OWN_1(__ll2double_rn, long long)
SHOAL_OWN_1(__nv_bswap16, unsigned short)
SHOAL_OWN_0(clock, long)
SHOAL_OWN_0(clock64, long long)
SHOAL_OWN_LOAD(__ldg,) SHOAL_OWN_LOAD(__ldca,) SHOAL_OWN_LOAD(__ldcg,) SHOAL_OWN_LOAD(__ldcs,)
SHOAL_OWN_LOAD(__ldlu,) SHOAL_OWN_LOAD(__ldcv,)
SHOAL_OWN_STORE(__stwb,) SHOAL_OWN_STORE(__stcg,) SHOAL_OWN_STORE(__stcs,) SHOAL_OWN_STORE(__stwt,)
SHOAL_OWN_ATOMIC(atomicAdd_block,) SHOAL_OWN_ATOMIC(atomicSub_block,)
SHOAL_OWN_ATOMIC(atomicExch_block,) SHOAL_OWN_ATOMIC(atomicMin_block,)
SHOAL_OWN_ATOMIC(atomicMax_block,) SHOAL_OWN_ATOMIC(atomicInc_block,)
SHOAL_OWN_ATOMIC(atomicDec_block,) SHOAL_OWN_ATOMIC(atomicAnd_block,)
SHOAL_OWN_ATOMIC(atomicOr_block,) SHOAL_OWN_ATOMIC(atomicXor_block,)
SHOAL_OWN_ATOMIC(atomicAdd_system,) SHOAL_OWN_ATOMIC(atomicSub_system,)
SHOAL_OWN_ATOMIC(atomicExch_system,) SHOAL_OWN_ATOMIC(atomicMin_system,)
SHOAL_OWN_ATOMIC(atomicMax_system,) SHOAL_OWN_ATOMIC(atomicInc_system,)
SHOAL_OWN_ATOMIC(atomicDec_system,) SHOAL_OWN_ATOMIC(atomicAnd_system,)
SHOAL_OWN_ATOMIC(atomicOr_system,) SHOAL_OWN_ATOMIC(atomicXor_system,)
SHOAL_OWN_EXCHANGE(atomicCAS_block,) SHOAL_OWN_EXCHANGE(atomicCAS_system,)
SHOAL_OWN_2(umin, unsigned, unsigned) SHOAL_OWN_2(umax, unsigned, unsigned)
SHOAL_OWN_2(llmin, long long, long long) SHOAL_OWN_2(llmax, long long, long long)
SHOAL_OWN_2(ullmin, unsigned long long, unsigned long long)
SHOAL_OWN_2(ullmax, unsigned long long, unsigned long long)
SHOAL_OWN_REALS(sinpi,) SHOAL_OWN_REALS(cospi,) SHOAL_OWN_REALS(lrint,) SHOAL_OWN_REALS(lround,)
SHOAL_OWN_REALS(llrint,) SHOAL_OWN_REALS(llround,)
SHOAL_OWN_1(sinpif, float) SHOAL_OWN_1(cospif, float) SHOAL_OWN_1(lrintf, float)
SHOAL_OWN_1(lroundf, float) SHOAL_OWN_1(llrintf, float) SHOAL_OWN_1(llroundf, float)
SHOAL_OWN_1(__isnanf, float) SHOAL_OWN_1(__isinff, float) SHOAL_OWN_1(__finitef, float)
SHOAL_OWN_1(__signbitf, float) SHOAL_OWN_1(__expf, float) SHOAL_OWN_1(__exp10f, float)
SHOAL_OWN_1(__logf, float) SHOAL_OWN_1(__log2f, float) SHOAL_OWN_1(__log10f, float)
SHOAL_OWN_1(__sinf, float) SHOAL_OWN_1(__cosf, float) SHOAL_OWN_1(__tanf, float)
SHOAL_OWN_1(__tanhf, float) SHOAL_OWN_1(__frcp_rn, float) SHOAL_OWN_1(__fsqrt_rn, float)
SHOAL_OWN_1(__frsqrt_rn, float)
SHOAL_OWN_1(__isnan, double) SHOAL_OWN_1(__isinf, double) SHOAL_OWN_1(__finite, double)
SHOAL_OWN_1(__signbit, double) SHOAL_OWN_1(__drcp_rn, double) SHOAL_OWN_1(__dsqrt_rn, double)
SHOAL_OWN_1(__double2float_rn, double)
SHOAL_OWN_1(__int2float_rn, int) SHOAL_OWN_1(__int2double_rn, int)
SHOAL_OWN_1(__uint2float_rn, unsigned) SHOAL_OWN_1(__uint2double_rn, unsigned)
SHOAL_OWN_1(nanf, const char *)
SHOAL_OWN_2(__powf, float, float) SHOAL_OWN_2(__fdividef, float, float)
SHOAL_OWN_2(fdividef, float, float) SHOAL_OWN_2(__fadd_rn, float, float)
SHOAL_OWN_2(__fsub_rn, float, float) SHOAL_OWN_2(__fmul_rn, float, float)
SHOAL_OWN_2(__fdiv_rn, float, float)
SHOAL_OWN_2(__dadd_rn, double, double) SHOAL_OWN_2(__dsub_rn, double, double)
SHOAL_OWN_2(__dmul_rn, double, double) SHOAL_OWN_2(__ddiv_rn, double, double)
SHOAL_OWN_3(__fmaf_rn, float, float, float) SHOAL_OWN_3(__fmaf_ieee_rn, float, float, float)
SHOAL_OWN_3(__fma_rn, double, double, double)
SHOAL_OWN_3(sincosf, float, float *, float *) SHOAL_OWN_3(__sincosf, float, float *, float *)
SHOAL_OWN_3(sincospif, float, float *, float *)
SHOAL_OWN_3(sincos, double, double *, double *) SHOAL_OWN_3(sincospi, double, double *, double *)
inline void shoal_own_sincos(float a_, float *b_, float *c_) { sincosf(a_, b_, c_); }
inline void shoal_own_sincospi(float a_, float *b_, float *c_) { sincospif(a_, b_, c_); }
#endif
/* clang-format on */
