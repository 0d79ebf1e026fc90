// Converting between scalars without losing a value.
#ifndef WBI_REFLECT_SCALAR_H
#define WBI_REFLECT_SCALAR_H

#include "reflect/type.h"

WBI_INLINE bool wbi_scalar_is_integer(wb_type scalar) {
    return scalar >= WB_I8 && scalar <= WB_U64;
}
WBI_INLINE bool wbi_scalar_is_float(wb_type scalar) {
    return scalar == WB_F32 || scalar == WB_F64;
}

// Bools, integers and floats convert among themselves. Entities and strings convert only to their own type.
WBI_INLINE bool wbi_scalars_convert(wb_type to, wb_type from) {
    return to == from || (to <= WB_F64 && from <= WB_F64);
}

// False, with nothing written, if the value does not fit: it is out of range, or has a fraction that an integer would
// lose. Rounding to the nearest float is allowed. A bool takes only 0 and 1. Neither pointer need be aligned.
bool wbi_scalar_convert(wb_type to, void *to_value, wb_type from, const void *from_value);

#endif
