// Assertions, and the world and app that most tests start from.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Worldbit.Tests.Game;

namespace Worldbit.Tests
{
    internal static class Expect
    {
        public static World NewWorld(WorldConfig? config = null) =>
            new World(config).RegisterAll<MainWorld>().Initialize();

        public static App NewApp(AppConfig? config = null) => new App(config).RegisterAll(typeof(MainWorld).Assembly);

        /// <summary>Entity i is at (i, 0), and moves by (1, 2).</summary>
        public static Entity[] Populate(World world, int count) =>
            Enumerable.Range(0, count).Select(i => world.Spawn(new Position(i, 0), new Velocity(1, 2))).ToArray();

        /// <summary>Debian's Mono lacks the ReadOnlySpan indexer that netstandard2.1 declares.</summary>
        public static T At<T>(this ReadOnlySpan<T> items, int index) =>
            MemoryMarshal.GetReference(items.Slice(index, 1));

        public static void True(bool condition) => Equal(true, condition);

        public static void False(bool condition) => Equal(false, condition);

        public static void Equal<T>(T expected, T actual)
        {
            if (!Equals(expected, actual))
            {
                throw new InvalidOperationException($"expected {expected}, got {actual}");
            }
        }

        public static void Same<T>(IEnumerable<T> actual, params T[] expected) =>
            Equal(string.Join(", ", expected), string.Join(", ", actual));

        public static void Holds(string text, string part) => Equal(part, text.Contains(part) ? part : text);

        public static T Throws<T>(string culprit, Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                Holds(exception.Message, culprit);
                return exception;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name} about {culprit}");
        }

        public static void Fails(Status status, string culprit, Action action) =>
            Equal(status, Throws<WorldbitException>(culprit, action).Status);

        /// <summary>
        /// Expects the exception of <see cref="Planted.Throw"/>, with the stack trace from where it was thrown.
        /// </summary>
        public static void Rethrows(Action action) =>
            Holds(Throws<Planted>("planted", action).StackTrace, "Planted.Throw");
    }

    internal sealed class Planted : Exception
    {
        public Planted(string message) : base(message) { }

        [MethodImpl(MethodImplOptions.NoInlining)]
        public static void Throw(string detail = "") => throw new Planted($"planted {detail}");
    }
}
