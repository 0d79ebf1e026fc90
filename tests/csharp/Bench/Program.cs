// Times the C# rows of the benchmark on the runtime that it is started with, and prints one "name value" a line.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using static System.FormattableString;

namespace Worldbit.Bench
{
    public struct Position : IComponent { public float X, Y; }
    public struct Velocity : IComponent { public float X, Y; }
    public struct Health : IComponent { public int Hp, Max; }
    public struct Burning : IComponent { public int Damage, Ticks; }
    public struct Enemy : ITag { }

    internal static class Program
    {
        public const int Entities = 100_000;

        private static readonly int ThreadCpuClock = RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? 16 : 3;

        public static void Move(Span<Position> positions, Span<Velocity> velocities)
        {
            for (int i = 0; i < positions.Length; i++)
            {
                ref Position p = ref positions[i];
                ref readonly Velocity v = ref velocities[i];
                p.X += v.X * 0.016f;
                p.Y += v.Y * 0.016f;
            }
        }

        private static void Main()
        {
            TimeIteration();
            // The first run lets a tiered JIT finish.
            TimeFrame(print: false);
            TimeFrame(print: true);
        }

        private static void TimeIteration()
        {
            using World world = new World().RegisterAll<Position>().Initialize();
            var ids = new Entity[Entities];
            var positions = new Position[Entities];
            Velocity[] velocities = Enumerable.Repeat(new Velocity { X = 1, Y = 2 }, Entities).ToArray();
            world.SpawnMany<Position, Velocity>(ids, positions, velocities);
            (string Name, Action Pass)[] loops =
            {
                ("arrays", () => MoveArrays(positions, velocities)),
                ("batches", () => MoveBatches(world)),
                ("spans", () => Move(positions, velocities)),
                ("rows", () => MoveRows(world)),
            };
            double[] best = Array.ConvertAll(loops, _ => double.MaxValue);
            for (int round = 0; round < 600; round++)
            {
                for (int i = 0; i < loops.Length; i++)
                {
                    best[i] = Math.Min(best[i], CpuNanoseconds(loops[i].Pass) / Entities);
                }
            }
            if (ids.Where((id, i) => !world.Get<Position>(id).Equals(positions[i])).Any())
            {
                throw new InvalidOperationException("the world and the arrays did different work");
            }
            for (int i = 0; i < loops.Length; i++)
            {
                Print(loops[i].Name, best[i]);
            }
        }

        private static void MoveArrays(Position[] positions, Velocity[] velocities)
        {
            for (int i = 0; i < positions.Length; i++)
            {
                ref Position p = ref positions[i];
                ref readonly Velocity v = ref velocities[i];
                p.X += v.X * 0.016f;
                p.Y += v.Y * 0.016f;
            }
        }

        private static void MoveBatches(World world)
        {
            foreach (var (p, v) in world.Query<Position, Velocity>().Batches())
            {
                Move(p.Span, v.Span);
            }
        }

        private static void MoveRows(World world)
        {
            foreach (var (p, v) in world.Query<Position, Velocity>())
            {
                ref Position position = ref p.Ref;
                ref readonly Velocity velocity = ref v.Value;
                position.X += velocity.X * 0.016f;
                position.Y += velocity.Y * 0.016f;
            }
        }

        private static void TimeFrame(bool print)
        {
            const int Frames = 240, WarmUp = 60, Window = 20;
            using var game = new Frame();
            Action frame = game.Run;
            var times = new List<double>(Frames);
            long allocated = 0;
            for (int i = 0; i < Frames; i++)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                times.Add(CpuNanoseconds(frame) / 1e6);
                allocated += i < WarmUp ? 0 : GC.GetAllocatedBytesForCurrentThread() - before;
            }
            if (game.Total != Frame.ExpectedTotal)
            {
                throw new InvalidOperationException($"the frames add up to {game.Total}, not to {Frame.ExpectedTotal}");
            }
            times.RemoveRange(0, WarmUp);
            if (print)
            {
                Print("frame",
                    Enumerable.Range(0, times.Count / Window).Min(i => times.GetRange(i * Window, Window).Average()));
                times.Sort();
                Print("median", times[times.Count / 2]);
                Print("p99", times[(((times.Count * 99) + 99) / 100) - 1]);
                Print("allocated", (double)allocated / times.Count);
            }
        }

        private static void Print(string name, double value) => Console.WriteLine(Invariant($"{name} {value}"));

        // The C benchmark reads the same clock.
        private static unsafe double CpuNanoseconds(Action work)
        {
            nint* times = stackalloc nint[4];
            _ = clock_gettime(ThreadCpuClock, times);
            work();
            _ = clock_gettime(ThreadCpuClock, times + 2);
            return ((times[2] - times[0]) * 1e9) + (times[3] - times[1]);
        }

        [DllImport("libc")]
        private static extern unsafe int clock_gettime(int clock, nint* time);
    }
}
