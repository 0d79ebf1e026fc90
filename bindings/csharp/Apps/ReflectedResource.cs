// Calling a resource's reflected methods from C#.
using System;
using System.Collections.Generic;
using System.Linq;
using Worldbit.Apps;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// A resource's methods, by name. Names match ignoring case and underscores. An argument is a number, bool, enum,
    /// entity, string, struct, array or type; null leaves out an optional one.
    /// </summary>
    public sealed unsafe class ReflectedResource
    {
        private readonly App _app;

        internal ReflectedResource(App app, TypeId type)
        {
            (_app, Type) = (app, type);
            _ = Methods;
        }

        /// <summary>The resource's type.</summary>
        public TypeId Type { get; }

        /// <summary>Its methods, as they are now.</summary>
        public IReadOnlyList<MethodDescription> Methods
        {
            get
            {
                using Call call = _app.Enter();
                var desc = (wb_resource_desc*)call.Answer(wb_app_resource_describe(_app.Handle, Type.Value));
                var methods = new MethodDescription[desc->method_count];
                for (int i = 0; i < methods.Length; i++)
                {
                    methods[i] = new MethodDescription(
                        (wb_method_desc*)((byte*)desc->methods + (i * desc->methods->struct_size)));
                }
                return methods;
            }
        }

        internal App App => _app;

        /// <summary>The arrays into which generated wrappers copy results.</summary>
        internal Dictionary<string, Array> Kept { get; } = new Dictionary<string, Array>();

        /// <summary>The functions among the arguments of the call that is being put together.</summary>
        internal List<ManagedFunction> Handing { get; } = new List<ManagedFunction>();

        /// <summary>Calls a method and drops its results.</summary>
        public void Call(string method, params object?[] arguments) => Call(method, arguments, System.Type.EmptyTypes);

        /// <summary>Calls a method and returns its first result. Numbers convert if they fit.</summary>
        public T Call<T>(string method, params object?[] arguments) =>
            (T)Call(method, arguments, new[] { typeof(T) })[0];

        /// <summary>Calls a method and returns its first two results.</summary>
        public (T1, T2) Call<T1, T2>(string method, params object?[] arguments)
        {
            object[] results = Call(method, arguments, new[] { typeof(T1), typeof(T2) });
            return ((T1)results[0], (T2)results[1]);
        }

        /// <summary>Calls a method and returns its first results, as the given types.</summary>
        public object[] CallForResults(string method, Type[] results, params object?[] arguments) =>
            Call(method, arguments, results);

        /// <summary>Calls a method without allocating, with one argument per parameter, results included.</summary>
        public void Invoke(string method, Span<Argument> arguments)
        {
            using Call call = _app.Enter();
            using var name = new Utf8(method);
            ManagedFunction[] functions = Handing.Count == 0 ? Array.Empty<ManagedFunction>() : Handing.ToArray();
            Handing.Clear();
            fixed (byte* bytes = name)
            fixed (Argument* first = arguments)
            {
                int status =
                    wb_method_call(_app.Handle, Type.Value, bytes, (wb_argument*)first, (uint)arguments.Length);
                foreach (ManagedFunction function in functions)
                {
                    function.Settle(status);
                }
                call.Check(status);
            }
        }

        private static Argument ResultSlot(World world, Arena arena, ParameterDescription result, Type type)
        {
            if (result.IsBuffer != type.IsArray || (result.Type.Value == WB_STRING) != (type == typeof(string)))
            {
                string actual = result.IsBuffer ? $"an array of {result.TypeName}" : $"a {result.TypeName}";
                throw new WorldbitException(Status.Type, $"the result {result.Name} is {actual}, not a {type.Name}");
            }
            return type.IsValueType
                ? new Argument(Argument.TypeOf(world, type), arena.Zeroed<byte>(Layout.SizeOf(type)))
                : new Argument(result.Type.Value == 0 ? Argument.TypeOf(world, type) : result.Type, null);
        }

        private object[] Call(string name, object?[]? given, Type[] wanted)
        {
            using Call call = _app.Enter();
            using var arena = new Arena();
            World world = _app.World;
            // A lone null is taken for the whole array.
            given ??= new object?[1];
            IReadOnlyList<ParameterDescription> parameters = Find(name, given.Length, wanted.Length).Parameters;
            int inputs = parameters.Count(parameter => !parameter.IsResult);
            var arguments = new Argument[inputs + wanted.Length];
            for (int i = 0; i < arguments.Length; i++)
            {
                arguments[i] = i < inputs
                    ? Argument.From(world, arena, given.ElementAtOrDefault(i), parameters[i].Type)
                    : ResultSlot(world, arena, parameters[i], wanted[i - inputs]);
            }
            Invoke(name, arguments);
            for (int i = 0; i < given.Length; i++)
            {
                if (parameters[i].IsWritable && given[i] is Array array)
                {
                    Layout.CopyItems(array, arguments[i].Data, toArray: true);
                }
            }
            return wanted.Select((type, i) => arguments[inputs + i].To(world, type)).ToArray();
        }

        private MethodDescription Find(string name, int given, int wanted)
        {
            IReadOnlyList<MethodDescription> methods = Methods;
            string Resource() => _app.World.DescribeType(Type).Name;
            string Names() => string.Join(", ", methods.Select(found => found.Name).DefaultIfEmpty("none"));
            MethodDescription method = methods.FirstOrDefault(found => TypeMap.SameName(found.Name, name))
                ?? throw new WorldbitException(Status.Missing, $"{Resource()} has no method {name}: it has {Names()}");
            int results = method.Parameters.Count(parameter => parameter.IsResult);
            return given <= method.Parameters.Count - results && wanted <= results
                ? method
                : throw new WorldbitException(Status.Argument,
                    $"{Resource()}.{method} was given {given} arguments and asked for {wanted} results");
        }
    }

    /// <summary>A reflected method.</summary>
    public sealed class MethodDescription
    {
        internal unsafe MethodDescription(wb_method_desc* desc)
        {
            (Name, Doc) = (Utf8.Decode(desc->name), Utf8.Decode(desc->doc));
            var parameters = new ParameterDescription[desc->param_count];
            for (int i = 0; i < parameters.Length; i++)
            {
                parameters[i] = new ParameterDescription(
                    (wb_method_param_desc*)((byte*)desc->params_ + (i * desc->params_->struct_size)));
            }
            Parameters = parameters;
        }

        /// <summary>Its name, in snake_case.</summary>
        public string Name { get; }

        /// <summary>What it does.</summary>
        public string Doc { get; }

        /// <summary>Its parameters. Results come last.</summary>
        public IReadOnlyList<ParameterDescription> Parameters { get; }

        /// <summary>Its signature.</summary>
        public override string ToString() => $"{Name}({string.Join(", ", Parameters)})";
    }

    /// <summary>A parameter or result of a reflected method.</summary>
    public sealed class ParameterDescription
    {
        private readonly uint _flags;

        internal unsafe ParameterDescription(wb_method_param_desc* desc)
        {
            (Name, TypeName) = (Utf8.Decode(desc->name), Utf8.Decode(desc->type_name));
            (Type, _flags) = (new TypeId(desc->type), desc->flags);
        }

        /// <summary>Its name.</summary>
        public string Name { get; }

        /// <summary>Its type, or that of its items.</summary>
        public TypeId Type { get; }

        /// <summary>The name of <see cref="Type"/>.</summary>
        public string TypeName { get; }

        /// <summary>Whether it comes out of the method.</summary>
        public bool IsResult => (_flags & WB_ARG_RESULT) != 0;

        /// <summary>Whether it is an array.</summary>
        public bool IsBuffer => (_flags & WB_ARG_BUFFER) != 0;

        /// <summary>Whether the method changes the array's items.</summary>
        public bool IsWritable => (_flags & WB_ARG_WRITABLE) != 0;

        /// <summary>Whether it may be left out.</summary>
        public bool IsOptional => (_flags & WB_ARG_OPTIONAL) != 0;

        /// <summary>Its declaration.</summary>
        public override string ToString() => $"{(IsResult ? "out " : "")}{TypeName}{(IsBuffer ? "[]" : "")} {Name}";
    }
}
