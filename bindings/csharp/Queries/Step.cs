// One call of a Terms method, as a value.
using System;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit.Queries
{
    internal enum StepKind { Term, TermFlag, QueryFlag, Clusters, Chunks }

    internal struct Step
    {
        /// <summary>A column that is writable unless handing it out so would mark it changed.</summary>
        public const uint AutomaticColumn = 0xFF;

        public StepKind Kind;

        /// <summary>A term's op, or a flag.</summary>
        public uint Code;

        /// <summary>The flags that later steps gave this term.</summary>
        public uint Flags;
        public TypeKey? Key;
        public TypeId Type;
        public Entity Target;
        public byte Group;
        public int[]? Places;

        public readonly bool IsColumn =>
            Kind == StepKind.Term && Code is WB_TERM_READ or WB_TERM_WRITE or AutomaticColumn;
        public readonly bool IsChange => Kind == StepKind.Term && Code is >= WB_TERM_ADDED and <= WB_TERM_CREATED;

        /// <summary>Whether it has no state, and is one of the finitely many that a program's text can name.</summary>
        public readonly bool IsCacheable => !IsChange && Target.IsNull && Places == null && Type.Value == 0;

        public readonly long CacheKey => ((long)(Key?.Index ?? 0) << 24) | ((long)Kind << 16) | (Code << 8) | Group;

        public static Step Term(uint op, TypeKey? key, byte group = 0) => new Step
        {
            Code = op,
            Key = key,
            Group = group,
        };

        public static Step Term(uint op, TypeId type) => type.Value != 0
            ? new Step { Code = op, Type = type }
            : throw new ArgumentException("the type id is 0, which names no type", nameof(type));

        public static Step Link(uint op, TypeKey key, Entity target) => !target.IsNull
            ? new Step { Code = op, Key = key, Target = target }
            : throw new ArgumentException("the target is null: leave it out to match any target", nameof(target));

        public static Step TermFlag(uint flag, TypeKey key) => new Step
        {
            Kind = StepKind.TermFlag,
            Code = flag,
            Key = key,
        };

        public static Step QueryFlag(uint flag) => new Step { Kind = StepKind.QueryFlag, Code = flag };

        public static Step In(StepKind kind, int[] places) => new Step { Kind = kind, Places = places };
    }
}
