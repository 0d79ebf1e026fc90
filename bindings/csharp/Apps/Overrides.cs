// A list of component values of any types, as a reflected method takes it.
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Runtime.InteropServices;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// What the instances of a prefab get in place of its own values. Strings and lists in the values are borrowed. A
    /// list that is cleared and filled again allocates nothing.
    /// </summary>
    public sealed unsafe class Overrides
    {
        private readonly List<Item> _items = new List<Item>();

        // The values and the fields' paths, and after them room for a wb_override per item.
        private byte[] _bytes = new byte[256];
        private int _used;

        /// <summary>Empties the list.</summary>
        public Overrides Clear()
        {
            _items.Clear();
            _used = 0;
            return this;
        }

        /// <summary>Gives the root, or a member, a tag or a component's default.</summary>
        public Overrides Add<T>(Entity member = default) where T : unmanaged =>
            Append(new Item { TypeIn = Key<T>.IdIn, Values = -1, Member = member }, null);

        /// <summary>Gives the root, or a member, a component; or only the field at a path from it.</summary>
        public Overrides Set<T>(T value, string? field = null, Entity member = default) where T : unmanaged
        {
            int place = Keep(new Span<byte>(&value, sizeof(T)));
            return Append(new Item { TypeIn = Key<T>.IdIn, Values = place, Member = member }, field);
        }

        /// <summary>The same, with a value for each instance.</summary>
        public Overrides SetEach<T>(ReadOnlySpan<T> values, string? field = null, Entity member = default)
            where T : unmanaged
        {
            var item = new Item { TypeIn = Key<T>.IdIn, Stride = sizeof(T), Count = values.Length, Member = member };
            item.Values = Keep(MemoryMarshal.AsBytes(values));
            return Append(item, field);
        }

        /// <summary>For generated code.</summary>
        [EditorBrowsable(EditorBrowsableState.Never)]
        public ref byte GetPinnableReference() => ref _bytes[0];

        internal Argument AsArgument(World world, byte* first)
        {
            var table = (wb_override*)(first + _used);
            for (int i = 0; i < _items.Count; i++)
            {
                Item item = _items[i];
                table[i] = new wb_override
                {
                    struct_size = (uint)sizeof(wb_override),
                    type = item.TypeIn(world),
                    values = item.Values < 0 ? null : first + item.Values,
                    stride = (uint)item.Stride,
                    count = (uint)item.Count,
                    field = item.Field < 0 ? null : first + item.Field,
                    member = item.Member.Id,
                };
            }
            return new Argument(new TypeId(WB_OPAQUE), table, _items.Count);
        }

        private Overrides Append(Item item, string? field)
        {
            item.Field = -1;
            if (field != null)
            {
                using var text = new Utf8(field);
                fixed (byte* bytes = text)
                {
                    item.Field = Keep(new Span<byte>(bytes, text.Length + 1));
                }
            }
            Keep(default);
            _items.Add(item);
            return this;
        }

        /// <summary>Copies bytes in, leaves room for one more item, and says where they are.</summary>
        private int Keep(ReadOnlySpan<byte> bytes)
        {
            int start = _used, end = checked(start + bytes.Length + 7) & ~7;
            int needed = checked(end + ((_items.Count + 1) * sizeof(wb_override)));
            if (needed > _bytes.Length)
            {
                Array.Resize(ref _bytes, checked(needed + (needed / 2)));
            }
            bytes.CopyTo(_bytes.AsSpan(start));
            _used = end;
            return start;
        }

        private struct Item
        {
            public Func<World, uint> TypeIn;
            public int Values, Field, Stride, Count;
            public Entity Member;
        }

        private static class Key<T> where T : unmanaged
        {
            public static readonly Func<World, uint> IdIn = world => world.Types.Id<T>(Role.Main);
        }
    }
}
