// Registration, reflection and layout.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static unsafe class TypeTests
    {
        internal struct Caption : IComponent { public int Size; public Inner Inner; }
        internal struct Inner { public string Text; }
        internal struct Perhaps : IComponent { public int? Number; }
        internal struct HeavyTag : ITag { public int Weight; }
        internal struct Late : IComponent { public int Value; }
        internal struct LateEvent : IEvent { public int Value; }
        internal struct Twin : IEntityKind { public static readonly byte Id = 7; }
        internal struct Marker : ITag, IRelation, IEntityKind { }
        [Named("Position")] internal struct OtherPosition : IComponent { public float X, Y; }
        [Named("Position")] internal struct WidePosition : IComponent { public double X, Y; }

        [StructLayout(LayoutKind.Explicit, Size = 24)]
        internal struct Placed : IComponent
        {
            [FieldOffset(16)] public bool Late;
            [FieldOffset(4)] public char Early;
        }

        public static void RegisterAllFindsEachMarkerInterface()
        {
            using World world = NewWorld();
            string[] names = { "Position", "Blank", "Enemy", "Damaged", "Targets", "Waypoint:List", "Bullet", "Score",
                "Mood", "Vector3" };
            Same(names.Select(name => world.DescribeType(world.FindType(name)).Category.ToString()),
                "Component", "Tag", "Tag", "Event", "Relation", "List", "Kind", "Resource", "Enum", "Struct");
            True(world.DescribeType(world.TypeOf<Knows>()).HasManyTargets);
            False(world.DescribeType(world.TypeOf<Targets>()).HasManyTargets);
        }

        public static void RegisterAllSkipsClassesAndOpenGenerics()
        {
            using World world = new World().RegisterAll(typeof(MainWorld).Assembly, typeof(World).Assembly);
            string[] names = Array.ConvertAll(world.ListTypes(), type => world.DescribeType(type).Name);
            False(names.Any(name => name.Contains("Boxed") || name is "NotAStruct" or "MainWorld" or "Time"));
            world.Register<Boxed<int>>().Initialize();
            Equal(4, world.Get<Boxed<int>>(world.Spawn(new Boxed<int> { Item = 4 })).Item);
        }

        public static void RegisterAllScansOnlyTheAssembliesItIsGiven()
        {
            using World world = new World().RegisterAll(typeof(World).Assembly);
            False(world.TryFindType("Position", out _));
            False(world.TryFindType("Late", out _));
            Throws<WorldbitException>("", () => world.RegisterAll(typeof(MainWorld).Assembly, typeof(Late).Assembly));
            False(world.TryFindType("Position", out _));
        }

        public static void AStructIsRegisteredForEachOfItsInterfaces()
        {
            using World world = new World().RegisterAll<MainWorld>().Register<Marker>().Initialize();
            using Reader<Effect> reader = world.Reader<Effect>();
            Entity entity = world.Spawn(
                new Place { Kind = world.Kind<Marker>() }, new Effect { Power = 1 }, new WorldList<Effect>());
            world.Mut<WorldList<Effect>>(entity).Add(world, new Effect { Power = 2 });
            world.Send(new Effect { Power = 3 });
            Equal(1, world.Get<Effect>(entity).Power);
            Equal(2, world.Get<WorldList<Effect>>(entity).Items(world).At(0).Power);
            Equal(3, reader.Read().At(0).Power);
            world.Link<Marker>(entity, world.Spawn());
            False(world.Has<Marker>(entity));
            True(world.Has(entity, world.TypeOf<Marker>(Category.Relation)));
        }

        public static void ConfigIsAFieldOrAPropertyAndItsNameIsPreferred()
        {
            using World world = NewWorld();
            Equal(2u, world.DescribeType(world.TypeOf<Health>()).Version);
            Equal(100, world.Default<Health>().Points);
            True(world.DescribeType(world.TypeOf<Enemy>()).IsTracked);
        }

        public static void AKindIsFoundByItsId()
        {
            using World world = new World().RegisterAll<MainWorld>();
            Equal(world.Kind<Bullet>(), world.Kind(7));
            Equal(world.Kind<Tree>(), world.Kind(8));
            Equal(world.Kind<DefaultKind>(), world.Kind(0));
            Fails(Status.Type, "Id 9", () => world.Kind(9));
            Fails(Status.Exists, "Bullet and Twin", () => world.Register<Twin>());
        }

        public static void EachMarkerTypeHasItsOwnWorld()
        {
            Fails(Status.State, "Create", () => World<MainWorld>.Instance.Spawn());
            World<MainWorld>.Create();
            World<MiniWorld>.Create().Initialize();
            Equal(WorldState.Created, World<MainWorld>.State);
            World<MainWorld>.RegisterAll().Initialize().Spawn(new Position());
            Equal((1L, 0L), (World<MainWorld>.Instance.Count, World<MiniWorld>.Instance.Count));
            Fails(Status.State, "exists", () => World<MainWorld>.Create());
            World<MainWorld>.Destroy();
            Equal((WorldState.NotCreated, WorldState.Initialized), (World<MainWorld>.State, World<MiniWorld>.State));
            World<MiniWorld>.Destroy();
        }

        public static void TheLibrarySeesEveryFieldWhereTheRuntimePutsIt()
        {
            using World world = NewWorld();
            var mixed = new Mixed
            {
                Flag = true,
                Letter = '道',
                Mood = Mood.Afraid,
                Weight = 2.5,
                Last = true,
                Coins = -9,
            };
            (mixed.Slots[2], mixed.Spot, mixed.Rival) = (-7, new Vector3(1, 2, 3), world.Spawn());
            Entity entity = world.Spawn(mixed);
            TypeId type = world.TypeOf<Mixed>();
            string[] paths = { "flag", "letter", "mood", "slots[2]", "last", "coins" };
            Same(paths.Select(path => world.GetField<long>(entity, type, path)), 1, '道', 5, -7, 1, -9);
            Equal(2.5, world.GetField<double>(entity, type, "weight"));
            Equal(mixed.Rival, world.GetField<Entity>(entity, type, "rival"));
            world.SetField(entity, type, "spot.z", 8f);
            Equal(new Vector3(1, 2, 8), world.Get<Mixed>(entity).Spot);
            Equal(sizeof(Mixed), world.DescribeType(type).Size);
            Equal(5L, world.DescribeType(world.FindType("Mood")).Enumerators["Afraid"]);
        }

        public static void AnExplicitLayoutIsKept()
        {
            using World world = new World().Register<Placed>();
            TypeDescription type = world.DescribeType(world.TypeOf<Placed>());
            Equal(24, type.Size);
            Same(type.Fields.Select(field => $"{field.Name}@{field.Offset}"), "Early@4", "Late@16");
        }

        public static void WhatCannotBeStoredIsRefusedByName()
        {
            using var world = new World();
            Fails(Status.Descriptor, "Caption.Inner.Text is a managed reference", () => world.Register<Caption>());
            Fails(Status.Descriptor, "Perhaps.Number", () => world.Register<Perhaps>());
            Fails(Status.Descriptor, "HeavyTag.Weight", () => world.Register<HeavyTag>());
            Fails(Status.Descriptor, "String", () => world.Register(typeof(Late), typeof(string)));
            False(world.TryFindType("Late", out _));
        }

        public static void TwoStructsCannotShareAName()
        {
            using World world = NewWorld();
            Entity entity = world.Spawn(new Position());
            Fails(Status.Exists, "OtherPosition", () => world.Register<OtherPosition>());
            Fails(Status.Exists, "OtherPosition", () => world.Get<OtherPosition>(entity));
        }

        public static void ABorrowedWorldTakesStructsThatFitAndNoOthers()
        {
            using World owner = NewWorld();
            Entity entity = owner.Spawn(new Position(3, 4));
            using (World borrowed = World.Borrow(owner.Handle))
            {
                Equal(4f, borrowed.Get<OtherPosition>(entity).Y);
                Fails(Status.Type, "does not fit", () => borrowed.Set(entity, new WidePosition()));
            }
            True(owner.IsAlive(entity));
            Fails(Status.Handle, "12345", () => World.Borrow(12345));
        }

        public static void OnlyEventsRegisterAfterInitialize()
        {
            using World world = NewWorld();
            Fails(Status.Type, "Register<Late>()", () => world.Spawn(new Late()));
            Fails(Status.State, "Late", () => world.Register<Late>());
            using Reader<LateEvent> reader = world.Reader<LateEvent>();
            world.Send(new LateEvent { Value = 3 });
            Equal(3, reader.Read().At(0).Value);
        }

        public static void StringsAndListsBelongToTheWorld()
        {
            using World world = NewWorld();
            var label = new Label();
            label.Text.Set(world, "wörld\0 道 🙂");
            label.Marks.Set(world, new[] { 1, 2, 3 });
            Entity entity = world.Spawn(label);
            world.Release(ref label);
            Entity copy = world.CloneEntity(entity);
            ref WorldList<int> marks = ref world.Mut<Label>(entity).Marks;
            marks.Insert(world, 0, 9);
            marks.RemoveAt(world, 1);
            marks.AddRange(world, new[] { 4, 5 });
            marks.SwapRemoveAt(world, 1);
            marks.Mut(world)[0]++;
            Same(marks.Items(world).ToArray(), 10, 5, 3, 4);
            Same(world.Get<Label>(copy).Marks.Items(world).ToArray(), 1, 2, 3);
            Equal("wörld\0 道 🙂", world.Get<Label>(copy).Text.Get(world));
            Equal("", label.Text.Get(world));
            Fails(Status.Range, "", () => world.Mut<Label>(entity).Marks.RemoveAt(world, 9));
            Throws<ArgumentException>("", () => world.Mut<Label>(entity).Text.Set(world, "\ud800"));
            Throws<ArgumentException>("NUL", () => world.FindType("Label\0"));
            Entity plain = world.Spawn();
            world.Add<Label>(plain);
            Equal("nameless", world.Get<Label>(plain).Text.Get(world));
            world.Validate();
        }
    }
}
