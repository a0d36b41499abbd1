/* SHOAL_TYPE_OF(keys): the shoal_type of an array or pointer's elements. It needs C11 or C++11, and
 * fails to compile for elements that are no key type. Plain char is one of those, because its sign
 * differs between platforms. The argument is not evaluated. */
#ifndef SHOAL_TYPE_OF_H
#define SHOAL_TYPE_OF_H

#include <shoal/base.h>

#define SHOAL_PRIVATE_LONG (sizeof(long) == 8 ? SHOAL_I64 : SHOAL_I32)
#define SHOAL_PRIVATE_UNSIGNED_LONG (sizeof(long) == 8 ? SHOAL_U64 : SHOAL_U32)

#if defined(__cplusplus) && __cplusplus >= 201103L

extern "C++" {
template <shoal_type type> struct shoal_private_tag {
    static constexpr shoal_type get()
    {
        return type;
    }
};
shoal_private_tag<SHOAL_U8> shoal_private_type_of(const unsigned char *);
shoal_private_tag<SHOAL_I8> shoal_private_type_of(const signed char *);
shoal_private_tag<SHOAL_U16> shoal_private_type_of(const unsigned short *);
shoal_private_tag<SHOAL_I16> shoal_private_type_of(const short *);
shoal_private_tag<SHOAL_U32> shoal_private_type_of(const unsigned int *);
shoal_private_tag<SHOAL_I32> shoal_private_type_of(const int *);
shoal_private_tag<SHOAL_PRIVATE_UNSIGNED_LONG> shoal_private_type_of(const unsigned long *);
shoal_private_tag<SHOAL_PRIVATE_LONG> shoal_private_type_of(const long *);
shoal_private_tag<SHOAL_U64> shoal_private_type_of(const unsigned long long *);
shoal_private_tag<SHOAL_I64> shoal_private_type_of(const long long *);
shoal_private_tag<SHOAL_F32> shoal_private_type_of(const float *);
shoal_private_tag<SHOAL_F64> shoal_private_type_of(const double *);
#ifdef __FLT16_MAX__
__extension__ shoal_private_tag<SHOAL_F16> shoal_private_type_of(const _Float16 *);
#endif
#ifdef __BFLT16_MAX__
__extension__ shoal_private_tag<SHOAL_BF16> shoal_private_type_of(const __bf16 *);
#endif
}
#define SHOAL_TYPE_OF(keys) (decltype(shoal_private_type_of(keys))::get())

#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L

/* clang-format off */
#ifdef __FLT16_MAX__
#define SHOAL_PRIVATE_F16 _Float16: SHOAL_F16,
#define SHOAL_PRIVATE_EXTENSION __extension__
#else
#define SHOAL_PRIVATE_F16
#define SHOAL_PRIVATE_EXTENSION
#endif
#ifdef __BFLT16_MAX__
#define SHOAL_PRIVATE_BF16 __bf16: SHOAL_BF16,
#else
#define SHOAL_PRIVATE_BF16
#endif

#define SHOAL_TYPE_OF(keys) (SHOAL_PRIVATE_EXTENSION _Generic(*(keys),                             \
    unsigned char: SHOAL_U8, signed char: SHOAL_I8,                                                \
    unsigned short: SHOAL_U16, short: SHOAL_I16,                                                   \
    unsigned int: SHOAL_U32, int: SHOAL_I32,                                                       \
    unsigned long: SHOAL_PRIVATE_UNSIGNED_LONG, long: SHOAL_PRIVATE_LONG,                          \
    unsigned long long: SHOAL_U64, long long: SHOAL_I64,                                           \
    SHOAL_PRIVATE_F16 SHOAL_PRIVATE_BF16 float: SHOAL_F32, double: SHOAL_F64))
/* clang-format on */

#endif

#endif
