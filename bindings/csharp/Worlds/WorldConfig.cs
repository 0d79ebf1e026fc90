// The settings of a new world, and the states that it goes through.
using System;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>Settings of a world. Zero means the default.</summary>
    public sealed class WorldConfig
    {
        /// <summary>For <see cref="Threads"/>: as many as the machine has cores.</summary>
        public const int AllCores = -1;

        /// <summary>Creates entities only in chunks that it was given.</summary>
        public bool Dependent { get; set; }

        /// <summary>Types may register after <see cref="World.Initialize"/>.</summary>
        public bool OpenTypes { get; set; }

        /// <summary>Allows <see cref="Terms{TSelf}.Created"/> in queries.</summary>
        public bool TrackCreated { get; set; }

        /// <summary>Seeds the random streams.</summary>
        public ulong Seed { get; set; }

        /// <summary>Threads in a parallel run, the caller's included. By default none is ever started.</summary>
        public int Threads { get; set; }

        /// <summary>How often an idle worker polls before it sleeps. By default 256.</summary>
        public uint SpinCount { get; set; }

        /// <summary>Types to make room for at once. By default 64.</summary>
        public uint TypeCapacity { get; set; }

        /// <summary>Cluster ids to make room for at once. By default 16.</summary>
        public uint ClusterCapacity { get; set; }

        /// <summary>How many further changes observers may make in one call. By default 100,000.</summary>
        public uint CascadeLimit { get; set; }

        /// <summary>The address of a native <c>wb_allocator</c>. By default the world uses malloc.</summary>
        public IntPtr Allocator { get; set; }

        internal WorldConfig Copy() => (WorldConfig)MemberwiseClone();

        internal unsafe wb_world_config Describe() => new wb_world_config
        {
            struct_size = (uint)sizeof(wb_world_config),
            flags = (Dependent ? WB_WORLD_DEPENDENT : 0u) | (OpenTypes ? WB_WORLD_OPEN_TYPES : 0u) |
                (TrackCreated ? WB_WORLD_TRACK_CREATED : 0u),
            seed = Seed,
            type_capacity = TypeCapacity,
            cluster_capacity = ClusterCapacity,
            thread_count = (uint)Threads,
            spin_count = SpinCount,
            cascade_limit = CascadeLimit,
            allocator = (wb_allocator*)Allocator,
            guest = Library.Guest,
        };
    }

    /// <summary>Where a world is in its life.</summary>
    public enum WorldState
    {
        /// <summary>Destroyed, or not made yet.</summary>
        NotCreated = WB_WORLD_NOT_CREATED,
        /// <summary>Types and clusters can be registered.</summary>
        Created = WB_WORLD_CREATED,
        /// <summary>Entities can be used.</summary>
        Initialized = WB_WORLD_INITIALIZED,
    }
}
