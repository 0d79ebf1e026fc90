// One component of a whole batch, and the ways of cutting matches into batches.
using System;
using System.Runtime.CompilerServices;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>How a loop cuts its matches into batches.</summary>
    public enum BatchMode
    {
        /// <summary>Always in place, so a batch of scattered matches is sparse. The fastest.</summary>
        Direct = WB_LOOP_DIRECT,
        /// <summary>Always dense: in place where matches are adjacent, else a copy that is written back.</summary>
        Packed = WB_LOOP_PACKED,
        /// <summary>As packed, but one batch holds all matches.</summary>
        Whole = WB_LOOP_WHOLE,
    }

    /// <summary>
    /// One component of a batch. It is blittable, so a job can take it. Like a pointer, it must not be used after its
    /// loop has moved on.
    /// </summary>
    public readonly unsafe struct Column<T> where T : unmanaged
    {
        private readonly T* _values;
        private readonly ushort* _rows;
        private readonly byte* _present;
        private readonly int _count;

        // The count if every item can be reached so, else 0: one comparison then covers the index and the access.
        private readonly int _readable;
        private readonly int _writable;
        private readonly int _readOnly;

        internal Column(wb_batch* batch, int column, int readOnlyColumns)
        {
            _values = (T*)batch->columns[column];
            _rows = batch->rows;
            _present = batch->present == null ? null : batch->present[column];
            _count = (int)batch->count;
            _readOnly = readOnlyColumns & (1 << column);
            _readable = _present == null ? _count : 0;
            _writable = _readOnly == 0 ? _readable : 0;
        }

        /// <summary>How many items the batch has.</summary>
        public int Count => _count;

        /// <summary>All items, writable. The batch must be dense.</summary>
        public Span<T> Span => _readOnly == 0 ? new Span<T>(Dense(), _count) : throw ReadOnly();

        /// <summary>All items, for reading. The batch must be dense.</summary>
        public ReadOnlySpan<T> Values => new ReadOnlySpan<T>(Dense(), _count);

        /// <summary>One item of a dense or sparse batch, for reading.</summary>
        public ref readonly T this[int index]
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => ref *At((uint)index < (uint)_readable ? index : Checked(index, _count, _present, 0));
        }

        /// <summary>One item of a dense or sparse batch, for writing.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ref T Ref(int index) =>
            ref *At((uint)index < (uint)_writable ? index : Checked(index, _count, _present, _readOnly));

        /// <summary>Whether an item has this optional component.</summary>
        public bool Exists(int index) => (uint)index < (uint)_count && (_present == null || _present[index] != 0);

        private static InvalidOperationException ReadOnly() =>
            new InvalidOperationException(
                $"this column of {typeof(T).Name} is read-only: add .Mut<{typeof(T).Name}>() to the query");

        private static int Checked(int index, int count, byte* present, int readOnly)
        {
            if ((uint)index >= (uint)count)
            {
                throw new ArgumentOutOfRangeException(nameof(index), index, $"the batch has {count} items");
            }
            if (readOnly != 0)
            {
                throw ReadOnly();
            }
            return present[index] != 0
                ? index
                : throw new WorldbitException(
                    Status.Missing, $"item {index} has no {typeof(T).Name}: ask Exists first");
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private T* At(int index) => _values + (_rows == null ? index : _rows[index]);

        private T* Dense() => _rows == null && (_values != null || _count == 0)
            ? _values
            : throw new InvalidOperationException(
                $"this batch has no span of {typeof(T).Name}: index the column, or ask for BatchMode.Packed");
    }
}
