// Links between entities, with look-up in both directions.
using System;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    public sealed unsafe partial class World
    {
        /// <summary>Links a source to a target. A one-target relation loses its previous link.</summary>
        public void Link<T>(Entity source, Entity target) where T : unmanaged, IRelation
        {
            using Call call = Enter();
            call.Check(wb_link(Handle, source.Id, Types.Id<T>(Role.Relation), target.Id));
        }

        /// <summary>Removes all of the relation's links.</summary>
        public void Unlink<T>(Entity source) where T : unmanaged, IRelation
        {
            using Call call = Enter();
            call.Check(wb_unlink(Handle, source.Id, Types.Id<T>(Role.Relation), 0));
        }

        /// <summary>Removes the link to a target, which cannot be null.</summary>
        public void Unlink<T>(Entity source, Entity target) where T : unmanaged, IRelation
        {
            using Call call = Enter();
            call.Check(wb_unlink(Handle, source.Id, Types.Id<T>(Role.Relation), OneTarget(target)));
        }

        // The library takes a null target for all of them, and null is also what a lookup that failed gives.
        internal static ulong OneTarget(Entity target) => !target.IsNull
            ? target.Id
            : throw new ArgumentException("the target is null: leave it out to remove every link", nameof(target));

        /// <summary>Links each source to its own target, or all to a single one.</summary>
        public void LinkMany<T>(ReadOnlySpan<Entity> sources, ReadOnlySpan<Entity> targets)
            where T : unmanaged, IRelation
        {
            using Call call = Enter();
            uint relation = Types.Id<T>(Role.Relation);
            fixed (Entity* from = sources.Pinnable(), to = targets.Pinnable())
            {
                call.Check(wb_link_many(
                    Handle, (ulong*)from, (uint)sources.Length, relation, (ulong*)to, (uint)targets.Length));
            }
        }

        /// <summary>
        /// The source's target, the first in slot order if it has many, or <see cref="Entity.Null"/>.
        /// </summary>
        public Entity Target<T>(Entity source) where T : unmanaged, IRelation
        {
            using Call call = EnterToRead();
            return new Entity(call.Answer(wb_target(Handle, source.Id, Types.Id<T>(Role.Relation))));
        }

        /// <summary>The source's targets, in slot order.</summary>
        public Entity[] Targets<T>(Entity source) where T : unmanaged, IRelation
        {
            var targets = new Entity[Targets<T>(source, default)];
            _ = Targets<T>(source, targets);
            return targets;
        }

        /// <summary>Writes as many of the source's targets as fit, and returns how many there are.</summary>
        public int Targets<T>(Entity source, Span<Entity> targets) where T : unmanaged, IRelation
        {
            using Call call = EnterToRead();
            uint count;
            fixed (Entity* ids = targets)
            {
                call.Check(wb_targets(
                    Handle, source.Id, Types.Id<T>(Role.Relation), (ulong*)ids, (uint)targets.Length, &count));
            }
            return (int)count;
        }

        /// <summary>The loaded entities that link to a target, in slot order.</summary>
        public Entity[] Sources<T>(Entity target) where T : unmanaged, IRelation
        {
            var sources = new Entity[Sources<T>(target, default)];
            _ = Sources<T>(target, sources);
            return sources;
        }

        /// <summary>Writes as many of the target's sources as fit, and returns how many there are.</summary>
        public int Sources<T>(Entity target, Span<Entity> sources) where T : unmanaged, IRelation
        {
            using Call call = EnterToRead();
            uint count;
            fixed (Entity* ids = sources)
            {
                call.Check(wb_sources(
                    Handle, Types.Id<T>(Role.Relation), target.Id, (ulong*)ids, (uint)sources.Length, &count));
            }
            return (int)count;
        }
    }
}
