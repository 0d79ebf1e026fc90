// One argument of a reflected method, and the conversion of boxed C# values to and from arguments.
using System;
using System.Linq;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// An argument or result for <see cref="ReflectedResource.Invoke"/>, in memory that the caller keeps fixed.
    /// </summary>
    public readonly unsafe struct Argument
    {
        private readonly wb_argument _argument;

        /// <summary>
        /// Points at a value, at terminated UTF-8 text, or at the <paramref name="count"/> items of a buffer.
        /// </summary>
        public Argument(TypeId type, void* data, long count = 0) => _argument = new wb_argument
        {
            struct_size = (uint)sizeof(wb_argument),
            type = type.Value,
            data = data,
            count = (ulong)count,
        };

        /// <summary>Leaves out an optional parameter, or drops a result.</summary>
        public static Argument None => new Argument(default, null);

        /// <summary>The type of what <see cref="Data"/> points at.</summary>
        public TypeId Type => new TypeId(_argument.type);

        /// <summary>The value. A call points it at a result that is text or a buffer.</summary>
        public void* Data => _argument.data;

        /// <summary>A buffer's items.</summary>
        public long Count => (long)_argument.count;

        /// <summary>The library's type for a parameter of a C# type, or for its items.</summary>
        internal static TypeId TypeOf(World world, Type type) => new TypeId(
            type == typeof(string) ? WB_STRING
            : type == typeof(TypeId) ? WB_U32
            : type.IsArray ? TypeOf(world, type.GetElementType()).Value
            : world.Types.Id(TypeKey.Of(type), Role.Value));

        /// <summary>
        /// A copy of a boxed value in the arena. A buffer of <paramref name="item"/> may be given as rows.
        /// </summary>
        internal static Argument From(World world, Arena arena, object? value, TypeId item = default)
        {
            switch (value)
            {
                case null:
                    return None;
                case string text:
                    return new Argument(new TypeId(WB_STRING), arena.Text(text));
                case Type type:
                    return From(world, arena, new TypeId(world.Types.MainId(type)));
                case Array array:
                    Type element = array.GetType().GetElementType();
                    int width = RowWidth(element, item);
                    TypeId itemType = width > 0 ? item : TypeOf(world, element);
                    void* items = arena.Zeroed<byte>(checked(array.Length * Layout.SizeOf(element)));
                    Layout.CopyItems(array, items, toArray: false);
                    return new Argument(itemType, items, (long)array.Length * Math.Max(width, 1));
                default:
                    return new Argument(TypeOf(world, value.GetType()), arena.Copy<byte>(Layout.BytesOf(value)));
            }
        }

        /// <summary>A boxed copy of an item of a callback's <c>args</c>.</summary>
        internal static object Take(World world, Type type, TypeId id, void* place) =>
            (type.IsArray ? *(Argument*)place : new Argument(id, place)).To(world, type);

        /// <summary>Writes a callback's result. Text and buffers stay in the arena.</summary>
        internal static void Give(World world, Arena arena, Type type, object? value, void* place)
        {
            var result = From(world, arena, value ?? (type.IsArray ? null : ""));
            if (type.IsArray)
            {
                ((wb_argument*)place)->data = result.Data;
                ((wb_argument*)place)->count = (ulong)result.Count;
            }
            else if (type == typeof(string))
            {
                *(void**)place = result.Data;
            }
            else
            {
                int size = world.DescribeType(result.Type).Size;
                Buffer.MemoryCopy(result.Data, place, size, size);
            }
        }

        /// <summary>A boxed copy of what this points at.</summary>
        internal object To(World world, Type type)
        {
            if (type == typeof(string))
            {
                return Utf8.Decode((byte*)Data);
            }
            if (!type.IsArray)
            {
                return Layout.Box(type, Data);
            }
            Type element = type.GetElementType();
            int width = RowWidth(element, Type);
            if (Count > 0 && (width > 0 ? Count % width != 0 : TypeOf(world, element) != Type))
            {
                throw new WorldbitException(
                    Status.Type, $"a buffer of {Count} {world.DescribeType(Type).Name} cannot be read as {type.Name}");
            }
            var array = Array.CreateInstance(element, checked((int)(Count / Math.Max(width, 1))));
            Layout.CopyItems(array, Data, toArray: true);
            return array;
        }

        /// <summary>
        /// 3 for a Vector3 and f32: how many such scalars a struct is, if it is nothing else. Otherwise 0.
        /// </summary>
        private static int RowWidth(Type element, TypeId scalar)
        {
            if (!element.IsValueType || element.IsEnum || FieldSchema.ScalarOf(element) != 0 ||
                scalar.Value is 0 or > WB_ENTITY)
            {
                return 0;
            }
            FieldSchema[] fields = FieldSchema.Of(element);
            bool uniform = fields.Length > 0 &&
                fields.All(field =>
                    FieldSchema.ScalarOf(field.Type) == scalar.Value && !field.IsList && field.Count == 0);
            return uniform && Layout.SizeOf(element) == fields.Length * Layout.SizeOf(fields[0].Type)
                ? fields.Length
                : 0;
        }
    }
}
