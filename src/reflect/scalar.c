// Converting between scalars without losing a value.
#include "reflect/scalar.h"

#include <float.h>
#include <math.h>

typedef union cell {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} cell;

// Any number. If it is whole and within 64 bits, `magnitude` and `negative` hold it exactly.
typedef struct number {
    double real;
    uint64_t magnitude;
    bool whole, negative;
} number;

static number from_signed(int64_t value) {
    return (number){(double)value, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, true, value < 0};
}

static number from_real(double value) {
    double size = value < 0 ? -value : value;
    bool whole = size < 18446744073709551616.0 && (double)(uint64_t)size == size;
    return (number){value, whole ? (uint64_t)size : 0, whole, value < 0};
}

static number read_number(wb_type scalar, cell in) {
    switch (scalar) {
    case WB_BOOL:
        return from_signed(in.u8 != 0);
    case WB_I8:
        return from_signed(in.i8);
    case WB_U8:
        return from_signed(in.u8);
    case WB_I16:
        return from_signed(in.i16);
    case WB_U16:
        return from_signed(in.u16);
    case WB_I32:
        return from_signed(in.i32);
    case WB_U32:
        return from_signed(in.u32);
    case WB_I64:
        return from_signed(in.i64);
    case WB_U64:
        return (number){(double)in.u64, in.u64, true, false};
    case WB_F32:
        return from_real((double)in.f32);
    default:
        return from_real(in.f64);
    }
}

static bool write_integer(wb_type scalar, number value, cell *out) {
    uint32_t size = wbi_builtin_type(scalar)->size;
    bool is_signed = scalar == WB_I8 || scalar == WB_I16 || scalar == WB_I32 || scalar == WB_I64;
    uint64_t largest = scalar == WB_BOOL ? 1 : wbi_low_bits(size * 8 - is_signed);
    if (!value.whole || (value.negative && !is_signed) || value.magnitude - value.negative > largest) return false;
    uint64_t bits = value.negative ? 0 - value.magnitude : value.magnitude;
    if (size == 1) out->u8 = (uint8_t)bits;
    if (size == 2) out->u16 = (uint16_t)bits;
    if (size == 4) out->u32 = (uint32_t)bits;
    if (size == 8) out->u64 = bits;
    return true;
}

bool wbi_scalar_convert(wb_type to, void *to_value, wb_type from, const void *from_value) {
    cell in = {.u64 = 0};
    memcpy(&in, from_value, wbi_builtin_type(from)->size);
    cell out = in;
    if (to != from || to == WB_BOOL) {
        if (!wbi_scalars_convert(to, from)) return false;
        number value = read_number(from, in);
        if (to == WB_F64) {
            out.f64 = value.real;
        } else if (to == WB_F32) {
            if (isfinite(value.real) && fabs(value.real) > (double)FLT_MAX) return false;
            out.f32 = (float)value.real;
        } else if (!write_integer(to, value, &out)) {
            return false;
        }
    }
    memcpy(to_value, &out, wbi_builtin_type(to)->size);
    return true;
}
