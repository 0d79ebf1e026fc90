// An open loop and its current batch. A row costs no native call while the batch's version says that nothing changed.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit.Queries
{
    internal sealed unsafe class Cursor
    {
        /// <summary>The rows of a dense batch, so that a row is found without a branch.</summary>
        private static readonly ushort* Identity = MakeIdentity();

        private int _count;
        private ushort* _rows;
        private void** _columns;
        private ulong* _version;
        private ulong _seen;
        private wb_batch** _collected;
        private uint _collectedCount;

        // One bit for each column whose cells cannot simply follow their pointer.
        private int _checkedReads;
        private int _checkedWrites;

        public Cursor(QueryCore query) => Query = query;

        public QueryCore Query { get; }

        /// <summary>
        /// Cursors are pooled, so an enumerator tells by this whether its loop is still the one here.
        /// </summary>
        public ulong Loop { get; private set; }
        public wb_batch* Batch { get; private set; }

        public static Cursor OpenRows(QueryCore query) =>
            query.Open(WB_LOOP_ENTITIES | (query.Filter.HasChangeTerms ? (uint)WB_LOOP_ROWS : WB_LOOP_DIRECT));

        public void Start(ulong loop) => Loop = loop;

        /// <summary>The index of the first row from <paramref name="index"/> on that still matches, or -1.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Seek(ulong loop, int index) => index < _count && *_version == _seen ? index : Advance(loop, index);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int RowAt(int index) => (uint)index < (uint)_count ? _rows[index] : throw Expired();

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Entity EntityAt(int index) =>
            (uint)index < (uint)_count ? new Entity(Batch->entities[index]) : throw Expired();

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void* Column(int column) => _columns[column];

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void* Read(void* value, int column, int index) =>
            (_checkedReads & (1 << column)) == 0 ? value : Reach(value, column, index, write: false);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void* Write(void* value, int column, int index) =>
            (_checkedWrites & (1 << column)) == 0 ? value : Reach(value, column, index, write: true);

        public bool Exists(int column, int index)
        {
            Entity entity = EntityAt(index);
            if (*_version == _seen)
            {
                byte* present = Batch->present == null ? null : Batch->present[column];
                return present == null || present[index] != 0;
            }
            using Call call = Query.World.Enter();
            return wb_is_enabled(Query.World.Handle, entity.Id, Query.ColumnTypes[column]) != 0;
        }

        public bool NextBatch(ulong loop)
        {
            if (loop != Loop)
            {
                return false;
            }
            using Call call = Query.World.Enter();
            Query.ThrowIfDisposed();
            Invalidate();
            var batch = (wb_batch*)call.Answer(wb_loop_next(Loop));
            if (batch == null)
            {
                return false;
            }
            Batch = batch;
            _count = (int)batch->count;
            _rows = batch->rows == null ? Identity : batch->rows;
            _columns = batch->columns;
            _version = batch->version;
            _seen = batch->version_seen;
            _checkedReads = Query.OptionalColumns;
            _checkedWrites = Query.OptionalColumns | Query.ReadOnlyColumns;
            return true;
        }

        /// <summary>Takes all batches and returns their number, or closes the loop and throws.</summary>
        public int Collect()
        {
            using Call call = Query.World.Realm.Enter();
            void** batches;
            uint count;
            try
            {
                call.Check(wb_loop_collect(Loop, &batches, &count));
            }
            catch (WorldbitException)
            {
                Close(Loop);
                throw;
            }
            _collected = (wb_batch**)batches;
            return (int)(_collectedCount = count);
        }

        public wb_batch* Collected(ulong loop, int index)
        {
            if (loop != Loop || (_collected == null && _collectedCount > 0))
            {
                throw Expired();
            }
            return (uint)index < _collectedCount
                ? _collected[index]
                : throw new ArgumentOutOfRangeException(nameof(index), index, $"there are {_collectedCount} batches");
        }

        /// <summary>The batches are gone.</summary>
        public void Invalidate()
        {
            Batch = null;
            _collected = null;
            _count = 0;
            ExpireColumns();
        }

        public void InvalidateIfEnded()
        {
            if (wb_loop_matches(Loop, 0) == 0 && wb_last_status() == WB_ERROR_HANDLE)
            {
                Invalidate();
            }
        }

        /// <summary>The batch's columns may have been freed.</summary>
        public void ExpireColumns() => _checkedReads = _checkedWrites = ~0;

        // A failure that ended the loop was thrown by the step that met it.
        public void Close(ulong loop)
        {
            if (loop != Loop)
            {
                return;
            }
            using Call call = Query.World.Realm.Enter();
            Invalidate();
            _ = wb_loop_close(Loop);
            Loop = 0;
            Query.Recycle(this);
        }

        public Exception Expired()
        {
            Query.World.ThrowIfDestroyed();
            Query.ThrowIfDisposed();
            return new InvalidOperationException("this row or batch is not current: use it before its loop moves on");
        }

        private static ushort* MakeIdentity()
        {
            var rows = (ushort*)Marshal.AllocHGlobal(WB_CHUNK_SLOTS * sizeof(ushort));
            for (int i = 0; i < WB_CHUNK_SLOTS; i++)
            {
                rows[i] = (ushort)i;
            }
            return rows;
        }

        private int Advance(ulong loop, int index)
        {
            do
            {
                for (; index < _count && loop == Loop; index++)
                {
                    if (*_version == _seen || StillMatches(index))
                    {
                        return index;
                    }
                }
                index = 0;
            }
            while (NextBatch(loop));
            return -1;
        }

        private bool StillMatches(int index)
        {
            using Call call = Query.World.Enter();
            return wb_loop_matches(Loop, Batch->entities[index]) != 0;
        }

        private void* Reach(void* value, int column, int index, bool write)
        {
            Entity entity = EntityAt(index);
            bool marks = write && (Query.ReadOnlyColumns & (1 << column)) != 0;
            if (!marks && *_version == _seen && Exists(column, index))
            {
                return value;
            }
            World world = Query.World;
            uint type = Query.ColumnTypes[column];
            using Call call = world.Enter();
            return call.Answer(write ? wb_mut(world.Handle, entity.Id, type) : wb_get(world.Handle, entity.Id, type));
        }
    }
}
