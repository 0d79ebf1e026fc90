// Observers, hooks and triggers.
using System;
using Worldbit.Native;
using Worldbit.Observers;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// An observer. It lives until it or its world is disposed of, whether or not this object is kept.
    /// </summary>
    public class Observer : IDisposable
    {
        private readonly Realm _realm;

        internal Observer(Realm realm, ulong handle) => (_realm, Handle) = (realm, handle);

        /// <summary>A disabled observer misses what happens meanwhile.</summary>
        public bool Enabled
        {
            get
            {
                using Call call = _realm.Enter();
                return call.Answer(wb_observer_is_enabled(Handle)) != 0;
            }
            set
            {
                using Call call = _realm.Enter();
                call.Check(wb_observer_set_enabled(Handle, value ? 1u : 0u));
            }
        }

        private protected ulong Handle { get; }

        /// <summary>Moves on whenever the library frees the notices that were drained.</summary>
        internal int Round { get; private protected set; }

        /// <summary>Removes the observer, from its own callback too.</summary>
        public void Dispose()
        {
            using Call call = _realm.Enter();
            _ = call.Try(wb_observer_destroy(Handle), WB_ERROR_HANDLE);
            Round++;
            GC.SuppressFinalize(this);
        }
    }

    /// <summary>An observer that keeps its notices until they are drained.</summary>
    public sealed unsafe class QueuedObserver<T> : Observer where T : unmanaged
    {
        private readonly World _world;
        private readonly Role _role;

        internal QueuedObserver(World world, ulong handle, Role role) : base(world.Realm, handle) =>
            (_world, _role) = (world, role);

        /// <summary>Takes the notices, oldest first, in one native call. They are valid until the next drain.</summary>
        public Notices<T> Drain()
        {
            using Call call = _world.Enter();
            _ = _world.Types.Id<T>(_role);
            void* first;
            uint count;
            call.Check(wb_observer_drain(Handle, &first, &count));
            Round++;
            return new Notices<T>(_world, this, (wb_notice*)first, (int)count);
        }
    }

    /// <summary>The notices of one drain, for <c>foreach</c>.</summary>
    public unsafe ref struct Notices<T> where T : unmanaged
    {
        private readonly World _world;
        private readonly wb_notice* _first;
        private readonly Observer _observer;
        private readonly int _round;
        private int _index;

        internal Notices(World world, Observer observer, wb_notice* first, int count)
        {
            _world = world;
            _observer = observer;
            _round = observer.Round;
            _first = first;
            _index = -1;
            Count = count;
        }

        /// <summary>How many there are.</summary>
        public int Count { get; }

        /// <summary>The notice that the loop is at.</summary>
        public readonly Notice<T> Current => this[_index];

        /// <summary>One notice.</summary>
        public readonly Notice<T> this[int index]
        {
            get
            {
                _world.ThrowIfDestroyed();
                if (_round != _observer.Round)
                {
                    throw new InvalidOperationException(
                        "these notices are gone: their observer was drained again, or disposed of");
                }
                return (uint)index < (uint)Count
                    ? new Notice<T>(
                        _world, (wb_notice*)((byte*)_first + ((long)index * _first->struct_size)), Filter.All)
                    : throw new ArgumentOutOfRangeException(nameof(index), index, $"there are {Count} notices");
            }
        }

        /// <summary>Starts a loop.</summary>
        public readonly Notices<T> GetEnumerator() => this;

        /// <summary>Goes to the next notice; false at the end.</summary>
        public bool MoveNext() => ++_index < Count;
    }

    public sealed unsafe partial class World
    {
        /// <summary>Calls back when something happens to a component, tag, relation or event.</summary>
        /// <param name="on">What must happen.</param>
        /// <param name="handler">The callback.</param>
        /// <param name="filter">What the entity must match. Its read and write terms reach the callback.</param>
        /// <param name="streaming">Also report what is loaded and unloaded, as additions and removals.</param>
        public Observer Observe<T>(On on, NoticeHandler<T> handler, Filter? filter = null, bool streaming = false)
            where T : unmanaged => Observe(0, on, handler, filter, streaming);

        /// <summary>
        /// Creates an observer in this world, or one that follows <paramref name="app"/> if that is not 0.
        /// </summary>
        internal Observer Observe<T>(ulong app, On on, NoticeHandler<T> handler, Filter? filter, bool streaming)
            where T : unmanaged
        {
            using Call call = Enter();
            using var arena = new Arena();
            filter ??= Filter.All;
            wb_observer_desc desc =
                Listener.Describe(this, arena, on, Types.Id<T>(Listener.RoleFor(on)), filter, streaming);
            var listener =
                new Listener<T>(Realm, on, filter, handler ?? throw new ArgumentNullException(nameof(handler)));
            listener.Serve(&desc);
            ulong handle;
            int status = app == 0 ? wb_observer_create(Handle, &desc, &handle) : wb_app_observe(app, &desc, &handle);
            call.Check(listener.Handed(status));
            return new Observer(Realm, handle);
        }

        /// <summary>Creates an observer whose notices wait in a queue with copies of their values.</summary>
        public QueuedObserver<T> ObserveQueued<T>(On on, Filter? filter = null, bool streaming = false)
            where T : unmanaged
        {
            using Call call = Enter();
            using var arena = new Arena();
            Role role = Listener.RoleFor(on);
            wb_observer_desc desc =
                Listener.Describe(this, arena, on, Types.Id<T>(role), filter ?? Filter.All, streaming);
            ulong handle;
            call.Check(wb_observer_create(Handle, &desc, &handle));
            return new QueuedObserver<T>(this, handle, role);
        }

        /// <summary>
        /// Replaces a type's hooks, which run before its observers and see every entity. For an entity kind, add and
        /// remove are the entity's creation and destruction.
        /// </summary>
        public World SetHooks<T>(
            NoticeHandler<T>? onAdd = null, NoticeHandler<T>? onSet = null, NoticeHandler<T>? onRemove = null,
            bool streaming = false)
            where T : unmanaged
        {
            using Call call = Enter();
            uint type = Types.Id<T>();
            ulong guest = Library.Guest;
            var listener = new Listener<T>(Realm, onAdd, onSet, onRemove);
            var desc = new wb_hooks_desc
            {
                struct_size = (uint)sizeof(wb_hooks_desc),
                flags = streaming ? WB_OBSERVE_STREAMING : 0u,
                on_add = onAdd == null ? IntPtr.Zero : Listener.Callback,
                on_set = onSet == null ? IntPtr.Zero : Listener.Callback,
                on_remove = onRemove == null ? IntPtr.Zero : Listener.Callback,
                user = listener.User,
                release = Anchor.Release,
                guest = guest,
            };
            call.Check(listener.Handed(wb_type_set_hooks(Handle, type, &desc)));
            return this;
        }

        /// <summary>Fires the observers of an event for one entity.</summary>
        public void Trigger<T>(Entity entity, T value) where T : unmanaged, IEvent
        {
            using Call call = Enter();
            call.Check(wb_trigger(Handle, entity.Id, Types.Id<T>(Role.Event), &value));
        }
    }
}
