// What every query can do, whatever its columns, and the query that has none.
using System;
using System.Collections.Generic;
using Worldbit.Native;
using Worldbit.Queries;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// The entities of a world that match some terms. The world may be changed during a loop over them.
    /// </summary>
    public abstract unsafe partial class QueryBase<TSelf> : Terms<TSelf>, IDisposable where TSelf : QueryBase<TSelf>
    {
        private Dictionary<Filter, TSelf>? _narrower;

        private protected QueryBase(World world, Filter filter) => Core = new QueryCore(world, filter);

        /// <summary>The world that is queried.</summary>
        public World World => Core.World;

        internal QueryCore Core { get; }

        /// <summary>Adds all terms of a filter. Keep it.</summary>
        public TSelf Where(Filter filter) => Start(Core.Filter.Then(filter));

        /// <summary>Counts the matches. Change terms will report them again.</summary>
        public int Count()
        {
            using Call call = World.Enter();
            ulong count;
            call.Check(wb_query_count(Core.Handle, &count));
            return checked((int)count);
        }

        /// <summary>Whether an entity is loaded and matches.</summary>
        public bool Matches(Entity entity)
        {
            using Call call = World.Enter();
            return call.Answer(wb_query_matches(Core.Handle, entity.Id)) != 0;
        }

        /// <summary>The matches, in slot order. Change terms will report them again.</summary>
        public Entity[] Entities()
        {
            var entities = new Entity[Count()];
            _ = Entities(entities);
            return entities;
        }

        /// <summary>Writes as many matches as fit, and returns how many there are.</summary>
        public int Entities(Span<Entity> entities)
        {
            using Call call = World.Enter();
            uint count;
            fixed (Entity* ids = entities)
            {
                call.Check(wb_query_entities(Core.Handle, (ulong*)ids, (uint)entities.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Adds a tag, or a component with its default, to all matches.</summary>
        public void Add<T>() where T : unmanaged
        {
            using Call call = World.Enter();
            call.Check(wb_query_add(Core.Handle, World.Types.Id<T>(), null));
        }

        /// <summary>Adds a component to the matches that lack it.</summary>
        public void Add<T>(T value) where T : unmanaged
        {
            using Call call = World.Enter();
            call.Check(wb_query_add(Core.Handle, World.Types.Id<T>(), &value));
        }

        /// <summary>Writes a component of all matches.</summary>
        public void Set<T>(T value) where T : unmanaged, IComponent
        {
            using Call call = World.Enter();
            call.Check(wb_query_set(Core.Handle, World.Types.Id<T>(), &value));
        }

        /// <summary>Removes a component, tag or relation from all matches.</summary>
        public void Remove<T>() where T : unmanaged
        {
            using Call call = World.Enter();
            call.Check(wb_query_remove(Core.Handle, World.Types.Id<T>()));
        }

        /// <summary>Destroys all matches.</summary>
        public void Destroy()
        {
            using Call call = World.Enter();
            call.Check(wb_query_destroy_entities(Core.Handle));
        }

        /// <summary>Unloads all matches.</summary>
        public void Unload()
        {
            using Call call = World.Enter();
            call.Check(wb_query_unload(Core.Handle));
        }

        /// <summary>Frees a query of your own. A cached one, or a system's, stays.</summary>
        public void Dispose()
        {
            Core.Dispose();
            GC.SuppressFinalize(this);
        }

        private protected abstract TSelf Create(World world, Filter filter);

        private protected sealed override TSelf Refine(Step step)
        {
            Filter filter = Core.Filter.Then(step);
            if (!filter.IsCached)
            {
                return Start(filter);
            }
            using Call call = World.Enter();
            _narrower ??= new Dictionary<Filter, TSelf>();
            return _narrower.TryGetValue(filter, out TSelf? known) ? known : _narrower[filter] = Create(World, filter);
        }

        // A removal is reported only to a query that existed when it happened.
        private TSelf Start(Filter filter)
        {
            TSelf query = Create(World, filter);
            if (filter.HasChangeTerms)
            {
                query.Core.Prepare();
            }
            return query;
        }
    }

    /// <summary>A query that yields entities alone.</summary>
    public sealed class Query : QueryBase<Query>
    {
        internal Query(World world, Filter filter) : base(world, filter) { }

        /// <summary>Visits the entities that matched when the loop began, and still do at their turn.</summary>
        public Enumerator GetEnumerator() => new Enumerator(Cursor.OpenRows(Core));

        private protected override Filter Root => Filter.All;

        private protected override Query Create(World world, Filter filter) => new Query(world, filter);

        /// <summary>An open loop over entities.</summary>
        public struct Enumerator : IDisposable
        {
            private readonly Cursor _cursor;
            private readonly ulong _loop;
            private int _index;

            internal Enumerator(Cursor cursor) => (_cursor, _loop, _index) = (cursor, cursor.Loop, -1);

            /// <summary>The entity that the loop is at.</summary>
            public readonly Entity Current => _cursor.EntityAt(_index);

            /// <summary>Goes to the next match; false at the end.</summary>
            public bool MoveNext() => (_index = _cursor.Seek(_loop, _index + 1)) >= 0;

            /// <summary>Closes the loop.</summary>
            public readonly void Dispose() => _cursor.Close(_loop);
        }
    }

    public sealed partial class World
    {
        private readonly Dictionary<TypeKey, object> _queries = new Dictionary<TypeKey, object>();
        private Query? _everything;

        /// <summary>The query over all entities, to narrow with terms.</summary>
        public Query Query() => _everything ??= new Query(this, Filter.All);
    }
}
