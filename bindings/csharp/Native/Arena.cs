// Native memory for the descriptors of one call, which point at one another.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Worldbit.Native
{
    internal sealed unsafe class Arena : IDisposable
    {
        private readonly List<IntPtr> _blocks = new List<IntPtr>();
        private readonly List<GCHandle> _held = new List<GCHandle>();

        public static object Held(void* user) => GCHandle.FromIntPtr((IntPtr)user).Target;

        /// <summary>A user pointer for a callback that runs only during the call.</summary>
        public void* Hold(object target)
        {
            _held.Add(GCHandle.Alloc(target));
            return (void*)GCHandle.ToIntPtr(_held[^1]);
        }

        public T* Zeroed<T>(int count) where T : unmanaged
        {
            int size = checked(count * sizeof(T));
            IntPtr block = Marshal.AllocHGlobal(Math.Max(size, 1));
            _blocks.Add(block);
            new Span<byte>((void*)block, size).Clear();
            return (T*)block;
        }

        public T* Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            T* copy = Zeroed<T>(items.Length);
            items.CopyTo(new Span<T>(copy, items.Length));
            return copy;
        }

        public byte* Text(string? text)
        {
            if (text == null)
            {
                return null;
            }
            using var encoded = new Utf8(text);
            fixed (byte* bytes = encoded)
            {
                return Copy(new ReadOnlySpan<byte>(bytes, encoded.Length + 1));
            }
        }

        public byte** Texts(IEnumerable<string> source)
        {
            var texts = new List<string>(source);
            var list = (byte**)Zeroed<IntPtr>(texts.Count);
            for (int i = 0; i < texts.Count; i++)
            {
                list[i] = Text(texts[i]);
            }
            return list;
        }

        public void Dispose()
        {
            _blocks.ForEach(Marshal.FreeHGlobal);
            _blocks.Clear();
            _held.ForEach(handle => handle.Free());
            _held.Clear();
        }
    }
}
