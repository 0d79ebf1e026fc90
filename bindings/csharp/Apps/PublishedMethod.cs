// One C# method behind the library's method callback.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit.Apps
{
    internal sealed unsafe class PublishedMethod : Anchor, IDisposable
    {
        private static readonly MethodFunction MethodDelegate = OnCall;
        private static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(MethodDelegate);

        private readonly Type _resource;
        private readonly MethodInfo _method;
        private readonly ParameterInfo[] _parameters;

        // Text and buffers that come out stay valid until the next call.
        private readonly Arena _results = new Arena();

        public PublishedMethod(Realm realm, Type resource, MethodInfo method) : base(realm) =>
            (_resource, _method, _parameters) = (resource, method, ParametersOf(method));

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        internal delegate int MethodFunction(void* user, ulong app, void* self, void** arguments);

        public static wb_method_desc Describe(World world, Arena arena, MethodInfo method)
        {
            ReflectedAttribute attribute = method.GetCustomAttribute<ReflectedAttribute>();
            ParameterInfo[] parameters = ParametersOf(method);
            var desc = new wb_method_desc
            {
                struct_size = (uint)sizeof(wb_method_desc),
                name = arena.Text(method.GetCustomAttribute<NamedAttribute>()?.Name ?? SnakeCase(method.Name)),
                callback = Callback,
                params_ = arena.Zeroed<wb_method_param_desc>(parameters.Length),
                param_count = (uint)parameters.Length,
                flags = attribute.ReadOnly ? WB_METHOD_READ_ONLY : 0u,
                doc = arena.Text(attribute.Doc),
            };
            for (int i = 0; i < parameters.Length; i++)
            {
                desc.params_[i] = Describe(world, arena, method, parameters[i]);
            }
            return desc;
        }

        public void Dispose()
        {
            _results.Dispose();
            Free();
        }

        /// <summary>In the library's order: what goes in, the returned value, then the out parameters.</summary>
        private static ParameterInfo[] ParametersOf(MethodInfo method) => method.GetParameters()
            .Prepend(method.ReturnParameter)
            .Where(parameter => parameter.ParameterType != typeof(void) && parameter.ParameterType != typeof(App))
            .OrderBy(IsResult).ToArray();

        private static bool IsResult(ParameterInfo parameter) =>
            parameter.Position < 0 || (parameter.ParameterType.IsByRef && parameter.IsOut);

        private static Type TypeOf(ParameterInfo parameter) =>
            parameter.ParameterType.IsByRef ? parameter.ParameterType.GetElementType() : parameter.ParameterType;

        private static string SnakeCase(string name) =>
            Regex.Replace(name, "(?<=[a-z0-9])[A-Z]", "_$0").ToLowerInvariant();

        private static wb_method_param_desc Describe(
            World world, Arena arena, MethodInfo method, ParameterInfo parameter)
        {
            Type type = TypeOf(parameter), item = type.IsArray ? type.GetElementType() : type;
            bool result = IsResult(parameter), optional = !result && parameter.IsOptional;
            string name = parameter.Position < 0 ? "result" : SnakeCase(parameter.Name);
            if ((type != typeof(string) && (!item.IsValueType || item.IsByRefLike)) ||
                (parameter.ParameterType.IsByRef && !parameter.IsOut && !parameter.IsIn) ||
                    method.ContainsGenericParameters)
            {
                throw Schema.Refusal($"{method.DeclaringType.Name}.{method.Name} cannot be reflected, because of its " +
                    $"{name}: use a number, bool, enum, entity, string, struct or array, by value or as out");
            }
            object? initial = optional ? parameter.DefaultValue : null;
            return new wb_method_param_desc
            {
                struct_size = (uint)sizeof(wb_method_param_desc),
                name = arena.Text(name),
                type = Argument.TypeOf(world, type).Value,
                flags = (result ? WB_ARG_RESULT : 0u) | (optional ? WB_ARG_OPTIONAL : 0u) |
                    (type.IsArray ? WB_ARG_BUFFER : 0u) |
                    (type.IsArray && !result && parameter.IsOut ? WB_ARG_WRITABLE : 0u) |
                        (type == typeof(TypeId) ? WB_ARG_TYPE : 0u),
                default_value = initial is ValueType ? arena.Copy<byte>(Layout.BytesOf(initial)) : null,
                default_text = arena.Text(initial as string),
            };
        }

        [MonoPInvokeCallback(typeof(MethodFunction))]
        private static int OnCall(void* user, ulong app, void* self, void** arguments)
        {
            var method = (PublishedMethod?)Of(user);
            try
            {
                method?.Call(method.Realm.AppOf(app), arguments);
                return WB_OK;
            }
            catch (Exception exception)
            {
                return method!.Realm.Fail(exception);
            }
        }

        private void Call(App app, void** arguments)
        {
            World world = app.World;
            object?[] values = Array.ConvertAll(_method.GetParameters(), found =>
                found.ParameterType == typeof(App) ? (object)app : null);
            for (int i = 0; i < _parameters.Length; i++)
            {
                // This throws if a struct was redefined, and no longer fits.
                Type type = TypeOf(_parameters[i]);
                TypeId id = Argument.TypeOf(world, type);
                if (!IsResult(_parameters[i]))
                {
                    values[_parameters[i].Position] = Argument.Take(world, type, id, arguments[i]);
                }
            }
            object? returned = Invoke(app, values);
            _results.Dispose();
            for (int i = 0; i < _parameters.Length; i++)
            {
                Store(world, _parameters[i],
                    _parameters[i].Position < 0 ? returned : values[_parameters[i].Position], arguments[i]);
            }
        }

        private object? Invoke(App app, object?[] values)
        {
            uint type = app.World.Types.Id(TypeKey.Of(_resource), Role.Resource);
            bool onValue = !_method.IsStatic && _method.DeclaringType == _resource;
            void* value = onValue ? default(Call).Answer(wb_app_resource_get(app.Handle, type)) : null;
            object? target = onValue ? Layout.Box(_resource, value) : _method.IsStatic ? null : LiveObject(app, type);
            byte[]? before = onValue ? Layout.BytesOf(target!) : null;
            try
            {
                return _method.Invoke(target, values);
            }
            catch (TargetInvocationException exception)
            {
                ExceptionDispatchInfo.Capture(exception.InnerException).Throw();
                throw;
            }
            finally
            {
                // The method worked on a box. Only what it changed goes back, so that changes made through the app
                // stay.
                byte[]? after = onValue ? Layout.BytesOf(target!) : null;
                for (int i = 0; i < after?.Length; i++)
                {
                    ((byte*)value)[i] = after[i] != before![i] ? after[i] : ((byte*)value)[i];
                }
            }
        }

        private object LiveObject(App app, uint type) =>
            app.ResourceObject(type) is object live && _method.DeclaringType.IsInstanceOfType(live)
                ? live
                : throw new WorldbitException(Status.Missing, $"{_resource.Name} has no {_method.DeclaringType.Name} " +
                    $"in this app: pass one to InsertResource<{_resource.Name}>");

        private void Store(World world, ParameterInfo parameter, object? value, void* argument)
        {
            Type type = TypeOf(parameter);
            if (!IsResult(parameter))
            {
                if (type.IsArray && parameter.IsOut)
                {
                    Layout.CopyItems((Array)value!, ((wb_argument*)argument)->data, toArray: false);
                }
                return;
            }
            Argument.Give(world, _results, type, value, argument);
        }
    }
}
