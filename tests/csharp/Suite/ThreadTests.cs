// One thread at a time, frozen worlds and parallel runs.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class ThreadTests
    {
        public static void ASecondThreadGetsAnError()
        {
            using World world = NewWorld();
            world.Observe<Enemy>(On.Add, n =>
                OnAnotherThread(() => Fails(Status.Busy, "another thread", () => world.Spawn())));
            world.Spawn(new Enemy());
            OnAnotherThread(() => world.Spawn());
            Equal(2L, world.Count);
        }

        public static void RacingThreadsNeverCorruptAWorld()
        {
            using World world = NewWorld();
            var spawned = new int[4];
            Parallel.For(0, spawned.Length, thread =>
            {
                for (int i = 0; i < 3000; i++)
                {
                    try
                    {
                        world.Spawn(new Position(), new Health());
                        spawned[thread]++;
                    }
                    catch (WorldbitException exception) when (exception.Status == Status.Busy)
                    {
                        System.Threading.Thread.Yield();
                    }
                }
            });
            Equal(spawned.Sum(), (int)world.Count);
            world.Validate();
        }

        public static void JobsWorkOnAFrozenWorldsBatches()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 30_000);
            world.AddMany<Health>(ids);
            world.RemoveMany<Velocity>(ids.Where((_, i) => i > 20_000 && i % 2 == 0).ToArray());
            var batches = world.Query<Position, Velocity>().Collect();
            using (batches)
            using (world.Freeze())
            {
                True(batches.Count > 4);
                Parallel.For(0, batches.Count, index =>
                {
                    var batch = batches[index];
                    for (int i = 0; i < batch.Count; i++)
                    {
                        batch.Item1.Span[i].Y = batch.Item2[i].Y + world.Get<Health>(batch.Entities.At(i)).Points;
                    }
                });
                Fails(Status.Busy, "frozen", () => world.Spawn());
                // Only a blittable struct has the same size for the marshaller, and can be pinned by every runtime.
                GCHandle.Alloc(new[] { batches[0] }, GCHandleType.Pinned).Free();
                GCHandle.Alloc(new[] { batches[0].Item1 }, GCHandleType.Pinned).Free();
            }
            True(ids.All(id => world.Get<Position>(id).Y == (world.Has<Velocity>(id) ? 102 : 0)));
            Throws<InvalidOperationException>("not current", () => _ = batches[0]);
            world.Spawn();
        }

        public static void AParallelRunDoesNotDependOnTheThreadCount()
        {
            Same(Spawned(4), Spawned(1));

            static float[] Spawned(int threads)
            {
                using World world = NewWorld(new WorldConfig { Threads = threads });
                Populate(world, 40_000);
                world.Query<Position>().Run((batch, commands) =>
                    commands.Spawn(new Velocity(batch.Item1[0].X, world.Get<Velocity>(batch.Entities.At(0)).Y)),
                        parallel: true);
                Entity[] spawned = world.Query<Velocity>().Without<Position>().Entities();
                True(spawned.Length >= 10);
                return Array.ConvertAll(spawned, id => world.Get<Velocity>(id).X);
            }
        }

        public static void AParallelRunThrowsItsFirstFailureInSlotOrder()
        {
            using World world = NewWorld(new WorldConfig { Threads = 4 });
            Populate(world, 40_000);
            Action run = () => world.Query<Position>().Run((batch, commands) =>
            {
                commands.Spawn();
                System.Threading.Thread.Sleep(batch.Item1[0].X == 0 ? 20 : 0);
                Planted.Throw($"at {batch.Item1[0].X}.");
            }, parallel: true);
            Rethrows(run);
            Throws<Planted>("at 0.", run);
            Equal(40_000L, world.Count);
        }

        private static void OnAnotherThread(Action action) =>
            Task.Factory.StartNew(action, TaskCreationOptions.LongRunning).GetAwaiter().GetResult();
    }
}
