/* Conversions between float and the two 16-bit float formats, which C11 lacks. */
#ifndef WORKLOAD_HALF_H
#define WORKLOAD_HALF_H

#include <stdint.h>
#include <string.h>

#define WORKLOAD_F16_REBIAS ((127U - 15U) << 23)

static inline uint32_t workload_bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float workload_float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float workload_widen_bf16(uint16_t half)
{
    return workload_float_of_bits((uint32_t)half << 16);
}

static inline float workload_widen_f16(uint16_t half)
{
    uint32_t sign = (half & 0x8000U) << 16;
    uint32_t magnitude = half & 0x7FFFU;
    if (magnitude >= 0x7C00U)
        return workload_float_of_bits(sign | 0x7F800000U | magnitude << 13);
    if (magnitude < 0x400U)
        return workload_float_of_bits(sign | workload_bits_of_float((float)magnitude * 0x1p-24F));
    return workload_float_of_bits(sign | ((magnitude << 13) + WORKLOAD_F16_REBIAS));
}

/* Narrowing rounds toward zero, so that [0, 1) stays below 1. `value` must be finite. */
static inline uint16_t workload_narrow_bf16(float value)
{
    return (uint16_t)(workload_bits_of_float(value) >> 16);
}

static inline uint16_t workload_narrow_f16(float value)
{
    uint32_t bits = workload_bits_of_float(value);
    uint32_t sign = (bits >> 16) & 0x8000U;
    float magnitude = workload_float_of_bits(bits & 0x7FFFFFFFU);
    if (magnitude >= 0x1p16F)
        return (uint16_t)(sign | 0x7BFFU);
    if (magnitude < 0x1p-14F)
        return (uint16_t)(sign | (uint32_t)(magnitude * 0x1p24F));
    return (uint16_t)(sign | ((bits & 0x7FFFFFFFU) - WORKLOAD_F16_REBIAS) >> 13);
}

#endif
