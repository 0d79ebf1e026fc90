// Registering types, finding them, and the values that hold strings and lists.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Registers every struct of exactly these assemblies that has a marker interface, once for each that it has,
        /// or none if one is refused. Classes and open generic structs are skipped.
        /// </summary>
        public World RegisterAll(Assembly first, params Assembly[] rest) =>
            Register(TypeTable.SchemasOf(TypeTable.Scan(first, rest)));

        /// <summary>
        /// Registers the marked structs of the assembly that declares <typeparamref name="TMarker"/>.
        /// </summary>
        public World RegisterAll<TMarker>() => RegisterAll(typeof(TMarker).Assembly);

        /// <summary>Registers one struct, and the structs and enums in its fields.</summary>
        public World Register<T>() where T : struct => Register(typeof(T));

        /// <summary>Registers all of these structs or none.</summary>
        public World Register(params Type[] types) => Register(TypeTable.SchemasOf(types));

        /// <summary>The id of a component, tag, relation or kind.</summary>
        public TypeId TypeOf<T>() where T : unmanaged
        {
            using Call call = EnterToRead();
            return new TypeId(Types.Id<T>());
        }

        /// <summary>The id of what a struct is registered as for one of its marker interfaces.</summary>
        public TypeId TypeOf<T>(Category category) where T : unmanaged
        {
            using Call call = EnterToRead();
            return new TypeId(category switch
            {
                Category.Component => Types.Id<T>(Role.Column),
                Category.Tag => Types.Id<T>(Role.Tag),
                Category.Event => Types.Id<T>(Role.Event),
                Category.Relation => Types.Id<T>(Role.Relation),
                Category.List => Types.Id<WorldList<T>>(),
                Category.Kind => Types.Id<T>(Role.Kind),
                Category.Resource => Types.Id<T>(Role.Resource),
                _ => Types.Id<T>(Role.Value),
            });
        }

        /// <summary>An entity kind, for a <see cref="Place"/>.</summary>
        public TypeId Kind<T>() where T : unmanaged, IEntityKind => TypeOf<T>(Category.Kind);

        /// <summary>The entity kind whose static <c>Id</c> is <paramref name="id"/>. 0 is the default kind.</summary>
        public TypeId Kind(byte id)
        {
            using Call call = EnterToRead();
            return id == 0 ? new TypeId(WB_DEFAULT_KIND) : FindKind(id);
        }

        /// <summary>The type with this name, whichever language registered it. "wb." may be left out.</summary>
        public TypeId FindType(string name) =>
            TryFindType(name, out TypeId type)
                ? type
                : throw new WorldbitException(Status.Type, Utf8.Decode(wb_last_error()));

        /// <summary>Finds the type with this name; false if there is none.</summary>
        public bool TryFindType(string name, out TypeId type)
        {
            using Call call = EnterToRead();
            using var text = new Utf8(name);
            fixed (byte* bytes = text)
            {
                type = new TypeId(wb_type_find(Handle, bytes));
                return type.Value != 0 || call.Try(wb_last_status(), WB_ERROR_TYPE);
            }
        }

        /// <summary>All types in order of id, the built-in ones included.</summary>
        public TypeId[] ListTypes()
        {
            using Call call = EnterToRead();
            return Listing.ToArray<TypeId>(call, (items, capacity, count) =>
                wb_type_list(Handle, (uint*)items, capacity, count));
        }

        /// <summary>A type's name, fields and settings.</summary>
        public TypeDescription DescribeType(TypeId type)
        {
            using Call call = EnterToRead();
            return new TypeDescription((wb_type_desc*)call.Answer(wb_type_describe(Handle, type.Value)));
        }

        /// <summary>
        /// A type's default value, which <c>new T()</c> is not. <see cref="Release{T}"/> it if it holds strings.
        /// </summary>
        public T Default<T>() where T : unmanaged => CopyValue<T>(null);

        /// <summary>
        /// A copy that owns its strings and lists, to keep or edit. <see cref="Release{T}"/> it afterwards.
        /// </summary>
        public T Copy<T>(T value) where T : unmanaged => CopyValue(&value);

        /// <summary>Releases the strings and lists in a struct of your own, and leaves them empty.</summary>
        public void Release<T>(ref T value) where T : unmanaged
        {
            using Call call = EnterToRead();
            fixed (T* place = &value)
            {
                call.Check(wb_value_release(Handle, ValueType<T>(), place));
            }
        }

        /// <summary>Finds the type of this very name, and never a plugin's that it is short for.</summary>
        internal bool TryFindExactly(string name, out TypeId type) =>
            TryFindType(name, out type) && DescribeType(type).Name == name;

        internal World Register(IEnumerable<Schema> schemas)
        {
            using Call call = Enter();
            using var table = new TypeTable(schemas);
            Types.Admit(table);
            call.Check(wb_register_all(Handle, table.Describe(this), table.Count, null));
            Types.Remember(table.Schemas);
            return this;
        }

        private TypeId FindKind(byte id) =>
            FindType(Types.Registered.FirstOrDefault(schema => schema.KindId == id)?.Name
            ?? throw new WorldbitException(Status.Type, $"no registered entity kind has the Id {id}"));

        private uint ValueType<T>() =>
            Types.Id<T>(Schema.Is(typeof(T), typeof(WorldList<>)) ? Role.Column : Role.Value);

        private T CopyValue<T>(T* source) where T : unmanaged
        {
            using Call call = EnterToRead();
            T copy = default;
            call.Check(wb_value_copy(Handle, ValueType<T>(), &copy, source));
            return copy;
        }
    }
}
