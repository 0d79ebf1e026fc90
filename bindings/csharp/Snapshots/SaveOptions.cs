// What a snapshot covers.
using System;
using System.Collections.Generic;
using System.Linq;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>What a snapshot covers.</summary>
    public enum SnapshotScope
    {
        /// <summary>Ids, clusters, values, links, resources and random streams.</summary>
        World = WB_SNAPSHOT_WORLD,
        /// <summary>The id store. Every entity loads as unloaded.</summary>
        Ids = WB_SNAPSHOT_IDS,
        /// <summary>The entities of one cluster.</summary>
        Cluster = WB_SNAPSHOT_CLUSTER,
        /// <summary>The entities of one chunk.</summary>
        Chunk = WB_SNAPSHOT_CHUNK,
        /// <summary>Chosen entities.</summary>
        Entities = WB_SNAPSHOT_ENTITIES,
    }

    /// <summary>What to save. By default the whole world, uncompressed. Choose one scope at most.</summary>
    public sealed class SaveOptions
    {
        /// <summary>Only the id store.</summary>
        public bool IdsOnly { get; set; }

        /// <summary>Only this cluster.</summary>
        public int? Cluster { get; set; }

        /// <summary>Only this chunk.</summary>
        public int? Chunk { get; set; }

        /// <summary>Only these entities.</summary>
        public IEnumerable<Entity>? Entities { get; set; }

        /// <summary>With <see cref="Entities"/>: their loaded descendants too.</summary>
        public bool Children { get; set; }

        /// <summary>With LZ4.</summary>
        public bool Compress { get; set; }

        internal unsafe wb_save_desc* Describe(Arena arena)
        {
            if (new[] { IdsOnly, Cluster.HasValue, Chunk.HasValue, Entities != null }.Count(chosen => chosen) > 1)
            {
                throw new ArgumentException(
                    "a snapshot has one scope: set only one of IdsOnly, Cluster, Chunk and Entities");
            }
            Entity[] entities = Entities?.ToArray() ?? Array.Empty<Entity>();
            wb_save_desc* desc = arena.Zeroed<wb_save_desc>(1);
            *desc = new wb_save_desc
            {
                struct_size = (uint)sizeof(wb_save_desc),
                scope = (uint)(this switch
                {
                    { IdsOnly: true } => SnapshotScope.Ids,
                    { Cluster: not null } => SnapshotScope.Cluster,
                    { Chunk: not null } => SnapshotScope.Chunk,
                    { Entities: not null } => SnapshotScope.Entities,
                    _ => SnapshotScope.World,
                }),
                flags = (Compress ? WB_SAVE_COMPRESS : 0u) | (Children ? WB_SAVE_CHILDREN : 0u),
                cluster = (uint)Cluster.GetValueOrDefault(),
                chunk = (uint)Chunk.GetValueOrDefault(),
                entities = (ulong*)arena.Copy<Entity>(entities),
                entity_count = (uint)entities.Length,
            };
            return desc;
        }
    }
}
