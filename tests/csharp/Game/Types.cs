// A game's assembly: the types that the suite registers with RegisterAll, and those that it must skip.
using System.Numerics;

namespace Worldbit.Tests.Game
{
    public struct MainWorld : IWorldType { }
    public struct MiniWorld : IWorldType { }

    public struct Position : IComponent
    {
        public float X, Y;

        public Position(float x, float y) => (X, Y) = (x, y);
    }

    public struct Velocity : IComponent
    {
        public float X, Y;

        public Velocity(float x, float y) => (X, Y) = (x, y);
    }

    public struct Health : IComponent
    {
        public static readonly ComponentConfig<Health> Spare = new ComponentConfig<Health> { Version = 9 };
        public static readonly ComponentConfig<Health> Config =
            new ComponentConfig<Health> { Version = 2, Tracked = true, Default = new Health(100) };

        public int Points;

        public Health(int points) => Points = points;
    }

    public struct Enemy : ITag
    {
        public static TagConfig Settings => new TagConfig { Tracked = true };
    }

    public struct Blank : IComponent { }
    public struct Targets : IRelation { }
    public struct Knows : IManyRelation { }

    public struct HeldBy : IRelation
    {
        public static RelationConfig Config { get; } = new RelationConfig { DestroyWithTarget = true };
    }

    public struct Bullet : IEntityKind
    {
        public const byte Id = 7;
    }

    public struct Tree : IEntityKind
    {
        public static byte Id => 8;
    }

    public struct Damaged : IEvent
    {
        public static readonly EventConfig<Damaged> Config = new EventConfig<Damaged> { Capacity = 64 };

        public int Amount;

        public Damaged(int amount) => Amount = amount;
    }

    public struct Ping : IEvent { }

    public struct Waypoint : IListItem
    {
        public int Node;
    }

    public struct Effect : IComponent, IEvent, IListItem
    {
        public int Power;
    }

    public struct Score : IResource
    {
        public long Value;
    }

    public struct Label : IComponent
    {
        [DefaultText("nameless")] public WorldString Text;
        public WorldList<int> Marks;
    }

    public enum Mood : byte { Calm, Angry, Afraid = 5 }

    public unsafe struct Mixed : IComponent
    {
        public bool Flag;
        public char Letter;
        public Mood Mood;
        public double Weight;
        public fixed short Slots[3];
        public Vector3 Spot;
        public bool Last;
        public Entity Rival;

        public long Coins { get; set; }
    }

    public struct Boxed<T> : IComponent where T : unmanaged
    {
        public T Item;
    }

    public abstract class NotAStruct : IComponent { }
}
