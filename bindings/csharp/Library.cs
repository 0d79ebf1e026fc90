// The native library as a whole: its version, and the guest that owns all that this assembly makes in it.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Threading;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>The native library.</summary>
    public static unsafe class Library
    {
        private static readonly object Lock = new object();
        private static readonly ConcurrentQueue<Orphan> Orphans = new ConcurrentQueue<Orphan>();
        private static readonly List<WeakReference<Realm>> Realms = new List<WeakReference<Realm>>();
        private static readonly Dictionary<ulong, Orphan> Loose = new Dictionary<ulong, Orphan>();
        private static int s_pruneAt = 64;
        private static bool s_loaded;
        private static ulong s_guest;

        /// <summary>The native library's version, such as "1.4.0".</summary>
        public static string Version
        {
            get
            {
                Load();
                return Utf8.Decode(wb_version());
            }
        }

        internal static ulong Guest => Volatile.Read(ref s_guest) is ulong guest and not 0 ? guest : CreateGuest();

        /// <summary>
        /// Destroys every world, app, snapshot and checkpoint that C# made, and removes its callbacks and attached
        /// objects from the host's worlds. It runs by itself when the app domain unloads. New worlds can be made
        /// afterwards.
        /// </summary>
        /// <exception cref="WorldbitException">A world is in the middle of a call, or frozen.</exception>
        public static void Shutdown()
        {
            var entered = new List<Realm>();
            try
            {
                foreach (Realm realm in LiveRealms())
                {
                    _ = realm.Enter();
                    entered.Add(realm);
                    if (realm.Depth > 1)
                    {
                        throw new WorldbitException(
                            Status.Busy, "Library.Shutdown cannot run inside a callback: call it between frames");
                    }
                }
                int status = DestroyAll();
                string message = Utf8.Decode(wb_last_error());
                entered.ForEach(realm => realm.Sweep());
                entered.ForEach(realm => realm.Check(WB_OK));
                if (status != WB_OK)
                {
                    throw new WorldbitException((Status)status, message);
                }
            }
            finally
            {
                entered.ForEach(realm => realm.Exit());
            }
        }

        /// <summary>
        /// Frees the worlds, apps, snapshots and checkpoints that were collected without being disposed of. A finalizer
        /// only queues them. Making a new one does this too.
        /// </summary>
        public static void ReleaseAbandoned()
        {
            while (Orphans.TryDequeue(out Orphan orphan))
            {
                _ = Release(orphan);
            }
        }

        internal static void Abandon(Orphan orphan) => Orphans.Enqueue(orphan);

        /// <summary>Notes an object that neither the guest nor a world owns, so that a shutdown finds it.</summary>
        internal static Orphan Own(ulong handle, Func<ulong, int> destroy)
        {
            ReleaseAbandoned();
            lock (Lock)
            {
                return Loose[handle] = new Orphan(handle, destroy);
            }
        }

        internal static int Release(Orphan orphan)
        {
            int status = orphan.Destroy(orphan.Handle);
            if (status != WB_ERROR_BUSY)
            {
                lock (Lock)
                {
                    Loose.Remove(orphan.Handle);
                }
            }
            return status == WB_ERROR_HANDLE ? WB_OK : status;
        }

        internal static void Track(Realm realm)
        {
            lock (Lock)
            {
                if (Realms.Count >= s_pruneAt)
                {
                    Realms.RemoveAll(weak => !weak.TryGetTarget(out _));
                    s_pruneAt = (2 * Realms.Count) + 64;
                }
                Realms.Add(new WeakReference<Realm>(realm));
            }
        }

        internal static void Load()
        {
            lock (Lock)
            {
                if (s_loaded)
                {
                    return;
                }
                CheckAbi();
                AppDomain.CurrentDomain.DomainUnload += OnDomainUnload;
                s_loaded = true;
            }
        }

        private static ulong CreateGuest()
        {
            lock (Lock)
            {
                Load();
                ulong guest = s_guest;
                WorldbitException.Check(guest == 0 ? wb_guest_create(&guest) : WB_OK);
                Volatile.Write(ref s_guest, guest);
                return guest;
            }
        }

        private static void CheckAbi()
        {
            uint abi;
            try
            {
                abi = wb_abi_version();
            }
            catch (Exception exception) when (exception is DllNotFoundException || exception is BadImageFormatException)
            {
                throw new DllNotFoundException(
                    "Worldbit's native library cannot be loaded: put libworldbit.so, libworldbit.dylib or " +
                    "worldbit.dll, built for this processor, beside the program, or in Unity under Assets/Plugins",
                    exception);
            }
            if (abi != WB_ABI_VERSION)
            {
                throw new WorldbitException(
                    Status.Version,
                    $"Worldbit.Managed.dll needs a native library with ABI version {WB_ABI_VERSION}, but found " +
                    $"release {Utf8.Decode(wb_version())} with ABI version {abi}: take both from the same release");
            }
        }

        private static List<Realm> LiveRealms()
        {
            var live = new List<Realm>();
            lock (Lock)
            {
                foreach (WeakReference<Realm> weak in Realms)
                {
                    if (weak.TryGetTarget(out Realm? realm))
                    {
                        live.Add(realm);
                    }
                }
            }
            return live;
        }

        private static int DestroyAll()
        {
            ReleaseAbandoned();
            ulong guest;
            List<Orphan> loose;
            lock (Lock)
            {
                (guest, s_guest) = (s_guest, 0);
                loose = new List<Orphan>(Loose.Values);
            }
            loose.ForEach(orphan => Release(orphan));
            return guest == 0 ? WB_OK : wb_guest_destroy(guest);
        }

        // Other threads still run at this point, and may be in the middle of a call.
        private static void OnDomainUnload(object sender, EventArgs arguments)
        {
            for (int attempt = 0; attempt < 1000; attempt++)
            {
                try
                {
                    Shutdown();
                    return;
                }
                catch (WorldbitException exception) when (exception.Status == Status.Busy)
                {
                    Thread.Sleep(5);
                }
                catch (Exception exception)
                {
                    // There is no caller to tell, and an exception here would stop the unload.
                    Console.Error.WriteLine($"Worldbit's shutdown at the unload of its app domain: {exception}");
                    return;
                }
            }
        }
    }
}
