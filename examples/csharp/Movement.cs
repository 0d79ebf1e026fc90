// Types, entities, and a query by row and by batch.
using System;

namespace Worldbit.Examples
{
    public struct Position : IComponent { public float X, Y; }
    public struct Velocity : IComponent { public float X, Y; }
    public struct Frozen : ITag { }

    internal static class Movement
    {
        public static void Run()
        {
            using var world = new World();
            world.RegisterAll(typeof(Position).Assembly).Initialize();

            Entity ship = world.Spawn(new Position(), new Velocity { X = 1 });
            Entity wreck = world.Spawn(new Position(), new Velocity { X = 1 }, new Frozen());
            world.Mut<Position>(ship).X = 5;

            foreach (var (p, v) in world.Query<Position, Velocity>().Without<Frozen>())
            {
                p.Ref.X += v.Value.X;
            }
            foreach (var batch in world.Query<Position>().Batches())
            {
                foreach (ref Position p in batch.Item1.Span)
                {
                    p.Y += 2;
                }
            }
            Console.WriteLine($"ship at {world.Get<Position>(ship).X}, {world.Get<Position>(ship).Y}");
            Console.WriteLine($"wreck at {world.Get<Position>(wreck).X}, {world.Get<Position>(wreck).Y}");
        }
    }
}

// Output:
// ship at 6, 2
// wreck at 0, 2
