// The bridge from the library's system and condition callbacks to C# delegates.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Runtime.Serialization;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit.Apps
{
    /// <summary>
    /// A system's parameter. C# 9 has no static interface members, and generic types cannot be instantiated at run time
    /// ahead-of-time, so each parameter starts as a blank instance of its class, whose fields are all zero.
    /// </summary>
    internal unsafe interface IBindable
    {
        Need Need { get; }

        /// <summary>This object if it suits the run that is starting, or else a new one.</summary>
        IBindable Bind(Binding binding, void* argument);

        void Unbind(void* argument, bool succeeded);
    }

    /// <summary>What a parameter asks of the app.</summary>
    internal sealed class Need
    {
        private readonly uint _op;
        private readonly TypeKey? _key;
        private readonly Role _role;

        public Need(uint op, TypeKey? key = null, Role role = default, Filter? filter = null) =>
            (_op, _key, _role, Filter) = (op, key, role, filter);

        public Filter? Filter { get; set; }

        public unsafe wb_param_desc Describe(World world, Arena arena) => new wb_param_desc
        {
            struct_size = (uint)sizeof(wb_param_desc),
            op = _op,
            type = _key == null ? 0 : world.Types.Id(_key, _role),
            query = Filter == null ? null : Filter.Describe(world, arena),
        };
    }

    internal readonly struct Binding
    {
        public Binding(App app, World world, Need need) => (App, World, Need) = (app, world, need);

        public App App { get; }
        public World World { get; }
        public Need Need { get; }
    }

    /// <summary>The condition of a system or a set.</summary>
    internal unsafe class Condition : Anchor
    {
        private static readonly ConditionFunction ConditionDelegate = OnCondition;
        private static readonly IntPtr Pointer = Marshal.GetFunctionPointerForDelegate(ConditionDelegate);

        private readonly Func<App, bool>? _holds;

        public Condition(Realm realm, Func<App, bool>? holds) : base(realm) => _holds = holds;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int ConditionFunction(void* user, ulong app, uint* run);

        public IntPtr ConditionCallback => _holds == null ? IntPtr.Zero : Pointer;

        [MonoPInvokeCallback(typeof(ConditionFunction))]
        private static int OnCondition(void* user, ulong app, uint* run)
        {
            var condition = (Condition?)Of(user);
            try
            {
                *run = condition != null && condition._holds!(condition.Realm.AppOf(app)) ? 1u : 0u;
                return WB_OK;
            }
            catch (Exception exception)
            {
                return condition!.Realm.Fail(exception);
            }
        }
    }

    internal sealed unsafe class ManagedSystem : Condition
    {
        private static readonly SystemFunction SystemDelegate = OnRun;
        public static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(SystemDelegate);

        private readonly Signature _signature;
        private readonly Action<IBindable[]> _body;

        // An editor shares its systems with the apps that it plays.
        private readonly Dictionary<App, IBindable[]> _bound = new Dictionary<App, IBindable[]>();

        public ManagedSystem(Realm realm, Signature signature, Action<IBindable[]> body, Func<App, bool>? condition)
            : base(realm, condition) => (_signature, _body) = (signature, body);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int SystemFunction(void* user, void** arguments);

        [MonoPInvokeCallback(typeof(SystemFunction))]
        private static int OnRun(void* user, void** arguments)
        {
            var system = (ManagedSystem?)Of(user);
            try
            {
                system?.Run(arguments);
                return WB_OK;
            }
            catch (Exception exception)
            {
                return system!.Realm.Fail(exception);
            }
        }

        private void Run(void** arguments)
        {
            int count = _signature.Blanks.Length;
            App app = Realm.AppOf(*(ulong*)arguments[count]);
            World world = Realm.WorldOf(*(ulong*)arguments[count + 1]);
            IBindable[] values = _bound.TryGetValue(app, out IBindable[]? known) ? known : FirstRun(app);
            int bound = 0, unbound = 0;
            try
            {
                for (; bound < count; bound++)
                {
                    values[bound] =
                        values[bound].Bind(new Binding(app, world, _signature.Needs[bound]), arguments[bound]);
                }
                _body(values);
                for (; unbound < count; unbound++)
                {
                    values[unbound].Unbind(arguments[unbound], succeeded: true);
                }
            }
            finally
            {
                for (; unbound < bound; unbound++)
                {
                    values[unbound].Unbind(arguments[unbound], succeeded: false);
                }
            }
        }

        private IBindable[] FirstRun(App app)
        {
            foreach (App ended in _bound.Keys.Except(Realm.Apps).ToArray())
            {
                _bound.Remove(ended);
            }
            return _bound[app] = (IBindable[])_signature.Blanks.Clone();
        }
    }

    /// <summary>A system's parameters, followed by the app and the world, which the bridge itself needs.</summary>
    internal sealed class Signature
    {
        public Signature(Type[] parameters, IList<Filter> filters)
        {
            Blanks = Array.ConvertAll(parameters, Blank);
            Needs = Blanks.Select(blank => blank.Need).Append(new Need(WB_PARAM_APP)).Append(new Need(WB_PARAM_WORLD))
                .ToArray();
            Need[] queries = Array.FindAll(Needs, need => need.Filter != null);
            if (filters.Count > queries.Length)
            {
                throw new ArgumentException(
                    $"there are {filters.Count} filters for the system's {queries.Length} queries");
            }
            for (int i = 0; i < filters.Count; i++)
            {
                queries[i].Filter = queries[i].Filter!.Then(filters[i]);
            }
        }

        public IBindable[] Blanks { get; }
        public Need[] Needs { get; }

        private static IBindable Blank(Type type) => typeof(IBindable).IsAssignableFrom(type) && !type.IsAbstract
            ? (IBindable)FormatterServices.GetUninitializedObject(type)
            : throw new ArgumentException($"a system cannot take a {type.Name}: see ISystemParameter for what it can");
    }
}
