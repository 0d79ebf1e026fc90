// Entities, relations, clusters, resources and commands.
using System;
using System.Collections.Generic;
using System.Linq;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class WorldTests
    {
        public static void AChunkIsUnloadedClearedGivenAwayAndFreed()
        {
            using World world = NewWorld().RegisterCluster(1);
            Entity entity = world.Spawn(new Place { Cluster = 1 });
            int chunk = world.ListChunks(1).Single();
            world.UnloadChunk(chunk);
            Equal((0, 1), (world.DescribeChunk(chunk).LoadedCount, world.DescribeChunk(chunk).EntityCount));
            world.ClearChunk(chunk);
            False(world.IsAlive(entity));
            entity = world.Spawn(new Place { Cluster = 1 });
            world.ClearCluster(1);
            world.SetChunkOwner(chunk, ChunkOwner.Other);
            Equal((false, ChunkOwner.Other), (world.IsAlive(entity), world.DescribeChunk(chunk).Owner));
            world.FreeChunk(chunk);
            False(world.DescribeChunk(chunk).IsRegistered);
        }

        public static void ComponentsAreReachedInPlace()
        {
            using World world = NewWorld();
            Entity entity = world.Spawn(new Position(1, 2), new Enemy());
            ref readonly Position seen = ref world.Get<Position>(entity);
            world.Mut<Position>(entity).X = 5;
            Equal(5f, seen.X);
            world.Add(entity, new Position(9, 9));
            world.Add<Health>(entity);
            Equal((5f, 100), (seen.X, world.Get<Health>(entity).Points));
            world.SetEnabled<Enemy>(entity, false);
            Equal((true, false), (world.Has<Enemy>(entity), world.IsEnabled<Enemy>(entity)));
            world.Remove<Position>(entity);
            False(world.TryGet(entity, out Position _));
            Same(world.TypesOf(entity).Select(type => world.DescribeType(type).Name), "Enemy", "Health");
        }

        public static void MisuseIsAnException()
        {
            World world = NewWorld();
            Entity entity = world.Spawn();
            Fails(Status.Missing, "Position", () => world.Get<Position>(entity));
            Fails(Status.Type, "Damaged", () => world.Add<Damaged>(entity));
            Fails(Status.Type, "Int32", () => world.Spawn(5));
            world.Destroy(entity);
            Equal(EntityStatus.Dead, world.StatusOf(entity));
            Fails(Status.Dead, "", () => world.Mut<Position>(entity));
            Fails(Status.Dead, "", () => world.TryGet(entity, out Position _));
            world.Dispose();
            world.Dispose();
            Throws<ObjectDisposedException>("destroyed", () => world.Spawn());
        }

        public static void BulkCallsTakeAValueEachOrOneForAll()
        {
            using World world = NewWorld();
            var ids = new Entity[3];
            Position[] spots = { new Position(1, 0), new Position(2, 0), new Position(3, 0) };
            world.SpawnMany<Position, Velocity, Health>(ids, spots, new[] { new Velocity(7, 0) }, default);
            Equal((3f, 7f, 100),
                (world.Get<Position>(ids[2]).X, world.Get<Velocity>(ids[2]).X, world.Get<Health>(ids[2]).Points));
            Throws<ArgumentException>("2 items for 3", () => world.SetMany<Position>(ids, new Position[2]));
            world.SetMany<Position>(ids, new[] { new Position(4, 0) });
            world.GetMany<Position>(ids, spots);
            Same(spots.Select(spot => spot.X), 4, 4, 4);
            world.AddMany<Enemy>(ids);
            world.RemoveMany<Enemy>(ids.AsSpan(1));
            Same(world.Query().With<Enemy>().Entities(), ids[0]);
            world.UnloadMany(ids.AsSpan(0, 1));
            world.DestroyMany(ids.AsSpan(2));
            Equal((1L, 2L), (world.Count, world.EntityCount));
        }

        public static void LinksAreFoundFromBothEnds()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 4);
            world.LinkMany<Targets>(ids.AsSpan(1), ids.AsSpan(0, 1));
            world.Link<Knows>(ids[0], ids[2]);
            world.Link<Knows>(ids[0], ids[1]);
            world.Unlink<Targets>(ids[2]);
            world.Unlink<Knows>(ids[0], ids[3]);
            Throws<ArgumentException>("leave it out", () => world.Unlink<Knows>(ids[0], Entity.Null));
            Same(world.Sources<Targets>(ids[0]), ids[1], ids[3]);
            Same(world.Targets<Knows>(ids[0]), ids[1], ids[2]);
            Equal((ids[0], Entity.Null), (world.Target<Targets>(ids[1]), world.Target<Targets>(ids[2])));
            world.Link<ChildOf>(ids[1], ids[0]);
            Fails(Status.Cycle, "", () => world.Link<ChildOf>(ids[0], ids[1]));
            world.Link<HeldBy>(ids[2], ids[1]);
            world.Destroy(ids[0]);
            Same(world.Query().Entities(), ids[3]);
        }

        public static void AClientAndAServerNeverIssueTheSameId()
        {
            using World server = NewWorld(), client = NewWorld(new WorldConfig { Dependent = true });
            False(client.TrySpawn(default, out _));
            False(client.TryFindFreeChunk(out _));
            Entity npc = server.Spawn(new Position());
            int chunk = server.FindFreeChunk(unused: true);
            server.RegisterChunk(chunk, owner: ChunkOwner.Other);
            True(client.TryRegisterChunk(chunk));
            False(client.TryRegisterChunk(chunk));
            Entity player = client.Spawn(new Position());
            Equal(player, server.Spawn(new Place { Entity = player }, new Position()));
            Equal(npc, client.Spawn(new Place { Entity = npc }));
            Equal((ChunkOwner.Other, 1), (server.DescribeChunk(chunk).Owner, server.DescribeChunk(chunk).LoadedCount));
        }

        public static void ClustersAreActivatedUnloadedAndFreed()
        {
            using World world = NewWorld().RegisterCluster(1).RegisterCluster(2);
            Entity entity = world.Spawn(new Place { Cluster = 1, Kind = world.Kind<Tree>() }, new Position());
            Equal(world.Kind<Tree>(), world.DescribeEntity(entity).Kind);
            world.SetChunkCluster(world.ListChunks(1).Single(), 2);
            world.SetClusterActive(2, false);
            Equal((0, 1), (world.Query().Count(), world.Query().InClusters(2).Count()));
            world.UnloadCluster(2);
            Equal((EntityStatus.Unloaded, 0), (world.StatusOf(entity), world.ListLoadedChunks(2).Length));
            world.FreeCluster(2);
            Equal((false, ClusterState.Unregistered), (world.IsAlive(entity), world.StateOfCluster(2)));
            Same(world.ListClusters(), 0, 1);
            Throws<WorldbitException>("", () => world.RegisterCluster(-1));
        }

        public static void AnAttachedObjectIsReleasedOnce()
        {
            var released = new List<string>();
            using (World world = NewWorld())
            {
                Entity[] ids = Populate(world, 3);
                world.Attach(ids[0], "replaced", released.Add);
                world.Attach(ids[0], "destroyed", released.Add);
                world.Attach(ids[1], "detached", released.Add);
                world.Attach(ids[2], "disposed", released.Add);
                GC.Collect();
                Equal("destroyed", world.Attached<string>(ids[0]));
                world.Destroy(ids[0]);
                world.Detach(ids[1]);
                Equal(null, world.Attached<string>(ids[1]));
                Fails(Status.Dead, "", () => world.Attach(ids[0], "never", released.Add));
                world.Attach(ids[1], "throws", text => Planted.Throw());
                Rethrows(() => world.Destroy(ids[1]));
            }
            Same(released, "replaced", "destroyed", "detached", "disposed");
        }

        public static void ResourcesAndRandomStreamsAreTheWorlds()
        {
            using World first = NewWorld(new WorldConfig { Seed = 5 }), second = NewWorld(new WorldConfig { Seed = 5 });
            first.SetResource(new Score { Value = 3 });
            first.MutResource<Score>().Value++;
            Equal((4L, 0L), (first.Resource<Score>().Value, second.Resource<Score>().Value));
            Equal(first.Random(7), second.Random(7));
            False(first.Random(7) == second.Random(8));
            var numbers = new ulong[2];
            first.RandomByEntity(Populate(first, 2), numbers);
            False(numbers[0] == numbers[1]);
        }

        public static void CommandsApplyInOrderWithProvisionalIds()
        {
            using World world = NewWorld();
            using var commands = new Commands(world);
            Entity[] old = Populate(world, 2);
            Entity parent = commands.Spawn(new Position(1, 0), new Enemy());
            Entity child = commands.Spawn(new Place { Kind = world.Kind<Bullet>() }, new Mixed { Rival = parent });
            commands.Link<ChildOf>(child, parent);
            commands.Set(parent, new Position(2, 0));
            commands.Add<Health>(old[0]);
            commands.Remove<Velocity>(old[0]);
            commands.SetEnabled<Position>(old[0], false);
            commands.Destroy(old[1]);
            Equal(2L, world.Count);
            commands.Apply();
            (parent, child) = (commands.Resolve(parent), commands.Spawned.At(1));
            Equal((parent, parent, 2f),
                (world.Target<ChildOf>(child), world.Get<Mixed>(child).Rival, world.Get<Position>(parent).X));
            Equal((100, false, false),
                (world.Get<Health>(old[0]).Points, world.Has<Velocity>(old[0]), world.IsEnabled<Position>(old[0])));
            Equal((3L, true), (world.Count, commands.IsEmpty));
        }

        public static void AFailedCommandIsReportedAndTheRestApply()
        {
            using World world = NewWorld();
            using var commands = new Commands(world);
            Entity dead = world.Spawn();
            world.Destroy(dead);
            commands.Set(dead, new Position());
            Entity spawned = commands.Spawn();
            True(Throws<WorldbitException>("", commands.Apply).IsPartial);
            True(world.IsAlive(commands.Resolve(spawned)));
        }

        public static void CommandsKeepTheirOwnCopiesOfStrings()
        {
            using World world = NewWorld();
            using var commands = new Commands(world);
            var label = new Label();
            for (int i = 0; i < 100; i++)
            {
                label.Text.Set(world, $"number {i}");
                commands.Spawn(label);
            }
            world.Release(ref label);
            commands.Apply();
            Equal("number 42", world.Get<Label>(commands.Spawned.At(42)).Text.Get(world));
            WorldString borrowed = world.Get<Label>(commands.Spawned.At(0)).Text;
            world.Clear();
            Fails(Status.Handle, "", () => borrowed.Get(world));
        }
    }
}
