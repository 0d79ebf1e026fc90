// Reflected methods and native functions, between C# and the C side module relay.c.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using Worldbit.Tests.Game;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static unsafe class MethodTests
    {
        internal struct Bank : IResource
        {
            public long Balance;

            [Reflected("Adds to the balance.")]
            public long Deposit(int amount, int times = 1) => Balance += (long)amount * times;

            [Reflected(ReadOnly = true)]
            public static string Greet(string name = "stranger") => $"hello, {name}";

            [Reflected]
            public static void Refuse() => Planted.Throw();
        }

        internal struct Unreflectable : IResource
        {
            [Reflected]
            public static void Take(List<int> numbers) => numbers.Clear();
        }

        private static string Relay => Environment.GetEnvironmentVariable("WB_TEST_RELAY");

        public static void CSharpCallsTheMethodsOfACPlugin()
        {
            using App app = new App().LoadPlugin(Relay);
            ReflectedResource relay = app.Resource("Relay");
            Vector2[] points = { new Vector2(1, 2), new Vector2(3, 4) };
            relay.Call("Stretch", points, 10);
            relay.Call("stretch", points);
            Equal(new Vector2(60, 80), points[1]);
            Equal("stretch(f32[] numbers, f32 factor)", relay.Methods[0].ToString());
            Fails(Status.Missing, "stretch", () => relay.Call("squash"));
            Fails(Status.Argument, "3 arguments", () => relay.Call("stretch", points, 1, 2));
            Throws<WorldbitException>("factor", () => relay.Call("stretch", points, "ten"));
        }

        public static void ACPluginCallsCSharpMethods()
        {
            using App app = new App().LoadPlugin(Relay).Register(typeof(Bank)).DefineResource<Bank>();
            ReflectedResource relay = app.Resource("Relay");
            Equal((40L, "hello, C"), relay.Call<long, string>("visit_bank", 40));
            Equal(42.0, relay.Call<double>("visit_bank", (byte)2));
            Equal(42L, app.Resource<Bank>().Balance);
            Throws<WorldbitException>("amount", () => relay.Call("visit_bank", 1L << 40));
            Fails(Status.Type, "balance", () => relay.Call<string>("visit_bank", 1));
            Rethrows(() => relay.Call("call_bank", "refuse"));
        }

        public static void EveryKindOfValueCrossesBothWays()
        {
            using App app = NewApp().Register(typeof(Bank)).DefineResource<Bank>(typeof(Vault));
            ReflectedResource bank = app.Resource("Bank");
            Fails(Status.Missing, "InsertResource<Bank>", () => bank.Call("SpawnAt", new Vector3(), Mood.Calm));
            app.InsertResource<Bank>(live: new Vault());
            (Entity entity, Vector3 doubled) =
                bank.Call<Entity, Vector3>("spawn_at", new Vector3(1, 2, 3), Mood.Afraid);
            Equal((Mood.Afraid, new Vector3(2, 4, 6)), (app.World.Get<Mixed>(entity).Mood, doubled));
            True(bank.Call<bool>("holds", entity, typeof(Mixed)));
            int[] numbers = { 1, 2, 3 };
            Same(bank.Call<double[]>("negate", numbers), 0.5, 1, 1.5);
            Same(numbers, -1, -2, -3);
            Same(bank.Call<double[]>("negate", Array.Empty<int>()));
            Equal(("hello, stranger", "hello, 道"), (bank.Call<string>("greet"), bank.Call<string>("greet", "道")));
            Equal("Adds to the balance.", bank.Methods.Single(method => method.Name == "deposit").Doc);
            Fails(Status.Descriptor, "Take", () => app.Register(typeof(Unreflectable)).DefineResource<Unreflectable>());
        }

        public static void InvokeTakesArgumentsInPlace()
        {
            using App app = new App().Register(typeof(Bank)).DefineResource<Bank>();
            long amount = 6, balance = 0;
            TypeId integer = app.World.TypeOf<long>(Category.Scalar);
            app.Resource("Bank").Invoke(
                "deposit", new[] { new Argument(integer, &amount), Argument.None, new Argument(integer, &balance) });
            Equal(6L, balance);
        }

        public static void ANativeFunctionIsASystem()
        {
            using App app = NewApp(new AppConfig { World = new WorldConfig { Threads = 2 } }).LoadPlugin(Relay);
            Entity[] ids = Populate(app.World, 10_000);
            var move = new IntPtr(app.Resource("Relay").Call<long>("mover"));
            app.AddNativeSystem(Schedule.Update, "move", move, Filter.All.Mut<Position>().Read<Velocity>(),
                new[] { typeof(Time) }, parallel: true);
            app.Update(0.125);
            True(ids.All(id => app.World.Get<Position>(id).Y == 0.25f));
        }

        private sealed class Vault
        {
            private readonly double _half = 0.5;
            private readonly float _twice = 2;

            [Reflected]
            public Entity SpawnAt(App app, in Vector3 spot, Mood mood, out Vector3 doubled)
            {
                doubled = spot * _twice;
                return app.World.Spawn(new Mixed { Spot = spot, Mood = mood });
            }

            [Reflected]
            public static bool Holds(Entity entity, TypeId type, App app) => app.World.Has(entity, type);

            [Reflected]
            public double[] Negate([In, Out] int[] numbers)
            {
                double[] halves = Array.ConvertAll(numbers, number => number * _half);
                Array.ConvertAll(numbers, number => -number).CopyTo(numbers, 0);
                return halves;
            }
        }
    }
}
