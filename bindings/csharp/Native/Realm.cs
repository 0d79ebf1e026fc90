// A realm is what one thread at a time may use: a world, or an app with its worlds and the apps that it plays,
// which share its callbacks. Every call goes through the realm's gate.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit.Native
{
    internal sealed class Realm
    {
        private readonly HashSet<Anchor> _anchors = new HashSet<Anchor>();
        private readonly ConcurrentQueue<Orphan> _orphans = new ConcurrentQueue<Orphan>();
        private readonly List<World> _worlds = new List<World>();
        private readonly List<App> _apps = new List<App>();
        private int _thread;
        private int _depth;
        private Failure? _failure;

        public Realm(bool borrowed)
        {
            IsBorrowed = borrowed;
            Library.Track(this);
        }

        ~Realm()
        {
            foreach (World world in _worlds.Where(world => world.IsOwned))
            {
                Library.Abandon(new Orphan(world.Handle, World.DestroyAbandoned));
            }
            foreach (App app in _apps.Where(app => app.IsOwned))
            {
                Library.Abandon(new Orphan(app.Handle, handle => wb_app_destroy(handle)));
            }
        }

        /// <summary>The host owns the native object, so its callbacks must outlive this wrapper.</summary>
        public bool IsBorrowed { get; }

        /// <summary>The C# types that were registered here, by name.</summary>
        public Dictionary<string, Schema> Schemas { get; } = new Dictionary<string, Schema>();

        public IReadOnlyList<World> Worlds => _worlds;
        public IReadOnlyList<App> Apps => _apps;

        public int Depth => _depth;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Call Enter()
        {
            int thread = Environment.CurrentManagedThreadId;
            if (_thread != thread && Interlocked.CompareExchange(ref _thread, thread, 0) != 0)
            {
                throw SecondThread();
            }
            _depth++;
            return new Call(this);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Exit()
        {
            if (--_depth == 0)
            {
                Volatile.Write(ref _thread, 0);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Check(int status)
        {
            if (status != WB_OK || _failure != null)
            {
                Raise(status);
            }
        }

        /// <summary>
        /// Keeps a callback's exception for the call that set it off, and returns the status for the callback to
        /// return. Of several in one call the lowest rank wins, and then the first.
        /// </summary>
        public int Fail(Exception exception, long rank = 0)
        {
            rank = exception is ThreadAbortException ? -1 : rank;
            lock (_anchors)
            {
                if (_depth > 0 && (_failure == null || _failure.Depth < _depth))
                {
                    _failure = new Failure(exception, _depth, rank, _failure);
                }
                else if (_failure != null && rank < _failure.Rank)
                {
                    _failure = new Failure(exception, _depth, rank, _failure.Outer);
                }
            }
            return WorldbitException.Report(exception);
        }

        public void Keep(Anchor anchor)
        {
            lock (_anchors)
            {
                _anchors.Add(anchor);
            }
        }

        public void Drop(Anchor anchor)
        {
            lock (_anchors)
            {
                _anchors.Remove(anchor);
            }
        }

        public T[] Anchors<T>()
        {
            lock (_anchors)
            {
                return _anchors.OfType<T>().ToArray();
            }
        }

        /// <summary>All that a finalizer may do.</summary>
        public void Abandon(Orphan orphan) => _orphans.Enqueue(orphan);

        /// <summary>
        /// Called inside the gate by whatever makes a new object, so that abandoned ones cannot pile up.
        /// </summary>
        public void ReleaseAbandoned()
        {
            for (int left = _orphans.Count; left > 0 && _orphans.TryDequeue(out Orphan orphan); left--)
            {
                if (orphan.Destroy(orphan.Handle) == WB_ERROR_BUSY)
                {
                    _orphans.Enqueue(orphan);
                }
            }
        }

        /// <summary>The one wrapper of a world of this realm.</summary>
        public World WorldOf(ulong handle)
        {
            DropEndedLoops(but: handle);
            foreach (World world in _worlds)
            {
                if (world.Handle == handle)
                {
                    return world;
                }
            }
            return new World(this, handle);
        }

        /// <summary>The one wrapper of an app of this realm.</summary>
        public App AppOf(ulong handle)
        {
            // Every callback of an app comes here, and a travel may have freed a world since the last one.
            DropEndedLoops(but: 0);
            foreach (App app in _apps)
            {
                if (app.Handle == handle)
                {
                    return app;
                }
            }
            return new App(this, handle);
        }

        public void Add(World world) => _worlds.Add(world);

        public void Add(App app) => _apps.Add(app);

        /// <summary>Checks a call that may have destroyed worlds or apps.</summary>
        public void Finish(int status)
        {
            try
            {
                Check(status);
            }
            finally
            {
                Sweep();
            }
        }

        /// <summary>Closes the wrappers of the worlds, apps and loops that the last call destroyed.</summary>
        public void Sweep()
        {
            for (int i = _worlds.Count - 1; i >= 0; i--)
            {
                if (wb_world_state(_worlds[i].Handle) == WB_WORLD_NOT_CREATED)
                {
                    _worlds[i].MarkDestroyed();
                    _worlds.RemoveAt(i);
                }
            }
            _apps.RemoveAll(app => app.NoteIfDestroyed());
            DropEndedLoops(but: 0);
        }

        /// <summary>
        /// A cursor reads its batch without asking the library, so it must be told when its loop has gone with its
        /// world or its system.
        /// </summary>
        private void DropEndedLoops(ulong but)
        {
            foreach (World world in _worlds)
            {
                for (int i = 0; world.Handle != but && i < world.OpenLoops.Count; i++)
                {
                    world.OpenLoops[i].InvalidateIfEnded();
                }
            }
        }

        private static WorldbitException SecondThread() => new WorldbitException(
            Status.Busy,
            "another thread is using this world or app: use it from one thread at a time, or Freeze() it for jobs");

        private void Raise(int status)
        {
            Failure? failure = _failure;
            if (failure != null && failure.Depth >= _depth)
            {
                _failure = failure.Outer;
                WorldbitException.Rethrow(failure.Exception);
            }
            WorldbitException.Check(status);
        }

        private sealed class Failure
        {
            public Failure(Exception exception, int depth, long rank, Failure? outer)
            {
                Exception = ExceptionDispatchInfo.Capture(exception);
                Depth = depth;
                Rank = rank;
                Outer = outer;
            }

            public ExceptionDispatchInfo Exception { get; }
            public int Depth { get; }
            public long Rank { get; }
            public Failure? Outer { get; }
        }
    }

    /// <summary>A native object whose wrapper was collected.</summary>
    internal readonly struct Orphan
    {
        public Orphan(ulong handle, Func<ulong, int> destroy)
        {
            Handle = handle;
            Destroy = destroy;
        }

        public ulong Handle { get; }
        public Func<ulong, int> Destroy { get; }
    }
}
