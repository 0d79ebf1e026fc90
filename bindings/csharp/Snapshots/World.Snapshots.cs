// Saving, loading and redefining.
using System;
using System.IO;
using System.Linq;
using Worldbit.Native;
using Worldbit.Snapshots;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    public sealed unsafe partial class World
    {
        private delegate int Loader(Arena arena, wb_load_desc* desc, ulong* report);

        /// <summary>
        /// Creates a world from a file, with the types that the file describes. C# structs that fit can be used.
        /// </summary>
        public static World Open(string path)
        {
            using var snapshot = Snapshot.Open(path);
            var world = new World(snapshot.Config);
            try
            {
                var options = new LoadOptions { Unknown = UnknownTypes.Adopt };
                _ = world.Initialize().Load(snapshot, options);
                return world;
            }
            catch (WorldbitException)
            {
                world.Dispose();
                throw;
            }
        }

        /// <summary>Saves to memory. Equal worlds with the same types give equal uncompressed bytes.</summary>
        public byte[] Save(SaveOptions? options = null)
        {
            using Call call = Enter();
            using var arena = new Arena();
            ulong bytes;
            call.Check(wb_save(Handle, options == null ? null : options.Describe(arena), &bytes));
            return TakeBytes(bytes);
        }

        /// <summary>Saves to a file, which is replaced only once the new one is whole and on the disk.</summary>
        public void Save(string path, SaveOptions? options = null)
        {
            using Call call = Enter();
            using var arena = new Arena();
            call.Check(wb_save_file(Handle, options == null ? null : options.Describe(arena), arena.Text(path)));
        }

        /// <summary>Saves to a stream, a piece at a time.</summary>
        public void Save(Stream stream, SaveOptions? options = null)
        {
            using Call call = Enter();
            using var arena = new Arena();
            var bridge = new StreamBridge(stream, arena);
            wb_save_desc* desc = options == null ? null : options.Describe(arena);
            call.Check(bridge.Ended(wb_save_stream(Handle, desc, StreamBridge.Write, bridge.User)));
        }

        /// <summary>Loads from memory, all or nothing. Values migrate by name to the types as they are now.</summary>
        public Report Load(ReadOnlySpan<byte> data, LoadOptions? options = null)
        {
            fixed (byte* pinned = data.Pinnable())
            {
                byte* bytes = pinned;
                ulong size = (ulong)data.Length;
                return Load(options, (arena, desc, report) => wb_load(Handle, bytes, size, desc, report));
            }
        }

        /// <summary>Loads from a file.</summary>
        public Report Load(string path, LoadOptions? options = null) =>
            Load(options, (arena, desc, report) => wb_load_file(Handle, arena.Text(path), desc, report));

        /// <summary>Loads from a stream, and reads nothing past the snapshot's end.</summary>
        public Report Load(Stream stream, LoadOptions? options = null) => Load(options, (arena, desc, report) =>
        {
            var bridge = new StreamBridge(stream, arena);
            return bridge.Ended(wb_load_stream(Handle, StreamBridge.Read, bridge.User, desc, report));
        });

        /// <summary>Loads a snapshot that was read beforehand, perhaps on another thread.</summary>
        public Report Load(Snapshot snapshot, LoadOptions? options = null)
        {
            Report loaded =
                Load(options, (arena, desc, report) => wb_load_snapshot(Handle, snapshot.Handle, desc, report));
            GC.KeepAlive(snapshot);
            return loaded;
        }

        /// <summary>
        /// Replaces the registered types that have these structs' names or former names, and migrates their live values
        /// as a load would. References into their columns expire.
        /// </summary>
        public Report Redefine(Type[] types, Migrations? migrations = null)
        {
            using Call call = Enter();
            using var arena = new Arena();
            using var table = new TypeTable(TypeTable.SchemasOf(types));
            wb_migration_desc* hooks = migrations == null ? null : migrations.Describe(this, arena, table);
            wb_type_desc* descs = table.Describe(this);
            // The hooks see the new types already, and a failure brings the old ones back.
            Schema[] before = Types.Registered.ToArray();
            Types.Replace(before.Concat(table.Schemas), redefined: false);
            ulong report = 0;
            int status = wb_redefine(Handle, descs, table.Count, hooks, migrations?.Count ?? 0, &report);
            Types.Replace(status < 0 ? before : before.Concat(table.Schemas), redefined: status >= 0);
            return TakeReport(call, status, report);
        }

        /// <summary>Replaces one registered type.</summary>
        public Report Redefine<T>(Migrations? migrations = null) where T : struct =>
            Redefine(new[] { typeof(T) }, migrations);

        private static byte[] TakeBytes(ulong bytes)
        {
            try
            {
                ulong size;
                void* data = wb_bytes_data(bytes, &size);
                return size <= int.MaxValue
                    ? new ReadOnlySpan<byte>(data, (int)size).ToArray()
                    : throw new WorldbitException(
                        Status.Full, $"{size} bytes do not fit an array: save to a file or a stream");
            }
            finally
            {
                _ = wb_bytes_destroy(bytes);
            }
        }

        private static Report TakeReport(Call call, int status, ulong report)
        {
            try
            {
                call.Check(status);
                return new Report(report);
            }
            finally
            {
                _ = wb_report_destroy(report);
            }
        }

        private Report Load(LoadOptions? options, Loader load)
        {
            using Call call = Enter();
            using var arena = new Arena();
            var desc = new wb_load_desc
            {
                struct_size = (uint)sizeof(wb_load_desc),
                flags = options?.Flags ?? 0,
                cluster = (uint)(options?.Cluster ?? 0),
                migrations = options?.Migrations == null ? null : options.Migrations.Describe(this, arena, null),
                migration_count = options?.Migrations?.Count ?? 0,
            };
            ExpireLoops();
            ulong report = 0;
            int status = load(arena, &desc, &report);
            return TakeReport(call, status, report);
        }
    }
}
