// A callback per batch, on the calling thread or on the world's own.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit.Queries
{
    internal abstract unsafe class BatchRun
    {
        private static readonly BatchFunction BatchDelegate = OnBatch;
        private static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(BatchDelegate);

        private readonly Stack<Commands> _idle = new Stack<Commands>();
        private bool _parallel;

        protected BatchRun(QueryCore query) => Query = query;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int BatchFunction(void* user, wb_batch* batch, ulong commands);

        protected QueryCore Query { get; }

        protected void Run(BatchMode mode, bool parallel)
        {
            using Call call = Query.World.Enter();
            ulong query = Query.Handle;
            _parallel = parallel;
            var self = GCHandle.Alloc(this);
            var desc = new wb_run_desc
            {
                struct_size = (uint)sizeof(wb_run_desc),
                callback = Callback,
                user = (void*)GCHandle.ToIntPtr(self),
                mode = (uint)mode | WB_LOOP_ENTITIES,
                flags = parallel ? WB_RUN_PARALLEL : 0u,
            };
            int status = wb_query_run(query, &desc);
            self.Free();
            call.Check(status);
        }

        protected abstract void Invoke(wb_batch* batch, Commands commands);

        [MonoPInvokeCallback(typeof(BatchFunction))]
        private static int OnBatch(void* user, wb_batch* batch, ulong commands)
        {
            var run = (BatchRun)GCHandle.FromIntPtr((IntPtr)user).Target;
            try
            {
                run.Work(batch, commands);
                return WB_OK;
            }
            catch (Exception exception)
            {
                // The first failure in slot order is the one reported, whichever thread met it.
                return run.Query.World.Realm.Fail(exception, batch->count == 0 ? 0 : (uint)batch->entities[0]);
            }
        }

        private void Work(wb_batch* batch, ulong target)
        {
            Commands commands;
            lock (_idle)
            {
                commands = _idle.Count > 0 ? _idle.Pop() : new Commands(Query.World);
            }
            int sharers = _parallel ? 1 : 0;
            Query.World.Share(sharers);
            try
            {
                Invoke(batch, commands);
                commands.MoveTo(target);
            }
            finally
            {
                commands.Clear();
                Query.World.Share(-sharers);
                lock (_idle)
                {
                    _idle.Push(commands);
                }
            }
        }
    }
}
