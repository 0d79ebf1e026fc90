// Clusters and chunks: where entities live, and which world may issue which ids.
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    public sealed unsafe partial class World
    {
        /// <summary>Registers a cluster, from 1 to 65535, before or after <see cref="Initialize"/>.</summary>
        public World RegisterCluster(int cluster)
        {
            using Call call = Enter();
            call.Check(wb_cluster_register(Handle, (uint)cluster));
            return this;
        }

        /// <summary>Whether a cluster is registered and active.</summary>
        public ClusterState StateOfCluster(int cluster)
        {
            using Call call = EnterToRead();
            return (ClusterState)call.Answer(wb_cluster_state(Handle, (uint)cluster));
        }

        /// <summary>Queries skip an inactive cluster unless they ask for it.</summary>
        public void SetClusterActive(int cluster, bool active)
        {
            using Call call = Enter();
            call.Check(wb_cluster_set_active(Handle, (uint)cluster, active ? 1u : 0u));
        }

        /// <summary>Destroys all entities in a cluster, unloaded ones included.</summary>
        public void ClearCluster(int cluster)
        {
            using Call call = Enter();
            call.Check(wb_cluster_clear(Handle, (uint)cluster));
        }

        /// <summary>Unloads all entities in a cluster, and frees its columns.</summary>
        public void UnloadCluster(int cluster)
        {
            using Call call = Enter();
            ExpireLoops();
            call.Check(wb_cluster_unload(Handle, (uint)cluster));
        }

        /// <summary>Clears a cluster, frees its chunks and unregisters it.</summary>
        public void FreeCluster(int cluster)
        {
            using Call call = Enter();
            ExpireLoops();
            call.Check(wb_cluster_free(Handle, (uint)cluster));
        }

        /// <summary>The registered clusters, in order.</summary>
        public int[] ListClusters()
        {
            using Call call = EnterToRead();
            return Listing.ToArray<int>(
                call, (items, capacity, count) => wb_cluster_list(Handle, (uint*)items, capacity, count));
        }

        /// <summary>A cluster's chunks in order, empty ones included.</summary>
        public int[] ListChunks(int cluster = 0)
        {
            using Call call = EnterToRead();
            return Listing.ToArray<int>(
                call, (items, capacity, count) =>
                    wb_cluster_chunks(Handle, (uint)cluster, (uint*)items, capacity, count));
        }

        /// <summary>Those of a cluster's chunks that hold a loaded entity.</summary>
        public int[] ListLoadedChunks(int cluster = 0)
        {
            using Call call = EnterToRead();
            return Listing.ToArray<int>(
                call, (items, capacity, count) =>
                    wb_cluster_loaded_chunks(Handle, (uint)cluster, (uint*)items, capacity, count));
        }

        /// <summary>The lowest free chunk. For one that another world will own, ask for one that is unused.</summary>
        public int FindFreeChunk(bool unused = false) => TryFindFreeChunk(out int chunk, unused)
            ? chunk
            : throw new WorldbitException(Status.Full, Utf8.Decode(wb_last_error()));

        /// <summary>Finds the lowest free chunk; false if there is none.</summary>
        public bool TryFindFreeChunk(out int chunk, bool unused = false)
        {
            using Call call = Enter();
            uint found = 0;
            bool exists = call.Try(wb_chunk_find_free(Handle, unused ? WB_FIND_UNUSED : 0u, &found), WB_ERROR_FULL);
            chunk = (int)found;
            return exists;
        }

        /// <summary>Registers a chunk in a cluster.</summary>
        public void RegisterChunk(int chunk, int cluster = 0, ChunkOwner owner = ChunkOwner.Self)
        {
            using Call call = Enter();
            call.Check(wb_chunk_register(Handle, (uint)chunk, (uint)cluster, (uint)owner));
        }

        /// <summary>Registers a chunk in a cluster; false if it is registered already.</summary>
        public bool TryRegisterChunk(int chunk, int cluster = 0, ChunkOwner owner = ChunkOwner.Self)
        {
            using Call call = Enter();
            return call.Try(wb_chunk_register(Handle, (uint)chunk, (uint)cluster, (uint)owner), WB_ERROR_EXISTS);
        }

        /// <summary>A chunk's cluster, owner and counts. It need not be registered.</summary>
        public ChunkInfo DescribeChunk(int chunk)
        {
            using Call call = EnterToRead();
            var info = new wb_chunk_info { struct_size = (uint)sizeof(wb_chunk_info) };
            call.Check(wb_chunk_describe(Handle, (uint)chunk, &info));
            return new ChunkInfo(info);
        }

        /// <summary>Moves a chunk and its entities to another cluster. Ids, links and references stay valid.</summary>
        public void SetChunkCluster(int chunk, int cluster)
        {
            using Call call = Enter();
            call.Check(wb_chunk_set_cluster(Handle, (uint)chunk, (uint)cluster));
        }

        /// <summary>Changes who issues a chunk's ids.</summary>
        public void SetChunkOwner(int chunk, ChunkOwner owner)
        {
            using Call call = Enter();
            call.Check(wb_chunk_set_owner(Handle, (uint)chunk, (uint)owner));
        }

        /// <summary>Destroys all entities in a chunk, unloaded ones included.</summary>
        public void ClearChunk(int chunk)
        {
            using Call call = Enter();
            call.Check(wb_chunk_clear(Handle, (uint)chunk));
        }

        /// <summary>Unloads all entities in a chunk, and frees its columns.</summary>
        public void UnloadChunk(int chunk)
        {
            using Call call = Enter();
            ExpireLoops();
            call.Check(wb_chunk_unload(Handle, (uint)chunk));
        }

        /// <summary>Clears and unregisters a chunk. Its old ids stay dead when it is used again.</summary>
        public void FreeChunk(int chunk)
        {
            using Call call = Enter();
            ExpireLoops();
            call.Check(wb_chunk_free(Handle, (uint)chunk));
        }

        private void ExpireLoops() => OpenLoops.ForEach(cursor => cursor.ExpireColumns());
    }

    /// <summary>Whether a cluster exists, and queries see it.</summary>
    public enum ClusterState
    {
        /// <summary>It does not exist.</summary>
        Unregistered = WB_CLUSTER_UNREGISTERED,
        /// <summary>Queries see it.</summary>
        Active = WB_CLUSTER_ACTIVE,
        /// <summary>Queries skip it unless they ask.</summary>
        Inactive = WB_CLUSTER_INACTIVE,
    }

    /// <summary>Who issues a chunk's ids.</summary>
    public enum ChunkOwner
    {
        /// <summary>This world.</summary>
        Self = WB_OWNER_SELF,
        /// <summary>Another world; entities are created here only at given ids.</summary>
        Other = WB_OWNER_OTHER,
    }

    /// <summary>What a world knows of a chunk of 4096 slots.</summary>
    public readonly struct ChunkInfo
    {
        private readonly wb_chunk_info _info;

        internal ChunkInfo(wb_chunk_info info) => _info = info;

        /// <summary>Whether it belongs to a cluster.</summary>
        public bool IsRegistered => _info.registered != 0;

        /// <summary>Its cluster.</summary>
        public int Cluster => (int)_info.cluster;

        /// <summary>Who issues its ids.</summary>
        public ChunkOwner Owner => (ChunkOwner)_info.owner;

        /// <summary>The slot of its first entity.</summary>
        public uint FirstSlot => _info.first_slot;

        /// <summary>How many of its entities are loaded.</summary>
        public int LoadedCount => (int)_info.loaded_count;

        /// <summary>How many entities it has, loaded or not.</summary>
        public int EntityCount => (int)_info.entity_count;
    }
}
