// Calls over many entities at once. Each checks every id first, and changes all or none.
using System;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Adds a component or tag to all. Give one value per entity, one for all, or none for the default.
        /// </summary>
        public void AddMany<T>(ReadOnlySpan<Entity> entities, ReadOnlySpan<T> values = default) where T : unmanaged
        {
            using Call call = Enter();
            uint stride = StrideOf(values, entities.Length);
            fixed (Entity* ids = entities.Pinnable())
            fixed (T* first = values.Pinnable())
            {
                call.Check(wb_add_many(Handle, (ulong*)ids, (uint)entities.Length, Types.Id<T>(), first, stride));
            }
        }

        /// <summary>
        /// Writes a component of all. Give one value per entity, one for all, or none for the default.
        /// </summary>
        public void SetMany<T>(ReadOnlySpan<Entity> entities, ReadOnlySpan<T> values) where T : unmanaged, IComponent
        {
            using Call call = Enter();
            uint stride = StrideOf(values, entities.Length);
            fixed (Entity* ids = entities.Pinnable())
            fixed (T* first = values.Pinnable())
            {
                call.Check(wb_set_many(Handle, (ulong*)ids, (uint)entities.Length, Types.Id<T>(), first, stride));
            }
        }

        /// <summary>Copies each entity's component into <paramref name="values"/>.</summary>
        public void GetMany<T>(ReadOnlySpan<Entity> entities, Span<T> values) where T : unmanaged, IComponent
        {
            RequireOneEach(values.Length, entities.Length, nameof(values));
            using Call call = EnterToRead();
            fixed (Entity* ids = entities.Pinnable())
            fixed (T* first = values)
            {
                call.Check(wb_get_many(Handle, (ulong*)ids, (uint)entities.Length, Types.Id<T>(Role.Column), first));
            }
        }

        /// <summary>Removes a component, tag or relation from all.</summary>
        public void RemoveMany<T>(ReadOnlySpan<Entity> entities) where T : unmanaged
        {
            using Call call = Enter();
            fixed (Entity* ids = entities.Pinnable())
            {
                call.Check(wb_remove_many(Handle, (ulong*)ids, (uint)entities.Length, Types.Id<T>()));
            }
        }

        /// <summary>Destroys all.</summary>
        public void DestroyMany(ReadOnlySpan<Entity> entities)
        {
            using Call call = Enter();
            fixed (Entity* ids = entities.Pinnable())
            {
                call.Check(wb_destroy_many(Handle, (ulong*)ids, (uint)entities.Length));
            }
        }

        /// <summary>Unloads all.</summary>
        public void UnloadMany(ReadOnlySpan<Entity> entities)
        {
            using Call call = Enter();
            fixed (Entity* ids = entities.Pinnable())
            {
                call.Check(wb_unload_many(Handle, (ulong*)ids, (uint)entities.Length));
            }
        }

        private static uint StrideOf<T>(ReadOnlySpan<T> values, int entities) where T : unmanaged
        {
            if (values.Length <= 1)
            {
                return 0;
            }
            RequireOneEach(values.Length, entities, typeof(T).Name);
            return (uint)sizeof(T);
        }
    }
}
