// The descriptors of some C# types and of all that they nest, as the library takes them.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Worldbit.Native;
using Worldbit.Wrapping;
using static Worldbit.Native.Abi;

namespace Worldbit.Types
{
    internal sealed unsafe class TypeTable : IDisposable
    {
        private readonly Arena _arena = new Arena();
        private readonly Dictionary<string, Schema> _byName = new Dictionary<string, Schema>();
        private readonly List<Schema> _schemas = new List<Schema>();

        public TypeTable(IEnumerable<Schema> schemas)
        {
            foreach (Schema schema in schemas)
            {
                Include(schema);
            }
        }

        public IReadOnlyList<Schema> Schemas => _schemas;
        public uint Count => (uint)_schemas.Count;

        /// <summary>The marked structs of the assemblies, in an order that is the same on every runtime.</summary>
        public static IEnumerable<Type> Scan(Assembly first, Assembly[] rest) => rest.Prepend(first)
            .Select(assembly => assembly ?? throw new ArgumentNullException(nameof(first), "an assembly is null"))
            .Where(assembly => assembly != typeof(World).Assembly)
            .SelectMany(assembly => LoadableTypes(assembly).Where(Schema.IsMarked)
                .Where(type => !type.IsDefined(typeof(WrappedAttribute)))
                .OrderBy(type => type.FullName, StringComparer.Ordinal));

        public static IEnumerable<Schema> SchemasOf(IEnumerable<Type> types) => types.SelectMany(Schema.Of);

        public static WorldbitException NameClash(Schema first, Schema second) => new WorldbitException(
            Status.Exists,
            $"{first.Type.FullName} and {second.Type.FullName} are both called {first.Name}: " +
            "give one a [Named] attribute");

        public bool Contains(Schema schema) => _schemas.Contains(schema);

        /// <summary>Valid until this table is disposed of. A plugin's type stays as the world has it.</summary>
        public wb_type_desc* Describe(World world)
        {
            wb_type_desc* types = _arena.Zeroed<wb_type_desc>(_schemas.Count);
            for (int i = 0; i < _schemas.Count; i++)
            {
                types[i] = _schemas[i].IsWrapped && world.TryFindExactly(_schemas[i].Name, out TypeId known)
                    ? *(wb_type_desc*)wb_type_describe(world.Handle, known.Value)
                    : Describe(_schemas[i]);
            }
            return types;
        }

        public void Dispose() => _arena.Dispose();

        // An assembly may hold classes that need another one, such as an editor's, which is not there.
        private static IEnumerable<Type> LoadableTypes(Assembly assembly)
        {
            try
            {
                return assembly.GetTypes();
            }
            catch (ReflectionTypeLoadException exception)
            {
                return exception.Types.Where(type => type != null);
            }
        }

        private void Include(Schema schema)
        {
            if (_byName.TryGetValue(schema.Name, out Schema? other))
            {
                if (other != schema)
                {
                    throw NameClash(other, schema);
                }
                return;
            }
            _byName.Add(schema.Name, schema);
            _schemas.Add(schema);
            foreach (FieldSchema field in schema.Fields.Where(field => FieldSchema.ScalarOf(field.Type) == 0))
            {
                Include(Schema.ValueOf(field.Type));
            }
        }

        private wb_type_desc Describe(Schema schema)
        {
            wb_field_desc* fields = _arena.Zeroed<wb_field_desc>(schema.Fields.Length);
            for (int i = 0; i < schema.Fields.Length; i++)
            {
                fields[i] = Describe(schema.Fields[i]);
            }
            object? initial = schema.Size == 0 ? null : schema.Default;
            var desc = new wb_type_desc
            {
                struct_size = (uint)sizeof(wb_type_desc),
                name = _arena.Text(schema.Name),
                category = (uint)schema.Category,
                size = (uint)schema.Size,
                fields = fields,
                field_count = (uint)schema.Fields.Length,
                flags = schema.Flags,
                version = schema.Version,
                default_value = initial == null ? null : _arena.Copy<byte>(Layout.BytesOf(initial)),
                former_names = _arena.Texts(schema.FormerNames),
                former_name_count = (uint)schema.FormerNames.Count,
                event_capacity = schema.EventCapacity,
            };
            if (schema.Category == Category.Enum)
            {
                DescribeEnum(schema.Type, &desc);
            }
            return desc;
        }

        private wb_field_desc Describe(FieldSchema field)
        {
            uint scalar = FieldSchema.ScalarOf(field.Type);
            return new wb_field_desc
            {
                struct_size = (uint)sizeof(wb_field_desc),
                name = _arena.Text(field.Name),
                offset = (uint)field.Offset,
                type = scalar,
                type_name = scalar == 0 ? _arena.Text(Schema.ValueOf(field.Type).Name) : null,
                count = (uint)field.Count,
                flags = field.IsList ? WB_FIELD_LIST : 0u,
                default_text = _arena.Text(field.DefaultText),
                former_names = _arena.Texts(field.FormerNames),
                former_name_count = (uint)field.FormerNames.Count,
            };
        }

        private void DescribeEnum(Type type, wb_type_desc* desc)
        {
            FieldInfo[] members = type.GetFields(BindingFlags.Public | BindingFlags.Static);
            desc->underlying = FieldSchema.ScalarOf(Enum.GetUnderlyingType(type));
            desc->enumerators = _arena.Zeroed<wb_enumerator_desc>(members.Length);
            desc->enumerator_count = (uint)members.Length;
            for (int i = 0; i < members.Length; i++)
            {
                var value = (IConvertible)members[i].GetValue(null);
                desc->enumerators[i] = new wb_enumerator_desc
                {
                    struct_size = (uint)sizeof(wb_enumerator_desc),
                    name = _arena.Text(members[i].GetCustomAttribute<NamedAttribute>()?.Name ?? members[i].Name),
                    value = desc->underlying == WB_U64 ? (long)value.ToUInt64(null) : value.ToInt64(null),
                };
            }
        }
    }
}
