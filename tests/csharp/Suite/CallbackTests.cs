// Every sort of callback, against all that a careless one does: throw, dispose of things, and let another thread in.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class CallbackTests
    {
        private static readonly Action<Scene>[] Callbacks =
        {
            scene =>
            {
                scene.Made.Add(scene.World.Observe<Enemy>(On.Add, notice => scene.CallBack()));
                scene.Commands.Add<Enemy>(scene.Ids[0]);
                scene.Commands.Spawn(new Label());
                scene.Commands.Apply();
            },
            scene =>
            {
                scene.World.SetHooks<Position>(onRemove: notice => scene.CallBack());
                scene.Query.Destroy();
            },
            scene =>
            {
                scene.World.DestroyMany(scene.Ids);
                scene.World.Observe<Position>(On.Add, notice => scene.CallBack());
                scene.World.Restore(scene.Checkpoint, report: true);
            },
            scene => scene.Query.Run((batch, commands) => scene.CallBack()),
            scene => scene.Query.Run((batch, commands) => scene.CallBack(), parallel: true),
            scene => scene.World.Redefine<NewVelocity>(new Migrations().Add<NewVelocity>(step => scene.CallBack())),
            scene => scene.World.Save(new CallingStream(scene)),
            scene => scene.World.Load(new CallingStream(scene, scene.World.Save())),
            scene =>
            {
                scene.App.AddSystem(Schedule.Update, (Query<Position> query, Reader<Ping> reader, Commands commands) =>
                {
                    scene.Made.AddRange(new IDisposable[] { query, reader, commands });
                    foreach (Row<Position> row in query)
                    {
                        scene.CallBack();
                    }
                }, new SystemOptions { Name = "own" });
                scene.Engine.Update(0);
            },
            scene => scene.App.AddSystem(
                Schedule.Last, () => { }, new SystemOptions { Name = "own", RunIf = _ => scene.CallBack() }).Update(0),
            scene => scene.App.Register(typeof(Bell)).DefineResource<Bell>(typeof(Scene))
                .InsertResource<Bell>(live: scene).Resource("Bell").Call("call_back"),
            scene =>
            {
                AssetsMethods assets = scene.App.Assets();
                string file = typeof(Scene).Assembly.Location;
                assets.AddRoot(Path.GetDirectoryName(file));
                assets.AddLoader(".dll", (path, data) => scene.CallBack());
                assets.Wait(assets.LoadInBackground(Path.GetFileName(file)));
            },
            scene =>
            {
                scene.App.AddLevel("own", (world, url) => scene.CallBack()).Travel("own");
                scene.App.Update(0);
            },
            scene =>
            {
                scene.Made.Add(scene.App.AddHook(AppOn.WorldChanged, notice => scene.CallBack()));
                scene.App.AddLevel("next", (world, url) => { }).Travel("next");
                scene.App.Update(0);
            },
            scene => scene.App.AddPlugin(new CallingPlugin(scene)),
            scene =>
            {
                scene.World.Attach(scene.Ids[0], "sprite", sprite => scene.CallBack());
                scene.World.Destroy(scene.Ids[0]);
            },
        };

        public static void AnExceptionComesOutOfEveryOuterCall()
        {
            foreach (Action<Scene> callback in Callbacks)
            {
                Rethrows(() => Play(callback, scene => Planted.Throw()));
                Equal(typeof(Unspeakable), Failure(() => Play(callback, scene => throw new Unspeakable()))?.GetType());
            }
        }

        public static void NoCallbackDisposesOfItsAppOrLetsAnotherThreadIn() =>
            Array.ForEach(Callbacks, callback => Play(callback, scene =>
            {
                Fails(Status.Busy, "", scene.App.Dispose);
                Fails(Status.Busy, "", scene.Engine.Dispose);
                Fails(Status.Busy, "", Library.Shutdown);
                Exception? refusal = null;
                var other = new Thread(() => refusal = Failure(() => scene.App.Update(0)));
                other.Start();
                other.Join();
                Equal(Status.Busy, ((WorldbitException)refusal!).Status);
            }));

        public static void RashCallsWorkOrThrowAndLeaveTheAppWhole()
        {
            Func<Scene, IEnumerable<Action>>[] deeds =
            {
                scene => scene.Made.Select(made => (Action)made.Dispose),
                scene => new Action[]
                {
                    () => scene.App.RemoveSystem("own"), () => scene.App.RemoveLevel("own"),
                    () => scene.App.RemovePlugin("Assets"), () => scene.App.DefineResource<Bell>(),
                },
                scene => new Action[]
                {
                    scene.World.Clear, scene.World.Trim, () => scene.World.Load(scene.Snapshot),
                    () => scene.World.Restore(scene.Checkpoint), () => scene.App.Update(0),
                },
            };
            foreach (var (callback, deed) in Callbacks.SelectMany(callback => deeds.Select(deed => (callback, deed))))
            {
                Exception? failure = Failure(() => Play(callback, scene =>
                    True(deed(scene).Select(Failure).All(IsRefusalOrNone))));
                True(IsRefusalOrNone(failure));
            }
        }

        [NeedsAppDomains]
        public static void AnAbortedThreadLeavesTheLibraryBeforeItEnds()
        {
            using World world = NewWorld();
            bool wentOn = false;
            Observer observer = world.Observe<Enemy>(On.Add, notice => Thread.CurrentThread.Abort());
            var doomed = new Thread(() =>
            {
                world.Spawn(new Enemy());
                wentOn = true;
            });
            doomed.Start();
            doomed.Join();
            observer.Dispose();
            world.Validate();
            Equal((false, 1L), (wentOn, world.Count));
            True(world.Save().Length > 0);
        }

        public static void ALoopThatOutlivesItsSystemOrItsLevelThrows()
        {
            using App app = NewApp().AddLevel("next", (world, url) => { });
            Populate(app.World, 3);
            Query<Position>.Enumerator ofSystem = default, ofLevel = app.World.Query<Position>().GetEnumerator();
            app.AddSystem(
                Schedule.Update, (Query<Position> query) => ofSystem = query.GetEnumerator(),
                new SystemOptions { Name = "keeper" });
            app.Update(0);
            True(ofSystem.MoveNext() && ofLevel.MoveNext());
            app.RemoveSystem("keeper");
            Fails(Status.Handle, "loop", () => ofSystem.MoveNext());
            app.AddSystem(Schedule.Update, () => ofLevel.MoveNext()).Travel("next");
            Fails(Status.Handle, "loop", () => app.Update(0));
        }

        public static void NoticesThatOutliveTheirDrainThrow()
        {
            using World world = NewWorld();
            QueuedObserver<Position> queue = world.ObserveQueued<Position>(On.Add);
            foreach (Action free in new Action[] { () => queue.Drain(), queue.Dispose })
            {
                Populate(world, 2);
                Throws<InvalidOperationException>("gone", () =>
                {
                    foreach (Notice<Position> notice in queue.Drain())
                    {
                        free();
                    }
                });
            }
        }

        public static void ThreadsThatShareCommandsHarmOnlyTheCommands()
        {
            using World world = NewWorld();
            using var commands = new Commands(world);
            Entity entity = world.Spawn(new Mixed());
            Thread[] threads = Enumerable.Range(0, 2).Select(_ => new Thread(() =>
            {
                for (int i = 0; i < 20_000; i++)
                {
                    Failure(() => commands.Set(entity, new Mixed { Coins = 5 }));
                }
            })).ToArray();
            Array.ForEach(threads, thread => thread.Start());
            Array.ForEach(threads, thread => thread.Join());
            Failure(commands.Apply);
            GC.Collect();
            world.Validate();
            Equal((true, 1L), (commands.IsEmpty, world.Count));
        }

        /// <summary>The suite's driver runs this in a process of its own.</summary>
        internal static int ExitInsideASystem()
        {
            var scene = new Scene(scene => Environment.Exit(7));
            scene.Query.Run((batch, commands) => { }, parallel: true);
            scene.App.AddLevel("next", scene.World.Save()).Travel("next", seamless: true);
            scene.App.AddSystem(Schedule.Update, () => scene.CallBack()).Update(0);
            return 1;
        }

        /// <summary>Likewise. It handles Ctrl-C only if it finds an earlier save, which it loads.</summary>
        internal static int SaveUntilInterrupted(string path)
        {
            using World world = NewWorld();
            using var interrupted = new ManualResetEventSlim();
            if (File.Exists(path))
            {
                world.Load(path);
                Console.CancelKeyPress += (sender, press) =>
                {
                    press.Cancel = true;
                    interrupted.Set();
                };
            }
            else
            {
                Populate(world, 100_000);
            }
            world.Save(path);
            Console.WriteLine(world.Count);
            while (!interrupted.IsSet)
            {
                world.Save(path);
            }
            world.Validate();
            return 8;
        }

        private static bool IsRefusalOrNone(Exception? failure) =>
            failure is null or WorldbitException or ObjectDisposedException;

        private static Exception? Failure(Action action)
        {
            try
            {
                action();
                return null;
            }
            catch (Exception exception)
            {
                return exception;
            }
        }

        /// <summary>Does a deed inside a sort of callback. Afterwards the app must be whole.</summary>
        private static void Play(Action<Scene> callback, Action<Scene> deed)
        {
            var scene = new Scene(deed);
            try
            {
                callback(scene);
            }
            finally
            {
                True(scene.IsDone && Failure(() => scene.App.Update(0)) == null);
                True(Failure(scene.App.World.Validate) == null && Failure(scene.Engine.Dispose) == null);
                scene.Snapshot.Dispose();
            }
        }

        private struct Bell : IResource { }

        [Named("Velocity")]
        private struct NewVelocity : IComponent { public double X; }

        private sealed class Unspeakable : Exception
        {
            public override string Message => throw new NotSupportedException();
        }

        /// <summary>An app, and one of all that can be made from it.</summary>
        private sealed class Scene
        {
            private readonly Action<Scene> _deed;

            public Scene(Action<Scene> deed)
            {
                _deed = deed;
                App = NewApp(new AppConfig { World = new WorldConfig { Threads = 2 } });
                (Engine, World) = (new Engine().Add(App), App.World);
                Ids = Populate(World, 3);
                (Query, Commands) = (World.Query<Position>().InClusters(0), new Commands(World));
                (Checkpoint, Snapshot) = (World.Checkpoint(), Snapshot.Open(World.Save()));
                Made = new List<IDisposable> { Query, Commands, Checkpoint, Snapshot };
            }

            public App App { get; }
            public Engine Engine { get; }
            public World World { get; }
            public Entity[] Ids { get; }
            public Query<Position> Query { get; }
            public Commands Commands { get; }
            public Checkpoint Checkpoint { get; }
            public Snapshot Snapshot { get; }
            public List<IDisposable> Made { get; }
            public bool IsDone { get; private set; }

            [Reflected]
            public bool CallBack()
            {
                if (!IsDone)
                {
                    IsDone = true;
                    _deed(this);
                }
                return true;
            }
        }

        private sealed class CallingPlugin : Plugin
        {
            private readonly Scene _scene;

            public CallingPlugin(Scene scene) => _scene = scene;

            public override void Build(App app) => _scene.CallBack();
        }

        private sealed class CallingStream : MemoryStream
        {
            private readonly Scene _scene;
            private readonly MemoryStream _source;

            public CallingStream(Scene scene, params byte[] bytes) =>
                (_scene, _source) = (scene, new MemoryStream(bytes));

            public override int Read(Span<byte> buffer) => _scene.CallBack() ? _source.Read(buffer) : 0;

            public override void Write(ReadOnlySpan<byte> buffer) => _scene.CallBack();
        }
    }
}
