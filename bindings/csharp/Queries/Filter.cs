// A query's terms, apart from any world.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using Worldbit.Native;
using Worldbit.Queries;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// Which entities an observer or a system's query is about. It is immutable, and belongs to no world.
    /// </summary>
    public sealed unsafe class Filter : Terms<Filter>
    {
        private readonly Step[] _steps;
        private readonly Step[] _terms;
        private readonly Step[] _columns;
        private readonly ConcurrentDictionary<long, Filter>? _narrower;

        private Filter(Step[] steps, bool cached)
        {
            _steps = steps;
            _terms = Fold(steps);
            _columns = _terms.Where(term => term.IsColumn).ToArray();
            HasChangeTerms = _terms.Any(term => term.IsChange);
            _narrower = cached ? new ConcurrentDictionary<long, Filter>() : null;
        }

        /// <summary>Every loaded entity that is not disabled, abstract or in an inactive cluster.</summary>
        public static Filter All { get; } = new Filter(Array.Empty<Step>(), cached: true);

        internal int ColumnCount => _columns.Length;
        internal bool HasChangeTerms { get; }
        internal bool IsCached => _narrower != null;

        internal static Filter Of(params TypeKey[] columns) =>
            new Filter(columns.Select(key => Step.Term(Step.AutomaticColumn, key)).ToArray(), cached: true);

        /// <summary>The index of a type's column, or -1.</summary>
        internal int ColumnOf(TypeKey key, bool write)
        {
            int column = _columns.Length - 1;
            while (column >= 0 && (_columns[column].Key != key || (write && _columns[column].Code != WB_TERM_WRITE)))
            {
                column--;
            }
            return column;
        }

        internal Filter Then(Filter other) => new Filter(_steps.Concat(other._steps).ToArray(), cached: false);

        internal Filter Then(Step step)
        {
            if (_narrower == null || !step.IsCacheable)
            {
                return Append(step);
            }
            return _narrower.TryGetValue(step.CacheKey, out Filter? known)
                ? known
                : _narrower.GetOrAdd(step.CacheKey, Append(step));
        }

        internal wb_query_desc* Describe(World world, Arena arena)
        {
            int[] clusters = Places(StepKind.Clusters), chunks = Places(StepKind.Chunks);
            wb_query_desc* desc = arena.Zeroed<wb_query_desc>(1);
            *desc = new wb_query_desc
            {
                struct_size = (uint)sizeof(wb_query_desc),
                terms = arena.Zeroed<wb_term>(_terms.Length),
                term_count = (uint)_terms.Length,
                clusters = (uint*)arena.Copy<int>(clusters),
                cluster_count = (uint)clusters.Length,
                chunks = (uint*)arena.Copy<int>(chunks),
                chunk_count = (uint)chunks.Length,
            };
            for (int i = 0; i < _terms.Length; i++)
            {
                desc->terms[i] = Describe(world, _terms[i]);
            }
            foreach (Step step in _steps)
            {
                desc->flags |= step.Kind == StepKind.QueryFlag ? step.Code : 0;
            }
            return desc;
        }

        private protected override Filter Refine(Step step) => Then(step);

        private static wb_term Describe(World world, Step term)
        {
            Role role = term.IsColumn ? Role.Column : term.Target.IsNull ? Role.Member : Role.Relation;
            uint type = term.Key == null ? term.Type.Value : world.Types.Id(term.Key, role);
            uint op = term.Code;
            if (op == Step.AutomaticColumn)
            {
                TypeDescription described = world.DescribeType(new TypeId(type));
                op = described.IsTracked || described.Category == Category.Relation
                    ? (uint)WB_TERM_READ
                    : WB_TERM_WRITE;
            }
            return new wb_term
            {
                struct_size = (uint)sizeof(wb_term),
                type = type,
                op = op,
                flags = term.Flags,
                target = term.Target.Id,
                group = term.Group,
            };
        }

        // Read, Mut and the flags change the terms that name their type already.
        private static Step[] Fold(Step[] steps)
        {
            var terms = new List<Step>();
            foreach (Step step in steps.Where(step => step.Kind is StepKind.Term or StepKind.TermFlag))
            {
                bool applied = false;
                for (int i = 0; i < terms.Count; i++)
                {
                    Step term = terms[i];
                    if (term.Key == step.Key && Changes(step, term))
                    {
                        term.Code = step.IsColumn ? step.Code : term.Code;
                        term.Flags |= step.IsColumn ? 0 : step.Code;
                        (terms[i], applied) = (term, true);
                    }
                }
                if (!applied)
                {
                    terms.Add(step.Kind == StepKind.Term ? step : NewTerm(step));
                }
            }
            return terms.ToArray();
        }

        private static bool Changes(Step step, Step term) => step.Kind == StepKind.TermFlag
            ? term.IsColumn || step.Code != WB_TERM_OPTIONAL
            : term.IsColumn && step.IsColumn && step.Code != Step.AutomaticColumn;

        private static Step NewTerm(Step flag) =>
            new Step
            {
                Code = flag.Code == WB_TERM_OPTIONAL ? (uint)WB_TERM_READ : WB_TERM_WITH,
                Key = flag.Key,
                Flags = flag.Code,
            };

        private Filter Append(Step step) => new Filter(_steps.Append(step).ToArray(), IsCached && step.IsCacheable);

        private int[] Places(StepKind kind) =>
            _steps.Where(step => step.Kind == kind).SelectMany(step => step.Places).ToArray();
    }
}
