// Terms, rows and batches.
using System;
using System.Collections.Generic;
using System.Linq;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class QueryTests
    {
        public static void RowsAreWrittenInPlaceAcrossChunks()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 10_000);
            world.RemoveMany<Velocity>(ids.Where((_, i) => i % 3 == 0 && i > 5000).ToArray());
            foreach (var (p, v) in world.Query<Position, Velocity>())
            {
                p.Ref.Y += v.Value.Y;
            }
            True(ids.All(id => world.Get<Position>(id).Y == (world.Has<Velocity>(id) ? 2 : 0)));
            foreach (var (entity, p) in world.Query<Position>())
            {
                Equal(ids[(int)p.Value.X], entity);
            }
        }

        public static void EveryBatchModeReachesTheSameValues()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 10_000);
            world.AddMany<Enemy>(ids.Where((_, i) => i % 2 == 0).ToArray());
            var query = world.Query<Position, Velocity>().With<Enemy>().Read<Velocity>();
            foreach (var (p, v) in query.Batches(BatchMode.Direct))
            {
                Throws<InvalidOperationException>("BatchMode.Packed", () => p.Span.Clear());
                Throws<InvalidOperationException>("Mut<Velocity>", () => v.Ref(0));
                Throws<ArgumentOutOfRangeException>("", () => p.Ref(p.Count));
                for (int i = 0; i < p.Count; i++)
                {
                    p.Ref(i).Y += v[i].Y;
                }
            }
            foreach (BatchMode mode in new[] { BatchMode.Packed, BatchMode.Whole })
            {
                foreach (var batch in query.Batches(mode, entities: true))
                {
                    Equal(ids[(int)batch.Item1.Values.At(1).X], batch.Entities.At(1));
                    foreach (ref Position p in batch.Item1.Span)
                    {
                        p.Y++;
                    }
                }
            }
            True(ids.All(id => world.Get<Position>(id).Y == (world.Has<Enemy>(id) ? 4 : 0)));
        }

        public static void TermsNarrowAQuery()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 5);
            Entity bullet = world.Spawn(new Place { Kind = world.Kind<Bullet>() }, new Position());
            world.Add<Enemy>(ids[0]);
            world.Add<Health>(ids[1]);
            world.Add<Disabled>(ids[2]);
            world.SetEnabled<Velocity>(ids[3], false);
            world.Link<Targets>(ids[4], ids[0]);
            var all = world.Query<Position>();
            Same(all.AnyOf<Enemy>().AnyOf<Health>().Entities(), ids[0], ids[1]);
            Same(all.With<Bullet>().Entities(), bullet);
            Same(all.Without<Velocity>().Entities(), ids[3], bullet);
            Same(all.OnlyDisabled<Velocity>().Entities(), ids[3]);
            Equal((5, 6, 4), (all.Count(), all.IncludeDisabled().Count(),
                world.Query<Velocity>().WithDisabled<Velocity>().Count()));
            Same(all.With<Targets>(ids[0]).Entities(), ids[4]);
            Same(all.Where(Filter.All.With<Enemy>()).Entities(), ids[0]);
            False(all.With<Targets>(ids[1]).Matches(ids[4]));
            foreach (var (entity, target) in world.Query<Target<Targets>>())
            {
                Equal((ids[4], ids[0]), (entity, target.Value.Entity));
            }
            Fails(Status.Type, "With<T>()", () => world.Query<Enemy>().Count());
            Fails(Status.Type, "many targets", () => world.Query<Target<Knows>>().Count());
        }

        public static void AnOptionalColumnSaysWhereItExists()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 3);
            world.Remove<Velocity>(ids[1]);
            var seen = new List<float>();
            var query = world.Query<Position, Velocity>().Optional<Velocity>();
            foreach (var (_, v) in query)
            {
                seen.Add(v.Exists ? v.Value.Y : -1);
            }
            Same(seen, 2, -1, 2);
            foreach (var (_, v) in query.Batches(BatchMode.Direct))
            {
                Equal((true, false), (v.Exists(0), v.Exists(1)));
                Fails(Status.Missing, "Velocity", () => v.Ref(1));
            }
            Fails(Status.Missing, "Velocity", () =>
            {
                foreach (var (_, v) in query)
                {
                    v.Ref.X = 0;
                }
            });
        }

        public static void OnlyRowsThatAreWrittenCountAsChanged()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 100);
            world.AddMany<Health>(ids);
            using Query changed = world.Query().Changed<Health>(), removed = world.Query().Removed<Health>();
            Equal(100, Visit(changed).Count);
            foreach (var (entity, health) in world.Query<Health>())
            {
                if (health.Value.Points == 100 && entity == ids[7])
                {
                    health.Ref.Points--;
                }
            }
            world.Remove<Health>(ids[9]);
            Same(Visit(changed), ids[7]);
            Same(Visit(removed), ids[9]);
            Same(Visit(changed));
            foreach (var batch in world.Query<Health>().Mut<Health>().Batches())
            {
                batch.Item1.Span.Clear();
            }
            foreach (Entity first in changed)
            {
                break;
            }
            Equal(98, changed.Count());
        }

        public static void ALoopVisitsWhatMatchedAndStillDoes()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 10);
            var visited = new List<Entity>();
            foreach (var (entity, _, _) in world.Query<Position, Velocity>())
            {
                visited.Add(entity);
                if (entity == ids[0])
                {
                    world.Destroy(ids[1]);
                    world.Remove<Velocity>(ids[9]);
                }
                world.Spawn(new Position(), new Velocity());
            }
            Same(visited, ids.Except(new[] { ids[1], ids[9] }).ToArray());
        }

        public static void LoopsNestOverOneQuery()
        {
            using World world = NewWorld();
            Populate(world, 4);
            float sum = 0;
            foreach (var outer in world.Query<Position>())
            {
                foreach (var inner in world.Query<Position>())
                {
                    sum += outer.Item1.Value.X * inner.Item1.Value.X;
                }
            }
            Equal(36f, sum);
            world.Trim();
        }

        public static void EndingTheWorldOrTheQueryInALoopIsAnException()
        {
            using World world = NewWorld().RegisterCluster(1);
            world.Spawn(new Place { Cluster = 1 }, new Position());
            Fails(Status.Unloaded, "", () => InLoop(world.Query<Position>(), () => world.UnloadCluster(1)));
            Populate(world, 3);
            var own = world.Query<Position>().InClusters(0);
            Throws<ObjectDisposedException>("query", () => InLoop(own, own.Dispose));
            Throws<ObjectDisposedException>("world", () => InLoop(world.Query<Position>(), world.Dispose));
        }

        public static void AQueryChangesAllItsMatches()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 4);
            world.Add<Enemy>(ids[0]);
            Query friends = world.Query().Without<Enemy>();
            friends.Add(new Health(5));
            friends.Set(new Position(9, 9));
            friends.Remove<Velocity>();
            Equal((5, 9f, false),
                (world.Get<Health>(ids[3]).Points, world.Get<Position>(ids[3]).X, world.Has<Velocity>(ids[3])));
            friends.Destroy();
            world.Query().Unload();
            Equal((0L, 1L), (world.Count, world.EntityCount));
        }

        public static void EightColumnsKeepTheirOrder()
        {
            using World world = NewWorld(new WorldConfig { OpenTypes = true, TrackCreated = true });
            world.Register(typeof(Boxed<byte>), typeof(Boxed<long>), typeof(Boxed<char>));
            Entity entity = world.Spawn(
                new Position(1, 0), new Velocity(2, 0), new Health(3), new Effect { Power = 4 },
                new Mixed { Coins = 5 }, new Boxed<byte> { Item = 6 }, new Boxed<long> { Item = 7 },
                new Boxed<char> { Item = '8' });
            using var query = world
                .Query<Position, Velocity, Health, Effect, Mixed, Boxed<byte>, Boxed<long>, Boxed<char>>()
                .InChunks(world.DescribeEntity(entity).Chunk!.Value).Added<Health>().Created();
            string seen = "";
            foreach (var (a, b, c, d, e, f, g, h) in query)
            {
                seen += $"{a.Value.X}{b.Value.X}{c.Value.Points}{d.Value.Power}";
                seen += $"{e.Value.Coins}{f.Value.Item}{g.Value.Item}{h.Value.Item}";
            }
            Equal(("12345678", 0), (seen, query.Count()));
        }

        private static void InLoop(Query<Position> query, Action action)
        {
            foreach (var row in query)
            {
                Cell<Position> position = row.Item1;
                action();
                position.Ref.X++;
            }
        }

        private static List<Entity> Visit(Query query)
        {
            var visited = new List<Entity>();
            foreach (Entity entity in query)
            {
                visited.Add(entity);
            }
            return visited;
        }
    }
}
