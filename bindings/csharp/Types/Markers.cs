// The interfaces and attributes by which a struct says what it is for.
using System;
using System.Collections.Generic;

namespace Worldbit
{
    /// <summary>Data on an entity. Without fields it is a tag.</summary>
    public interface IComponent { }

    /// <summary>A mark on an entity, without data.</summary>
    public interface ITag { }

    /// <summary>A payload for <see cref="World.Trigger{T}"/> and <see cref="World.Send{T}"/>.</summary>
    public interface IEvent { }

    /// <summary>A link from an entity to one target.</summary>
    public interface IRelation { }

    /// <summary>A link from an entity to any number of targets.</summary>
    public interface IManyRelation : IRelation { }

    /// <summary>An item of a list component: <see cref="WorldList{T}"/> of this struct becomes a component.</summary>
    public interface IListItem { }

    /// <summary>
    /// An entity kind. Entities of one kind lie together in memory. A static byte <c>Id</c> numbers it.
    /// </summary>
    public interface IEntityKind { }

    /// <summary>A value of which a world or an app has one.</summary>
    public interface IResource { }

    /// <summary>Names an isolated world; see <see cref="World{TWorld}"/>.</summary>
    public interface IWorldType { }

    /// <summary>The name of a type or field in other languages and in snapshots, where it differs from C#'s.</summary>
    [AttributeUsage(AttributeTargets.Struct | AttributeTargets.Enum | AttributeTargets.Field | AttributeTargets.Method)]
    public sealed class NamedAttribute : Attribute
    {
        /// <summary>Gives the name.</summary>
        public NamedAttribute(string name) => Name = name;

        /// <summary>The name.</summary>
        public string Name { get; }
    }

    /// <summary>Former names of a type or field, under which snapshots may hold it.</summary>
    [AttributeUsage(AttributeTargets.Struct | AttributeTargets.Enum | AttributeTargets.Field)]
    public sealed class WasAttribute : Attribute
    {
        /// <summary>Gives the names.</summary>
        public WasAttribute(params string[] names) => Names = names;

        /// <summary>The names.</summary>
        public IReadOnlyList<string> Names { get; }
    }

    /// <summary>What a <see cref="WorldString"/> field holds in its type's default value.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class DefaultTextAttribute : Attribute
    {
        /// <summary>Gives the text.</summary>
        public DefaultTextAttribute(string text) => Text = text;

        /// <summary>The text.</summary>
        public string Text { get; }
    }

    /// <summary>Queries and observers skip entities with this tag, unless they ask for them.</summary>
    public struct Disabled : ITag { }

    /// <summary>The tag of templates, which queries and observers skip unless they ask for them.</summary>
    public struct Abstract : ITag { }

    /// <summary>The relation of a child to its parent. It refuses cycles, and children die with their parent.</summary>
    public struct ChildOf : IRelation { }

    /// <summary>The kind of an entity that was given none.</summary>
    [Named("Default")]
    public struct DefaultKind : IEntityKind { }

    /// <summary>In a query, the column that holds the target of a one-target relation.</summary>
    public readonly struct Target<TRelation> where TRelation : unmanaged, IRelation
    {
        internal Target(Entity entity) => Entity = entity;

        /// <summary>The target.</summary>
        public Entity Entity { get; }
    }
}
