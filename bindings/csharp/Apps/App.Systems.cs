// Adding, ordering and running systems.
using System;
using System.Linq;
using System.Threading;
using Worldbit.Apps;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    public sealed unsafe partial class App
    {
        private static int s_lambdas;

        /// <summary>Adds a system without parameters.</summary>
        public App AddSystem(string schedule, Action system, SystemOptions? options = null) =>
            PutSystem(schedule, NameOf(system, options), Type.EmptyTypes, _ => system(), options);

        /// <summary>Puts a system without parameters in the place of the one with this name.</summary>
        public App ReplaceSystem(string name, Action system, SystemOptions? options = null) =>
            PutSystem(null, name, Type.EmptyTypes, _ => system(), options);

        /// <summary>
        /// Adds a native function, such as one that Burst compiled, which is called once per packed batch as
        /// <c>void f(uint count, T1* column1, ..., R1* resource1, ...)</c>.
        /// </summary>
        /// <param name="schedule">Where it runs.</param>
        /// <param name="name">Its name.</param>
        /// <param name="function">Its address.</param>
        /// <param name="columns">Its query. Each <c>Read</c> and <c>Mut</c> term is a column.</param>
        /// <param name="resources">The resources that it reads.</param>
        /// <param name="parallel">Whether it is thread-safe, and its batches run on the world's threads.</param>
        /// <param name="options">Its order and condition.</param>
        public App AddNativeSystem(string schedule, string name, IntPtr function, Filter columns,
            Type[]? resources = null, bool parallel = false, SystemOptions? options = null)
        {
            using Call call = Enter();
            using var arena = new Arena();
            options ??= new SystemOptions();
            Need[] needs = (resources ?? Type.EmptyTypes)
                .Select(type => new Need(WB_PARAM_RES, TypeKey.Of(type), Role.Resource))
                .Prepend(new Need(WB_PARAM_COLUMNS, filter: columns)).ToArray();
            wb_system_desc desc = Describe(arena, options.Describe(arena, name, schedule), needs);
            var condition = new Condition(Realm, options.RunIf);
            desc.function = function;
            desc.flags |= WB_SYSTEM_NO_STATUS | (parallel ? WB_SYSTEM_PARALLEL : 0u);
            desc.condition = condition.ConditionCallback;
            desc.user = condition.User;
            call.Check(condition.Handed(wb_system_add(Handle, &desc)));
            return this;
        }

        /// <summary>Gives an order and a condition to all systems that name this set.</summary>
        public App AddSystemSet(string name, SystemSetOptions options)
        {
            using Call call = Enter();
            using var arena = new Arena();
            var desc = new wb_system_set_desc
            {
                struct_size = (uint)sizeof(wb_system_set_desc),
                name = arena.Text(name),
                before = arena.Texts(options.Before),
                before_count = (uint)options.Before.Count,
                after = arena.Texts(options.After),
                after_count = (uint)options.After.Count,
                release = Anchor.Release,
                guest = Library.Guest,
            };
            var condition = new Condition(Realm, options.RunIf);
            desc.condition = condition.ConditionCallback;
            desc.user = condition.User;
            call.Check(condition.Handed(wb_system_set_add(Handle, &desc)));
            return this;
        }

        /// <summary>Removes a system, or what <see cref="AddSystemSet"/> said of a set.</summary>
        public void RemoveSystem(string name)
        {
            using Call call = Enter();
            using var arena = new Arena();
            Realm.Finish(wb_system_remove(Handle, arena.Text(name)));
        }

        /// <summary>A disabled system is skipped. When it runs again, it is told what happened meanwhile.</summary>
        public void SetSystemEnabled(string name, bool enabled)
        {
            using Call call = Enter();
            using var text = new Utf8(name);
            fixed (byte* bytes = text)
            {
                call.Check(wb_system_set_enabled(Handle, bytes, enabled ? 1u : 0u));
            }
        }

        /// <summary>The systems of a schedule, or of all, in running order.</summary>
        public string[] ListSystems(string? schedule = null)
        {
            using Call call = Enter();
            using var arena = new Arena();
            return Listing.ToTexts(
                call, (items, capacity, count) =>
                    wb_system_list(Handle, arena.Text(schedule), (byte**)items, capacity, count));
        }

        /// <summary>A system's schedule, counts and times.</summary>
        public SystemDescription DescribeSystem(string name)
        {
            using Call call = Enter();
            using var arena = new Arena();
            var info = new wb_system_info { struct_size = (uint)sizeof(wb_system_info) };
            call.Check(wb_system_describe(Handle, arena.Text(name), &info));
            return new SystemDescription(info);
        }

        /// <summary>
        /// Adds a schedule that runs right behind another, or else only by <see cref="RunSchedule"/>.
        /// </summary>
        public App AddSchedule(string name, string? after = null)
        {
            using Call call = Enter();
            using var arena = new Arena();
            call.Check(wb_schedule_add(Handle, arena.Text(name), arena.Text(after)));
            return this;
        }

        /// <summary>Runs one schedule now, between frames or from a system of another.</summary>
        public void RunSchedule(string name)
        {
            using Call call = Enter();
            using var text = new Utf8(name);
            fixed (byte* bytes = text)
            {
                call.Check(wb_schedule_run(Handle, bytes));
            }
        }

        private static string NameOf(Delegate system, SystemOptions? options)
        {
            string method = (system ?? throw new ArgumentNullException(nameof(system))).Method.Name;
            // The compiler calls a local function "<Outer>g__Name|0_0", and a lambda "<Outer>b__0_0".
            int local = method.IndexOf(">g__", StringComparison.Ordinal);
            return options?.Name ?? (local >= 0 ? method[(local + 4)..].Split('|')[0]
                : method[0] == '<'
                    ? $"lambda {Interlocked.Increment(ref s_lambdas)} in {method.TrimStart('<').Split('>')[0]}"
                : method);
        }

        /// <summary>Adds a system; or, without a schedule, replaces one.</summary>
        private App PutSystem(
            string? schedule, string name, Type[] parameters, Action<IBindable[]> body, SystemOptions? options)
        {
            using Call call = Enter();
            using var arena = new Arena();
            options ??= new SystemOptions();
            var signature = new Signature(parameters, options.Filters);
            wb_system_desc desc = Describe(arena, options.Describe(arena, name, schedule), signature.Needs);
            var system = new ManagedSystem(Realm, signature, body, options.RunIf);
            desc.callback = ManagedSystem.Callback;
            desc.condition = system.ConditionCallback;
            desc.user = system.User;
            Realm.Finish(
                system.Handed(schedule == null ? wb_system_replace(Handle, &desc) : wb_system_add(Handle, &desc)));
            return this;
        }

        private wb_system_desc Describe(Arena arena, wb_system_desc desc, Need[] needs)
        {
            desc.params_ = arena.Zeroed<wb_param_desc>(needs.Length);
            desc.param_count = (uint)needs.Length;
            for (int i = 0; i < needs.Length; i++)
            {
                desc.params_[i] = needs[i].Describe(World, arena);
            }
            return desc;
        }
    }
}
