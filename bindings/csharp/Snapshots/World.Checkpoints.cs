// A world as a value: hashing, comparing, cloning, rolling back, and replicating by deltas.
using System;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    public sealed unsafe partial class World
    {
        /// <summary>A hash of the state, which is the same on every platform and in every language.</summary>
        public ulong Hash(Scope? scope = null)
        {
            using Call call = Enter();
            using Arena? arena = scope == null ? null : new Arena();
            ulong hash;
            call.Check(wb_world_hash(Handle, scope == null ? null : scope.Describe(this, arena!), &hash));
            return hash;
        }

        /// <summary>
        /// The first place, in slot order, where this world differs from another; null if there is none.
        /// </summary>
        public Difference? Compare(World other, Scope? scope = null)
        {
            using Call call = Enter();
            using Call theirs = other.Enter();
            using var arena = new Arena();
            var found = new wb_difference { struct_size = (uint)sizeof(wb_difference) };
            call.Check(
                wb_world_compare(Handle, other.Handle, scope == null ? null : scope.Describe(this, arena), &found));
            return found.what == WB_DIFFERS_NOWHERE ? null : new Difference(&found);
        }

        /// <summary>
        /// A world with the same types, state and next ids, but no queries, observers, hooks or attached objects.
        /// </summary>
        /// <param name="config">By default the original's. The seed is always the original's.</param>
        public World Clone(WorldConfig? config = null)
        {
            using Call call = Enter();
            wb_world_config desc = (config ?? _config ?? InferredConfig()).Describe();
            Library.ReleaseAbandoned();
            ulong handle;
            call.Check(wb_world_clone(Handle, &desc, &handle));
            var clone = new World(handle, config ?? _config);
            clone.Types.Remember(Types.Registered);
            return clone;
        }

        /// <summary>Records all that a system can observe, within the scope.</summary>
        public Checkpoint Checkpoint(Scope? scope = null)
        {
            using Call call = Enter();
            using var arena = new Arena();
            Realm.ReleaseAbandoned();
            ulong handle;
            call.Check(wb_checkpoint_create(Handle, scope == null ? null : scope.Describe(this, arena), &handle));
            return new Checkpoint(this, handle);
        }

        /// <summary>Puts a checkpoint's scope back as it was, and ends open loops.</summary>
        /// <param name="checkpoint">It can be restored any number of times.</param>
        /// <param name="report">Tell observers and hooks the net difference.</param>
        public void Restore(Checkpoint checkpoint, bool report = false)
        {
            using Call call = Enter();
            ExpireLoops();
            call.Check(wb_restore(Handle, checkpoint.Handle, report ? WB_RESTORE_REPORT : 0u));
            GC.KeepAlive(checkpoint);
        }

        /// <summary>A delta that turns the checkpoint's state into the present one, within its scope.</summary>
        public byte[] Diff(Checkpoint checkpoint, bool compress = false)
        {
            using Call call = Enter();
            ulong bytes;
            call.Check(wb_delta_create(Handle, checkpoint.Handle, compress ? WB_SAVE_COMPRESS : 0u, &bytes));
            GC.KeepAlive(checkpoint);
            return TakeBytes(bytes);
        }

        /// <summary>
        /// Applies a delta, all or nothing. It is refused unless the world is in the delta's base state.
        /// </summary>
        /// <param name="delta">From <see cref="Diff"/>, in any language.</param>
        /// <param name="report">Tell observers and hooks the net difference.</param>
        public void Apply(ReadOnlySpan<byte> delta, bool report = false)
        {
            using Call call = Enter();
            ExpireLoops();
            fixed (byte* bytes = delta.Pinnable())
            {
                call.Check(wb_delta_apply(Handle, bytes, (ulong)delta.Length, report ? WB_RESTORE_REPORT : 0u));
            }
        }

        /// <summary>
        /// Moves entities and their children to another cluster, under new ids. References to them follow.
        /// </summary>
        public Report Transfer(ReadOnlySpan<Entity> entities, int cluster)
        {
            using Call call = Enter();
            ulong report = 0;
            fixed (Entity* ids = entities.Pinnable())
            {
                int status = wb_transfer(Handle, (ulong*)ids, (uint)entities.Length, (uint)cluster, &report);
                return TakeReport(call, status, report);
            }
        }

        // A clone must belong to the C# guest, so it needs a config even where the original's is not known here.
        private WorldConfig InferredConfig() => new WorldConfig
        {
            Dependent = IsDependent,
            OpenTypes = (Info.flags & WB_WORLD_OPEN_TYPES) != 0,
            TrackCreated = (Info.flags & WB_WORLD_TRACK_CREATED) != 0,
            Threads = Threads,
        };
    }
}
