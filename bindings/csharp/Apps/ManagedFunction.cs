// A delegate as the argument of a reflected method. It is never thread-safe, so it runs on the app's thread.
using System;
using System.Reflection;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit.Apps
{
    internal sealed unsafe class ManagedFunction : Anchor
    {
        private static readonly PublishedMethod.MethodFunction CallDelegate = OnCall;
        private static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(CallDelegate);

        private readonly Delegate _function;
        private readonly MethodInfo _signature;

        // It holds the descriptor, and then the last call's text or buffer.
        private readonly Arena _memory = new Arena();

        public ManagedFunction(Realm realm, Delegate function) : base(realm)
        {
            (_function, _signature) = (function, function.GetType().GetMethod("Invoke"));
            wb_callback* desc = _memory.Zeroed<wb_callback>(1);
            *desc = new wb_callback
            {
                struct_size = (uint)sizeof(wb_callback),
                call = Callback,
                user = User,
                release = Release,
                guest = Library.Guest,
            };
            Argument = new Argument(new TypeId(WB_OPAQUE), desc);
        }

        public Argument Argument { get; }

        /// <summary>Takes the status of the call that was given this function.</summary>
        public void Settle(int status)
        {
            if (Handed(status) < 0)
            {
                _memory.Dispose();
            }
        }

        protected override void Released() => _memory.Dispose();

        [MonoPInvokeCallback(typeof(PublishedMethod.MethodFunction))]
        private static int OnCall(void* user, ulong app, void* self, void** arguments)
        {
            var function = (ManagedFunction?)Of(user);
            try
            {
                function?.Call(function.Realm.AppOf(app).World, arguments);
                return WB_OK;
            }
            catch (Exception exception)
            {
                return function!.Realm.Fail(exception);
            }
        }

        private void Call(World world, void** arguments)
        {
            ParameterInfo[] parameters = _signature.GetParameters();
            object[] values = new object[parameters.Length];
            for (int i = 0; i < values.Length; i++)
            {
                Type type = parameters[i].ParameterType;
                values[i] = Argument.Take(world, type, Argument.TypeOf(world, type), arguments[i]);
            }
            object? returned = Invoke(values);
            _memory.Dispose();
            if (_signature.ReturnType == typeof(object))
            {
                var held = new Attachment(Realm, returned, returned is IDisposable owner ? owner.Dispose : null);
                var result = (wb_object*)arguments[values.Length];
                result->pointer = held.User;
                (result->release, result->guest) = (Release, Library.Guest);
            }
            else if (_signature.ReturnType != typeof(void))
            {
                Argument.Give(world, _memory, _signature.ReturnType, returned, arguments[values.Length]);
            }
        }

        private object? Invoke(object[] values)
        {
            try
            {
                return _function.DynamicInvoke(values);
            }
            catch (TargetInvocationException exception)
            {
                ExceptionDispatchInfo.Capture(exception.InnerException).Throw();
                throw;
            }
        }
    }
}
