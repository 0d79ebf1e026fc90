// Each of the library's plugins, through its generated wrappers.
using System;
using System.Collections.Generic;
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

        private struct Rang : IEvent { }
    }
}
