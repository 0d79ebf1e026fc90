// A process-wide number for each C# type, under which every world caches its own id for it.
using System;
using System.Collections.Concurrent;
using System.Threading;

namespace Worldbit.Types
{
    /// <summary>How a call uses a type. A struct with several marker interfaces has a different id for each.</summary>
    internal enum Role
    {
        /// <summary>Something that an entity has or is: a component, tag, relation or kind.</summary>
        Member,

        /// <summary>A member that has data, and can be read as this struct.</summary>
        Column,
        Value,
        Event,
        Relation,
        Kind,
        Resource,

        /// <summary>Whatever it is under its plain name.</summary>
        Main,
        Tag,
    }

    internal sealed class TypeKey
    {
        private const int RoleCount = (int)Role.Tag + 1;
        private static readonly ConcurrentDictionary<Type, TypeKey> Keys = new ConcurrentDictionary<Type, TypeKey>();
        private static int s_next;

        private TypeKey(Type type)
        {
            Type = type;
            Index = Interlocked.Add(ref s_next, RoleCount);
        }

        public Type Type { get; }

        /// <summary>The first of the type's cache entries, one per role.</summary>
        public int Index { get; }

        public static TypeKey Of(Type type) => Keys.GetOrAdd(type, found => new TypeKey(found));
    }

    internal static class TypeKey<T>
    {
        public static readonly TypeKey Key = TypeKey.Of(typeof(T));
        public static readonly int Index = Key.Index;
    }
}
