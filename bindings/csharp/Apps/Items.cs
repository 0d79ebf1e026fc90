// A buffer of any type, for the reflected methods that leave the choice to their caller.
using System;
using System.Runtime.InteropServices;
using Worldbit.Native;
using Worldbit.Types;

namespace Worldbit
{
    /// <summary>Numbers or structs of one type. The default value is none at all.</summary>
    public readonly ref struct Items
    {
        private readonly Span<byte> _bytes;
        private readonly TypeKey? _key;
        private readonly World? _world;
        private readonly TypeId _type;

        internal Items(Span<byte> bytes, int count, TypeKey? key, World? world = null, TypeId type = default)
        {
            _bytes = bytes;
            (Count, _key, _world, _type) = (count, key, world, type);
        }

        /// <summary>How many there are.</summary>
        public int Count { get; }

        /// <summary>These values.</summary>
        public static Items Of<T>(params T[] items) where T : unmanaged => Of(items.AsSpan());

        /// <summary>These values, without an allocation.</summary>
        public static Items Of<T>(Span<T> items) where T : unmanaged =>
            new Items(MemoryMarshal.AsBytes(items), items.Length, TypeKey<T>.Key);

        /// <summary>These values, for a method that does not change them.</summary>
        public static Items Of<T>(ReadOnlySpan<T> items) where T : unmanaged => Of(items.Pinnable());

        /// <summary>The items, which must be of this type.</summary>
        public Span<T> As<T>() where T : unmanaged =>
            Count == 0 || (_world == null ? _key == TypeKey<T>.Key : _world.Types.Id<T>(Role.Value) == _type.Value)
                ? MemoryMarshal.Cast<byte, T>(_bytes)
                : throw new WorldbitException(Status.Type,
                    $"the items are {_key?.Type.Name ?? _world!.DescribeType(_type).Name}, not {typeof(T).Name}");

        /// <summary>For <c>fixed</c>.</summary>
        public ref byte GetPinnableReference() => ref MemoryMarshal.GetReference(_bytes);

        internal TypeId TypeIn(World world) => _key == null ? _type : new TypeId(world.Types.Id(_key, Role.Value));
    }
}
