/* Compiles, as C11 and as C++11, only if SHOAL_TYPE_OF gives the right constants. */
#include <assert.h>

#include <shoal/shoal.h>

#define EXPECT(element, type)                                                                      \
    static_assert(SHOAL_TYPE_OF((element *)0) == (type), #element);                                \
    static_assert(SHOAL_TYPE_OF((const element *)0) == (type), "const " #element)

EXPECT(uint8_t, SHOAL_U8);
EXPECT(int8_t, SHOAL_I8);
EXPECT(uint16_t, SHOAL_U16);
EXPECT(int16_t, SHOAL_I16);
EXPECT(uint32_t, SHOAL_U32);
EXPECT(int32_t, SHOAL_I32);
EXPECT(uint64_t, SHOAL_U64);
EXPECT(int64_t, SHOAL_I64);
EXPECT(unsigned long long, SHOAL_U64);
EXPECT(long long, SHOAL_I64);
EXPECT(float, SHOAL_F32);
EXPECT(double, SHOAL_F64);
#ifdef __FLT16_MAX__
__extension__ typedef _Float16 half;
EXPECT(half, SHOAL_F16);
#endif

shoal_status sort_array(void)
{
    double keys[] = {2, 1};
    shoal_options options = SHOAL_OPTIONS_INIT;
    return shoal_sort(keys, 2, SHOAL_TYPE_OF(keys), &options);
}
