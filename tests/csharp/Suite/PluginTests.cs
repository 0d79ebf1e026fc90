// Each of the library's plugins, through its generated wrappers.
using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using Worldbit.Physics;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class PluginTests
    {
        public static void InputFeedsAnAction()
        {
            using App app = new App();
            InputMethods input = app.Input();
            input.Bind("left", "a", scale: -1);
            input.Press("a");
            input.MovePointer(3, 4);
            app.Step(1);
            Equal((true, -1, 4), (input.Pressed("a"), (int)input.ActionValue("left"), (int)input.Pointer().Y));
            InputState[] seen = input.Record().ToArray();
            input.ReleaseAll();
            input.Replay(seen);
            app.Step(1);
            True(input.Pressed("a"));
        }

        public static void ASpatialIndexFindsWhatIsNear()
        {
            using App app = new App();
            Entity At(float x) => app.World.Spawn(new LocalTransform(new Vector3(x, 0, 0)));
            Entity[] ids = { At(0), At(1), At(50) };
            SpatialMethods spatial = app.Spatial();
            spatial.AddIndex<LocalTransform>("all", "position");
            Same(spatial.Radius("all", stackalloc double[] { 0, 0, 0 }, 2).ToArray(), ids[0], ids[1]);
            spatial.Nearest("all", new double[] { 47, 4, 0 }, out Span<Entity> nearest, out Span<double> distances);
            Equal((ids[2], 5.0), (nearest[0], distances[0]));
        }

        public static void ATimerFiresIntoItsEventResource()
        {
            using App app = new App().Register(typeof(Rang));
            var tags = new List<ulong>();
            app.AddSystem(Schedule.Update, (Res<TimersEvents> fired, World world) =>
            {
                foreach (TimerFired firing in fired.Value.Events.Items(world).ToArray())
                {
                    tags.Add(firing.Tag);
                }
            });
            ulong timer = app.Timers().Delay<Rang>(1, app.World.Spawn(), tag: 7);
            app.Update(0.75);
            Equal(0.25, app.Timers().Remaining(timer));
            app.Update(0.25);
            Same(tags, 7ul);
            Fails(Status.Argument, "duration", () => app.Timers().Delay(-1));
        }

        public static void ATweenMovesATransform()
        {
            using App app = new App();
            TweenMethods tween = app.Tween();
            Entity coin = app.World.Spawn(new LocalTransform(position: new Vector3(5, 0, 0)));
            tween.Sequence(stackalloc[]
            {
                tween.By<LocalTransform>(coin, "position[1]", 4, 1, Easing.OutQuad),
                tween.To<LocalTransform>(coin, "position[0]", 0, 1, Easing.InQuad),
            });
            app.Update(1.5);
            Equal(new Vector3(3.75f, 4, 0), app.World.Get<WorldTransform>(coin).Position);
            Throws<WorldbitException>("size", () => tween.To<LocalTransform>(coin, "size", 0, 1));
        }

        public static void ABodyFallsOntoAShape()
        {
            using App app = new App().Register(typeof(Contact), typeof(Body)).LoadPlugin("physics");
            Entity floor = app.World.Spawn(LocalTransform.Default, new Shape(size: new Vector2(10, 1)));
            Entity ball = app.World.Spawn(
                new LocalTransform(new Vector3(0, 2, 0)), new Body(mass: 2), new Shape(ShapeKind.Circle, radius: 0.5f));
            app.MutResource<PhysicsData>().Gravity = new Vector2(0, -20);
            app.Step(60);
            Equal(floor, app.Physics().Contacts(ball)[0].B);
            Span<RayHit> hits = app.Physics().Raycast(0, 5, 0, -5);
            Equal((ball, floor), (hits[0].Entity, hits[1].Entity));
        }

        public static void APrefabTakesOverridesIntoAScene()
        {
            using App app = new App().Register(typeof(Boss));
            World world = app.World;
            Entity ship = world.Spawn(LocalTransform.Default), gun = world.Spawn(new LocalTransform(Vector3.UnitX));
            world.Link<ChildOf>(gun, ship);
            PrefabsMethods prefabs = app.Prefabs();
            prefabs.Define(ship, "ship");
            Overrides overrides = new Overrides().Add<Boss>()
                .SetEach<LocalTransform>(new[] { new LocalTransform(Vector3.UnitY), new LocalTransform(Vector3.UnitZ) })
                .Set(new LocalTransform(new Vector3(7, 8, 9)), "position[1]", gun);
            Entity[] fleet = Array.Empty<Entity>();
            app.AddLevel("space", (_, _) => fleet = prefabs.SpawnMany("ship", 2, overrides).ToArray());
            app.SceneManager().Load("space");
            Equal((Vector3.UnitZ, true), (world.Get<LocalTransform>(fleet[1]).Position, world.Has<Boss>(fleet[0])));
            Equal(new Vector3(1, 8, 0), world.Get<LocalTransform>(prefabs.CopiesOf(gun)[1]).Position);
            SceneManagerMethods scenes = app.SceneManager();
            Equal(("space", ""), (scenes.SceneOf(fleet[0]), scenes.SceneOf(prefabs.Spawn("ship"))));
        }

        public static void AnAssetIsMadeByADelegateAndDisposedWithItsHandle()
        {
            string folder = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
            Directory.CreateDirectory(folder);
            try
            {
                using App app = new App();
                AssetsMethods assets = app.Assets();
                File.WriteAllText(Path.Combine(folder, "é.stream"), "abc");
                File.WriteAllText(Path.Combine(folder, "b.cut"), "hello!");
                assets.AddRoot(folder);
                assets.AddLoader(".stream", (path, data) => new MemoryStream(data));
                assets.AddBytesLoader(".cut", (path, data) => data.AsSpan(0, 5).ToArray());
                Throws<WorldbitException>("extension", () => assets.AddLoader("", (path, data) => null));
                ulong asset = assets.LoadInBackground("é.stream");
                assets.Wait(asset);
                var stream = (MemoryStream)assets.GetObject(asset)!;
                Equal(('a', "hello"), ((char)stream.ReadByte(), assets.GetText(assets.Load("b.cut"))));
                assets.Release(asset);
                True(!stream.CanRead);
                assets.AddLoader(".stream", (path, data) => throw new FormatException(path));
                Throws<FormatException>("é.stream", () => assets.Load("é.stream"));
            }
            finally
            {
                Directory.Delete(folder, recursive: true);
            }
        }

        private struct Boss : ITag { }

        private struct Rang : IEvent { }
    }
}
