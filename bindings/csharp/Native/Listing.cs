// The calls that list things into `out`, `capacity` and `count`, as arrays.
using System;

namespace Worldbit.Native
{
    internal static unsafe class Listing
    {
        public delegate int Lister(void* items, uint capacity, uint* count);

        public static T[] ToArray<T>(Call call, Lister list) where T : unmanaged
        {
            uint count;
            call.Check(list(null, 0, &count));
            var items = new T[count];
            fixed (T* first = items)
            {
                call.Check(list(first, count, &count));
            }
            return items;
        }

        public static string[] ToTexts(Call call, Lister list) =>
            Array.ConvertAll(ToArray<IntPtr>(call, list), text => Utf8.Decode((byte*)text));
    }
}
