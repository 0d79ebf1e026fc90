// C# typemaps: the C ABI as P/Invoke declarations and blittable structs, in the internal namespace Worldbit.Native.
//
// generate.py makes each function of the module class `extern`, so C# calls the library directly: there is no
// wrapper library to ship, and the C file and the intermediary class that SWIG also writes are not used. Nothing is
// marshalled, which keeps calls free of allocation and safe under ahead-of-time compilation.

%include <enumsimple.swg>
%csconst(1);
%nodefaultctor;
%nodefaultdtor;

%pragma(csharp) moduleimports="using System.Runtime.InteropServices;"
%pragma(csharp) moduleclassmodifiers="internal static unsafe partial class"

// A function has no body, and a struct's member is an automatic property: those are laid out in the order declared.
%define WB_AS(CSHARP, C...)
%typemap(cstype) C CSHARP
%typemap(csin) C "$csinput"
%typemap(csout) C ";"
%typemap(csvarout) C " get;"
%typemap(csvarin) C " set;"
%enddef

%define WB_POINTERS(CSHARP, C)
WB_AS(#CSHARP "*", C *, const C *)
WB_AS(#CSHARP "**", C **, const C **, C *const *, const C *const *)
WB_AS(#CSHARP "***", const C *const **)
%enddef

// generate.py makes an array member a fixed buffer.
%define WB_SCALAR(CSHARP, C)
WB_AS(#CSHARP, C)
WB_AS(#CSHARP "[$1_dim0]", C[ANY])
WB_POINTERS(CSHARP, C)
%enddef

WB_AS("$csclassname*", SWIGTYPE *)
WB_AS("void**", SWIGTYPE **, SWIGTYPE *const *)
WB_AS("void***", SWIGTYPE *const **)
WB_AS("global::System.IntPtr", SWIGTYPE ((*)(ANY)), SWIGTYPE (*)())
WB_AS("void", void)
WB_POINTERS(void, void)
WB_SCALAR(byte, char)
WB_SCALAR(byte, uint8_t)
WB_SCALAR(ushort, uint16_t)
WB_SCALAR(int, int32_t)
WB_SCALAR(uint, uint32_t)
WB_SCALAR(long, int64_t)
WB_SCALAR(ulong, uint64_t)
WB_SCALAR(float, float)
WB_SCALAR(double, double)

%typemap(csclassmodifiers) SWIGTYPE "internal unsafe struct"
%typemap(csinterfaces) SWIGTYPE ""
%typemap(csbody) SWIGTYPE ""
%typemap(csdispose) SWIGTYPE ""
%typemap(csdisposing) SWIGTYPE ""
