// A snapshot that was read and checked apart from any world.
using System;
using System.Collections.Generic;
using System.IO;
using Worldbit.Native;
using Worldbit.Snapshots;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// The slow half of a load, which any thread may do. The result can be loaded any number of times, into any worlds.
    /// </summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        private readonly Orphan _native;
        private readonly wb_snapshot_info _info;

        private Snapshot(ulong handle)
        {
            _native = Library.Own(handle, snapshot => wb_snapshot_close(snapshot));
            var info = new wb_snapshot_info { struct_size = (uint)sizeof(wb_snapshot_info) };
            WorldbitException.Check(wb_snapshot_describe(handle, &info));
            _info = info;
            var types = new TypeDescription[info.type_count];
            for (uint i = 0; i < types.Length; i++)
            {
                var type = new wb_stored_type_info { struct_size = (uint)sizeof(wb_stored_type_info) };
                WorldbitException.Check(wb_snapshot_describe_type(handle, i, &type));
                types[i] = new TypeDescription(type.desc);
            }
            Types = types;
        }

        /// <summary>Queues the release of the native snapshot.</summary>
        ~Snapshot() => Library.Abandon(_native);

        /// <summary>What it covers.</summary>
        public SnapshotScope Scope => (SnapshotScope)_info.scope;

        /// <summary>How many loaded entities it holds.</summary>
        public long LoadedCount => (long)_info.loaded_count;

        /// <summary>How many entities it tells of, loaded or not.</summary>
        public long EntityCount => (long)_info.entity_count;

        /// <summary>Its size in bytes, as stored.</summary>
        public long Size => (long)_info.size;

        /// <summary>Whether any part of it is compressed.</summary>
        public bool IsCompressed => (_info.flags & WB_SAVE_COMPRESS) != 0;

        /// <summary>The types that it holds.</summary>
        public IReadOnlyList<TypeDescription> Types { get; }

        internal ulong Handle => _native.Handle;

        internal WorldConfig Config =>
            new WorldConfig
            {
                Seed = _info.seed,
                Dependent = (_info.world_flags & WB_WORLD_DEPENDENT) != 0,
                OpenTypes = true,
            };

        /// <summary>Reads a snapshot from memory.</summary>
        public static Snapshot Open(ReadOnlySpan<byte> data)
        {
            Library.Load();
            ulong handle;
            fixed (byte* bytes = data.Pinnable())
            {
                WorldbitException.Check(wb_snapshot_open(bytes, (ulong)data.Length, null, &handle));
            }
            return new Snapshot(handle);
        }

        /// <summary>Reads a snapshot from a file.</summary>
        public static Snapshot Open(string path)
        {
            Library.Load();
            using var arena = new Arena();
            ulong handle;
            WorldbitException.Check(wb_snapshot_open_file(arena.Text(path), null, &handle));
            return new Snapshot(handle);
        }

        /// <summary>Reads a snapshot from a stream, and nothing past its end.</summary>
        public static Snapshot Open(Stream stream)
        {
            Library.Load();
            using var arena = new Arena();
            var bridge = new StreamBridge(stream, arena);
            ulong handle;
            WorldbitException.Check(
                bridge.Ended(wb_snapshot_open_stream(StreamBridge.Read, bridge.User, null, &handle)));
            return new Snapshot(handle);
        }

        /// <summary>Frees the snapshot. It is refused while a world is loading it.</summary>
        public void Dispose()
        {
            WorldbitException.Check(Library.Release(_native));
            GC.SuppressFinalize(this);
        }
    }
}
