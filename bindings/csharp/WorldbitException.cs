// The library's statuses, and the exception that carries one.
using System;
using System.Runtime.ExceptionServices;
using System.Threading;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>Why a call failed.</summary>
    public enum Status
    {
        /// <summary>It did not.</summary>
        Ok = WB_OK,
        /// <summary>An observer, hook or other callback failed after the change.</summary>
        PartialCallback = WB_PARTIAL_CALLBACK,
        /// <summary>Changes made by observers failed, or ran away and were stopped.</summary>
        PartialCascade = WB_PARTIAL_CASCADE,
        /// <summary>Some commands of a buffer failed; the others were applied.</summary>
        PartialCommands = WB_PARTIAL_COMMANDS,
        /// <summary>A travel failed; the frame ran in the world that it began in.</summary>
        PartialTravel = WB_PARTIAL_TRAVEL,
        /// <summary>Some files of a bake failed; the others were baked.</summary>
        PartialFiles = WB_PARTIAL_FILES,
        /// <summary>A value that makes no sense.</summary>
        Argument = WB_ERROR_ARGUMENT,
        /// <summary>A null, stale or foreign handle or token, or one of another sort.</summary>
        Handle = WB_ERROR_HANDLE,
        /// <summary>Not allowed at this point of the object's life.</summary>
        State = WB_ERROR_STATE,
        /// <summary>Not allowed inside this callback, during this loop, or while frozen.</summary>
        Busy = WB_ERROR_BUSY,
        /// <summary>Memory ran out.</summary>
        Memory = WB_ERROR_MEMORY,
        /// <summary>The entity was destroyed, or never existed.</summary>
        Dead = WB_ERROR_DEAD,
        /// <summary>The entity exists, but its data is not in memory.</summary>
        Unloaded = WB_ERROR_UNLOADED,
        /// <summary>The type is unknown, or of the wrong category for this call.</summary>
        Type = WB_ERROR_TYPE,
        /// <summary>A descriptor is malformed.</summary>
        Descriptor = WB_ERROR_DESCRIPTOR,
        /// <summary>The name, id, cluster or chunk is taken.</summary>
        Exists = WB_ERROR_EXISTS,
        /// <summary>No such component, field, cluster, chunk or other named thing.</summary>
        Missing = WB_ERROR_MISSING,
        /// <summary>An index is out of bounds, or a value does not fit its field.</summary>
        Range = WB_ERROR_RANGE,
        /// <summary>No free slot or chunk, or another named limit was reached.</summary>
        Full = WB_ERROR_FULL,
        /// <summary>The chunk's owner does not allow this way of creating an entity.</summary>
        Owner = WB_ERROR_OWNER,
        /// <summary>The change would make a forbidden cycle.</summary>
        Cycle = WB_ERROR_CYCLE,
        /// <summary>A callback failed.</summary>
        Callback = WB_ERROR_CALLBACK,
        /// <summary>A file or stream could not be read or written.</summary>
        Io = WB_ERROR_IO,
        /// <summary>Stored data is truncated, damaged or inconsistent.</summary>
        Corrupt = WB_ERROR_CORRUPT,
        /// <summary>The data or module needs a newer library.</summary>
        Version = WB_ERROR_VERSION,
        /// <summary>A stored value cannot be converted to the registered type.</summary>
        Migration = WB_ERROR_MIGRATION,
        /// <summary>The delta, checkpoint or commands were made for another state.</summary>
        Mismatch = WB_ERROR_MISMATCH,
    }

    /// <summary>A failure that the library reports. The message names the object, the cause and the way out.</summary>
    public sealed class WorldbitException : Exception
    {
        /// <summary>Makes an exception with a status and a message.</summary>
        public WorldbitException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }

        /// <summary>True if the change stood and something after it failed. Otherwise nothing changed.</summary>
        public bool IsPartial => Status > Status.Ok;

        /// <summary>Tells the library why a callback failed, and gives the status for it to return.</summary>
        internal static unsafe int Report(Exception exception)
        {
            if (exception is ThreadAbortException)
            {
                // Mono would go on unwinding, through the library. Rethrow aborts again once that has returned.
                Thread.ResetAbort();
            }
            fixed (byte* message = Utf8.Lenient($"{exception.GetType().Name}: {MessageOf(exception)}"))
            {
                return wb_fail(WB_ERROR_CALLBACK, message);
            }
        }

        /// <summary>Throws a callback's exception from the call that set it off.</summary>
        internal static void Rethrow(ExceptionDispatchInfo? failure)
        {
            if (failure?.SourceException is ThreadAbortException)
            {
                Thread.CurrentThread.Abort();
            }
            failure?.Throw();
        }

        internal static unsafe void Check(int status)
        {
            if (status != WB_OK)
            {
                throw new WorldbitException((Status)status, Utf8.Decode(wb_last_error()));
            }
        }

        // It is the user's code, and nothing may be thrown here.
        private static string MessageOf(Exception exception)
        {
            try
            {
                return exception.Message;
            }
            catch (Exception)
            {
                return "its Message throws";
            }
        }
    }
}
