// The batches of a frozen world, handed to the host's own threads.
using System;
using System.Threading.Tasks;

namespace Worldbit.Examples
{
    internal static class Jobs
    {
        public static void Run()
        {
            using World world = new World().RegisterAll<Position>().Initialize();
            var entities = new Entity[100_000];
            world.SpawnMany<Position, Velocity>(entities, default, new[] { new Velocity { X = 2 } });

            using (var batches = world.Query<Position, Velocity>().Collect())
            using (world.Freeze())
            {
                Parallel.For(0, batches.Count, index =>
                {
                    var (p, v) = batches[index];
                    for (int i = 0; i < p.Count; i++)
                    {
                        p.Ref(i).X += v[i].X;
                    }
                });
            }
            Console.WriteLine($"the last is at {world.Get<Position>(entities[^1]).X}");
        }
    }
}

// Output:
// the last is at 2
