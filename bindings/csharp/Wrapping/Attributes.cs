// How the structs and enums that `worldbit wrap` writes say what their descriptors had.
using System;
using System.Globalization;

namespace Worldbit.Wrapping
{
    /// <summary>For generated code: the type is a plugin's, which registers it.</summary>
    [AttributeUsage(AttributeTargets.Struct | AttributeTargets.Enum)]
    public sealed class WrappedAttribute : Attribute
    {
        /// <summary>Gives the type's name.</summary>
        public WrappedAttribute(string name) => Name = name;

        /// <summary>The type's name.</summary>
        public string Name { get; }

        /// <summary>Its WB_TYPE_* flags.</summary>
        public uint Flags { get; set; }

        /// <summary>Its version.</summary>
        public uint Version { get; set; }

        /// <summary>An event's capacity.</summary>
        public uint Capacity { get; set; }
    }

    /// <summary>For generated code: the fixed buffer is room for an array, whose items C# cannot declare so.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class ArrayOfAttribute : Attribute
    {
        /// <summary>Gives the items' type and their number.</summary>
        public ArrayOfAttribute(Type item, int count) => (Item, Count) = (item, count);

        /// <summary>The items' type.</summary>
        public Type Item { get; }

        /// <summary>Their number.</summary>
        public int Count { get; }
    }

    /// <summary>For generated code.</summary>
    public static class Defaults
    {
        /// <summary>A value whose first bytes are given, and whose others are zero.</summary>
        public static unsafe T FromHex<T>(string digits) where T : unmanaged
        {
            T value = default;
            var bytes = new Span<byte>(&value, sizeof(T));
            for (int i = 0; i < digits.Length / 2; i++)
            {
                bytes[i] = byte.Parse(digits.AsSpan(2 * i, 2), NumberStyles.HexNumber, CultureInfo.InvariantCulture);
            }
            return value;
        }
    }
}
