#include "base/types.h"

const shoal_type_facts shoal_types[SHOAL_F64 + 1] = {
    [SHOAL_U8] = {"u8", 1, false, 0},   [SHOAL_I8] = {"i8", 1, true, 0},
    [SHOAL_U16] = {"u16", 2, false, 0}, [SHOAL_I16] = {"i16", 2, true, 0},
    [SHOAL_U32] = {"u32", 4, false, 0}, [SHOAL_I32] = {"i32", 4, true, 0},
    [SHOAL_U64] = {"u64", 8, false, 0}, [SHOAL_I64] = {"i64", 8, true, 0},
    [SHOAL_F16] = {"f16", 2, true, 5},  [SHOAL_BF16] = {"bf16", 2, true, 8},
    [SHOAL_F32] = {"f32", 4, true, 8},  [SHOAL_F64] = {"f64", 8, true, 11},
};

size_t shoal_type_size(shoal_type type)
{
    return shoal_is_type(type) ? shoal_types[type].size : 0;
}

const char *shoal_type_name(shoal_type type)
{
    return shoal_is_type(type) ? shoal_types[type].name : NULL;
}
