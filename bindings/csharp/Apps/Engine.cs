// Engines: the apps of a process, side by side.
using System;
using System.Collections.Generic;
using System.Linq;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>Lists and ticks apps, such as an editor and the games that it plays.</summary>
    public sealed unsafe class Engine : IDisposable
    {
        private readonly Realm _own = new Realm(borrowed: false);
        private readonly List<Realm> _realms = new List<Realm>();
        private readonly Orphan _native;

        /// <summary>Creates an engine without apps.</summary>
        public Engine()
        {
            ulong handle;
            WorldbitException.Check(wb_engine_create(Library.Guest, &handle));
            _native = new Orphan(handle, engine => wb_engine_destroy(engine));
        }

        /// <summary>Queues the release of the native engine.</summary>
        ~Engine()
        {
            if (Handle != 0)
            {
                Library.Abandon(_native);
            }
        }

        /// <summary>The <c>wb_engine</c>, for native code.</summary>
        public ulong Handle => _native.Handle;

        /// <summary>Lists an app. It is in one engine at most, and leaves it when it is disposed of.</summary>
        public Engine Add(App app)
        {
            using Call own = _own.Enter();
            using Call call = app.Enter();
            call.Check(wb_engine_add(Handle, app.Handle));
            app.Engine = this;
            _realms.RemoveAll(realm => realm == app.Realm || realm.Apps.Count == 0);
            _realms.Add(app.Realm);
            return this;
        }

        /// <summary>Takes an app out, and leaves it alive.</summary>
        public void Remove(App app)
        {
            using Call own = _own.Enter();
            using Call call = app.Enter();
            call.Check(wb_engine_remove(Handle, app.Handle));
            app.Engine = null;
            if (app.Realm.Apps.All(other => other.Engine != this))
            {
                _realms.Remove(app.Realm);
            }
        }

        /// <summary>The apps, in the order that they were added.</summary>
        public App[] ListApps()
        {
            using Call call = _own.Enter();
            ulong[] handles = Listing.ToArray<ulong>(call, (items, capacity, count) =>
                wb_engine_list(Handle, (ulong*)items, capacity, count));
            return Array.ConvertAll(handles, handle =>
                _realms.SelectMany(realm => realm.Apps).FirstOrDefault(app => app.Handle == handle)
                    ?? App.Borrow(handle));
        }

        /// <summary>The app whose world this is, or null.</summary>
        public App? AppOf(World world) => Array.Find(ListApps(), app => app.Handle == wb_world_app(world.Handle));

        /// <summary>
        /// Runs a frame of each app. One that fails does not stop the others; a failure is thrown at the end.
        /// </summary>
        public void Update(double delta)
        {
            using Call call = _own.Enter();
            if (WithinRealms(0, delta) is WorldbitException failure)
            {
                throw failure;
            }
        }

        /// <summary>Destroys the engine and its apps, newest first.</summary>
        public void Dispose()
        {
            using Call call = _own.Enter();
            if (WithinRealms(0, delta: null) is WorldbitException failure)
            {
                throw failure;
            }
            GC.SuppressFinalize(this);
        }

        /// <summary>
        /// Updates or destroys the engine inside the gates of all its apps. A callback's exception wins over the
        /// result.
        /// </summary>
        private WorldbitException? WithinRealms(int index, double? delta)
        {
            if (index == _realms.Count)
            {
                int result = delta.HasValue ? wb_engine_update(Handle, delta.Value) : wb_engine_destroy(Handle);
                return result == WB_OK || (result == WB_ERROR_HANDLE && !delta.HasValue)
                    ? null
                    : new WorldbitException((Status)result, Utf8.Decode(wb_last_error()));
            }
            Realm realm = _realms[index];
            using Call call = realm.Enter();
            try
            {
                return WithinRealms(index + 1, delta);
            }
            finally
            {
                // An earlier app's exception takes the place of a later one's.
                realm.Finish(WB_OK);
            }
        }
    }
}
