// A native query and its pooled loops: the part of a query that does not depend on its generic arguments.
using System;
using System.Collections.Generic;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit.Queries
{
    internal sealed unsafe class QueryCore
    {
        private readonly Stack<Cursor> _idle = new Stack<Cursor>();
        private ulong _handle;
        private int _epoch;
        private bool _borrowed;

        public QueryCore(World world, Filter filter)
        {
            World = world;
            Filter = filter;
            ColumnTypes = new uint[filter.ColumnCount];
        }

        ~QueryCore()
        {
            if (_handle != 0 && !_borrowed)
            {
                World.Realm.Abandon(new Orphan(_handle, handle => wb_query_destroy(handle)));
            }
        }

        public World World { get; }
        public Filter Filter { get; }
        public uint[] ColumnTypes { get; }
        public bool IsDisposed { get; private set; }

        /// <summary>One bit per column.</summary>
        public int ReadOnlyColumns { get; private set; }

        /// <summary>One bit per column.</summary>
        public int OptionalColumns { get; private set; }

        /// <summary>
        /// Inside the gate only. The native query is made on first use, so a chain of terms makes just one.
        /// </summary>
        public ulong Handle
        {
            get
            {
                if (_handle == 0 || _epoch != World.Types.Epoch)
                {
                    Prepare();
                }
                return _handle;
            }
        }

        /// <summary>Stands for a query that an app made from the same filter, and owns.</summary>
        public void Borrow(ulong handle)
        {
            (_handle, _borrowed) = (handle, true);
            Prepare();
        }

        public bool Borrows(ulong handle) => _handle == handle;

        public void Prepare()
        {
            ThrowIfDisposed();
            using Call call = World.Enter();
            using var arena = new Arena();
            wb_query_desc* desc = Filter.Describe(World, arena);
            if (_handle == 0)
            {
                World.Realm.ReleaseAbandoned();
                ulong handle;
                call.Check(wb_query_create(World.Handle, desc, &handle));
                _handle = handle;
            }
            NoteColumns(desc);
            _epoch = World.Types.Epoch;
        }

        public Cursor Open(uint mode)
        {
            using Call call = World.Enter();
            ulong loop;
            call.Check(wb_loop_open(Handle, mode, &loop));
            Cursor cursor = _idle.Count > 0 ? _idle.Pop() : new Cursor(this);
            cursor.Start(loop);
            World.OpenLoops.Add(cursor);
            return cursor;
        }

        public void Recycle(Cursor cursor)
        {
            World.OpenLoops.Remove(cursor);
            _idle.Push(cursor);
        }

        public void Dispose()
        {
            if (Filter.IsCached || _borrowed || IsDisposed)
            {
                return;
            }
            using Call call = World.Realm.Enter();
            _ = call.Try(wb_query_destroy(_handle), WB_ERROR_HANDLE);
            (_handle, IsDisposed) = (0, true);
            World.OpenLoops.FindAll(cursor => cursor.Query == this).ForEach(cursor => cursor.Invalidate());
        }

        public void ThrowIfDisposed()
        {
            if (IsDisposed)
            {
                throw new ObjectDisposedException(nameof(Query), "this query was disposed of");
            }
        }

        private void NoteColumns(wb_query_desc* desc)
        {
            int column = 0;
            for (int i = 0; i < desc->term_count; i++)
            {
                wb_term term = desc->terms[i];
                if (term.op is WB_TERM_READ or WB_TERM_WRITE)
                {
                    int bit = column < 32 ? 1 << column : 0;
                    ReadOnlyColumns |= term.op == WB_TERM_READ ? bit : 0;
                    OptionalColumns |= (term.flags & WB_TERM_OPTIONAL) != 0 ? bit : 0;
                    ColumnTypes[column++] = term.type;
                }
            }
        }
    }
}
