// Observers, hooks and events, and the exceptions that come out of them.
using System;
using System.Collections.Generic;
using System.Linq;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class ObserverTests
    {
        public static void ObserversAreToldValuesAndReasons()
        {
            using World world = NewWorld();
            var log = new List<string>();
            world.Observe<Health>(On.Add, n => log.Add($"add {n.Value.Points}"));
            Observer sets = world.Observe<Health>(On.Set, n =>
                log.Add($"set {(n.HasPrevious ? n.Previous.Points : 0)}>{n.Value.Points}"));
            world.Observe<Health>(On.Remove, n => log.Add($"remove {n.Reason}"));
            GC.Collect();
            Entity entity = world.Spawn();
            world.Set(entity, new Health(1));
            world.Set(entity, new Health(2));
            world.Set(entity, new Velocity());
            sets.Enabled = false;
            world.Set(entity, new Health(3));
            sets.Dispose();
            sets.Dispose();
            world.Destroy(entity);
            Same(log, "add 1", "set 0>1", "set 1>2", "remove Destroy");
        }

        public static void AnObserverWritesItsTermsAndQueuesTheRest()
        {
            using World world = NewWorld();
            world.Observe<Damaged>(On.Trigger, n =>
            {
                if ((n.Mut<Health>().Points -= n.Value.Amount) <= 0)
                {
                    n.World.Destroy(n.Entity);
                    True(n.World.IsAlive(n.Entity));
                }
            }, Filter.All.Mut<Health>().With<Enemy>());
            Entity enemy = world.Spawn(new Health(8), new Enemy()), friend = world.Spawn(new Health(8));
            world.Trigger(friend, new Damaged(5));
            world.Trigger(enemy, new Damaged(5));
            Equal((3, 8), (world.Get<Health>(enemy).Points, world.Get<Health>(friend).Points));
            world.Trigger(enemy, new Damaged(5));
            False(world.IsAlive(enemy));
            world.Observe<Ping>(On.Trigger, n => n.Mut<Health>(), Filter.All.Read<Health>());
            Throws<InvalidOperationException>("Mut<Health>", () => world.Trigger(friend, new Ping()));
        }

        public static void HooksRunFirstAndRelationsCarryTheirTargets()
        {
            using World world = NewWorld();
            var log = new List<string>();
            Entity[] ids = Populate(world, 2);
            world.Observe<Targets>(On.RelationSet, n =>
                log.Add($"{Array.IndexOf(ids, n.OldTarget)}>{Array.IndexOf(ids, n.NewTarget)}"));
            world.SetHooks<Targets>(onSet: n => log.Add("link"), onRemove: n => log.Add("unlink"));
            world.SetHooks<Bullet>(onAdd: n => log.Add("born"));
            Entity bullet = world.Spawn(new Place { Kind = world.Kind<Bullet>() });
            world.Link<Targets>(bullet, ids[0]);
            world.Link<Targets>(bullet, ids[1]);
            world.Destroy(ids[1]);
            Same(log, "born", "link", "-1>0", "link", "0>1", "unlink");
        }

        public static void AQueueIsDrainedInOrder()
        {
            using World world = NewWorld();
            using QueuedObserver<Position> queue = world.ObserveQueued<Position>(On.Add);
            Populate(world, 3);
            var seen = new List<float>();
            foreach (Notice<Position> notice in queue.Drain())
            {
                seen.Add(notice.Value.X);
            }
            Same(seen, 0, 1, 2);
            Equal(0, queue.Drain().Count);
        }

        public static void EachReaderHasItsOwnCursor()
        {
            using World world = NewWorld();
            using Reader<Damaged> quick = world.Reader<Damaged>(), slow = world.Reader<Damaged>();
            using Reader<Ping> pings = world.Reader<Ping>();
            for (int i = 0; i < 70; i++)
            {
                world.Send(new Damaged(i));
                Equal(i, quick.Read().At(0).Amount);
            }
            Equal((64, 6, 6L), (slow.Pending, slow.Read().At(0).Amount, slow.Missed));
            world.SendMany<Ping>(new Ping[3]);
            Equal(3, pings.Read().ToArray().Length);
        }

        public static void AnExceptionComesOutOfTheOuterCallAndTheChangeStands()
        {
            using World world = NewWorld();
            Entity entity = world.Spawn();
            int later = 0;
            world.Observe<Health>(On.Set, n => Planted.Throw("first"));
            world.Observe<Health>(On.Set, n => Planted.Throw("second"));
            world.Observe<Health>(On.Set, n =>
            {
                // A call in a later callback must get its own error, and not the pending exception.
                Fails(Status.Missing, "Position", () => world.Get<Position>(entity));
                later += world.Has<Health>(entity) ? 1 : 0;
            });
            Rethrows(() => world.Set(entity, new Health(4)));
            Throws<Planted>("first", () => world.Set(entity, new Health(5)));
            Equal((5, 2), (world.Get<Health>(entity).Points, later));
        }

        public static void AnExceptionCrossesCascadesAndOtherWorlds()
        {
            using World inner = NewWorld(), outer = NewWorld();
            inner.Observe<Position>(On.Add, n => n.World.Add<Enemy>(n.Entity));
            inner.Observe<Enemy>(On.Add, n => Planted.Throw());
            outer.Observe<Position>(On.Add, n => inner.Spawn(new Position()));
            Rethrows(() => outer.Spawn(new Position()));
            Equal((1L, 1L), (inner.Count, outer.Count));
        }

        public static void AWorldCannotBeDisposedOfInItsOwnCallback()
        {
            using World world = NewWorld();
            world.Observe<Position>(On.Add, n => n.World.Dispose());
            Fails(Status.Busy, "", () => world.Spawn(new Position()));
            Equal(1L, world.Count);
        }
    }
}
