// Shutdown, app-domain unloads, and objects that nobody disposed of.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class LifetimeTests
    {
        public static void AHundredShutdownsLeaveNoCallbackOrWorld()
        {
            using var host = new NativeHost();
            for (int round = 0; round < 100; round++)
            {
                Equal(0, LiveAsGuest(host.Handle));
                Library.Shutdown();
                host.ExpectNoGuest();
            }
        }

        [NeedsAppDomains]
        public static void AHundredDomainUnloadsLeaveNoCallbackOrWorld()
        {
            using var host = new NativeHost();
            for (int round = 0; round < 100; round++)
            {
                AppDomain domain = AppDomain.CreateDomain($"round {round}");
                Equal(0, domain.ExecuteAssembly(
                    typeof(LifetimeTests).Assembly.Location, new[] { "--guest", $"{host.Handle}" }));
                AppDomain.Unload(domain);
                host.ExpectNoGuest();
            }
        }

        public static void AfterAShutdownOldObjectsThrowAndNewOnesWork()
        {
            World world = NewWorld();
            int released = 0;
            world.Attach(world.Spawn(), "sprite", _ => released++);
            world.Observe<Enemy>(On.Add, n => Library.Shutdown());
            Fails(Status.Busy, "callback", () => world.Spawn(new Enemy()));
            Library.Shutdown();
            Equal(1, released);
            Throws<ObjectDisposedException>("destroyed", () => world.Spawn());
            world.Dispose();
            using World next = NewWorld();
            True(next.IsAlive(next.Spawn()));
        }

        public static void AFinalizerOnlyQueuesTheRelease()
        {
            ulong handle = 0;
            Abandon(() =>
            {
                World world = NewWorld();
                world.Observe<Position>(On.Add, n => world.Attach(n.Entity, world));
                world.Spawn(new Position());
                handle = world.Handle;
            });
            True(NativeHost.IsLive(handle));
            Library.ReleaseAbandoned();
            False(NativeHost.IsLive(handle));
        }

        public static void AnAbandonedAppIsReleasedWithItsSystemsAndPlays()
        {
            ulong editor = 0, play = 0;
            Abandon(() =>
            {
                App app = NewApp();
                app.AddSystem(Schedule.Update, (Query<Position> query) => app.World.Spawn()).Step();
                (editor, play) = (app.World.Handle, app.PlayInEditor().World.Handle);
            });
            True(NativeHost.IsLive(editor) && NativeHost.IsLive(play));
            Library.ReleaseAbandoned();
            False(NativeHost.IsLive(editor) || NativeHost.IsLive(play));
        }

        public static void AnAbandonedReaderIsReleasedByItsWorldsThread()
        {
            using World world = NewWorld();
            ulong handle = 0;
            Abandon(() => handle = (ulong)typeof(Reader<Ping>)
                .GetProperty(
                    "Handle", System.Reflection.BindingFlags.NonPublic | System.Reflection.BindingFlags.Instance)
                .GetValue(world.Reader<Ping>()));
            world.Send(new Ping());
            Equal(1u, NativeHost.Pending(handle));
            world.Trim();
            Equal(0u, NativeHost.Pending(handle));
        }

        public static void ARemovedCallbackIsLetGo()
        {
            using World world = NewWorld();
            WeakReference? captured = null;
            Abandon(() =>
            {
                var log = new List<Entity>();
                captured = new WeakReference(log);
                world.Observe<Position>(On.Add, n => log.Add(n.Entity)).Dispose();
                Throws<WorldbitException>("", () =>
                    world.Observe<Health>(On.Add, n => log.Clear(), Filter.All.Changed<Health>()));
            });
            False(captured!.IsAlive);
        }

        /// <summary>Starts a world and an app, subscribes to the host's world, and disposes of nothing.</summary>
        internal static int LiveAsGuest(ulong hostWorld)
        {
            World host = World.Borrow(hostWorld).Register<Enemy>().Register<Handles>();
            World own = NewWorld();
            App app = new App().AddSystem(Schedule.Update, (World world) => world.Spawn());
            int calls = 0;
            own.Observe<Enemy>(On.Add, n => calls++);
            host.Observe<Enemy>(On.Add, n => calls++);
            host.Observe<Disabled>(On.Add, n => n.World.Spawn(), Filter.All.IncludeDisabled());
            host.Attach(host.Spawn(new Enemy()), own);
            own.Spawn(new Enemy());
            app.Update(0.1);
            host.SetResource(new Handles { World = own.Handle, AppWorld = app.World.Handle });
            Kept.Add(own);
            Kept.Add(app);
            return calls == 2 ? 0 : 1;
        }

        private static List<object> Kept { get; } = new List<object>();

        // Mono scans stacks conservatively, so only a thread that has ended is sure to hold no reference.
        private static void Abandon(Action make)
        {
            Exception? failure = null;
            var thread = new Thread(() =>
            {
                try
                {
                    make();
                }
                catch (Exception exception)
                {
                    failure = exception;
                }
            });
            thread.Start();
            thread.Join();
            Equal(null, failure);
            for (int i = 0; i < 3; i++)
            {
                Thread.Sleep(10);
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }
    }
}
