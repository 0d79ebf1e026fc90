// Settings of a type, which a struct gives as a static field or property.
using System;
using System.Collections.Generic;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// A struct's settings. Registration takes them from a static field or property of the right class, and prefers the
    /// one named <c>Config</c>.
    /// </summary>
    public abstract class TypeConfig
    {
        private protected TypeConfig() { }

        /// <summary>
        /// The name in other languages and in snapshots. By default the struct's, without its namespace.
        /// </summary>
        public string? Name { get; set; }

        /// <summary>Names under which snapshots may hold this type.</summary>
        public IReadOnlyList<string>? Was { get; set; }

        /// <summary>Yours, for migration hooks.</summary>
        public uint Version { get; set; }

        /// <summary>Never saved or hashed.</summary>
        public bool Transient { get; set; }

        internal virtual uint Flags => Flag(Transient, WB_TYPE_TRANSIENT);
        internal virtual object? BoxedDefault => null;
        internal virtual uint EventCapacity => 0;

        private protected static uint Flag(bool set, uint flag) => set ? flag : 0;
    }

    /// <summary>Settings of a type whose presence or value queries can watch.</summary>
    public abstract class TrackableConfig : TypeConfig
    {
        private protected TrackableConfig() { }

        /// <summary>Allows added, changed and removed terms.</summary>
        public bool Tracked { get; set; }

        internal override uint Flags => base.Flags | Flag(Tracked, WB_TYPE_TRACKED);
    }

    /// <summary>Settings of an <see cref="IComponent"/>.</summary>
    public sealed class ComponentConfig<T> : TrackableConfig where T : struct
    {
        /// <summary>The value of a component that is added without one, and of fields that a snapshot lacks.</summary>
        public T? Default { get; set; }

        internal override object? BoxedDefault => Default;
    }

    /// <summary>Settings of an <see cref="ITag"/>.</summary>
    public sealed class TagConfig : TrackableConfig { }

    /// <summary>Settings of the list component of an <see cref="IListItem"/>.</summary>
    public sealed class ListConfig : TrackableConfig { }

    /// <summary>Settings of an <see cref="IRelation"/>.</summary>
    public sealed class RelationConfig : TrackableConfig
    {
        /// <summary>A target's death destroys its sources. By default it unlinks them.</summary>
        public bool DestroyWithTarget { get; set; }

        internal override uint Flags => base.Flags | Flag(DestroyWithTarget, WB_TYPE_DESTROY_WITH_TARGET);
    }

    /// <summary>Settings of an <see cref="IEvent"/>.</summary>
    public sealed class EventConfig<T> : TypeConfig where T : struct
    {
        /// <summary>The value that <see cref="World.Default{T}"/> gives.</summary>
        public T? Default { get; set; }

        /// <summary>How many unread events its channel keeps. By default 131,072.</summary>
        public uint Capacity { get; set; }

        internal override object? BoxedDefault => Default;
        internal override uint EventCapacity => Capacity;
    }

    /// <summary>Settings of an <see cref="IResource"/>.</summary>
    public sealed class ResourceConfig<T> : TypeConfig where T : struct
    {
        /// <summary>The value that the first read finds.</summary>
        public T? Default { get; set; }

        /// <summary>
        /// An app keeps it in its current world, where it is saved and rolled back, and not across travel.
        /// </summary>
        public bool WorldScope { get; set; }

        internal override uint Flags => base.Flags | Flag(WorldScope, WB_TYPE_WORLD_SCOPE);
        internal override object? BoxedDefault => Default;
    }

    /// <summary>Settings of a struct that is only used in fields and lists.</summary>
    public sealed class StructConfig<T> : TypeConfig where T : struct
    {
        /// <summary>Its value inside a type that has no default of its own.</summary>
        public T? Default { get; set; }

        internal override object? BoxedDefault => Default;
    }

    /// <summary>What a type is for.</summary>
    public enum Category
    {
        /// <summary>See <see cref="IComponent"/>.</summary>
        Component = WB_CATEGORY_COMPONENT,
        /// <summary>See <see cref="ITag"/>.</summary>
        Tag = WB_CATEGORY_TAG,
        /// <summary>See <see cref="IEvent"/>.</summary>
        Event = WB_CATEGORY_EVENT,
        /// <summary>See <see cref="IRelation"/>.</summary>
        Relation = WB_CATEGORY_RELATION,
        /// <summary>See <see cref="IListItem"/>.</summary>
        List = WB_CATEGORY_LIST,
        /// <summary>See <see cref="IEntityKind"/>.</summary>
        Kind = WB_CATEGORY_KIND,
        /// <summary>See <see cref="IResource"/>.</summary>
        Resource = WB_CATEGORY_RESOURCE,
        /// <summary>A struct in fields.</summary>
        Struct = WB_CATEGORY_STRUCT,
        /// <summary>An enum in fields.</summary>
        Enum = WB_CATEGORY_ENUM,
        /// <summary>A number, a bool, an entity or a string.</summary>
        Scalar = WB_CATEGORY_SCALAR,
    }

    /// <summary>A registered type. Ids are per world; clones and an app's successive worlds keep them.</summary>
    public readonly struct TypeId : IEquatable<TypeId>
    {
        /// <summary>Wraps a <c>wb_type</c>.</summary>
        public TypeId(uint value) => Value = value;

        /// <summary>The <c>wb_type</c>; 0 for none.</summary>
        public uint Value { get; }

        /// <summary>Whether both are the same type.</summary>
        public static bool operator ==(TypeId left, TypeId right) => left.Value == right.Value;

        /// <summary>Whether they are different types.</summary>
        public static bool operator !=(TypeId left, TypeId right) => left.Value != right.Value;

        /// <inheritdoc/>
        public bool Equals(TypeId other) => Value == other.Value;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is TypeId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (int)Value;

        /// <inheritdoc/>
        public override string ToString() => $"TypeId({Value})";
    }
}
