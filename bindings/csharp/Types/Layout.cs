// Where the running runtime puts a struct's fields.
//
// Marshal.OffsetOf describes the marshalled form, in which a bool has four bytes and a char one, and code cannot be
// emitted ahead of time. So the layout is measured, on boxed values.
using System;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Serialization;

namespace Worldbit.Types
{
    internal static unsafe class Layout
    {
        public static int SizeOf(Type type)
        {
            // An array of a struct with a bool cannot be pinned everywhere, so see that it did not move meanwhile.
            var pair = Array.CreateInstance(type, 2);
            while (true)
            {
                long first = (long)Marshal.UnsafeAddrOfPinnedArrayElement(pair, 0);
                long second = (long)Marshal.UnsafeAddrOfPinnedArrayElement(pair, 1);
                if (first == (long)Marshal.UnsafeAddrOfPinnedArrayElement(pair, 0))
                {
                    return (int)(second - first);
                }
            }
        }

        public static int OffsetOf(FieldInfo field)
        {
            object marker = FormatterServices.GetUninitializedObject(field.FieldType);
            fixed (byte* bytes = &FirstByte(marker))
            {
                new Span<byte>(bytes, SizeOf(field.FieldType)).Fill(1);
            }
            object owner = FormatterServices.GetUninitializedObject(field.DeclaringType);
            field.SetValue(owner, marker);
            return Array.IndexOf(BytesOf(owner), (byte)1);
        }

        public static byte[] BytesOf(object boxed)
        {
            fixed (byte* bytes = &FirstByte(boxed))
            {
                return new ReadOnlySpan<byte>(bytes, SizeOf(boxed.GetType())).ToArray();
            }
        }

        public static object Box(Type type, void* value)
        {
            object boxed = FormatterServices.GetUninitializedObject(type);
            int size = SizeOf(type);
            fixed (byte* bytes = &FirstByte(boxed))
            {
                Buffer.MemoryCopy(value, bytes, size, size);
            }
            return boxed;
        }

        /// <summary>Copies an array's items to native memory, or back.</summary>
        public static void CopyItems(Array array, void* native, bool toArray)
        {
            long size = (long)array.Length * SizeOf(array.GetType().GetElementType());
            fixed (byte* pin = &FirstByte(array))
            {
                void* items = size == 0 ? pin : (void*)Marshal.UnsafeAddrOfPinnedArrayElement(array, 0);
                Buffer.MemoryCopy(toArray ? native : items, toArray ? items : native, size, size);
            }
        }

        private static ref byte FirstByte(object boxed) => ref new BoxView { Boxed = boxed }.Contents!.First;

        [StructLayout(LayoutKind.Explicit)]
        private struct BoxView
        {
            [FieldOffset(0)] public object Boxed;
            [FieldOffset(0)] public Contents? Contents;
        }

        // A boxed value starts where an object's first field does.
        private sealed class Contents
        {
            public byte First;
        }
    }
}
