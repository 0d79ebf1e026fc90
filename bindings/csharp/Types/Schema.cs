// What reflection says of a C# type: one schema for each thing that it is registered as.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Worldbit.Wrapping;
using static Worldbit.Native.Abi;

namespace Worldbit.Types
{
    internal sealed class Schema
    {
        private const BindingFlags Statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        private static readonly ConcurrentDictionary<Type, Schema[]> Cache = new ConcurrentDictionary<Type, Schema[]>();

        // The first that a struct implements has its plain name; the others get a suffix.
        private static readonly (Type Marker, Category Category, Type? Config)[] Roles =
        {
            (typeof(IComponent), Category.Component, typeof(ComponentConfig<>)),
            (typeof(IEvent), Category.Event, typeof(EventConfig<>)),
            (typeof(IResource), Category.Resource, typeof(ResourceConfig<>)),
            (typeof(ITag), Category.Tag, typeof(TagConfig)),
            (typeof(IRelation), Category.Relation, typeof(RelationConfig)),
            (typeof(IEntityKind), Category.Kind, null),
            (typeof(IListItem), Category.List, typeof(ListConfig)),
        };

        private Schema(Type type, Category category, Type? configClass, bool primary)
        {
            Type = type;
            Config = configClass == null ? null : (TypeConfig?)FindStatic(type, configClass, "Config");
            string suffix = primary ? "" : $":{category}";
            Name = Config?.Name ?? (NameOf(type) + suffix);
            FormerNames = Config?.Was
                ?? type.GetCustomAttribute<WasAttribute>()?.Names.Select(name => name + suffix).ToArray()
                ?? Array.Empty<string>();
            Fields = category switch
            {
                Category.List => new[] { FieldSchema.ItemsOf(type) },
                Category.Tag or Category.Relation or Category.Kind or Category.Enum => Array.Empty<FieldSchema>(),
                _ => FieldSchema.Of(type),
            };
            Category = category == Category.Component && Fields.Length == 0 ? Category.Tag : category;
            Size = category == Category.List ? sizeof(ulong) : Fields.Length == 0 ? 0 : Layout.SizeOf(type);
            KindId = category == Category.Kind ? (byte?)FindStatic(type, typeof(byte), "Id") : null;
            bool many = category == Category.Relation && typeof(IManyRelation).IsAssignableFrom(type);
            WrappedAttribute? wrapped = type.GetCustomAttribute<WrappedAttribute>();
            IsWrapped = wrapped != null;
            Flags = wrapped?.Flags ?? ((Config?.Flags ?? 0) | (many ? WB_TYPE_MANY_TARGETS : 0u));
            Version = wrapped?.Version ?? Config?.Version ?? 0;
            EventCapacity = wrapped?.Capacity ?? Config?.EventCapacity ?? 0;
        }

        public Type Type { get; }
        public string Name { get; }
        public Category Category { get; }
        public int Size { get; }
        public uint Flags { get; }
        public FieldSchema[] Fields { get; }
        public IReadOnlyList<string> FormerNames { get; }
        public TypeConfig? Config { get; }
        public byte? KindId { get; }
        public uint Version { get; }
        public uint EventCapacity { get; }

        /// <summary>It was generated from a plugin's descriptor.</summary>
        public bool IsWrapped { get; }

        public object? Default => IsWrapped ? Type.GetField("Default", Statics)?.GetValue(null) : Config?.BoxedDefault;

        public bool IsValue => Category is Category.Component or Category.Event or Category.Resource or Category.Struct
            or Category.Enum;

        public static bool IsMarked(Type type) =>
            type.IsValueType && !type.ContainsGenericParameters &&
                Roles.Any(role => role.Marker.IsAssignableFrom(type));

        /// <summary>The type's schemas, its main one first.</summary>
        public static Schema[] Of(Type type) => Cache.GetOrAdd(type, Reflect);

        /// <summary>The schema by which fields and lists hold the type.</summary>
        public static Schema ValueOf(Type type) => Array.Find(Of(type), schema => schema.IsValue)
            ?? throw Refusal($"{type.Name} has no data, so a field or list cannot hold it");

        public static bool Is(Type type, Type definition) =>
            type == definition || (type.IsGenericType && type.GetGenericTypeDefinition() == definition);

        public static WorldbitException Refusal(string message) => new WorldbitException(Status.Descriptor, message);

        private static Schema[] Reflect(Type type)
        {
            if (!type.IsValueType || type.ContainsGenericParameters || FieldSchema.ScalarOf(type) != 0)
            {
                throw Refusal($"{type} cannot be registered: only structs and enums of your own can");
            }
            if (type.IsEnum)
            {
                return new[] { new Schema(type, Category.Enum, null, primary: true) };
            }
            var roles = Roles.Where(role => role.Marker.IsAssignableFrom(type)).ToList();
            if (roles.Count == 0 || (roles[^1].Category == Category.List && !roles.Take(1).Any(HoldsData)))
            {
                roles.Insert(0, (type, Category.Struct, typeof(StructConfig<>)));
            }
            if (!HoldsData(roles[0]) && FieldSchema.Of(type).FirstOrDefault() is FieldSchema field)
            {
                throw Refusal(
                    $"{type.Name}.{field.Name} cannot be stored, because a {roles[0].Category} has no data: " +
                    $"remove the field, or make {type.Name} an IComponent");
            }
            return roles.Select((role, i) => new Schema(type, role.Category, role.Config, primary: i == 0)).ToArray();
        }

        private static bool HoldsData((Type Marker, Category Category, Type? Config) role) =>
            role.Category is Category.Component or Category.Event or Category.Resource or Category.Struct;

        private static string NameOf(Type type)
        {
            string name = type.GetCustomAttribute<WrappedAttribute>()?.Name ??
                type.GetCustomAttribute<NamedAttribute>()?.Name ?? type.Name.Split('`')[0];
            return type.IsGenericType ? $"{name}<{string.Join(",", type.GetGenericArguments().Select(NameOf))}>" : name;
        }

        private static object? FindStatic(Type type, Type wanted, string preferredName)
        {
            // A constant of another name is hardly meant as the kind's number.
            IEnumerable<MemberInfo> fields = type.GetFields(Statics).Where(field =>
                Is(field.FieldType, wanted) && field.Name[0] != '<' &&
                    (!field.IsLiteral || field.Name == preferredName));
            IEnumerable<MemberInfo> properties =
                type.GetProperties(Statics).Where(property => Is(property.PropertyType, wanted) && property.CanRead);
            MemberInfo? member = fields.Concat(properties).OrderBy(found => found.Name != preferredName)
                .FirstOrDefault();
            object? value = member is FieldInfo info ? info.GetValue(null) : (member as PropertyInfo)?.GetValue(null);
            if (value != null && wanted.IsGenericType && value.GetType().GetGenericArguments()[0] != type)
            {
                throw Refusal($"{type.Name}.{member!.Name} configures another struct: give it <{type.Name}>");
            }
            return value;
        }
    }
}
