// A list in a component: a token for items that the world owns.
using System;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// A list field, and a component by itself if <typeparamref name="T"/> is an <see cref="IListItem"/>. The default
    /// is empty. It is owned as a <see cref="WorldString"/> is.
    /// </summary>
    public unsafe struct WorldList<T> : IComponent where T : unmanaged
    {
        private ulong _token;

        /// <summary>The items, in place. They are valid until the list is edited.</summary>
        public readonly ReadOnlySpan<T> Items(World world)
        {
            using Call call = world.EnterToRead();
            uint count;
            void* items = call.Answer(wb_list_items(world.Handle, _token, world.Types.Id<T>(Role.Value), &count));
            return new ReadOnlySpan<T>(items, items == null ? 0 : (int)count);
        }

        /// <summary>
        /// The items, writable. They are valid until the list is edited or copied, by a checkpoint too.
        /// </summary>
        public Span<T> Mut(World world)
        {
            using Call call = world.EnterToRead();
            fixed (ulong* token = &_token)
            {
                uint count;
                void* items = call.Answer(wb_list_mut(world.Handle, token, world.Types.Id<T>(Role.Value), &count));
                return new Span<T>(items, items == null ? 0 : (int)count);
            }
        }

        /// <summary>Replaces all items.</summary>
        public void Set(World world, ReadOnlySpan<T> items)
        {
            using Call call = world.EnterToRead();
            fixed (ulong* token = &_token)
            fixed (T* first = items.Pinnable())
            {
                call.Check(
                    wb_list_assign(world.Handle, token, world.Types.Id<T>(Role.Value), first, (uint)items.Length));
            }
        }

        /// <summary>Appends an item.</summary>
        public void Add(World world, T item) => Insert(world, WB_LIST_END, new ReadOnlySpan<T>(&item, 1));

        /// <summary>Appends items.</summary>
        public void AddRange(World world, ReadOnlySpan<T> items) => Insert(world, WB_LIST_END, items);

        /// <summary>Inserts an item before <paramref name="index"/>.</summary>
        public void Insert(World world, int index, T item) =>
            Insert(world, Position(index), new ReadOnlySpan<T>(&item, 1));

        /// <summary>Removes items, keeping the order of the rest.</summary>
        public void RemoveAt(World world, int index, int count = 1)
        {
            using Call call = world.EnterToRead();
            fixed (ulong* token = &_token)
            {
                call.Check(wb_list_remove(world.Handle, token, Position(index), Position(count)));
            }
        }

        /// <summary>Removes one item by moving the last into its place.</summary>
        public void SwapRemoveAt(World world, int index)
        {
            using Call call = world.EnterToRead();
            fixed (ulong* token = &_token)
            {
                call.Check(wb_list_swap_remove(world.Handle, token, Position(index)));
            }
        }

        /// <summary>Removes all items.</summary>
        public void Clear(World world) => Set(world, default);

        private static uint Position(int index) =>
            index >= 0
                ? (uint)index
                : throw new ArgumentOutOfRangeException(nameof(index), index, "it cannot be negative");

        private void Insert(World world, uint index, ReadOnlySpan<T> items)
        {
            using Call call = world.EnterToRead();
            uint type = world.Types.Id<T>(Role.Value);
            fixed (ulong* token = &_token)
            fixed (T* first = items.Pinnable())
            {
                call.Check(wb_list_insert(world.Handle, token, type, index, first, (uint)items.Length));
            }
        }
    }
}
