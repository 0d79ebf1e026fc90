// A world's life, counts, resources and random streams. The other World.*.cs files each add one header's calls.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
using Worldbit.Native;
using Worldbit.Queries;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// Entities and their components. One thread at a time may use a world; a second one gets an exception. Failures
    /// are <see cref="WorldbitException"/>s, and what a callback throws comes out of the call that set it off.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        private readonly WorldConfig? _config;
        private bool _destroyed;
        private int _sharers;

        /// <summary>Creates a world. Register its types, then call <see cref="Initialize"/>.</summary>
        public World(WorldConfig? config = null) : this(Create(config ?? new WorldConfig()), config) { }

        internal World(Realm realm, ulong handle)
        {
            Realm = realm;
            Handle = handle;
            Types = new TypeMap(this);
            realm.Add(this);
        }

        private World(ulong owned, WorldConfig? config) : this(new Realm(borrowed: false), owned) =>
            (IsOwned, _config) = (true, config?.Copy());

        /// <summary>The <c>wb_world</c>, for native code and scripts.</summary>
        public ulong Handle { get; }

        /// <summary>Where the world is in its life. It never throws.</summary>
        public WorldState State => (WorldState)wb_world_state(Handle);

        /// <summary>How many entities are loaded.</summary>
        public long Count => (long)Info.loaded_count;

        /// <summary>How many entities there are, loaded or not.</summary>
        public long EntityCount => (long)Info.entity_count;

        /// <summary>How many slots have memory for their ids.</summary>
        public long Capacity => (long)Info.capacity;

        /// <summary>The seed of the random streams.</summary>
        public ulong Seed => Info.seed;

        /// <summary>Threads in a parallel run; at least 1.</summary>
        public int Threads => (int)Info.thread_count;

        /// <summary>Whether the world creates entities only in chunks that it was given.</summary>
        public bool IsDependent => (Info.flags & WB_WORLD_DEPENDENT) != 0;

        /// <summary>Whether the world is frozen.</summary>
        public bool IsFrozen => Info.frozen != 0;

        internal bool IsOwned { get; }
        internal Realm Realm { get; }
        internal TypeMap Types { get; }
        internal List<Cursor> OpenLoops { get; } = new List<Cursor>();

        private wb_world_info Info
        {
            get
            {
                using Call call = EnterToRead();
                var info = new wb_world_info { struct_size = (uint)sizeof(wb_world_info) };
                call.Check(wb_world_describe(Handle, &info));
                return info;
            }
        }

        /// <summary>Wraps a world that native code owns. Disposing of the wrapper does nothing.</summary>
        public static World Borrow(ulong handle)
        {
            Library.Load();
            if (wb_world_state(handle) == WB_WORLD_NOT_CREATED)
            {
                throw new WorldbitException(Status.Handle, $"{handle} is not the handle of a live world");
            }
            return new World(new Realm(borrowed: true), handle);
        }

        /// <summary>Ends registration, and makes room for the ids of <paramref name="capacity"/> entities.</summary>
        public World Initialize(int capacity = 0)
        {
            using Call call = Enter();
            call.Check(wb_world_initialize(Handle, Unsigned(capacity, nameof(capacity))));
            return this;
        }

        /// <summary>Destroys the world and all that was made from it. An app's world is left to its app.</summary>
        public void Dispose()
        {
            if (!IsOwned || _destroyed)
            {
                return;
            }
            using Call call = Realm.Enter();
            int status = wb_world_destroy(Handle);
            Realm.Finish(status == WB_ERROR_HANDLE ? WB_OK : status);
        }

        /// <summary>Destroys every loaded entity.</summary>
        public void Clear()
        {
            using Call call = Enter();
            call.Check(wb_world_clear(Handle));
        }

        /// <summary>Frees columns that hold no value, and caches. References and spans into the world expire.</summary>
        public void Trim()
        {
            using Call call = Enter();
            Realm.ReleaseAbandoned();
            call.Check(wb_world_trim(Handle));
        }

        /// <summary>Checks every internal invariant, and throws at the first that is broken.</summary>
        public void Validate()
        {
            using Call call = Enter();
            call.Check(wb_world_validate(Handle));
        }

        /// <summary>
        /// Lets any thread read by id and work on collected batches, until the result is disposed of. Meanwhile changes
        /// are refused.
        /// </summary>
        public FrozenWorld Freeze()
        {
            using Call call = Enter();
            call.Check(wb_world_freeze(Handle));
            Share(1);
            return new FrozenWorld(this);
        }

        /// <summary>Ends <see cref="Freeze"/>. The other threads must have finished.</summary>
        public void Thaw()
        {
            using Call call = Enter();
            call.Check(wb_world_thaw(Handle));
            Share(-1);
        }

        /// <summary>A resource's live value: its default until it is first changed.</summary>
        public ref readonly T Resource<T>() where T : unmanaged, IResource
        {
            using Call call = EnterToRead();
            return ref *(T*)call.Answer(wb_resource_get(Handle, Types.Id<T>(Role.Resource)));
        }

        /// <summary>A resource's live value, writable. It counts as a change.</summary>
        public ref T MutResource<T>() where T : unmanaged, IResource
        {
            using Call call = Enter();
            return ref *(T*)call.Answer(wb_resource_mut(Handle, Types.Id<T>(Role.Resource)));
        }

        /// <summary>Replaces a resource's value.</summary>
        public void SetResource<T>(T value) where T : unmanaged, IResource
        {
            using Call call = Enter();
            call.Check(wb_resource_set(Handle, Types.Id<T>(Role.Resource), &value));
        }

        /// <summary>
        /// Draws a uniform number from a stream, which advances, and is saved and restored with the world.
        /// </summary>
        public ulong Random(uint stream = 0)
        {
            ulong number;
            Random(new Span<ulong>(&number, 1), stream);
            return number;
        }

        /// <summary>Fills <paramref name="numbers"/> from a stream, which advances.</summary>
        public void Random(Span<ulong> numbers, uint stream = 0)
        {
            using Call call = Enter();
            fixed (ulong* first = numbers)
            {
                call.Check(wb_random(Handle, stream, first, (uint)numbers.Length));
            }
        }

        /// <summary>Draws one number per entity without advancing the stream, so parallel code may call it.</summary>
        public void RandomByEntity(ReadOnlySpan<Entity> entities, Span<ulong> numbers, uint stream = 0, uint draw = 0)
        {
            RequireOneEach(numbers.Length, entities.Length, nameof(numbers));
            using Call call = EnterToRead();
            fixed (Entity* ids = entities.Pinnable())
            fixed (ulong* first = numbers)
            {
                call.Check(wb_random_by_entity(Handle, stream, draw, (ulong*)ids, (uint)entities.Length, first));
            }
        }

        internal static uint Unsigned(int number, string name) =>
            number >= 0 ? (uint)number : throw new ArgumentOutOfRangeException(name, number, "it cannot be negative");

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Call Enter()
        {
            ThrowIfDestroyed();
            return Realm.Enter();
        }

        /// <summary>For the calls that any thread may make while the world is frozen.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Call EnterToRead() => Volatile.Read(ref _sharers) > 0 ? default : Enter();

        internal void Share(int change) => Interlocked.Add(ref _sharers, change);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void ThrowIfDestroyed()
        {
            if (_destroyed)
            {
                throw Destroyed();
            }
        }

        internal void MarkDestroyed()
        {
            _destroyed = true;
            OpenLoops.ForEach(cursor => cursor.Invalidate());
        }

        private static ObjectDisposedException Destroyed() => new ObjectDisposedException(
            nameof(World), "this world was destroyed: it was disposed of, or its app ended or travelled on");

        private static ulong Create(WorldConfig config)
        {
            wb_world_config desc = config.Describe();
            Library.ReleaseAbandoned();
            ulong handle;
            WorldbitException.Check(wb_world_create(&desc, &handle));
            return handle;
        }

        internal static int DestroyAbandoned(ulong handle)
        {
            _ = wb_world_thaw(handle);
            return wb_world_destroy(handle);
        }

        private static void RequireOneEach(int length, int entities, string name)
        {
            if (length != entities)
            {
                throw new ArgumentException(
                    $"{name} has {length} items for {entities} entities: give one for each", name);
            }
        }
    }

    /// <summary>Thaws a world when it is disposed of.</summary>
    public readonly struct FrozenWorld : IDisposable
    {
        private readonly World? _world;

        internal FrozenWorld(World world) => _world = world;

        /// <summary>Thaws the world, unless that was done.</summary>
        public void Dispose()
        {
            if (_world != null && _world.State != WorldState.NotCreated && _world.IsFrozen)
            {
                _world.Thaw();
            }
        }
    }
}
