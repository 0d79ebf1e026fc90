// A managed object that the library refers to through a `user` pointer, until it calls the release function.
using System;
using System.Runtime.InteropServices;

namespace Worldbit.Native
{
    /// <summary>
    /// The library's reference is weak and the realm's is strong. So a callback that captures its own world does not
    /// keep an abandoned world from being collected.
    /// </summary>
    internal abstract unsafe class Anchor
    {
        private static readonly ReleaseFunction ReleaseDelegate = OnRelease;
        public static readonly IntPtr Release = Marshal.GetFunctionPointerForDelegate(ReleaseDelegate);

        protected Anchor(Realm realm)
        {
            Realm = realm;
            User = (void*)GCHandle.ToIntPtr(
                GCHandle.Alloc(this, realm.IsBorrowed ? GCHandleType.Normal : GCHandleType.Weak));
            realm.Keep(this);
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void ReleaseFunction(void* user);

        public Realm Realm { get; }
        public void* User { get; }

        /// <summary>Null once the realm was collected.</summary>
        public static Anchor? Of(void* user) => (Anchor?)GCHandle.FromIntPtr((IntPtr)user).Target;

        /// <summary>
        /// Passes on the status of the call that was given this anchor. If that failed, no release will come.
        /// </summary>
        public int Handed(int status)
        {
            if (status < 0)
            {
                Free();
            }
            return status;
        }

        /// <summary>For an anchor that the library never got.</summary>
        public void Free()
        {
            Realm.Drop(this);
            GCHandle.FromIntPtr((IntPtr)User).Free();
        }

        protected virtual void Released()
        {
        }

        [MonoPInvokeCallback(typeof(ReleaseFunction))]
        private static void OnRelease(void* user)
        {
            Anchor? anchor = Of(user);
            GCHandle.FromIntPtr((IntPtr)user).Free();
            try
            {
                anchor?.Realm.Drop(anchor);
                anchor?.Released();
            }
            catch (Exception exception)
            {
                _ = anchor!.Realm.Fail(exception);
            }
        }
    }

    /// <summary>A user's object on an entity or a resource.</summary>
    internal sealed class Attachment : Anchor
    {
        private readonly Action? _release;

        public Attachment(Realm realm, object? value, Action? release) : base(realm) =>
            (Value, _release) = (value, release);

        public object? Value { get; }

        protected override void Released() => _release?.Invoke();
    }
}
