/* The instructions and special registers of PTX that lang/assembly.c may call, each named as in PTX
 * with `_` for `.`. An instruction's first operand is its result. */
#define SHOAL_HAS_PTX

static inline unsigned shoal_place_in_block(void)
{
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

/* The bits from `from` on, up to `length` of them, in a word of `bits`. */
static inline uint64_t shoal_field(unsigned from, unsigned length, unsigned bits)
{
    from &= 0xFF, length &= 0xFF;
    return from >= bits || !length ? 0 : ~0UL >> (64 - min(length, bits - from)) << from;
}

static inline uint64_t shoal_extract(uint64_t word, unsigned from, unsigned length, unsigned bits,
                                     bool is_signed)
{
    uint64_t field = shoal_field(from, length, bits);
    from &= 0xFF, length &= 0xFF;
    bool is_negative = is_signed && length && (word >> min(from + length - 1, bits - 1) & 1);
    uint64_t value = ((is_negative ? ~word : word) & field) >> (from & 63);
    return is_negative ? ~value : value;
}

static inline unsigned shoal_ptx_lop3_b32(unsigned x, unsigned y, unsigned z, unsigned table)
{
    unsigned all = 0;
    for (int row = 0; row < 8; row++)
        if (table >> row & 1)
            all |= (row & 4 ? x : ~x) & (row & 2 ? y : ~y) & (row & 1 ? z : ~z);
    return all;
}

/* Unlike __byte_perm, a choice's fourth bit asks for the byte's sign. */
static inline unsigned shoal_ptx_prmt_b32(unsigned low, unsigned high, unsigned choices)
{
    unsigned bytes = __byte_perm(low, high, choices);
    for (int i = 0; i < 4; i++)
        if (choices >> 4 * i & 8)
            bytes = bytes >> 8 * i & 0x80 ? bytes | 0xFFU << 8 * i : bytes & ~(0xFFU << 8 * i);
    return bytes;
}

static inline unsigned shoal_ptx_vabsdiff4_u32_u32_u32_add(unsigned x, unsigned y, unsigned sum)
{
    for (int at = 0; at < 32; at += 8)
        sum = __usad(x >> at & 0xFF, y >> at & 0xFF, sum);
    return sum;
}

static inline float shoal_flush(float x)
{
    return fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

/* clang-format off */
#define SHOAL_PTX_0(T, name, value) static inline T shoal_ptx_##name(void) { return value; }
#define SHOAL_PTX_1(T, name, value) static inline T shoal_ptx_##name(T x) { return value; }
#define SHOAL_PTX_2(T, name, value) static inline T shoal_ptx_##name(T x, T y) { return value; }
#define SHOAL_PTX_3(T, name, value) static inline T shoal_ptx_##name(T x, T y, T z) { return value; }

#define SHOAL_PTX_AXES(name, position) \
    SHOAL_PTX_0(unsigned, name##_x, position.x) \
    SHOAL_PTX_0(unsigned, name##_y, position.y) \
    SHOAL_PTX_0(unsigned, name##_z, position.z)
SHOAL_PTX_AXES(tid, threadIdx)
SHOAL_PTX_AXES(ntid, blockDim)
SHOAL_PTX_AXES(ctaid, blockIdx)
SHOAL_PTX_AXES(nctaid, gridDim)
SHOAL_PTX_0(unsigned, laneid, shoal_place_in_block() % 32)
SHOAL_PTX_0(unsigned, warpid, shoal_place_in_block() / 32)
SHOAL_PTX_0(unsigned, lanemask_eq, 1U << shoal_ptx_laneid())
SHOAL_PTX_0(unsigned, lanemask_lt, shoal_ptx_lanemask_eq() - 1)
SHOAL_PTX_0(unsigned, lanemask_le, 2 * shoal_ptx_lanemask_eq() - 1)
SHOAL_PTX_0(unsigned, lanemask_gt, ~shoal_ptx_lanemask_le())
SHOAL_PTX_0(unsigned, lanemask_ge, ~shoal_ptx_lanemask_lt())
SHOAL_PTX_0(unsigned, smid, 0)
SHOAL_PTX_0(unsigned, nsmid, 1)
#ifdef SHOAL_TARGET_CPU
static inline void shoal_ptx_trap(void) { __trap(); }
SHOAL_PTX_0(unsigned, clock, shoal_clock())
SHOAL_PTX_0(uint64_t, clock64, shoal_clock())
SHOAL_PTX_0(uint64_t, globaltimer, 1000 * shoal_clock())
#endif

/* U is the unsigned form of T. */
#define SHOAL_PTX_INTEGERS(T, U, type, bits, high) \
    SHOAL_PTX_1(T, mov_##type, x) \
    SHOAL_PTX_2(T, add_##type, (U)x + (U)y) \
    SHOAL_PTX_2(T, sub_##type, (U)x - (U)y) \
    SHOAL_PTX_2(T, mul_lo_##type, (U)x * (U)y) \
    SHOAL_PTX_2(T, mul_hi_##type, high(x, y)) \
    SHOAL_PTX_3(T, mad_lo_##type, (U)x * (U)y + (U)z) \
    SHOAL_PTX_3(T, mad_hi_##type, (U)high(x, y) + (U)z) \
    SHOAL_PTX_2(T, min_##type, min(x, y)) \
    SHOAL_PTX_2(T, max_##type, max(x, y)) \
    SHOAL_PTX_2(T, shr_##type, (U)y < bits ? x >> y : x >> (bits - 1) >> 1) \
    SHOAL_PTX_3(T, bfe_##type, shoal_extract(x, y, z, bits, (T)-1 < 1)) \
    static inline unsigned shoal_ptx_bfind_##type(T x) { return 63 - __clzll(x < 1 && x ? ~x : x); }
SHOAL_PTX_INTEGERS(unsigned, unsigned, u32, 32, __umulhi)
SHOAL_PTX_INTEGERS(int, unsigned, s32, 32, __mulhi)
SHOAL_PTX_INTEGERS(uint64_t, uint64_t, u64, 64, __umul64hi)
SHOAL_PTX_INTEGERS(int64_t, uint64_t, s64, 64, __mul64hi)

#define SHOAL_PTX_BITS(T, bits, ll) \
    SHOAL_PTX_1(T, mov_b##bits, x) \
    SHOAL_PTX_1(T, not_b##bits, ~x) \
    SHOAL_PTX_1(T, popc_b##bits, __popc##ll(x)) \
    SHOAL_PTX_1(T, clz_b##bits, __clz##ll(x)) \
    SHOAL_PTX_1(T, brev_b##bits, __brev##ll(x)) \
    SHOAL_PTX_2(T, and_b##bits, x & y) \
    SHOAL_PTX_2(T, or_b##bits, x | y) \
    SHOAL_PTX_2(T, xor_b##bits, x ^ y) \
    SHOAL_PTX_2(T, shl_b##bits, y < bits ? x << y : 0) \
    SHOAL_PTX_2(T, shr_b##bits, y < bits ? x >> y : 0) \
    static inline T shoal_ptx_bfi_b##bits(T part, T word, unsigned from, unsigned length) \
    { \
        return word ^ ((word ^ part << (from & (bits - 1))) & shoal_field(from, length, bits)); \
    }
SHOAL_PTX_BITS(unsigned, 32, )
SHOAL_PTX_BITS(uint64_t, 64, ll)
SHOAL_PTX_3(unsigned, shf_l_wrap_b32, __funnelshift_l(x, y, z))
SHOAL_PTX_3(unsigned, shf_r_wrap_b32, __funnelshift_r(x, y, z))
SHOAL_PTX_3(unsigned, shf_l_clamp_b32, __funnelshift_lc(x, y, z))
SHOAL_PTX_3(unsigned, shf_r_clamp_b32, __funnelshift_rc(x, y, z))
static inline uint64_t shoal_ptx_mul_wide_u32(unsigned x, unsigned y) { return (uint64_t)x * y; }
static inline int64_t shoal_ptx_mul_wide_s32(int x, int y) { return (int64_t)x * y; }

#define SHOAL_PTX_REALS(T, type, f) \
    SHOAL_PTX_1(T, mov_##type, x) \
    SHOAL_PTX_1(T, abs_##type, fabs##f(x)) \
    SHOAL_PTX_1(T, neg_##type, -x) \
    SHOAL_PTX_2(T, add_##type, x + y) \
    SHOAL_PTX_2(T, sub_##type, x - y) \
    SHOAL_PTX_2(T, mul_##type, x * y) \
    SHOAL_PTX_2(T, div_##type, x / y) \
    SHOAL_PTX_2(T, min_##type, fmin##f(x, y)) \
    SHOAL_PTX_2(T, max_##type, fmax##f(x, y)) \
    SHOAL_PTX_3(T, fma_##type, fma##f(x, y, z)) \
    SHOAL_PTX_1(T, rcp_##type, 1 / x) \
    SHOAL_PTX_1(T, sqrt_##type, sqrt##f(x)) \
    SHOAL_PTX_1(T, rsqrt_##type, rsqrt##f(x))
SHOAL_PTX_REALS(float, f32, f)
SHOAL_PTX_REALS(double, f64, )
SHOAL_PTX_1(float, ex2_f32, exp2f(x))
SHOAL_PTX_1(float, lg2_f32, log2f(x))
SHOAL_PTX_1(float, sin_f32, sinf(x))
SHOAL_PTX_1(float, cos_f32, cosf(x))
SHOAL_PTX_1(float, tanh_f32, tanhf(x))
/* clang-format on */
