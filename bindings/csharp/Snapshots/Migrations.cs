// Migration hooks: C# code that finishes a stored value's way to the type as it is now.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.InteropServices;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// A migration hook. Returning says that any <see cref="Migration{T}.Problem"/> has been seen to.
    /// </summary>
    public delegate void MigrationHandler<T>(Migration<T> migration) where T : unmanaged;

    /// <summary>One value on its way from a stored type to the registered one.</summary>
    public readonly unsafe ref struct Migration<T> where T : unmanaged
    {
        private readonly wb_migration* _migration;

        internal Migration(World world, World stored, wb_migration* migration)
        {
            World = world;
            StoredWorld = stored;
            _migration = migration;
        }

        /// <summary>The world, for reading by id. The new value's strings and lists belong to it.</summary>
        public World World { get; }

        /// <summary>An empty world with the stored types. The stored value's strings and lists belong to it.</summary>
        public World StoredWorld { get; }

        /// <summary>The id under which the value was stored; null for a resource.</summary>
        public Entity Entity => new Entity(_migration->entity);

        /// <summary>The new value, as far as it was migrated by name. Edit it in place.</summary>
        public ref T Value => ref *(T*)_migration->value;

        /// <summary>The version of the stored type.</summary>
        public uint StoredVersion => _migration->stored_version;

        /// <summary>Null, or why a field could not be migrated and has its default.</summary>
        public string? Problem => _migration->problem == null ? null : Utf8.Decode(_migration->problem);

        /// <summary>A field of the stored value, at a path such as "bounds.min.x". Numbers convert.</summary>
        public TField Stored<TField>(string path) where TField : unmanaged
        {
            var info = new wb_field_info { struct_size = (uint)sizeof(wb_field_info) };
            using var text = new Utf8(path);
            fixed (byte* bytes = text)
            {
                WorldbitException.Check(wb_field_find(_migration->stored_world, _migration->stored_type, bytes, &info));
            }
            void* field = (byte*)_migration->stored_value + info.offset;
            bool isList = (info.flags & WB_FIELD_LIST) != 0;
            if (info.count == 0 && !isList && info.type <= WB_F64 && typeof(TField).IsPrimitive)
            {
                object number = Layout.Box(FieldSchema.TypeOfScalar(info.type)!, field);
                return (TField)Convert.ChangeType(number, typeof(TField), CultureInfo.InvariantCulture);
            }
            bool fits = info.count == 0 && isList == Schema.Is(typeof(TField), typeof(WorldList<>)) &&
                (isList || StoredWorld.Types.Id<TField>(Role.Value) == info.type);
            return fits ? *(TField*)field : throw new WorldbitException(Status.Type, $"the stored {path} is no " +
                $"{typeof(TField).Name}: its type is {StoredWorld.DescribeType(new TypeId(info.type)).Name}");
        }
    }

    /// <summary>
    /// Hooks, each of which runs for every value of a type whose version or fields differ from those stored.
    /// </summary>
    public sealed unsafe class Migrations
    {
        private static readonly MigrateFunction MigrateDelegate = OnMigrate;
        private static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(MigrateDelegate);

        private readonly List<Hook> _hooks = new List<Hook>();

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int MigrateFunction(void* user, wb_migration* migration);

        internal uint Count => (uint)_hooks.Count;

        /// <summary>Adds the hook of a component, a list component or a resource.</summary>
        public Migrations Add<T>(MigrationHandler<T> handler) where T : unmanaged
        {
            _hooks.Add(new Hook<T>(handler ?? throw new ArgumentNullException(nameof(handler))));
            return this;
        }

        /// <summary>The descriptors, which are valid as long as the arena.</summary>
        internal wb_migration_desc* Describe(World world, Arena arena, TypeTable? redefined)
        {
            wb_migration_desc* descs = arena.Zeroed<wb_migration_desc>(_hooks.Count);
            for (int i = 0; i < _hooks.Count; i++)
            {
                descs[i] = new wb_migration_desc
                {
                    struct_size = (uint)sizeof(wb_migration_desc),
                    type = TypeOf(_hooks[i].Type, world, redefined),
                    callback = Callback,
                    user = arena.Hold(new Run(world, _hooks[i])),
                };
            }
            return descs;
        }

        // In a redefinition the struct does not fit the registered type yet; it is the new layout.
        private static uint TypeOf(Type type, World world, TypeTable? redefined)
        {
            Role role = typeof(IComponent).IsAssignableFrom(type) ? Role.Column : Role.Resource;
            Schema schema = TypeMap.Choose(type, role);
            if (redefined == null || !redefined.Contains(schema))
            {
                return world.Types.Id(TypeKey.Of(type), role);
            }
            foreach (string name in schema.FormerNames)
            {
                if (!world.TryFindExactly(schema.Name, out _) && world.TryFindExactly(name, out TypeId former))
                {
                    return former.Value;
                }
            }
            return world.FindType(schema.Name).Value;
        }

        [MonoPInvokeCallback(typeof(MigrateFunction))]
        private static int OnMigrate(void* user, wb_migration* migration)
        {
            var run = (Run)Arena.Held(user);
            try
            {
                run.Hook.Invoke(run.World, run.Stored(migration), migration);
                return WB_OK;
            }
            catch (Exception exception)
            {
                return run.World.Realm.Fail(exception);
            }
        }

        private abstract class Hook
        {
            public abstract Type Type { get; }

            public abstract void Invoke(World world, World stored, wb_migration* migration);
        }

        private sealed class Hook<T> : Hook where T : unmanaged
        {
            private readonly MigrationHandler<T> _handler;

            public Hook(MigrationHandler<T> handler) => _handler = handler;

            public override Type Type => typeof(T);

            public override void Invoke(World world, World stored, wb_migration* migration) =>
                _handler(new Migration<T>(world, stored, migration));
        }

        private sealed class Run
        {
            private World? _stored;

            public Run(World world, Hook hook) => (World, Hook) = (world, hook);

            public World World { get; }
            public Hook Hook { get; }

            public World Stored(wb_migration* migration) =>
                _stored?.Handle == migration->stored_world ? _stored : _stored = World.Borrow(migration->stored_world);
        }
    }
}
