// A custom event, an observer that writes its term, strings, and children that die with their parent.
using System;

namespace Worldbit.Examples
{
    public struct Health : IComponent
    {
        public static readonly ComponentConfig<Health> Config =
            new ComponentConfig<Health> { Default = new Health { Points = 10 } };

        public int Points;
    }

    public struct Name : IComponent { public WorldString Text; }
    public struct Damaged : IEvent { public int Amount; }

    internal static class Observers
    {
        public static void Run()
        {
            using World world = new World().RegisterAll<Health>().Initialize();
            world.Observe<Name>(On.Remove, notice => Console.WriteLine($"{notice.Value.Text.Get(world)} is gone"));
            world.Observe<Damaged>(On.Trigger, notice =>
            {
                Console.WriteLine($"{notice.Mut<Health>().Points -= notice.Value.Amount} points left");
                if (notice.Get<Health>().Points <= 0)
                {
                    world.Destroy(notice.Entity);
                }
            }, Filter.All.Mut<Health>());

            Entity knight = world.Spawn(world.Default<Health>());
            Entity sword = world.Spawn(new Name());
            world.Mut<Name>(sword).Text.Set(world, "the sword");
            world.Link<ChildOf>(sword, knight);

            world.Trigger(knight, new Damaged { Amount = 6 });
            world.Trigger(knight, new Damaged { Amount = 4 });
        }
    }
}

// Output:
// 4 points left
// 0 points left
// the sword is gone
