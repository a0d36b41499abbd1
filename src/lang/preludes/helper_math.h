/* Stands in for the header of that name that many CUDA programs use: arithmetic on vectors, member
 * by member. */
#if defined(__cplusplus) && !defined(SHOAL_HELPER_MATH)
#define SHOAL_HELPER_MATH

/* clang-format off */
#define SHOAL_EACH_2(each, op) each(op, x), each(op, y)
#define SHOAL_EACH_3(each, op) SHOAL_EACH_2(each, op), each(op, z)
#define SHOAL_EACH_4(each, op) SHOAL_EACH_3(each, op), each(op, w)
#define SHOAL_BOTH(op, m) a_.m op b_.m
#define SHOAL_LEFT(op, m) a_.m op b_
#define SHOAL_RIGHT(op, m) a_ op b_.m
#define SHOAL_ONE(op, m) op(a_.m)
#define SHOAL_TWO(op, m) op(a_.m, b_.m)
#define SHOAL_SAME(op, m) a_

#define SHOAL_OPERATOR(T, n, op) \
    inline T##n operator op(T##n a_, T##n b_) { return {SHOAL_EACH_##n(SHOAL_BOTH, op)}; } \
    inline T##n operator op(T##n a_, T b_) { return {SHOAL_EACH_##n(SHOAL_LEFT, op)}; } \
    inline T##n operator op(T a_, T##n b_) { return {SHOAL_EACH_##n(SHOAL_RIGHT, op)}; } \
    inline void operator op##=(T##n &a_, T##n b_) { a_ = a_ op b_; } \
    inline void operator op##=(T##n &a_, T b_) { a_ = a_ op b_; }
#define SHOAL_OF_ONE(T, n, name) \
    inline T##n name(T##n a_) { return {SHOAL_EACH_##n(SHOAL_ONE, name)}; }
#define SHOAL_OF_TWO(T, n, name) \
    inline T##n name(T##n a_, T##n b_) { return {SHOAL_EACH_##n(SHOAL_TWO, name)}; }

#define SHOAL_VECTOR(T, n, least, greatest) \
    SHOAL_OPERATOR(T, n, +) SHOAL_OPERATOR(T, n, -) SHOAL_OPERATOR(T, n, *) SHOAL_OPERATOR(T, n, /) \
    SHOAL_OF_TWO(T, n, least) SHOAL_OF_TWO(T, n, greatest) \
    inline T##n operator-(T##n a_) { return {SHOAL_EACH_##n(SHOAL_ONE, -)}; } \
    inline T##n make_##T##n(T a_) { return {SHOAL_EACH_##n(SHOAL_SAME, )}; } \
    template <class V_> auto make_##T##n(V_ a_) -> decltype(T##n{SHOAL_EACH_##n(SHOAL_ONE, (T))}) \
    { \
        return {SHOAL_EACH_##n(SHOAL_ONE, (T))}; \
    } \
    inline T dot(T##n a_, T##n b_) { return shoal_sum(SHOAL_EACH_##n(SHOAL_BOTH, *)); } \
    inline T##n clamp(T##n a_, T##n low_, T##n high_) { return greatest(low_, least(a_, high_)); } \
    inline T##n clamp(T##n a_, T low_, T high_) \
    { \
        return clamp(a_, make_##T##n(low_), make_##T##n(high_)); \
    }

#define SHOAL_FAMILY(T, least, greatest) \
    SHOAL_VECTOR(T, 2, least, greatest) \
    SHOAL_VECTOR(T, 3, least, greatest) \
    SHOAL_VECTOR(T, 4, least, greatest) \
    inline T##3 make_##T##3(T##2 a_, T b_ = 0) { return {a_.x, a_.y, b_}; } \
    inline T##4 make_##T##4(T##3 a_, T b_ = 0) { return {a_.x, a_.y, a_.z, b_}; } \
    inline T clamp(T a_, T low_, T high_) { return greatest(low_, least(a_, high_)); }

template <class... T_> auto shoal_sum(T_... terms_) { return (... + terms_); }
SHOAL_FAMILY(float, fminf, fmaxf)
SHOAL_FAMILY(int, min, max)
SHOAL_FAMILY(uint, min, max)

inline float fracf(float a_) { return a_ - floorf(a_); }
inline float lerp(float a_, float b_, float share_) { return a_ + share_ * (b_ - a_); }
inline float smoothstep(float low_, float high_, float a_)
{
    float share_ = clamp((a_ - low_) / (high_ - low_), 0.0F, 1.0F);
    return share_ * share_ * (3 - 2 * share_);
}

#define SHOAL_GEOMETRY(n) \
    SHOAL_OF_ONE(float, n, fabs) SHOAL_OF_ONE(float, n, floorf) SHOAL_OF_ONE(float, n, fracf) \
    SHOAL_OF_TWO(float, n, fmodf) SHOAL_OF_ONE(int, n, abs) \
    inline float length(float##n a_) { return sqrtf(dot(a_, a_)); } \
    inline float##n normalize(float##n a_) { return a_ * rsqrtf(dot(a_, a_)); } \
    inline float##n lerp(float##n a_, float##n b_, float share_) { return a_ + share_ * (b_ - a_); }
SHOAL_GEOMETRY(2)
SHOAL_GEOMETRY(3)
SHOAL_GEOMETRY(4)

inline float3 cross(float3 a_, float3 b_)
{
    return {a_.y * b_.z - a_.z * b_.y, a_.z * b_.x - a_.x * b_.z, a_.x * b_.y - a_.y * b_.x};
}

inline float3 reflect(float3 ray_, float3 normal_) { return ray_ - 2 * dot(normal_, ray_) * normal_; }
/* clang-format on */

#endif
