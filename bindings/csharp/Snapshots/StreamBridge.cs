// The library's read and write callbacks over a System.IO.Stream.
using System;
using System.IO;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit.Snapshots
{
    internal sealed unsafe class StreamBridge
    {
        private const int MaxPiece = 1 << 30;

        private static readonly WriteFunction WriteDelegate = OnWrite;
        private static readonly ReadFunction ReadDelegate = OnRead;
        public static readonly IntPtr Write = Marshal.GetFunctionPointerForDelegate(WriteDelegate);
        public static readonly IntPtr Read = Marshal.GetFunctionPointerForDelegate(ReadDelegate);

        private readonly Stream _stream;
        private ExceptionDispatchInfo? _failure;

        public StreamBridge(Stream stream, Arena arena)
        {
            _stream = stream ?? throw new ArgumentNullException(nameof(stream));
            User = arena.Hold(this);
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int WriteFunction(void* user, byte* data, ulong size);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int ReadFunction(void* user, byte* data, ulong capacity, ulong* size);

        public void* User { get; }

        /// <summary>Throws what the stream threw, or else passes on the status.</summary>
        public int Ended(int status)
        {
            WorldbitException.Rethrow(_failure);
            return status;
        }

        [MonoPInvokeCallback(typeof(WriteFunction))]
        private static int OnWrite(void* user, byte* data, ulong size)
        {
            var bridge = (StreamBridge)Arena.Held(user);
            try
            {
                for (ulong done = 0; done < size; done += MaxPiece)
                {
                    bridge._stream.Write(new ReadOnlySpan<byte>(data + done, (int)Math.Min(size - done, MaxPiece)));
                }
                return WB_OK;
            }
            catch (Exception exception)
            {
                return bridge.Fail(exception);
            }
        }

        [MonoPInvokeCallback(typeof(ReadFunction))]
        private static int OnRead(void* user, byte* data, ulong capacity, ulong* size)
        {
            var bridge = (StreamBridge)Arena.Held(user);
            try
            {
                *size = (ulong)bridge._stream.Read(new Span<byte>(data, (int)Math.Min(capacity, MaxPiece)));
                return WB_OK;
            }
            catch (Exception exception)
            {
                return bridge.Fail(exception);
            }
        }

        private int Fail(Exception exception)
        {
            _failure ??= ExceptionDispatchInfo.Capture(exception);
            return WorldbitException.Report(exception);
        }
    }
}
