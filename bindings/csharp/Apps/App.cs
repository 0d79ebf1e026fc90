// An app's life and frames. The other App.*.cs files each add one header's calls.
using System;
using System.Reflection;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// A current world, the systems that run on it frame by frame, and all that outlives a level. One thread at a time
    /// may use an app, its worlds and the apps that it plays.
    /// </summary>
    public sealed unsafe partial class App : IDisposable
    {
        private bool _destroyed;

        /// <summary>Creates an app on an empty world, in which types can register at any time.</summary>
        public App(AppConfig? config = null) : this(new Realm(borrowed: false), Create(config ??= new AppConfig()))
        {
            IsOwned = true;
            if (config.StandardPlugins)
            {
                using Call call = Enter();
                call.Check(wb_plugin_add_standard(Handle));
            }
        }

        internal App(Realm realm, ulong handle)
        {
            Realm = realm;
            Handle = handle;
            realm.Add(this);
        }

        /// <summary>The <c>wb_app</c>, for native code and scripts.</summary>
        public ulong Handle { get; }

        /// <summary>The current world. The app destroys it when it travels.</summary>
        public World World
        {
            get
            {
                using Call call = Enter();
                return Realm.WorldOf(call.Answer(wb_app_world(Handle)));
            }
        }

        /// <summary>What the app is for.</summary>
        public Context Context
        {
            get => (Context)Info.context;
            set
            {
                using Call call = Enter();
                call.Check(wb_app_set_context(Handle, (uint)value));
            }
        }

        /// <summary>
        /// While paused, time stands still, and only Startup, Last and the systems that ask for it run.
        /// </summary>
        public bool Paused
        {
            get => Info.paused != 0;
            set
            {
                using Call call = Enter();
                call.Check(wb_app_set_paused(Handle, value ? 1u : 0u));
            }
        }

        /// <summary>Whether a fixed step is running.</summary>
        public bool InFixedStep => Info.in_fixed_step != 0;

        /// <summary>The engine that lists this app, if C# put it there.</summary>
        public Engine? Engine { get; internal set; }

        internal bool IsOwned { get; private set; }
        internal Realm Realm { get; }

        private wb_app_info Info
        {
            get
            {
                using Call call = Enter();
                var info = new wb_app_info { struct_size = (uint)sizeof(wb_app_info) };
                call.Check(wb_app_describe(Handle, &info));
                return info;
            }
        }

        /// <summary>Wraps an app that native code owns. Disposing of the wrapper does nothing.</summary>
        public static App Borrow(ulong handle)
        {
            Library.Load();
            _ = default(Call).Answer(wb_app_world(handle));
            return new App(new Realm(borrowed: true), handle);
        }

        /// <summary>Registers the marked structs of these assemblies, in this world and every later one.</summary>
        public App RegisterAll(Assembly first, params Assembly[] rest)
        {
            World.RegisterAll(first, rest);
            return this;
        }

        /// <summary>Registers these structs, in this world and every later one.</summary>
        public App Register(params Type[] types)
        {
            World.Register(types);
            return this;
        }

        /// <summary>
        /// Runs one frame of <paramref name="delta"/> seconds. Whatever fails in it, the frame goes on, and the first
        /// failure is thrown at its end.
        /// </summary>
        public void Update(double delta)
        {
            using Call call = Enter();
            Realm.Finish(wb_app_update(Handle, delta));
        }

        /// <summary>Runs frames of exactly one fixed step each, paused or not.</summary>
        public void Step(int count = 1)
        {
            using Call call = Enter();
            Realm.Finish(wb_app_step(Handle, World.Unsigned(count, nameof(count))));
        }

        /// <summary>
        /// Creates a game over a clone of this app's world, with its plugins and systems. Dispose of it to stop.
        /// </summary>
        public App PlayInEditor()
        {
            using Call call = Enter();
            ulong handle;
            Realm.Finish(wb_app_play_in_editor(Handle, &handle));
            App play = Realm.AppOf(handle);
            (play.IsOwned, play.Engine) = (true, Engine);
            return play;
        }

        /// <summary>Creates an observer that follows the app from world to world.</summary>
        public Observer Observe<T>(On on, NoticeHandler<T> handler, Filter? filter = null, bool streaming = false)
            where T : unmanaged => World.Observe(Handle, on, handler, filter, streaming);

        /// <summary>Runs the shutdown hooks and the plugins' cleanups, and frees the app and its world.</summary>
        public void Dispose()
        {
            if (!IsOwned || _destroyed)
            {
                return;
            }
            using Call call = Realm.Enter();
            int status = wb_app_destroy(Handle);
            Realm.Finish(status == WB_ERROR_HANDLE ? WB_OK : status);
        }

        internal Call Enter() => !_destroyed
            ? Realm.Enter()
            : throw new ObjectDisposedException(nameof(App), "this app was destroyed");

        internal bool NoteIfDestroyed() => _destroyed = wb_app_world(Handle) == 0;

        private static ulong Create(AppConfig config)
        {
            using var arena = new Arena();
            wb_world_config world = (config.World ?? new WorldConfig()).Describe();
            var desc = new wb_app_config
            {
                struct_size = (uint)sizeof(wb_app_config),
                context = (uint)config.Context,
                world = &world,
                fixed_delta = config.FixedDelta,
                max_steps = config.MaxSteps,
                default_level = arena.Text(config.DefaultLevel),
                guest = world.guest,
            };
            Library.ReleaseAbandoned();
            ulong handle;
            WorldbitException.Check(wb_app_create(&desc, &handle));
            return handle;
        }
    }
}
