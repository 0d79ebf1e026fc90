// Event channels, which each reader reads at its own pace.
using System;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>A cursor in the channel of one event type.</summary>
    public sealed unsafe partial class Reader<T> : IDisposable where T : unmanaged, IEvent
    {
        private readonly World _world;
        private readonly bool _owned;
        private readonly bool _hasData;
        private T[] _blanks = Array.Empty<T>();

        internal Reader(World world, ulong handle, bool owned)
        {
            (_world, Handle, _owned) = (world, handle, owned);
            _hasData = world.DescribeType(world.TypeOf<T>(Category.Event)).Size > 0;
        }

        /// <summary>Queues the release of the native reader.</summary>
        ~Reader()
        {
            if (_owned)
            {
                _world.Realm.Abandon(new Orphan(Handle, handle => wb_reader_destroy(handle)));
            }
        }

        /// <summary>
        /// How many events the channel dropped, for lack of room, before the last read could take them.
        /// </summary>
        public long Missed { get; private set; }

        /// <summary>How many events the next read would return.</summary>
        public int Pending
        {
            get
            {
                using Call call = _world.Enter();
                return (int)call.Answer(wb_reader_pending(Handle));
            }
        }

        internal ulong Handle { get; }

        /// <summary>Takes the unread events, oldest first. They are valid until this reader's next read.</summary>
        public ReadOnlySpan<T> Read()
        {
            using Call call = _world.Enter();
            _ = _world.Types.Id<T>(Role.Event);
            void* values;
            uint count;
            ulong missed;
            call.Check(wb_reader_read(Handle, &values, &count, &missed));
            Missed = (long)missed;
            if (_hasData)
            {
                return new ReadOnlySpan<T>(values, (int)count);
            }
            // An event without fields has no bytes in the library, and one in C#.
            _blanks = _blanks.Length < count ? new T[2 * count] : _blanks;
            return new ReadOnlySpan<T>(_blanks, 0, (int)count);
        }

        /// <summary>Removes a reader of your own, so that the channel no longer keeps events for it.</summary>
        public void Dispose()
        {
            using Call call = _world.Realm.Enter();
            _ = call.Try(_owned ? wb_reader_destroy(Handle) : WB_OK, WB_ERROR_HANDLE);
            GC.SuppressFinalize(this);
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>Creates a reader that sees the events sent from now on.</summary>
        public Reader<T> Reader<T>() where T : unmanaged, IEvent
        {
            using Call call = Enter();
            Realm.ReleaseAbandoned();
            ulong handle;
            call.Check(wb_reader_create(Handle, Types.Id<T>(Role.Event), &handle));
            return new Reader<T>(this, handle, owned: true);
        }

        /// <summary>Sends an event to the readers of its type. It fires no observer.</summary>
        public void Send<T>(T value) where T : unmanaged, IEvent => SendMany(new ReadOnlySpan<T>(&value, 1));

        /// <summary>Sends events, all or none.</summary>
        public void SendMany<T>(ReadOnlySpan<T> values) where T : unmanaged, IEvent
        {
            using Call call = Enter();
            fixed (T* first = values.Pinnable())
            {
                call.Check(wb_event_send(Handle, Types.Id<T>(Role.Event), first, (uint)values.Length));
            }
        }
    }
}
