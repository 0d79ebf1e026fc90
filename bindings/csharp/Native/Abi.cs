// What the generated layer needs from us: the library's name, and the attribute that marks a callback.
using System;

namespace Worldbit.Native
{
    internal static partial class Abi
    {
#if WORLDBIT_STATIC || ((UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR)
        private const string LibraryName = "__Internal";
#else
        private const string LibraryName = "worldbit";
#endif
    }

    /// <summary>Mono's and IL2CPP's ahead-of-time compilers know this attribute by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
