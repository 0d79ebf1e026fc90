// Generated wrappers: those of tests/languages/oddity.c, and the standard ones beside Unity's names and a user's.
using System;
using System.Numerics;
using OddityPlugin;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class WrapperTests
    {
        public static void ValuesGoInAndComeOut()
        {
            using App app = NewOddApp();
            OddityMethods odd = app.Oddity();
            Equal(12345, odd.Return(@class: 1, 2, 3, 4, 5));
            Equal((Mood.VeryCalm, "a \"b\" \\ é", true, 4f), odd.Defaults());
            Equal((Mood.N5, "", false, 9f), odd.Defaults(Mood.N5, "", 1, new Point(y: 9)));
            Equal(113.5f, odd.Float(Crate.Default));
            var crate = new Crate(position: Vector3.Zero);
            crate.Corners[1].Y = 2;
            crate.List[4] = -5;
            Equal(0f, odd.Float(crate));
            Equal(77, odd.Unskew(new SkewedOne(77)));
            Equal(2f, odd.Depth(new LocalTransform(new Vector3(0, 0, 2))));
            Equal(app.World.TypeOf<Fragile>(), odd.Type<Fragile>());
            Fails(Status.Range, "too long", () => odd.Defaults(text: new string('x', 64)));
        }

        public static void BuffersGoInAndComeOut()
        {
            using App app = NewOddApp();
            OddityMethods odd = app.Oddity();
            float[] numbers = { 1, 2, 3, 4 };
            odd.Twice(numbers);
            Same(numbers, 2, 4, 6, 8);
            odd.Trace(7, out Span<Point> path, out Span<Mood> moods);
            Equal(2f, odd.Echo(Items.Of(new Point(1, 2))).As<Point>()[0].Y);
            Equal(0, odd.Echo().Count);
            Fails(Status.Type, "f64, not Point", () => odd.Echo(Items.Of(0.5)).As<Point>());
            app.Dispose();
            Equal((7f, Mood.N5), (path[1].X, moods[1]));
        }

        public static void ACallAllocatesNothing()
        {
            using App app = NewOddApp();
            Equal(0, AllocationTests.BytesIn(() =>
            {
                Span<double> numbers = stackalloc double[] { 1, 2 };
                app.Oddity().Float(new Crate(Mood.None));
                app.Oddity().Trace(1, out _, out _);
                app.Oddity().Echo(Items.Of(numbers));
                app.Oddity().Type<Crate>();
                app.Particles().Invalidate("text");
            }));
        }

        public static void ATypeMayBeRegisteredBeforeOrAfterItsPlugin()
        {
            using App early = new App().Register(typeof(Crate), typeof(Mood));
            using App late = NewOddApp().Register(typeof(Crate), typeof(LocalTransform));
            foreach (World world in new[] { early.LoadPlugin(Module).World, late.World })
            {
                Entity entity = world.Spawn(world.Default<Crate>());
                Equal("\"fragile\"", world.Get<Crate>(entity).Label.Get(world));
            }
        }

        public static void AMissingPluginIsExplained()
        {
            using App app = NewApp();
            Fails(Status.Type, "add or load the plugin", () => app.Oddity());
            Fails(Status.Type, "add or load the plugin", () => app.World.Spawn(Crate.Default));
            Fails(Status.Handle, "no app", () => default(TransformMethods).Update());
        }

        public static void OwnTypesDoNotMeetThePlugins()
        {
            using App app = new App();
            Fails(Status.Type, "Input is not registered", () => app.Resource<Input>());
            app.Register(typeof(Transform), typeof(Input), typeof(Timers));
            Entity entity = app.World.Spawn(new Transform { X = 5 }, new LocalTransform(Vector3.UnitY));
            app.World.Send(new Tween());
            app.MutResource<Input>().Jump = true;
            app.Update(0);
            Equal(5, app.World.Get<Transform>(entity).X);
            Equal(1f, app.Transform().Position(entity).Y);
            Equal((0f, 1f), app.Resource("Transform").Call<float, float>("position", entity));
            Equal("Input", app.World.DescribeType(app.Resource("Input").Type).Name);
        }

        public static void NoTypeHasTheNameOfOneOfUnitys()
        {
            string[] taken = { "Transform", "Input", "Physics", "Physics2D", "SceneManager", "KeyCode", "Random" };
            Same(Array.FindAll(typeof(App).Assembly.GetExportedTypes(), type => Array.IndexOf(taken, type.Name) >= 0));
        }

        private static string Module => Environment.GetEnvironmentVariable("WB_TEST_ODDITY");

        private static App NewOddApp() => new App().LoadPlugin(Module);

        private struct Transform : IComponent { public int X; }
        private struct Input : IResource { public bool Jump; }
        private struct Timers : ITag { }
        private struct Tween : IEvent { }
    }
}
