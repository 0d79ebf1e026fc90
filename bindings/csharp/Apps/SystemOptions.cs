// How a system is named, ordered and conditioned, and what the app measured of it.
using System;
using System.Collections.Generic;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>The order and condition of a system, or of all systems in a set.</summary>
    public class SystemSetOptions
    {
        /// <summary>The systems and sets that it runs before.</summary>
        public IList<string> Before { get; } = new List<string>();

        /// <summary>The systems and sets that it runs after.</summary>
        public IList<string> After { get; } = new List<string>();

        /// <summary>Asked just before each run; false skips it.</summary>
        public Func<App, bool>? RunIf { get; set; }
    }

    /// <summary>Settings of a system.</summary>
    public sealed class SystemOptions : SystemSetOptions
    {
        /// <summary>Unique in the app. By default the method's name; a lambda gets a numbered one.</summary>
        public string? Name { get; set; }

        /// <summary>The sets that it is in.</summary>
        public IList<string> Sets { get; } = new List<string>();

        /// <summary>
        /// More terms for its queries, in their order. Change terms belong here, to keep their place.
        /// </summary>
        public IList<Filter> Filters { get; } = new List<Filter>();

        /// <summary>Also run in an editor's contexts.</summary>
        public bool InEditor { get; set; }

        /// <summary>Also run while the app is paused.</summary>
        public bool WhilePaused { get; set; }

        internal unsafe wb_system_desc Describe(Arena arena, string name, string? schedule) => new wb_system_desc
        {
            struct_size = (uint)sizeof(wb_system_desc),
            name = arena.Text(name),
            schedule = arena.Text(schedule),
            flags = (InEditor ? WB_SYSTEM_IN_EDITOR : 0u) | (WhilePaused ? WB_SYSTEM_WHILE_PAUSED : 0u),
            before = arena.Texts(Before),
            before_count = (uint)Before.Count,
            after = arena.Texts(After),
            after_count = (uint)After.Count,
            sets = arena.Texts(Sets),
            set_count = (uint)Sets.Count,
            release = Anchor.Release,
            guest = Library.Guest,
        };
    }

    /// <summary>What an app knows of a system.</summary>
    public sealed class SystemDescription
    {
        internal unsafe SystemDescription(wb_system_info info)
        {
            (Enabled, Schedule) = (info.enabled != 0, Utf8.Decode(info.schedule));
            (Runs, Failures) = ((long)info.runs, (long)info.failures);
            (LastSeconds, TotalSeconds) = (info.last_seconds, info.total_seconds);
        }

        /// <summary>Whether it is enabled.</summary>
        public bool Enabled { get; }

        /// <summary>Its schedule.</summary>
        public string Schedule { get; }

        /// <summary>How often it ran.</summary>
        public long Runs { get; }

        /// <summary>How often it failed.</summary>
        public long Failures { get; }

        /// <summary>The wall time of its last run, with its conditions and commands.</summary>
        public double LastSeconds { get; }

        /// <summary>The wall time of all its runs.</summary>
        public double TotalSeconds { get; }
    }
}
