// Runs every public static method of the classes named *Tests, or those whose names hold one of the arguments.
// After a first argument --except, it runs all the others instead.
using System;
using System.Linq;
using System.Reflection;
using System.Threading;

namespace Worldbit.Tests
{
    /// <summary>
    /// Only for Mono with its JIT: .NET has one app domain and aborts no thread, and ahead-of-time code cannot
    /// be unloaded.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class NeedsAppDomainsAttribute : Attribute { }

    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Length == 2 && arguments[0] == "--guest")
            {
                return LifetimeTests.LiveAsGuest(ulong.Parse(arguments[1], null));
            }
            if (arguments.Length == 1 && arguments[0] == "--exit")
            {
                return CallbackTests.ExitInsideASystem();
            }
            if (arguments.Length == 2 && arguments[0] == "--save-until-interrupted")
            {
                return CallbackTests.SaveUntilInterrupted(arguments[1]);
            }
            bool domains = Environment.GetEnvironmentVariable("WB_TEST_APP_DOMAINS") != null;
            bool except = arguments.Length == 0 || arguments[0] == "--except";
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => arguments.Any(NameOf(test).Contains) != except)
                .Where(test => domains || !test.IsDefined(typeof(NeedsAppDomainsAttribute)))
                .ToArray();
            int failed = tests.Count(test => !PassesOnANewThread(test));
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }

        private static string NameOf(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        // Under Wine 8, some exceptions leave a stale handler on their thread, which a later test would die of.
        private static bool PassesOnANewThread(MethodInfo test)
        {
            bool passes = false;
            var thread = new Thread(() => passes = Passes(test));
            thread.Start();
            thread.Join();
            return passes;
        }

        private static bool Passes(MethodInfo test)
        {
            try
            {
                ((Action)test.CreateDelegate(typeof(Action)))();
                Console.WriteLine($"ok {NameOf(test)}");
                return true;
            }
            catch (Exception exception)
            {
                Console.WriteLine($"FAILED {NameOf(test)}: {exception}");
                return false;
            }
        }
    }
}
