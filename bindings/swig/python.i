// Python typemaps: the C ABI as plain functions over integers and buffers, in the private module worldbit._native.
//
// A pointer goes in as None, an address, a str or any buffer, and comes out as an address. `new_<struct>()` returns
// the zeroed struct as a bytearray, which `<struct>_<member>_set` and `_get` then take like any other pointer. No
// setter copies or frees what it is given; worldbit._abi keeps it alive.

%{
#include "native.h"
%}

%init %{
    if (wbpy_init(m) < 0) return -1;
%}

%nodefaultdtor;

// Only calls that can take long let other Python threads run.
%nothread;
%thread wb_particle_bake;
%thread wb_query_run;
%thread wb_app_update;
%thread wb_app_step;
%thread wb_schedule_run;
%thread wb_engine_update;
%thread wb_travel_wait;
%thread wb_snapshot_open;
%thread wb_snapshot_open_file;

%typemap(in) uint64_t {
    uint64_t number;
    if (wbpy_to_unsigned($input, UINT64_MAX, &number) < 0) SWIG_fail;
    $1 = number;
}
%typemap(in) uint32_t {
    uint64_t number;
    if (wbpy_to_unsigned($input, UINT32_MAX, &number) < 0) SWIG_fail;
    $1 = (uint32_t)number;
}
%typemap(in) int64_t {
    int64_t number;
    if (wbpy_to_signed($input, INT64_MAX, &number) < 0) SWIG_fail;
    $1 = number;
}

%typemap(in) SWIGTYPE *, SWIGTYPE *const, void *, float[ANY], SWIGTYPE ((*)(ANY)) {
    void *address;
    if (wbpy_to_address($input, &address) < 0) SWIG_fail;
    $1 = ($1_ltype)address;
}
%typemap(in) char *, const char * {
    void *address;
    if (wbpy_to_text($input, &address) < 0) SWIG_fail;
    $1 = ($1_ltype)address;
}
%typemap(freearg) SWIGTYPE *, void *, char *, const char * "";
%typemap(memberin) char *, const char * "$1 = $input;";

%typemap(out) void *, float[ANY], SWIGTYPE ((*)(ANY)) "$result = PyLong_FromVoidPtr((void *)$1);";
%typemap(out) SWIGTYPE * {
    if ($owner) {
        $result = PyByteArray_FromStringAndSize((const char *)$1, sizeof(*$1));
        free((void *)$1);
    } else {
        $result = PyLong_FromVoidPtr((void *)$1);
    }
}
