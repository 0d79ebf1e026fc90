// What an observer or hook is told.
using System;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// An observer or hook. Its changes to the world are queued, and applied before the outer call returns.
    /// </summary>
    public delegate void NoticeHandler<T>(Notice<T> notice) where T : unmanaged;

    /// <summary>When an observer fires.</summary>
    public enum On
    {
        /// <summary>After a component or tag is in place.</summary>
        Add = WB_ON_ADD,
        /// <summary>
        /// After <see cref="World.Set{T}"/> or its like wrote a value. A first set fires add, then set.
        /// </summary>
        Set = WB_ON_SET,
        /// <summary>Before a component or tag goes, by removal or with its entity.</summary>
        Remove = WB_ON_REMOVE,
        /// <summary>After a link was made or retargeted.</summary>
        RelationSet = WB_ON_RELATION_SET,
        /// <summary>Before a link goes.</summary>
        RelationRemove = WB_ON_RELATION_REMOVE,
        /// <summary>At <see cref="World.Trigger{T}"/>.</summary>
        Trigger = WB_ON_TRIGGER,
    }

    /// <summary>Why an observer fired.</summary>
    public enum Reason
    {
        /// <summary>An ordinary change.</summary>
        Change = WB_REASON_CHANGE,
        /// <summary>The entity is being destroyed.</summary>
        Destroy = WB_REASON_DESTROY,
        /// <summary>The entity was loaded. Only streaming observers are told.</summary>
        Load = WB_REASON_LOAD,
        /// <summary>The entity is being unloaded. Only streaming observers are told.</summary>
        Unload = WB_REASON_UNLOAD,
        /// <summary>The net difference of a restore or a delta, whose caller asked to notify observers.</summary>
        Restore = WB_REASON_RESTORE,
    }

    /// <summary>What happened to an entity. It is borrowed for the callback, or until a queue's next drain.</summary>
    public readonly unsafe ref struct Notice<T> where T : unmanaged
    {
        private readonly wb_notice* _notice;
        private readonly Filter _filter;

        internal Notice(World world, wb_notice* notice, Filter filter)
        {
            World = world;
            _notice = notice;
            _filter = filter;
        }

        /// <summary>The world in which it happened.</summary>
        public World World { get; }

        /// <summary>The entity; for a relation, the source.</summary>
        public Entity Entity => new Entity(_notice->entity);

        /// <summary>What happened.</summary>
        public On On => (On)_notice->on;

        /// <summary>Why it happened.</summary>
        public Reason Reason => (Reason)_notice->reason;

        /// <summary>The component's value, or the event's payload.</summary>
        public ref readonly T Value => ref At<T>(_notice->value, "has no data");

        /// <summary>Whether this is a set of a component that the entity had already.</summary>
        public bool HasPrevious => _notice->previous != null;

        /// <summary>The value before a set.</summary>
        public ref readonly T Previous => ref At<T>(_notice->previous, "had no value before: ask HasPrevious first");

        /// <summary>A relation's target before; null when a link is added.</summary>
        public Entity OldTarget => new Entity(_notice->old_target);

        /// <summary>A relation's target after; null when a link is removed.</summary>
        public Entity NewTarget => new Entity(_notice->new_target);

        /// <summary>A component that the observer's filter reads or writes, without a native call.</summary>
        public ref readonly TTerm Get<TTerm>() where TTerm : unmanaged => ref Term<TTerm>(write: false);

        /// <summary>A component that the observer's filter names with <c>Mut</c>, writable in place.</summary>
        public ref TTerm Mut<TTerm>() where TTerm : unmanaged => ref Term<TTerm>(write: true);

        private static ref TValue At<TValue>(void* value, string problem) where TValue : unmanaged
        {
            if (value == null)
            {
                throw new WorldbitException(Status.Missing, $"in this notice {typeof(TValue).Name} {problem}");
            }
            return ref *(TValue*)value;
        }

        private ref TTerm Term<TTerm>(bool write) where TTerm : unmanaged
        {
            _ = World.Types.Id<TTerm>(Role.Column);
            int column = _filter.ColumnOf(TypeKey<TTerm>.Key, write);
            if (column < 0 || _notice->columns == null)
            {
                throw new InvalidOperationException($"{typeof(TTerm).Name} is not a term of this callback: " +
                    $"give the observer Filter.All.{(write ? "Mut" : "Read")}<{typeof(TTerm).Name}>()");
            }
            return ref At<TTerm>(_notice->columns[column], "is absent");
        }
    }
}
