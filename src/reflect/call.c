// Calls through libffi. It makes no closures, which some platforms forbid.
#include "reflect/call.h"

#include <ffi.h>

struct wbi_signature {
    ffi_cif interface;
    bool returns_status;
    ffi_type *types[];
};

static ffi_type *passed_as(wb_type scalar) {
    switch (scalar) {
    case WB_BOOL:
    case WB_U8:
        return &ffi_type_uint8;
    case WB_I8:
        return &ffi_type_sint8;
    case WB_I16:
        return &ffi_type_sint16;
    case WB_U16:
        return &ffi_type_uint16;
    case WB_I32:
        return &ffi_type_sint32;
    case WB_U32:
        return &ffi_type_uint32;
    case WB_I64:
        return &ffi_type_sint64;
    case WB_U64:
    case WB_ENTITY:
        return &ffi_type_uint64;
    case WB_F32:
        return &ffi_type_float;
    case WB_F64:
        return &ffi_type_double;
    default:
        return &ffi_type_pointer;
    }
}

const wbi_signature *wbi_signature_create(wbi_arena *arena, const wb_allocator *allocator, const wb_type *scalars,
                                          uint32_t count, bool returns_status) {
    wbi_signature *signature = wbi_arena_alloc(arena, allocator, sizeof *signature + count * sizeof(ffi_type *));
    if (!signature) return NULL;
    signature->returns_status = returns_status;
    for (uint32_t i = 0; i < count; i++) signature->types[i] = passed_as(scalars[i]);
    ffi_type *result = returns_status ? &ffi_type_sint32 : &ffi_type_void;
    if (ffi_prep_cif(&signature->interface, FFI_DEFAULT_ABI, count, result, signature->types) == FFI_OK)
        return signature;
    wbi_error_format(WB_ERROR_DESCRIPTOR, "libffi cannot call a function of these parameters: give a `callback`");
    return NULL;
}

wb_status wbi_call(const wbi_signature *signature, void (*function)(void), void **values) {
    ffi_sarg result = WB_OK; // libffi widens a small result to a whole register.
    ffi_call((ffi_cif *)&signature->interface, function, &result, values);
    return signature->returns_status ? (wb_status)result : WB_OK;
}
