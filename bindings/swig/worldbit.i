// The one SWIG interface: every public header, with the typemaps of the language being generated.
//
// Run SWIG with `-includeall -ignoremissing -Icapi/include`, so that it follows worldbit.h into each header and passes
// over the system's. A binding names its own module with `-module`.
%module worldbit

%{
#include "worldbit/worldbit.h"
%}

%include <stdint.i>

#if defined(SWIGPYTHON)
%include "python.i"
#elif defined(SWIGCSHARP)
%include "csharp.i"
#elif defined(SWIGLUA)
%include "lua.i"
#else
#error "Worldbit has typemaps for Python, C# and Lua. Add a file for this language beside them."
#endif

%include "worldbit/worldbit.h"
