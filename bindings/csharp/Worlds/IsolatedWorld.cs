// One world per marker type, reached from anywhere without passing it around.
namespace Worldbit
{
    /// <summary>
    /// The world of a marker type. For a short name, declare <c>abstract class W : World&lt;Main&gt; { }</c>.
    /// </summary>
    public abstract class World<TWorld> where TWorld : struct, IWorldType
    {
        private static readonly object Lock = new object();
        private static World? s_world;

        /// <summary>Where the world is in its life.</summary>
        public static WorldState State => s_world?.State ?? WorldState.NotCreated;

        /// <summary>The world.</summary>
        public static World Instance => s_world ?? throw new WorldbitException(
            Status.State, $"World<{typeof(TWorld).Name}> does not exist: call its Create() first");

        /// <summary>Creates the world, which must not exist.</summary>
        public static World Create(WorldConfig? config = null)
        {
            lock (Lock)
            {
                if (State != WorldState.NotCreated)
                {
                    throw new WorldbitException(
                        Status.State, $"World<{typeof(TWorld).Name}> exists already: call its Destroy() first");
                }
                return s_world = new World(config);
            }
        }

        /// <summary>Registers the marked structs of the assembly that declares <typeparamref name="TWorld"/>.</summary>
        public static World RegisterAll() => Instance.RegisterAll<TWorld>();

        /// <summary>Destroys the world, if it exists. It can be created again.</summary>
        public static void Destroy()
        {
            lock (Lock)
            {
                s_world?.Dispose();
                s_world = null;
            }
        }
    }
}
