// A world as a value: save and load, a delta for a client, and a rollback.
using System;

namespace Worldbit.Examples
{
    internal static class Rollback
    {
        public static void Run()
        {
            using World server = new World().RegisterAll<Position>().Initialize();
            using World client = new World().RegisterAll<Position>().Initialize();
            Entity ship = server.Spawn(new Position());
            client.Load(server.Save());

            using Checkpoint confirmed = server.Checkpoint();
            server.Mut<Position>(ship).X = 3;
            Console.WriteLine($"they differ in {server.Compare(client)?.Field}");
            client.Apply(server.Diff(confirmed));
            Console.WriteLine($"in step: {client.Hash() == server.Hash()}");

            server.Restore(confirmed);
            Console.WriteLine($"rolled back to {server.Get<Position>(ship).X}");
        }
    }
}

// Output:
// they differ in X
// in step: True
// rolled back to 0
