// Saving, loading, migrating, rolling back and replicating.
using System;
using System.Collections.Generic;
using System.Linq;
using System.IO;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class SnapshotTests
    {
        [Named("Armor")]
        internal struct OldArmor : IComponent
        {
            public int Hp, Unused;
            public WorldString Maker;
        }

        internal struct Armor : IComponent
        {
            public static readonly ComponentConfig<Armor> Config =
                new ComponentConfig<Armor> { Version = 2, Default = new Armor { Plates = 5 } };

            [Was("hp")] public double Points;
            public int Plates;
        }

        public static void AWorldComesBackFromMemoryAStreamAndAFile()
        {
            using World world = NewWorld();
            Entity entity = Populate(world, 100)[7];
            world.Set(entity, new Mixed { Letter = 'é', Last = true });
            world.Add<Label>(entity);
            string path = Path.Combine(Path.GetTempPath(), $"wörld 道 {Guid.NewGuid():N}.wb");
            using var stream = new MemoryStream();
            world.Save(stream, new SaveOptions { Compress = true });
            stream.WriteByte(42);
            stream.Position = 0;
            world.Save(path);
            using World fromBytes = NewWorld(), fromStream = NewWorld(), fromFile = NewWorld(), opened =
                World.Open(path);
            Equal(100L, fromBytes.Load(world.Save()).LoadedCount);
            fromStream.Load(stream);
            fromFile.Load(path);
            File.Delete(path);
            Equal(42, stream.ReadByte());
            True(new[] { fromBytes, fromStream, fromFile, opened }.All(copy => copy.Hash() == world.Hash()));
            Equal(('é', "nameless"), (opened.Get<Mixed>(entity).Letter, opened.Get<Label>(entity).Text.Get(opened)));
            Fails(Status.Io, "wörld", () => world.Load(path));
        }

        public static void BadInputChangesNothing()
        {
            using World world = NewWorld();
            Populate(world, 3);
            byte[] saved = world.Save();
            ulong hash = world.Hash();
            Fails(Status.Corrupt, "", () => world.Load(saved.AsSpan(0, saved.Length / 2)));
            Throws<WorldbitException>("", () => world.Load(Array.Empty<byte>()));
            Throws<ArgumentException>("one scope", () => world.Save(new SaveOptions { Cluster = 0, Chunk = 0 }));
            Throws<NotSupportedException>("", () => world.Save(new MemoryStream(new byte[8])));
            var closed = new MemoryStream(saved);
            closed.Dispose();
            Throws<ObjectDisposedException>("", () => world.Load(closed));
            Equal(hash, world.Hash());
        }

        public static void AZoneIsStreamedOutAndIn()
        {
            using World world = NewWorld().RegisterCluster(1);
            Entity tree = world.Spawn(new Place { Cluster = 1 }, new Position(3, 4));
            var reasons = new List<Reason>();
            world.Observe<Position>(On.Add, n => reasons.Add(n.Reason), streaming: true);
            byte[] zone = world.Save(new SaveOptions { Cluster = 1 });
            world.UnloadCluster(1);
            Snapshot snapshot = System.Threading.Tasks.Task.Run(() => Snapshot.Open(zone)).Result;
            Equal((SnapshotScope.Cluster, 1L), (snapshot.Scope, snapshot.LoadedCount));
            True(snapshot.Types.Any(type => type.Name == "Position"));
            world.Load(snapshot);
            snapshot.Dispose();
            Fails(Status.Handle, "", () => world.Load(snapshot));
            Equal(4f, world.Get<Position>(tree).Y);
            Same(reasons, Reason.Load);
            Entity moved = world.Transfer(new[] { tree }, 0).Ids[tree];
            Equal((0, false), (world.DescribeEntity(moved).Cluster, world.IsAlive(tree)));
        }

        public static void ALoadAsNewRemapsLinks()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 3);
            world.Link<ChildOf>(ids[1], ids[0]);
            byte[] family = world.Save(new SaveOptions { Entities = ids.Take(1), Children = true });
            Report report = world.Load(family, new LoadOptions { AsNew = true });
            Equal((5L, report.Ids[ids[0]]), (world.Count, world.Target<ChildOf>(report.Ids[ids[1]])));
        }

        public static void ValuesMigrateByNameAndByHook()
        {
            using World old = WorldWithOldArmor(out Entity entity), world = new World().Register<Armor>().Initialize();
            Report report = world.Load(old.Save());
            Equal((7.0, 5), (world.Get<Armor>(entity).Points, world.Get<Armor>(entity).Plates));
            True(report.Dropped.Contains("Armor.Unused"));
            Same(report.Defaulted, "Armor.Plates");
            Migrations hooks = new Migrations().Add<Armor>(m =>
                m.Value.Plates = (int)m.Stored<long>("unused") + m.Stored<WorldString>("maker").Get(m.StoredWorld)
                    .Length);
            world.Load(old.Save(), new LoadOptions { Migrations = hooks });
            Equal(34, world.Get<Armor>(entity).Plates);
            Rethrows(() => world.Load(
                old.Save(), new LoadOptions { Migrations = new Migrations().Add<Armor>(m => Planted.Throw()) }));
            Equal(34, world.Get<Armor>(entity).Plates);
            using World bare = new World().Initialize();
            Throws<WorldbitException>("Armor", () => bare.Load(old.Save()));
            Same(bare.Load(old.Save(), new LoadOptions { Unknown = UnknownTypes.Skip }).Dropped, "Armor");
        }

        public static void AfterARedefinitionOnlyTheNewStructFits()
        {
            using World world = WorldWithOldArmor(out Entity entity);
            Query<OldArmor> stale = world.Query<OldArmor>();
            Equal(1, stale.Count());
            Rethrows(() => world.Redefine<Armor>(
                new Migrations().Add<Armor>(m => Planted.Throw($"{world.Get<Armor>(entity).Points}"))));
            Equal(7, world.Get<OldArmor>(entity).Hp);
            Fails(Status.Type, "does not fit", () => world.Get<Armor>(entity));
            world.Redefine<Armor>(new Migrations().Add<Armor>(m => m.Value.Plates = m.Stored<int>("unused")));
            Equal((7.0, 30), (world.Get<Armor>(entity).Points, world.Get<Armor>(entity).Plates));
            Fails(Status.Type, "does not fit", () => world.Get<OldArmor>(entity));
            Fails(Status.Type, "does not fit", () => stale.GetEnumerator());
        }

        public static void ARestoreRollsBackAndEndsOpenLoops()
        {
            using World world = NewWorld();
            Entity[] ids = Populate(world, 3);
            ulong hash = world.Hash();
            using Checkpoint checkpoint = world.Checkpoint();
            Entity extra = world.Spawn(new Enemy());
            var reasons = new List<Reason>();
            world.Observe<Enemy>(On.Remove, n => reasons.Add(n.Reason));
            world.Restore(checkpoint, report: true);
            Equal((hash, extra), (world.Hash(), world.Spawn()));
            Same(reasons, Reason.Restore);
            Throws<WorldbitException>("", () =>
            {
                foreach (var row in world.Query<Position>())
                {
                    world.Restore(checkpoint);
                }
            });
            Same(world.Query().Entities(), ids);
        }

        public static void ADeltaBringsACloneUpToDate()
        {
            using World server = NewWorld();
            Entity[] ids = Populate(server, 100);
            using World client = server.Clone();
            using Checkpoint confirmed = server.Checkpoint();
            server.Mut<Position>(ids[5]).Y = 9;
            Difference difference = server.Compare(client)!;
            Equal((ids[5], "Position", "Y"), (difference.Entity, difference.TypeName, difference.Field));
            var scope = new Scope { Types = { typeof(Velocity), typeof(Enemy), typeof(Score) } };
            Equal(server.Hash(scope), client.Hash(scope));
            byte[] delta = server.Diff(confirmed);
            client.Apply(delta);
            Equal(null, server.Compare(client));
            Fails(Status.Mismatch, "", () => client.Apply(delta));
            Equal(server.Kind(7), client.Kind(7));
        }

        private static World WorldWithOldArmor(out Entity entity)
        {
            World world = new World().Register<OldArmor>().Initialize();
            entity = world.Spawn(new OldArmor { Hp = 7, Unused = 30 });
            world.Mut<OldArmor>(entity).Maker.Set(world, "Acme");
            return world;
        }
    }
}
