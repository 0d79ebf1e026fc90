// Hooks: code that runs when an app starts, ends or travels.
using System;
using System.Runtime.InteropServices;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>When an app's hook runs.</summary>
    public enum AppOn
    {
        /// <summary>Once, before the next frame's travel and Startup.</summary>
        Init = WB_APP_INIT,
        /// <summary>When an app that has run a frame is destroyed, while it is still whole.</summary>
        Shutdown = WB_APP_SHUTDOWN,
        /// <summary>The old world is still current. Throwing calls the travel off.</summary>
        BeforeTravel = WB_APP_BEFORE_TRAVEL,
        /// <summary>
        /// Another world has become current: the destination, a transition level, or the origin again.
        /// </summary>
        WorldChanged = WB_APP_WORLD_CHANGED,
        /// <summary>The destination is current.</summary>
        AfterTravel = WB_APP_AFTER_TRAVEL,
        /// <summary>The world that the travel began in is current.</summary>
        TravelFailed = WB_APP_TRAVEL_FAILED,
        /// <summary>The URL names a host. Connect to it, and fill the notice's world.</summary>
        Connect = WB_APP_CONNECT,
    }

    /// <summary>What an app's hook is told.</summary>
    public sealed class AppNotice
    {
        internal unsafe AppNotice(Realm realm, wb_app_notice* notice)
        {
            App = realm.AppOf(notice->app);
            World = realm.WorldOf(notice->world);
            Url = Url.From(notice->url);
            Status = (Status)notice->status;
            Message = Utf8.Decode(notice->message);
        }

        /// <summary>The app.</summary>
        public App App { get; }

        /// <summary>The current world; for <see cref="AppOn.Connect"/>, the one to fill.</summary>
        public World World { get; }

        /// <summary>The destination; null for init and shutdown.</summary>
        public Url? Url { get; }

        /// <summary>Why the travel failed.</summary>
        public Status Status { get; }

        /// <summary>Why the travel failed, in words.</summary>
        public string Message { get; }
    }

    public sealed unsafe partial class App
    {
        /// <summary>Adds a hook, which lives until the result or the app is disposed of.</summary>
        public IDisposable AddHook(AppOn on, Action<AppNotice> handler)
        {
            using Call call = Enter();
            ulong guest = Library.Guest, handle;
            var hook = new Hook(Realm, handler ?? throw new ArgumentNullException(nameof(handler)));
            var desc = new wb_app_hook_desc
            {
                struct_size = (uint)sizeof(wb_app_hook_desc),
                on = (uint)on,
                callback = Hook.Callback,
                user = hook.User,
                release = Anchor.Release,
                guest = guest,
            };
            call.Check(hook.Handed(wb_app_hook_add(Handle, &desc, &handle)));
            hook.Handle = handle;
            return hook;
        }

        private sealed class Hook : Anchor, IDisposable
        {
            private static readonly NoticeFunction NoticeDelegate = OnNotice;
            public static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(NoticeDelegate);

            private readonly Action<AppNotice> _handler;

            public Hook(Realm realm, Action<AppNotice> handler) : base(realm) => _handler = handler;

            [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
            private delegate int NoticeFunction(void* user, wb_app_notice* notice);

            public ulong Handle { get; set; }

            public void Dispose()
            {
                using Call call = Realm.Enter();
                _ = call.Try(wb_app_hook_remove(Handle), WB_ERROR_HANDLE);
            }

            [MonoPInvokeCallback(typeof(NoticeFunction))]
            private static int OnNotice(void* user, wb_app_notice* notice)
            {
                var hook = (Hook?)Of(user);
                try
                {
                    hook?._handler(new AppNotice(hook.Realm, notice));
                    return WB_OK;
                }
                catch (Exception exception)
                {
                    return hook!.Realm.Fail(exception);
                }
            }
        }
    }
}
