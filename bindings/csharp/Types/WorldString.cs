// Text in a component: a token for a string that the world owns.
using System;
using System.Text;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// A string field. The default is empty. The world frees those in its components; after filling one in a struct of
    /// your own, call <see cref="World.Release{T}"/>. Assigning a struct only borrows its strings.
    /// </summary>
    public unsafe struct WorldString
    {
        private ulong _token;

        /// <summary>The text.</summary>
        public readonly string Get(World world)
        {
            ReadOnlySpan<byte> bytes = Bytes(world);
            return bytes.IsEmpty ? "" : Encoding.UTF8.GetString(bytes);
        }

        /// <summary>The text as UTF-8, in place. It is valid until the field is changed.</summary>
        public readonly ReadOnlySpan<byte> Bytes(World world)
        {
            using Call call = world.EnterToRead();
            uint length;
            void* text = call.Answer(wb_string_text(world.Handle, _token, &length));
            return new ReadOnlySpan<byte>(text, (int)length);
        }

        /// <summary>Replaces the text.</summary>
        public void Set(World world, string text)
        {
            using Call call = world.EnterToRead();
            using var encoded = new Utf8(text, counted: true);
            fixed (byte* bytes = encoded)
            fixed (ulong* token = &_token)
            {
                call.Check(wb_string_assign(world.Handle, token, bytes, (uint)encoded.Length));
            }
        }
    }
}
