// Changes recorded in managed memory, which cross to the library in one call.
using System;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// Changes to apply later, in order. Recording makes no native call, and allocates only while the buffer grows. A
    /// buffer is for one thread, and can be used again and again.
    /// </summary>
    public sealed unsafe partial class Commands : IDisposable
    {
        private wb_command[] _list = new wb_command[16];
        private ulong[] _values = new ulong[32];
        private int _words;
        private uint _spawns;
        private bool _holdsTokens;
        private int _epoch;
        private ulong _handle;
        private Entity[] _spawned = Array.Empty<Entity>();
        private int _spawnedCount;

        /// <summary>Creates an empty buffer for a world.</summary>
        public Commands(World world)
        {
            World = world ?? throw new ArgumentNullException(nameof(world));
            _epoch = world.Types.Epoch;
        }

        /// <summary>Queues the release of the native buffer.</summary>
        ~Commands()
        {
            if (_handle != 0)
            {
                World.Realm.Abandon(new Orphan(_handle, handle => wb_commands_destroy(handle)));
            }
        }

        /// <summary>The world that the commands are for.</summary>
        public World World { get; }

        /// <summary>
        /// The real ids of the last <see cref="Apply"/>, in the order of the spawns. One that failed is null.
        /// </summary>
        public ReadOnlySpan<Entity> Spawned => new ReadOnlySpan<Entity>(_spawned, 0, _spawnedCount);

        /// <summary>Whether nothing is recorded.</summary>
        public bool IsEmpty => Count == 0;

        private int Count { get; set; }

        /// <summary>
        /// Records a spawn. The provisional id is good in this buffer's commands, links and entity fields.
        /// </summary>
        public Entity Spawn() => Spawn(default(Place));

        /// <summary>Records a spawn in a kind and a cluster.</summary>
        public Entity Spawn(Place place)
        {
            if (place.Chunk.HasValue || !place.Entity.IsNull)
            {
                throw new ArgumentException(
                    "a recorded spawn takes a kind and a cluster: use World.Spawn for a chunk or an id");
            }
            Record(WB_COMMAND_SPAWN, default, place.Kind.Value).number = (uint)place.Cluster;
            return new Entity(++_spawns);
        }

        /// <summary>Records <see cref="World.Destroy"/>.</summary>
        public void Destroy(Entity entity) => Record(WB_COMMAND_DESTROY, entity, 0);

        /// <summary>Records the addition of a tag, or of a component with its default.</summary>
        public void Add<T>(Entity entity) where T : unmanaged => Record(WB_COMMAND_ADD, entity, Id<T>());

        /// <summary>Records the addition of a component.</summary>
        public void Add<T>(Entity entity, T value) where T : unmanaged =>
            Record(WB_COMMAND_ADD, entity, Id<T>(), &value, sizeof(T));

        /// <summary>Records <see cref="World.Set{T}"/>.</summary>
        public void Set<T>(Entity entity, T value) where T : unmanaged, IComponent =>
            Record(WB_COMMAND_SET, entity, Id<T>(), &value, sizeof(T));

        /// <summary>Records <see cref="World.Remove{T}"/>.</summary>
        public void Remove<T>(Entity entity) where T : unmanaged => Record(WB_COMMAND_REMOVE, entity, Id<T>());

        /// <summary>Records <see cref="World.SetEnabled{T}"/>.</summary>
        public void SetEnabled<T>(Entity entity, bool enabled) where T : unmanaged =>
            Record(WB_COMMAND_SET_ENABLED, entity, Id<T>()).number = enabled ? 1u : 0u;

        /// <summary>Records <see cref="World.Link{T}"/>.</summary>
        public void Link<T>(Entity source, Entity target) where T : unmanaged, IRelation =>
            Record(WB_COMMAND_LINK, source, Id<T>(Role.Relation)).target = target.Id;

        /// <summary>Records <see cref="World.Unlink{T}(Entity)"/>.</summary>
        public void Unlink<T>(Entity source) where T : unmanaged, IRelation =>
            Record(WB_COMMAND_UNLINK, source, Id<T>(Role.Relation)).target = 0;

        /// <summary>Records <see cref="World.Unlink{T}(Entity, Entity)"/>.</summary>
        public void Unlink<T>(Entity source, Entity target) where T : unmanaged, IRelation
        {
            ulong id = World.OneTarget(target);
            Record(WB_COMMAND_UNLINK, source, Id<T>(Role.Relation)).target = id;
        }

        /// <summary>Records <see cref="World.Trigger{T}"/>.</summary>
        public void Trigger<T>(Entity entity, T value) where T : unmanaged, IEvent =>
            Record(WB_COMMAND_TRIGGER, entity, Id<T>(Role.Event), &value, sizeof(T));

        /// <summary>Records the sending of an event.</summary>
        public void Send<T>(T value) where T : unmanaged, IEvent =>
            Record(WB_COMMAND_SEND, default, Id<T>(Role.Event), &value, sizeof(T));

        /// <summary>
        /// Applies the commands and empties the buffer. One that fails is skipped, and reported once the rest are
        /// applied.
        /// </summary>
        public void Apply()
        {
            using Call call = World.Enter();
            _spawnedCount = 0;
            if (IsEmpty)
            {
                return;
            }
            if (_handle == 0)
            {
                World.Realm.ReleaseAbandoned();
                ulong handle;
                call.Check(wb_commands_create(World.Handle, &handle));
                _handle = handle;
            }
            uint spawns = _spawns;
            MoveTo(_handle);
            int status = wb_commands_apply(_handle);
            if (status < 0)
            {
                DropRefused(call, status);
            }
            try
            {
                call.Check(status);
            }
            finally
            {
                FetchSpawned(spawns);
            }
        }

        /// <summary>The real id that the last <see cref="Apply"/> gave to a provisional one.</summary>
        public Entity Resolve(Entity provisional) => provisional.Id - 1 < (ulong)_spawnedCount
            ? _spawned[provisional.Id - 1]
            : throw new ArgumentException(
                $"{provisional} is not a provisional id of the last Apply", nameof(provisional));

        /// <summary>Drops the recorded commands.</summary>
        public void Clear()
        {
            if (_holdsTokens && _epoch == World.Types.Epoch && World.State != WorldState.NotCreated)
            {
                ReleaseValues();
            }
            (Count, _words, _spawns, _holdsTokens, _epoch) = (0, 0, 0, false, World.Types.Epoch);
        }

        /// <summary>Drops the recorded commands and frees the native buffer.</summary>
        public void Dispose()
        {
            using Call call = World.Realm.Enter();
            Clear();
            _ = wb_commands_destroy(_handle);
            _handle = 0;
            GC.SuppressFinalize(this);
        }

        /// <summary>Hands the recorded commands to a native buffer, and empties this one.</summary>
        internal void MoveTo(ulong commands)
        {
            try
            {
                if (!IsEmpty && _epoch != World.Types.Epoch)
                {
                    throw new WorldbitException(
                        Status.Mismatch, "types were redefined after these commands were recorded: record them again");
                }
                Span<wb_command> recorded = _list.AsSpan(0, Count);
                Span<ulong> words = _values.AsSpan(0, _words);
                fixed (wb_command* list = recorded)
                fixed (ulong* values = words)
                {
                    uint count = (uint)recorded.Length, size = (uint)words.Length * sizeof(ulong);
                    WorldbitException.Check(
                        count == 0 ? WB_OK : wb_commands_record(commands, list, count, values, size));
                }
            }
            finally
            {
                Clear();
            }
        }

        private void DropRefused(Call call, int status)
        {
            try
            {
                call.Check(status);
            }
            finally
            {
                _ = wb_commands_clear(_handle);
            }
        }

        private void FetchSpawned(uint count)
        {
            if (count == 0)
            {
                return;
            }
            if (_spawned.Length < count)
            {
                _spawned = new Entity[2 * count];
            }
            fixed (Entity* ids = _spawned)
            {
                _spawnedCount = wb_commands_spawned(_handle, (ulong*)ids, count, &count) == WB_OK ? (int)count : 0;
            }
        }

        private uint Id<T>(Role role = Role.Member) => World.Types.Id<T>(role);

        private ref wb_command Record(uint op, Entity entity, uint type)
        {
            if (Count == 0)
            {
                _epoch = World.Types.Epoch;
            }
            else if (Count == _list.Length)
            {
                Array.Resize(ref _list, 2 * Count);
            }
            ref wb_command command = ref _list[Count++];
            command = new wb_command
            {
                struct_size = (uint)sizeof(wb_command),
                op = op,
                entity = entity.Id,
                type = type,
                value_offset = WB_NO_VALUE,
            };
            return ref command;
        }

        private void Record(uint op, Entity entity, uint type, void* value, int size)
        {
            // Read once, so that a second thread cannot move the write out of bounds.
            ulong[] values = _values;
            int start = _words, end = checked(start + ((size + sizeof(ulong) - 1) / sizeof(ulong)));
            if (end > values.Length)
            {
                Array.Resize(ref values, 2 * end);
                _values = values;
            }
            fixed (ulong* place = &values[start])
            {
                // The caller may release its strings and lists before the commands are applied.
                if (World.Types.HoldsTokens(type))
                {
                    using Call call = World.EnterToRead();
                    call.Check(wb_value_copy(World.Handle, type, place, value));
                    _holdsTokens = true;
                }
                else
                {
                    Buffer.MemoryCopy(value, place, size, size);
                }
            }
            Record(op, entity, type).value_offset = checked((uint)start * sizeof(ulong));
            _words = _words == start
                ? end
                : throw new WorldbitException(Status.Busy, "two threads record into one Commands: give each its own");
        }

        private void ReleaseValues()
        {
            using Call call = World.EnterToRead();
            fixed (ulong* values = _values)
            {
                foreach (wb_command command in _list.AsSpan(0, Count))
                {
                    if (command.value_offset != WB_NO_VALUE && World.Types.HoldsTokens(command.type))
                    {
                        _ = wb_value_release(World.Handle, command.type, (byte*)values + command.value_offset);
                    }
                }
            }
        }
    }
}
