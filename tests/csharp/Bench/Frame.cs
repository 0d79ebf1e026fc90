// The frame workload of tests/bench/frame.hpp: churn, one call at a time, and then six systems.
using System;

namespace Worldbit.Bench
{
    internal sealed class Frame : IDisposable
    {
        public const long ExpectedTotal = 1219697118;

        private readonly World _world = new World().RegisterAll<Position>().Initialize();
        private readonly Entity[] _ids = new Entity[Program.Entities];
        private ulong _random = 1;

        public Frame()
        {
            for (uint i = 0; i < _ids.Length; i++)
            {
                Spawn(i);
                if ((Draw() & 1) != 0)
                {
                    Toggle(_ids[i]);
                }
            }
        }

        public long Total { get; private set; }

        public void Run()
        {
            for (int n = 0; n < 2000; n++)
            {
                uint i = Draw() % Program.Entities;
                _world.Destroy(_ids[i]);
                Spawn(i);
            }
            for (int n = 0; n < 10_000; n++)
            {
                Toggle(_ids[Draw() % Program.Entities]);
            }
            RunSystems();
        }

        public void Dispose() => _world.Dispose();

        private static void Wrap(Span<Position> positions)
        {
            foreach (ref Position p in positions)
            {
                if (p.X > 1000)
                {
                    p.X -= 1000;
                }
                if (p.Y > 1000)
                {
                    p.Y -= 1000;
                }
            }
        }

        private static void Heal(Span<Health> healths)
        {
            foreach (ref Health health in healths)
            {
                // The minimum of Hp + 1 and Max, without the branch that neither JIT removes from a loop.
                int excess = health.Hp + 1 - health.Max;
                health.Hp = health.Max + (excess & (excess >> 31));
            }
        }

        private static void Burn(Column<Health> healths, Column<Burning> fires)
        {
            for (int i = 0; i < healths.Count; i++)
            {
                ref Burning fire = ref fires.Ref(i);
                healths.Ref(i).Hp -= fire.Damage;
                fire.Ticks++;
            }
        }

        private static void Slow(Column<Velocity> velocities)
        {
            for (int i = 0; i < velocities.Count; i++)
            {
                ref Velocity v = ref velocities.Ref(i);
                v.X *= 0.999f;
                v.Y *= 0.999f;
            }
        }

        private static long Sum(Column<Health> healths)
        {
            long sum = 0;
            for (int i = 0; i < healths.Count; i++)
            {
                sum += healths[i].Hp;
            }
            return sum;
        }

        private void RunSystems()
        {
            foreach (var (p, v) in _world.Query<Position, Velocity>().Batches())
            {
                Program.Move(p.Span, v.Span);
            }
            foreach (var batch in _world.Query<Position>().Batches())
            {
                Wrap(batch.Item1.Span);
            }
            foreach (var batch in _world.Query<Health>().Batches())
            {
                Heal(batch.Item1.Span);
            }
            foreach (var (healths, fires) in _world.Query<Health, Burning>().Batches(BatchMode.Direct))
            {
                Burn(healths, fires);
            }
            foreach (var batch in _world.Query<Velocity>().With<Enemy>().Batches(BatchMode.Direct))
            {
                Slow(batch.Item1);
            }
            foreach (var batch in _world.Query<Health>().Without<Burning>().Batches(BatchMode.Direct))
            {
                Total += Sum(batch.Item1);
            }
        }

        private void Spawn(uint i)
        {
            var (p, v, health) =
                (new Position { X = i % 1000 }, new Velocity { X = 1, Y = 2 }, new Health { Hp = 100, Max = 100 });
            _ids[i] = i % 2 == 1 ? _world.Spawn(p, v, health, new Enemy()) : _world.Spawn(p, v, health);
        }

        private void Toggle(Entity entity)
        {
            if (_world.Has<Burning>(entity))
            {
                _world.Remove<Burning>(entity);
            }
            else
            {
                _world.Add(entity, new Burning { Damage = 2 });
            }
        }

        // The top half of splitmix64.
        private uint Draw()
        {
            ulong z = _random += 0x9E3779B97F4A7C15;
            z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
            z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
            return (uint)((z ^ (z >> 31)) >> 32);
        }
    }
}
