// A frame allocates nothing once its buffers have grown.
using System;
using System.Collections.Generic;
using System.Linq;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class AllocationTests
    {
        public static void TheCounterSeesAnAllocation() => True(BytesIn(() => GC.KeepAlive(new object())) > 0);

        public static void QueriesAllocateNothing()
        {
            using World world = NewWorld();
            world.AddMany<Health>(Populate(world, 5000));
            using var changed = world.Query<Health>().Changed<Health>();
            Equal(0, BytesIn(() =>
            {
                foreach (var (p, v, health) in world.Query<Position, Velocity, Health>().Without<Enemy>())
                {
                    p.Ref.X += v.Value.X;
                    health.Ref.Points++;
                }
                foreach (var (p, v) in world.Query<Position, Velocity>().Read<Velocity>().Batches())
                {
                    p.Span[0].X += v.Values.At(0).X;
                }
                foreach (var row in changed)
                {
                    _ = row.Item1.Value;
                }
                world.Query<Position>().Collect().Dispose();
                world.Query<Position>().Run((batch, commands) => commands.Add<Blank>(batch.Entities.At(0)));
            }));
        }

        public static void ChangesObserversAndCommandsAllocateNothing()
        {
            using World world = NewWorld();
            using var commands = new Commands(world);
            using Reader<Damaged> reader = world.Reader<Damaged>();
            using QueuedObserver<Health> queue = world.ObserveQueued<Health>(On.Set);
            int sum = 0;
            world.Observe<Health>(On.Set, n =>
                sum += n.Value.Points + (int)n.Get<Position>().X, Filter.All.Read<Position>());
            Equal(0, BytesIn(() =>
            {
                Entity entity = world.Spawn(new Position(), new Enemy());
                world.Set(entity, new Health(1));
                world.Mut<Position>(entity).X = world.Has<Velocity>(entity) || world.TryGet(entity, out Velocity _)
                    ? 1
                    : 2;
                commands.Link<ChildOf>(commands.Spawn(new Position(), new Label()), entity);
                commands.Send(new Damaged(1));
                commands.Destroy(entity);
                commands.Apply();
                sum += reader.Read().Length + queue.Drain().Count;
            }));
            True(sum > 0);
        }

        public static void SystemsAllocateNothing()
        {
            using App app = NewApp();
            Populate(app.World, 100);
            app.AddSystem(Schedule.Update,
                (Query<Position, Velocity> query, Res<Time> time, ResMut<Score> score, Commands commands) =>
            {
                foreach (var (entity, p, v) in query.Without<Enemy>())
                {
                    p.Ref.X += v.Value.X * (float)time.Value.Delta;
                    commands.Set(entity, new Health(1));
                }
                score.Value.Value++;
            }, new SystemOptions { RunIf = owner => owner.Resource<Score>().Value >= 0 });
            app.AddSystem(Schedule.FixedUpdate, (Writer<Damaged> writer, Reader<Damaged> reader) =>
                writer.Send(new Damaged(reader.Read().Length)));
            Equal(0, BytesIn(() => app.Update(1 / 60.0)));
            Equal(25, app.Resource<Score>().Value);
        }

        public static void RollbackAllocatesNothing()
        {
            using World world = NewWorld();
            Populate(world, 100);
            using Checkpoint checkpoint = world.Checkpoint();
            Equal(0, BytesIn(() =>
            {
                checkpoint.Update();
                world.Restore(checkpoint);
                world.Hash();
            }));
        }

        internal static long BytesIn(Action frame)
        {
            for (int i = 0; i < 5; i++)
            {
                frame();
            }
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 20; i++)
            {
                frame();
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
