// A world's state in memory, the part of a world that one covers, and where two worlds differ.
using System;
using System.Collections.Generic;
using System.Linq;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>A world's state in memory, for rollback. It lives until it or its world is disposed of.</summary>
    public sealed class Checkpoint : IDisposable
    {
        private readonly World _world;

        internal Checkpoint(World world, ulong handle) => (_world, Handle) = (world, handle);

        /// <summary>Queues the release of the native checkpoint.</summary>
        ~Checkpoint() => _world.Realm.Abandon(new Orphan(Handle, handle => wb_checkpoint_destroy(handle)));

        internal ulong Handle { get; }

        /// <summary>Records the same scope again, reusing the memory.</summary>
        public void Update()
        {
            using Call call = _world.Enter();
            call.Check(wb_checkpoint_update(Handle));
        }

        /// <summary>Frees the checkpoint.</summary>
        public void Dispose()
        {
            using Call call = _world.Realm.Enter();
            _ = call.Try(wb_checkpoint_destroy(Handle), WB_ERROR_HANDLE);
            GC.SuppressFinalize(this);
        }
    }

    /// <summary>
    /// A part of a world. One that lists anything leaves out resources, events and random streams, except as it says.
    /// </summary>
    public sealed class Scope
    {
        /// <summary>If any are listed, only their chunks and entities.</summary>
        public IList<int> Clusters { get; } = new List<int>();

        /// <summary>If any are listed, only these components, tags, relations, resources and events.</summary>
        public IList<Type> Types { get; } = new List<Type>();

        /// <summary>Also every resource.</summary>
        public bool Resources { get; set; }

        /// <summary>Also the seed and the random streams.</summary>
        public bool Random { get; set; }

        internal unsafe wb_scope* Describe(World world, Arena arena)
        {
            wb_scope* desc = arena.Zeroed<wb_scope>(1);
            *desc = new wb_scope
            {
                struct_size = (uint)sizeof(wb_scope),
                flags = (Resources ? WB_SCOPE_RESOURCES : 0u) | (Random ? WB_SCOPE_RANDOM : 0u),
                clusters = (uint*)arena.Copy<int>(Clusters.ToArray()),
                cluster_count = (uint)Clusters.Count,
                types = arena.Copy<uint>(Types.Select(world.Types.MainId).ToArray()),
                type_count = (uint)Types.Count,
            };
            return desc;
        }
    }

    /// <summary>The first place at which two worlds differ.</summary>
    public sealed class Difference
    {
        private readonly string _text;

        internal unsafe Difference(wb_difference* found)
        {
            Entity = new Entity(found->entity);
            (TypeName, Field, _text) =
                (Utf8.Decode(found->type_name), Utf8.Decode(found->field), Utf8.Decode(found->text));
        }

        /// <summary>The entity; null if the difference is not in one.</summary>
        public Entity Entity { get; }

        /// <summary>The type; empty if the difference is not in one.</summary>
        public string TypeName { get; }

        /// <summary>A path such as "slots[2].count"; empty if the difference is not in a field.</summary>
        public string Field { get; }

        /// <summary>A sentence that says it all, with both values.</summary>
        public override string ToString() => _text;
    }
}
