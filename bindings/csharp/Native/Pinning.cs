// Pinning a ReadOnlySpan on every Mono.
using System;
using System.Runtime.InteropServices;

namespace Worldbit.Native
{
    internal static class Pinning
    {
        /// <summary>
        /// For <c>fixed</c>. Debian's Mono declares ReadOnlySpan's indexer and GetPinnableReference otherwise than
        /// netstandard2.1 does, so calls to them fail there.
        /// </summary>
        public static Span<T> Pinnable<T>(this ReadOnlySpan<T> items) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(items), items.Length);
    }
}
