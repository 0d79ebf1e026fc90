// How a snapshot is loaded, and what the load did.
using System.Collections.Generic;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>What a load does with a stored type that is not registered.</summary>
    public enum UnknownTypes
    {
        /// <summary>It fails.</summary>
        Refuse = 0,
        /// <summary>It drops the values.</summary>
        Skip = WB_LOAD_SKIP_UNKNOWN,
        /// <summary>It registers the type as the snapshot describes it.</summary>
        Adopt = WB_LOAD_ADOPT_UNKNOWN,
    }

    /// <summary>How to load. By default in place, under the saved ids, with every type known.</summary>
    public sealed class LoadOptions
    {
        /// <summary>
        /// Adds the entities under new ids. References among them are rewritten, and others become null.
        /// </summary>
        public bool AsNew { get; set; }

        /// <summary>As new: keep the references to other entities. For a snapshot of this very world.</summary>
        public bool KeepOutsiders { get; set; }

        /// <summary>As new: put all in this cluster.</summary>
        public int? Cluster { get; set; }

        /// <summary>What to do with types that are not registered.</summary>
        public UnknownTypes Unknown { get; set; }

        /// <summary>Hooks for what migration by name cannot do.</summary>
        public Migrations? Migrations { get; set; }

        internal uint Flags => (AsNew ? WB_LOAD_AS_NEW : 0u) | (KeepOutsiders ? WB_LOAD_KEEP_OUTSIDERS : 0u) |
            (Cluster.HasValue ? WB_LOAD_IN_CLUSTER : 0u) | (uint)Unknown;
    }

    /// <summary>What a load or a redefinition did.</summary>
    public sealed class Report
    {
        internal unsafe Report(ulong report)
        {
            var info = new wb_report_info { struct_size = (uint)sizeof(wb_report_info) };
            WorldbitException.Check(wb_report_describe(report, &info));
            LoadedCount = (long)info.loaded_count;
            DestroyedCount = (long)info.destroyed_count;
            Dropped = Notes(info, WB_NOTE_DROPPED);
            Defaulted = Notes(info, WB_NOTE_DEFAULTED);
            Adopted = Notes(info, WB_NOTE_ADOPTED);
            var ids = new Dictionary<Entity, Entity>(checked((int)info.id_count));
            for (ulong i = 0; i < info.id_count; i++)
            {
                ids[new Entity(info.old_ids[i])] = new Entity(info.new_ids[i]);
            }
            Ids = ids;
        }

        /// <summary>How many entities got their values.</summary>
        public long LoadedCount { get; }

        /// <summary>How many entities were left out, because they were destroyed since the save.</summary>
        public long DestroyedCount { get; }

        /// <summary>The stored types and fields, such as "Health.armor", that have no place in the world.</summary>
        public IReadOnlyList<string> Dropped { get; }

        /// <summary>The fields that were not stored, and got their defaults.</summary>
        public IReadOnlyList<string> Defaulted { get; }

        /// <summary>The types that were registered from the snapshot.</summary>
        public IReadOnlyList<string> Adopted { get; }

        /// <summary>After a load as new, what each stored id became.</summary>
        public IReadOnlyDictionary<Entity, Entity> Ids { get; }

        private static unsafe List<string> Notes(wb_report_info info, uint what)
        {
            var names = new List<string>();
            for (int i = 0; i < info.note_count; i++)
            {
                var note = (wb_note*)((byte*)info.notes + (i * info.notes->struct_size));
                if (note->what == what)
                {
                    names.Add(Utf8.Decode(note->name));
                }
            }
            return names;
        }
    }
}
