// One call's stay inside a realm's gate, and the checks of what the library answered.
using System.Runtime.CompilerServices;
using static Worldbit.Native.Abi;

namespace Worldbit.Native
{
    /// <summary>The default value is a read of a frozen world, which needs no gate.</summary>
    internal readonly ref struct Call
    {
        private readonly Realm? _realm;

        public Call(Realm realm) => _realm = realm;

        /// <summary>Throws what a callback threw during the call, or else what the status stands for.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Check(int status)
        {
            if (_realm != null)
            {
                _realm.Check(status);
            }
            else
            {
                WorldbitException.Check(status);
            }
        }

        /// <summary>False for the one status that a "try" form expects.</summary>
        public bool Try(int status, int expected)
        {
            Check(status == expected ? WB_OK : status);
            return status != expected;
        }

        /// <summary>A getter's result; a zero is checked against the last status.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ulong Answer(ulong result)
        {
            if (result == 0)
            {
                Check(wb_last_status());
            }
            return result;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public unsafe void* Answer(void* result) => (void*)Answer((ulong)result);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Dispose() => _realm?.Exit();
    }
}
