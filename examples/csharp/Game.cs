// An app: a plugin, systems, a resource whose method every language can call, and a travel that the score survives.
using System;

namespace Worldbit.Examples
{
    public struct Score : IResource
    {
        public long Points;

        [Reflected("Adds points, and returns the total.")]
        public long Award(int points) => Points += points;
    }

    internal sealed class RacePlugin : Plugin
    {
        public override void Build(App app) => app
            .RegisterAll(typeof(Score).Assembly)
            .DefineResource<Score>()
            .AddSystem<Query<Position, Velocity>, Res<Time>>(Schedule.FixedUpdate, Move)
            .AddSystem<Query<Position>, ResMut<Score>, Commands>(
                Schedule.FixedUpdate, Arrive, new SystemOptions { After = { nameof(Move) } });

        private static void Move(Query<Position, Velocity> racers, Res<Time> time)
        {
            foreach (var (p, v) in racers)
            {
                p.Ref.X += v.Value.X * (float)time.Value.Delta;
            }
        }

        private static void Arrive(Query<Position> racers, ResMut<Score> score, Commands commands)
        {
            foreach (var (racer, p) in racers)
            {
                if (p.Value.X >= 10)
                {
                    score.Value.Award(1);
                    commands.Destroy(racer);
                }
            }
        }
    }

    internal static class Game
    {
        public static void Run()
        {
            using App app = new App().AddPlugin(new RacePlugin());
            app.AddLevel("menu", (world, url) => { });
            app.AddLevel("track", (world, url) =>
                world.Spawn(new Position(), new Velocity { X = url.Options.ContainsKey("fast") ? 20 : 1 }));

            app.Travel("track?fast");
            app.Step(60);
            app.Travel("menu");
            app.Update(1 / 60.0);
            Console.WriteLine($"{app.Resource<Score>().Points} point in the {app.Url?.Level}");
            Console.WriteLine($"{app.Resource("Score").Call<long>("award", 10)} with the bonus");
        }
    }
}

// Output:
// 1 point in the menu
// 11 with the bonus
