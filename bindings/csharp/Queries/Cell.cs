// One component of one row.
using System.Runtime.CompilerServices;
using Worldbit.Queries;

namespace Worldbit
{
    /// <summary>A component of the row that a loop is at, in place.</summary>
    public readonly unsafe ref struct Cell<T> where T : unmanaged
    {
        private readonly Cursor _cursor;
        private readonly T* _value;
        private readonly int _column;
        private readonly int _index;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Cell(Cursor cursor, int column, int index, int row)
        {
            _cursor = cursor;
            _value = (T*)cursor.Column(column) + row;
            _column = column;
            _index = index;
        }

        /// <summary>The value, for reading.</summary>
        public ref readonly T Value
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => ref *(T*)_cursor.Read(_value, _column, _index);
        }

        /// <summary>The value, for writing. It marks a tracked component of this one entity changed.</summary>
        public ref T Ref
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => ref *(T*)_cursor.Write(_value, _column, _index);
        }

        /// <summary>Whether the entity has this optional component.</summary>
        public bool Exists => _cursor.Exists(_column, _index);
    }
}
