// The methods that narrow a filter or a query, written once for both.
using System;
using Worldbit.Queries;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// Each method returns a narrower filter or query and leaves this one as it is. Most results are cached, so they
    /// can be written in a frame's code. The ones marked "keep it" make a new object each time.
    /// </summary>
    public abstract class Terms<TSelf> where TSelf : Terms<TSelf>
    {
        private protected Terms() { }

        /// <summary>Has this component, tag or relation, or is of this kind.</summary>
        public TSelf With<T>() where T : unmanaged => Refine(Step.Term(WB_TERM_WITH, TypeKey<T>.Key));

        /// <summary>Has the type with this id. Keep it.</summary>
        public TSelf With(TypeId type) => Refine(Step.Term(WB_TERM_WITH, type));

        /// <summary>Links to this target. Keep it.</summary>
        public TSelf With<T>(Entity target) where T : unmanaged, IRelation =>
            Refine(Step.Link(WB_TERM_WITH, TypeKey<T>.Key, target));

        /// <summary>Lacks this component, tag or relation, or is of another kind.</summary>
        public TSelf Without<T>() where T : unmanaged => Refine(Step.Term(WB_TERM_WITHOUT, TypeKey<T>.Key));

        /// <summary>Lacks the type with this id. Keep it.</summary>
        public TSelf Without(TypeId type) => Refine(Step.Term(WB_TERM_WITHOUT, type));

        /// <summary>Does not link to this target. Keep it.</summary>
        public TSelf Without<T>(Entity target) where T : unmanaged, IRelation =>
            Refine(Step.Link(WB_TERM_WITHOUT, TypeKey<T>.Key, target));

        /// <summary>Has at least one of the types that are named with the same group.</summary>
        public TSelf AnyOf<T>(byte group = 0) where T : unmanaged =>
            Refine(Step.Term(WB_TERM_ANY, TypeKey<T>.Key, group));

        /// <summary>Has this component, and hands it out read-only. A tracked component is so by default.</summary>
        public TSelf Read<T>() where T : unmanaged => Refine(Step.Term(WB_TERM_READ, TypeKey<T>.Key));

        /// <summary>
        /// Has this component, and hands it out writable. If it is tracked, every match counts as changed.
        /// </summary>
        public TSelf Mut<T>() where T : unmanaged => Refine(Step.Term(WB_TERM_WRITE, TypeKey<T>.Key));

        /// <summary>Matches entities without this component too.</summary>
        public TSelf Optional<T>() where T : unmanaged => Refine(Step.TermFlag(WB_TERM_OPTIONAL, TypeKey<T>.Key));

        /// <summary>In the terms so far, a disabled <typeparamref name="T"/> counts as present.</summary>
        public TSelf WithDisabled<T>() where T : unmanaged =>
            Refine(Step.TermFlag(WB_TERM_WITH_DISABLED, TypeKey<T>.Key));

        /// <summary>In the terms so far, only a disabled <typeparamref name="T"/> counts as present.</summary>
        public TSelf OnlyDisabled<T>() where T : unmanaged =>
            Refine(Step.TermFlag(WB_TERM_ONLY_DISABLED, TypeKey<T>.Key));

        /// <summary>Includes entities that are <see cref="Disabled"/>.</summary>
        public TSelf IncludeDisabled() => Refine(Step.QueryFlag(WB_QUERY_DISABLED));

        /// <summary>Includes entities that are <see cref="Abstract"/>.</summary>
        public TSelf IncludeAbstract() => Refine(Step.QueryFlag(WB_QUERY_ABSTRACT));

        /// <summary>Includes inactive clusters.</summary>
        public TSelf IncludeInactive() => Refine(Step.QueryFlag(WB_QUERY_INACTIVE));

        /// <summary>Got this tracked type since the query last handed the entity out. Keep it.</summary>
        public TSelf Added<T>() where T : unmanaged => Refine(Step.Term(WB_TERM_ADDED, TypeKey<T>.Key));

        /// <summary>
        /// This tracked type was added, set or written since the query last handed the entity out. Keep it.
        /// </summary>
        public TSelf Changed<T>() where T : unmanaged => Refine(Step.Term(WB_TERM_CHANGED, TypeKey<T>.Key));

        /// <summary>Lost this tracked type since the query last handed the entity out. Keep it.</summary>
        public TSelf Removed<T>() where T : unmanaged => Refine(Step.Term(WB_TERM_REMOVED, TypeKey<T>.Key));

        /// <summary>Was created or loaded since the query last handed it out. Keep it.</summary>
        public TSelf Created() => Refine(Step.Term(WB_TERM_CREATED, key: null));

        /// <summary>Lies in one of these clusters, active or not. Keep it.</summary>
        public TSelf InClusters(params int[] clusters) =>
            Refine(Step.In(StepKind.Clusters, Listed(clusters, nameof(clusters))));

        /// <summary>Lies in one of these chunks. Keep it.</summary>
        public TSelf InChunks(params int[] chunks) => Refine(Step.In(StepKind.Chunks, Listed(chunks, nameof(chunks))));

        private protected abstract TSelf Refine(Step step);

        // To the library an empty list means everywhere, which is the opposite of what it says here.
        private static int[] Listed(int[] places, string name) =>
            places?.Length > 0 ? (int[])places.Clone() : throw new ArgumentException("list at least one", name);
    }
}
