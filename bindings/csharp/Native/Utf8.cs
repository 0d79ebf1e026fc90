// Text on its way to and from the library.
using System;
using System.Buffers;
using System.Runtime.InteropServices;
using System.Text;

namespace Worldbit.Native
{
    /// <summary>Zero-terminated UTF-8 in a pooled buffer, for use with <c>fixed</c>.</summary>
    internal readonly unsafe ref struct Utf8
    {
        private static readonly UTF8Encoding Strict = new UTF8Encoding(false, throwOnInvalidBytes: true);
        private readonly byte[] _bytes;

        /// <summary>Text that is passed without its length would be cut short at a NUL, so that is refused.</summary>
        public Utf8(string text, bool counted = false)
        {
            if (text == null)
            {
                throw new ArgumentNullException(nameof(text), "a name, path or text is null");
            }
            if (!counted && text.Contains('\0'))
            {
                throw new ArgumentException($"\"{text.Replace("\0", "\\0")}\" holds a NUL character: remove it");
            }
            _bytes = ArrayPool<byte>.Shared.Rent(Strict.GetByteCount(text) + 1);
            Length = Strict.GetBytes(text, 0, text.Length, _bytes, 0);
            _bytes[Length] = 0;
        }

        public int Length { get; }

        public static string Decode(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        /// <summary>For messages, which must get through whatever they hold.</summary>
        public static byte[] Lenient(string text) => Encoding.UTF8.GetBytes(text + "\0");

        public ref byte GetPinnableReference() => ref _bytes[0];

        public void Dispose() => ArrayPool<byte>.Shared.Return(_bytes);
    }
}
