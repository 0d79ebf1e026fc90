// Entity ids, and where entities live.
using System;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>An entity's id. The default is null. An id never names a second entity.</summary>
    public readonly struct Entity : IEquatable<Entity>
    {
        /// <summary>Wraps a <c>wb_entity</c>.</summary>
        public Entity(ulong id) => Id = id;

        /// <summary>No entity.</summary>
        public static Entity Null => default;

        /// <summary>The number, which is the same in every language.</summary>
        public ulong Id { get; }

        /// <summary>Whether this is <see cref="Null"/>.</summary>
        public bool IsNull => Id == 0;

        /// <summary>Whether both are the same entity.</summary>
        public static bool operator ==(Entity left, Entity right) => left.Id == right.Id;

        /// <summary>Whether they are different entities.</summary>
        public static bool operator !=(Entity left, Entity right) => left.Id != right.Id;

        /// <inheritdoc/>
        public bool Equals(Entity other) => Id == other.Id;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Entity other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Id.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"Entity({Id})";
    }

    /// <summary>Whether an entity exists.</summary>
    public enum EntityStatus
    {
        /// <summary>It was destroyed, or never existed.</summary>
        Dead = WB_ENTITY_DEAD,
        /// <summary>It is in memory.</summary>
        Loaded = WB_ENTITY_LOADED,
        /// <summary>Its id is reserved, and a snapshot can bring it back.</summary>
        Unloaded = WB_ENTITY_UNLOADED,
    }

    /// <summary>Where an entity goes, or is. The default is the default kind in cluster 0.</summary>
    public struct Place
    {
        /// <summary>The entity kind; see <see cref="World.Kind{T}"/>.</summary>
        public TypeId Kind { get; set; }

        /// <summary>The cluster.</summary>
        public int Cluster { get; set; }

        /// <summary>A chunk that this world owns. It takes the place of <see cref="Cluster"/>.</summary>
        public int? Chunk { get; set; }

        /// <summary>Exactly this id, as issued by the world that owns its chunk.</summary>
        public Entity Entity { get; set; }

        internal readonly unsafe wb_place Describe() => new wb_place
        {
            struct_size = (uint)sizeof(wb_place),
            kind = Kind.Value,
            cluster = (uint)Cluster,
            flags = Chunk.HasValue ? WB_PLACE_IN_CHUNK : 0u,
            chunk = (uint)Chunk.GetValueOrDefault(),
            entity = Entity.Id,
        };
    }
}
