// Systems, resources, plugins, travel and engines.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class AppTests
    {
        internal struct Hits : IResource
        {
            public static readonly ResourceConfig<Hits> Config =
                new ResourceConfig<Hits> { WorldScope = true, Transient = true };

            public WorldList<Damaged> Events;
        }

        public static void SystemsGetTheirParametersInOrder()
        {
            using App app = NewApp(new AppConfig { FixedDelta = 0.25 });
            Entity entity = Populate(app.World, 1)[0];
            app.AddSystem<Query<Position, Velocity>, Res<Time>>(Schedule.Update, Move);
            app.AddSystem(Schedule.FixedUpdate, (Commands commands, ResMut<Score> score, World world, App owner) =>
            {
                True(owner == app && world == app.World && app.InFixedStep);
                commands.Spawn(new Health((int)++score.Value.Value));
            });
            app.Update(0.5);
            app.Step(3);
            Equal((1.25f, 5L, 6L), (app.World.Get<Position>(entity).X, app.Resource<Score>().Value, app.World.Count));
            Equal((5ul, 4L), (app.Resource<Time>().Step, app.DescribeSystem("Move").Runs));
        }

        public static void SystemsAreOrderedConditionedReplacedAndRemoved()
        {
            using App app = NewApp(new AppConfig { StandardPlugins = false });
            var log = new List<string>();
            app.AddSystem(Schedule.Update, () => log.Add("b"), new SystemOptions { Name = "b", Sets = { "late" } });
            app.AddSystem(Schedule.Update, () => log.Add("a"), new SystemOptions { Name = "a", Before = { "late" } });
            app.AddSystemSet("late", new SystemSetOptions { RunIf = owner => owner.Resource<Time>().Frame != 2 });
            app.AddSchedule("Manual").AddSystem("Manual", () => log.Add("manual"));
            Same(app.ListSystems(Schedule.Update), "a", "b");
            app.Step(2);
            app.ReplaceSystem("a", (Res<Time> time) => log.Add($"frame {time.Value.Frame}"));
            app.Step();
            app.RemoveSystem("a");
            app.SetSystemEnabled("b", false);
            app.Step();
            app.RunSchedule("Manual");
            Same(log, "a", "b", "a", "frame 3", "b", "manual");
            Fails(Status.Missing, "ghost", () => app.RemoveSystem("ghost"));
        }

        public static void ASystemKeepsItsOwnChangeTermsAndEvents()
        {
            using App app = NewApp();
            Entity entity = app.World.Spawn(new Health());
            var seen = new List<int>();
            app.AddSystem(Schedule.Update, (Query<Health> changed, Writer<Damaged> writer) =>
            {
                foreach (var row in changed)
                {
                    writer.Send(new Damaged(row.Item1.Value.Points));
                }
            }, new SystemOptions { Filters = { Filter.All.Changed<Health>() } });
            app.AddSystem(Schedule.Last, (Reader<Damaged> reader) =>
                seen.AddRange(reader.Read().ToArray().Select(hit => hit.Amount)));
            app.Step(2);
            app.World.Set(entity, new Health(4));
            app.Step(2);
            Same(seen, 0, 4);
        }

        public static void AFailingSystemLosesItsCommandsAndTheFrameGoesOn()
        {
            using App app = NewApp();
            app.AddSystem(Schedule.Update, (Commands commands, Res<Time> time) =>
            {
                commands.Spawn();
                if (time.Value.Frame == 1)
                {
                    Planted.Throw();
                }
            });
            app.AddSystem(Schedule.Last, (ResMut<Score> score) =>
                score.Set(new Score { Value = score.Value.Value + 1 }));
            Rethrows(() => app.Update(0.01));
            app.Update(0.01);
            Equal((1L, 2L), (app.World.Count, app.Resource<Score>().Value));
        }

        public static void AResourceCanHaveALiveObjectOrShowEvents()
        {
            using App app = NewApp().Register(typeof(Hits)).DefineResource<Hits>(options: ResourceOptions.Events);
            int released = 0, hits = 0;
            app.DefineResource<Score>(options: ResourceOptions.Required);
            Fails(Status.Missing, "Score", () => app.Resource<Score>());
            app.InsertResource<Score>(new Score { Value = 3 }, "board", () => released++);
            Equal((true, "board", 3L),
                (app.ResourceInserted<Score>(), (string?)app.ResourceObject<Score>(), app.Resource<Score>().Value));
            ulong changes = app.ResourceChanges<Score>();
            app.MutResource<Score>().Value++;
            True(app.ResourceChanges<Score>() > changes);
            app.RemoveResource<Score>();
            app.AddSystem(Schedule.Update, (Res<Hits> frame, World world) =>
                hits += frame.Value.Events.Items(world).Length);
            app.World.Send(new Damaged(1));
            app.Step(2);
            Equal((1, 1), (released, hits));
        }

        public static void PluginsBuildInOrderOrLeaveNothing()
        {
            var log = new List<string>();
            using (App app = NewApp(new AppConfig { StandardPlugins = false }))
            {
                var core = new Logging("core", log);
                Fails(Status.Missing, "core", () => app.AddPlugin(new Logging("game", log, "core")));
                app.AddPlugin(new Logging("game", log, "core"), core).AddPlugin(core);
                Rethrows(() => app.AddPlugin(new Logging("broken", log)));
                Same(app.ListPlugins(), "core", "game");
                Same(app.ListSystems(), "core system", "game system");
                app.Step();
                app.RemovePlugin("game");
                Same(app.ListSystems(), "core system");
            }
            Same(log, "build core", "build game", "build broken", "finish core", "finish game", "cleanup game",
                "cleanup core");
        }

        public static void SystemsObserversAndResourcesFollowATravel()
        {
            using App app = NewApp();
            var log = new List<string>();
            app.Observe<Enemy>(On.Add, n => log.Add("enemy"));
            app.AddHook(AppOn.AfterTravel, notice => log.Add($"{notice.Url!.Level} at {notice.Url.Portal}"));
            app.AddSystem(Schedule.Update, (Query<Position> query, ResMut<Score> score) =>
                score.Value.Value += query.Count());
            Populate(app.World, 2);
            app.AddLevel("arena", app.World.Save(), (world, url) => world.Spawn(new Position(), new Enemy()));
            World menu = app.World;
            Entity player = menu.Spawn(new Health(7));
            app.Step();
            app.Travel("arena?Mode=ctf#north", carry: new[] { player });
            app.Step();
            Equal((5L, "ctf", 7), (app.Resource<Score>().Value, app.Url!.Options["mode"],
                app.World.Get<Health>(app.Carried(player)).Points));
            Same(log, "enemy", "arena at north");
            Throws<ObjectDisposedException>("travelled", () => menu.Spawn());
            app.Travel("arena?team=red", TravelMode.Partial);
            Equal((TravelState.Requested, 2), (app.TravelState, app.PendingUrl!.Options.Count));
            Fails(Status.Missing, "nowhere", () => app.Travel("nowhere"));
        }

        public static void AFailedTravelThrowsAndLeavesTheLevelRunning()
        {
            using App app = NewApp().AddLevel("broken", (world, url) => Planted.Throw());
            var messages = new List<string>();
            app.AddHook(AppOn.TravelFailed, notice => messages.Add(notice.Message));
            World origin = app.World;
            app.Travel("broken");
            Rethrows(() => app.Step());
            app.Travel("broken", seamless: true);
            Rethrows(() =>
            {
                app.Step();
                app.WaitForTravel();
                app.Step();
            });
            True(app.World == origin);
            Equal(2, messages.Count(message => message.Contains("planted")));
        }

        public static void ATravelCanBeSeamlessOrLeadToAHost()
        {
            using App app = NewApp().AddLevel("far", (world, url) => world.Spawn(new Place { Kind = world.Kind(7) }));
            app.Travel("far", seamless: true);
            app.Step();
            app.WaitForTravel();
            app.Step();
            Equal(1, app.World.Query().With<Bullet>().Count());
            using IDisposable hook =
                app.AddHook(AppOn.Connect, notice => notice.World.Spawn(new Health(notice.Url!.Port)));
            app.Travel("game.invalid:7777/lobby");
            app.Step();
            app.Reconnect();
            app.Step();
            Equal(("game.invalid", 7777),
                (app.RemoteUrl!.Host, app.World.Get<Health>(app.World.Query().Entities().Single()).Points));
        }

        public static void PlayingInAnEditorLeavesItsWorldAlone()
        {
            using var engine = new Engine();
            App editor = NewApp(new AppConfig { Context = Context.Editor });
            engine.Add(editor.AddSystem<Query<Position, Velocity>, Res<Time>>(Schedule.Update, Move));
            Entity entity = Populate(editor.World, 1)[0];
            ulong hash = editor.World.Hash();
            using (App play = editor.PlayInEditor())
            {
                engine.Update(0.125);
                Equal(0.125f, play.World.Get<Position>(entity).X);
                True(engine.ListApps().SequenceEqual(new[] { editor, play }) && engine.AppOf(play.World) == play);
                play.AddSystem(Schedule.Update, () => Planted.Throw());
                Rethrows(() => engine.Update(0.125));
            }
            engine.Update(0.125);
            Equal(hash, editor.World.Hash());
            engine.Dispose();
            Throws<ObjectDisposedException>("app", () => editor.Step());
        }

        public static void ABorrowedAppIsDrivenButNotOwned()
        {
            using App owner = NewApp();
            using (App borrowed = App.Borrow(owner.Handle))
            {
                borrowed.AddSystem(Schedule.Update, (ResMut<Score> score) => score.Value.Value++);
            }
            GC.Collect();
            owner.Paused = true;
            owner.Update(0.01);
            owner.Paused = false;
            owner.Update(0.01);
            Equal(1L, owner.Resource<Score>().Value);
            Fails(Status.Handle, "", () => App.Borrow(owner.World.Handle));
        }

        public static void TheStandardTransformsFollowTheirParents()
        {
            using var app = new App();
            World world = app.World;
            Entity parent = world.Spawn(new LocalTransform(new Vector3(1, 2, 3)) { Scale = new Vector3(2) });
            Entity child = world.Spawn(new LocalTransform(Vector3.UnitX));
            world.Link<ChildOf>(child, parent);
            app.Step();
            WorldTransform placed = world.Get<WorldTransform>(child);
            Equal((new Vector3(3, 2, 3), new Vector3(3, 2, 3)), (placed.Position, placed.Matrix.Translation));
        }

        private static void Move(Query<Position, Velocity> query, Res<Time> time)
        {
            foreach (var (p, v) in query)
            {
                p.Ref.X += v.Value.X * (float)time.Value.Delta;
            }
        }

        private sealed class Logging : Plugin
        {
            private readonly List<string> _log;

            public Logging(string name, List<string> log, params string[] dependencies) =>
                (Name, _log, Dependencies) = (name, log, dependencies);

            public override string Name { get; }
            public override IReadOnlyList<string> Dependencies { get; }

            public override void Build(App app)
            {
                _log.Add($"build {Name}");
                app.AddSystem(Schedule.Update, () => { }, new SystemOptions { Name = $"{Name} system" });
                if (Name == "broken")
                {
                    Planted.Throw();
                }
            }

            public override void Finish(App app) => _log.Add($"finish {Name}");

            public override void Cleanup(App app) => _log.Add($"cleanup {Name}");
        }
    }
}
