// The scenario of tests/languages/README.md, in C#.
using System;
using static System.FormattableString;

namespace Worldbit.Scenario
{
    public enum Mood : byte { Calm, Angry, Afraid = 5 }

    public struct Vec2
    {
        public float X, Y;

        public Vec2(float x, float y) => (X, Y) = (x, y);
    }

    public struct Body : IComponent { public Vec2 Position, Velocity; }

    public unsafe struct Unit : IComponent
    {
        public WorldString Name;
        public Mood Mood;
        public bool Leader;
        public int Level;
        public long Coins;
        public Entity Rival;
        public fixed short Slots[3];
    }

    public struct Route : IComponent
    {
        public WorldList<Vec2> Stops;
        public WorldList<WorldString> Notes;
    }

    public struct Enemy : ITag { }
    public struct Scout : IEntityKind { }
    public struct Targets : IRelation { }
    public struct Knows : IManyRelation { }

    public struct Tally : IResource
    {
        public static readonly ResourceConfig<Tally> Config = new ResourceConfig<Tally> { WorldScope = true };

        public long Total;
        public WorldString Last;
    }

    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Length == 1 && arguments[0] == "names")
            {
                Console.WriteLine(string.Join("\n", Names.List()));
                return 0;
            }
            if (arguments.Length != 2 || arguments[0] is not ("run" or "load" or "plugin"))
            {
                Console.Error.WriteLine("usage: Scenario run FILE | load FILE | plugin MODULE | names");
                return 2;
            }
            Console.OutputEncoding = new System.Text.UTF8Encoding(false);
            if (arguments[0] == "plugin")
            {
                CallPlugin(arguments[1]);
                return 0;
            }
            using World world = new World(new WorldConfig { Seed = 42 }).RegisterAll<Body>().Initialize();
            if (arguments[0] == "run")
            {
                Populate(world);
                Play(world, 20);
                world.Save(arguments[1]);
            }
            else
            {
                world.Load(arguments[1]);
                Console.WriteLine($"{world.Hash():x16}");
                Play(world, 5);
            }
            Console.WriteLine($"{world.Hash():x16}");
            return 0;
        }

        private static int Draw(this World world, int limit) => (int)((world.Random(7) >> 32) % (ulong)limit);

        private static unsafe void Populate(World world)
        {
            world.RegisterCluster(1).RegisterCluster(2);
            Mood[] moods = { Mood.Calm, Mood.Angry, Mood.Afraid };
            var e = new Entity[200];
            for (int i = 0; i < e.Length; i++)
            {
                int x = world.Draw(100), y = world.Draw(100);
                var unit = new Unit
                {
                    Mood = moods[i % 3],
                    Leader = i % 10 == 0,
                    Level = i,
                    Coins = i * 1_000_000_000_000,
                };
                (unit.Rival, unit.Slots[0], unit.Slots[1], unit.Slots[2]) =
                    (i > 0 ? e[i - 1] : default, (short)i, (short)-i, 7);
                var place = new Place { Cluster = i % 3, Kind = i % 5 == 0 ? world.Kind<Scout>() : default };
                e[i] = world.Spawn(
                    place, new Body { Position = new Vec2(x, y), Velocity = new Vec2((i % 7) - 3, 0.5f) }, unit);
                world.Mut<Unit>(e[i]).Name.Set(world, $"unité {i}");
                if (i % 2 == 1)
                {
                    world.Add<Enemy>(e[i]);
                }
                if (i % 4 == 0)
                {
                    SetRoute(world, e[i], x, y, $"道 {i}");
                }
                if (i > 0)
                {
                    world.Link<Targets>(e[i], e[world.Draw(i)]);
                    world.Link<Knows>(e[i], e[world.Draw(i)]);
                    world.Link<Knows>(e[i], e[world.Draw(i)]);
                }
                if (i % 8 == 7)
                {
                    world.Link<ChildOf>(e[i], e[i - 1]);
                }
            }
        }

        private static void SetRoute(World world, Entity entity, int x, int y, string note)
        {
            var route = new Route();
            route.Stops.Set(world, new[] { new Vec2(x, y), new Vec2(y, x) });
            route.Notes.Set(world, new WorldString[2]);
            route.Notes.Mut(world)[0].Set(world, "start");
            route.Notes.Mut(world)[1].Set(world, note);
            world.Set(entity, route);
            world.Release(ref route);
        }

        private static void Play(World world, int rounds)
        {
            for (int round = 0; round < rounds; round++)
            {
                foreach (var row in world.Query<Body>())
                {
                    ref Body body = ref row.Item1.Ref;
                    body.Position = new Vec2(
                        body.Position.X + (body.Velocity.X * 0.25f), body.Position.Y + (body.Velocity.Y * 0.25f));
                }
                Churn(world, world.Query<Unit>().Entities());
            }
        }

        private static void Churn(World world, Entity[] all)
        {
            Entity a = all[world.Draw(all.Length)], b = all[world.Draw(all.Length)], c = all[world.Draw(all.Length)];
            ref Unit unit = ref world.Mut<Unit>(a);
            string name = unit.Name.Get(world) + "+";
            unit.Name.Set(world, name);
            (unit.Level, unit.Mood) = (unit.Level + 1, Mood.Afraid);
            world.Add<Route>(b);
            world.Mut<Route>(b).Stops.Add(world, world.Get<Body>(b).Position);
            if (world.Has<Enemy>(c))
            {
                world.Remove<Enemy>(c);
            }
            else
            {
                world.Add<Enemy>(c);
            }
            foreach (var row in world.Query<Unit>().With<Enemy>())
            {
                world.MutResource<Tally>().Total += row.Item1.Value.Level;
            }
            world.MutResource<Tally>().Last.Set(world, name);
            world.Destroy(all[world.Draw(all.Length)]);
            Entity recruit = world.Spawn(new Place { Cluster = world.Draw(3) }, new Body(), new Unit { Rival = a });
            world.Mut<Unit>(recruit).Name.Set(world, "recruit");
        }

        private static void CallPlugin(string module)
        {
            using App app = new App().LoadPlugin(module);
            ReflectedResource abacus = app.Resource("Abacus");
            abacus.Call("add", 40);
            Console.WriteLine($"add {abacus.Call<long>("add", 2)}");
            Console.WriteLine($"greet {abacus.Call<string>("greet", "wörld")}");
            Vec2 scaled = abacus.Call<Vec2>("scale", new Vec2(1.5f, -2));
            Console.WriteLine(Invariant($"scale {scaled.X:F1} {scaled.Y:F1}"));
            double[] numbers = { 1, 2, 3.5 };
            Console.WriteLine(Invariant($"sum {abacus.Call<double>("sum", numbers):F1}"));
            Console.WriteLine($"squares {string.Join(" ", abacus.Call<int[]>("squares", 4))}");
            try
            {
                Console.WriteLine($"divide {abacus.Call<int>("divide", 1, 0)}");
            }
            catch (WorldbitException exception)
            {
                Console.WriteLine($"divide failed: {exception.Message}");
            }
        }
    }
}
