// Runs one example by name. Each ends in the output that it gives.
using System;
using System.Collections.Generic;

namespace Worldbit.Examples
{
    internal static class Program
    {
        private static readonly Dictionary<string, Action> Examples = new Dictionary<string, Action>
        {
            ["Movement"] = Movement.Run,
            ["Observers"] = Observers.Run,
            ["Rollback"] = Rollback.Run,
            ["Jobs"] = Jobs.Run,
            ["Game"] = Game.Run,
        };

        private static int Main(string[] arguments)
        {
            if (arguments.Length != 1 || !Examples.TryGetValue(arguments[0], out Action? example))
            {
                Console.Error.WriteLine($"Name one example: {string.Join(", ", Examples.Keys)}");
                return 2;
            }
            example();
            return 0;
        }
    }
}
