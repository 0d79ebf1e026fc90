// What reflection says of one field of a struct.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Worldbit.Wrapping;
using static Worldbit.Native.Abi;

namespace Worldbit.Types
{
    internal sealed class FieldSchema
    {
        private const BindingFlags Instance = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        private static readonly Dictionary<Type, uint> Scalars = new Dictionary<Type, uint>
        {
            [typeof(bool)] = WB_BOOL,
            [typeof(sbyte)] = WB_I8,
            [typeof(byte)] = WB_U8,
            [typeof(short)] = WB_I16,
            [typeof(ushort)] = WB_U16,
            [typeof(int)] = WB_I32,
            [typeof(uint)] = WB_U32,
            [typeof(long)] = WB_I64,
            [typeof(ulong)] = WB_U64,
            [typeof(float)] = WB_F32,
            [typeof(double)] = WB_F64,
            [typeof(Entity)] = WB_ENTITY,
            [typeof(WorldString)] = WB_STRING,
            [typeof(char)] = WB_U16,
            [typeof(IntPtr)] = IntPtr.Size == 8 ? (uint)WB_I64 : WB_I32,
            [typeof(UIntPtr)] = IntPtr.Size == 8 ? (uint)WB_U64 : WB_U32,
        };

        private FieldSchema(string name, Type type, int offset, int count, FieldInfo? field)
        {
            Name = name;
            IsList = Schema.Is(type, typeof(WorldList<>));
            Type = IsList ? type.GetGenericArguments()[0] : type;
            Offset = offset;
            Count = count;
            FormerNames = field?.GetCustomAttribute<WasAttribute>()?.Names ?? Array.Empty<string>();
            DefaultText = field?.GetCustomAttribute<DefaultTextAttribute>()?.Text;
        }

        public string Name { get; }

        /// <summary>Of one element, for a list or a fixed array.</summary>
        public Type Type { get; }
        public int Offset { get; }
        public int Count { get; }
        public bool IsList { get; private set; }
        public IReadOnlyList<string> FormerNames { get; }
        public string? DefaultText { get; }

        /// <summary>The built-in type that stands for a C# one, or 0.</summary>
        public static uint ScalarOf(Type type) => Scalars.TryGetValue(type, out uint scalar) ? scalar : 0;

        /// <summary>The C# type of a built-in scalar, or null.</summary>
        public static Type? TypeOfScalar(uint scalar) => Scalars.FirstOrDefault(pair => pair.Value == scalar).Key;

        public static FieldSchema ItemsOf(Type item) => new FieldSchema("items", item, 0, 0, null) { IsList = true };

        public static FieldSchema[] Of(Type owner)
        {
            RefuseUnstorable(owner, owner.Name);
            IEnumerable<FieldInfo> fields = owner.GetFields(Instance)
                .Where(field => field.IsDefined(typeof(FixedBufferAttribute)) || !IsEmpty(field.FieldType));
            // A plugin may describe its fields in another order than they lie in.
            return owner.IsDefined(typeof(WrappedAttribute))
                ? fields.OrderBy(field => field.MetadataToken).Select(Describe).ToArray()
                : fields.Select(Describe).OrderBy(field => field.Offset).ToArray();
        }

        private static FieldSchema Describe(FieldInfo field)
        {
            int offset = Layout.OffsetOf(field);
            if (field.GetCustomAttribute<ArrayOfAttribute>() is ArrayOfAttribute array)
            {
                return array.Count * Layout.SizeOf(array.Item) == Layout.SizeOf(field.FieldType)
                    ? new FieldSchema(NameOf(field), array.Item, offset, array.Count, field)
                    : throw Schema.Refusal($"{field.DeclaringType.Name}.{field.Name} is not as large as its ArrayOf");
            }
            if (field.GetCustomAttribute<FixedBufferAttribute>() is FixedBufferAttribute buffer)
            {
                return new FieldSchema(NameOf(field), buffer.ElementType, offset, buffer.Length, field);
            }
            if (field.FieldType.GetCustomAttributes(false).Any(found => found.GetType().Name == "InlineArrayAttribute"))
            {
                Type element = field.FieldType.GetFields(Instance)[0].FieldType;
                int count = Layout.SizeOf(field.FieldType) / Layout.SizeOf(element);
                return new FieldSchema(NameOf(field), element, offset, count, field);
            }
            return new FieldSchema(NameOf(field), field.FieldType, offset, 0, field);
        }

        // An automatic property's field is called "<Name>k__BackingField".
        private static string NameOf(FieldInfo field) => field.GetCustomAttribute<NamedAttribute>()?.Name
            ?? (field.Name[0] == '<' ? field.Name[1..field.Name.IndexOf('>')] : field.Name);

        private static bool IsEmpty(Type type) =>
            !type.IsPrimitive && type.GetFields(Instance).All(field => IsEmpty(field.FieldType));

        private static void RefuseUnstorable(Type owner, string path)
        {
            foreach (FieldInfo field in owner.GetFields(Instance))
            {
                Type type = field.FieldType;
                string place = $"{path}.{NameOf(field)}";
                if (ProblemOf(type) is string problem)
                {
                    throw Schema.Refusal($"{place} is {problem}");
                }
                if (!type.IsPrimitive)
                {
                    RefuseUnstorable(type, place);
                }
            }
        }

        private static string? ProblemOf(Type type) => type switch
        {
            { IsPointer: true } => "a pointer: use an IntPtr, in a transient type",
            { IsValueType: false } => $"a managed reference ({type.Name}), which a world cannot hold: " +
                "use a WorldString, a WorldList<T> or a fixed buffer, or Attach the object to the entity",
            _ when Nullable.GetUnderlyingType(type) != null => "nullable: use the plain value and a bool",
            _ when Schema.Is(type, typeof(WorldList<>)) && Schema.Is(type.GetGenericArguments()[0], typeof(WorldList<>))
                => "a list of lists: put the inner list in a struct",
            _ => null,
        };
    }
}
