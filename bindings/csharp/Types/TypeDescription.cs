// Reflection coming back out of the library, for tools and for types that C# does not declare.
using System.Collections.Generic;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>A registered or stored type.</summary>
    public sealed class TypeDescription
    {
        private readonly uint _flags;

        internal unsafe TypeDescription(wb_type_desc* desc)
        {
            Name = Utf8.Decode(desc->name);
            Category = (Category)desc->category;
            Size = (int)desc->size;
            Version = desc->version;
            _flags = desc->flags;
            var fields = new FieldDescription[desc->field_count];
            for (int i = 0; i < fields.Length; i++)
            {
                fields[i] =
                    new FieldDescription((wb_field_desc*)((byte*)desc->fields + (i * desc->fields->struct_size)));
            }
            Fields = fields;
            var enumerators = new Dictionary<string, long>();
            for (int i = 0; i < desc->enumerator_count; i++)
            {
                var item = (wb_enumerator_desc*)((byte*)desc->enumerators + (i * desc->enumerators->struct_size));
                enumerators[Utf8.Decode(item->name)] = item->value;
            }
            Enumerators = enumerators;
        }

        /// <summary>Its name in every language.</summary>
        public string Name { get; }

        /// <summary>What it is for.</summary>
        public Category Category { get; }

        /// <summary>Bytes in one value.</summary>
        public int Size { get; }

        /// <summary>The version that its author gave it.</summary>
        public uint Version { get; }

        /// <summary>Its fields.</summary>
        public IReadOnlyList<FieldDescription> Fields { get; }

        /// <summary>An enum's named values.</summary>
        public IReadOnlyDictionary<string, long> Enumerators { get; }

        /// <summary>Whether it is left out of snapshots and hashes.</summary>
        public bool IsTransient => (_flags & WB_TYPE_TRANSIENT) != 0;

        /// <summary>Whether change terms can name it.</summary>
        public bool IsTracked => (_flags & WB_TYPE_TRACKED) != 0;

        /// <summary>Whether it is a relation with any number of targets.</summary>
        public bool HasManyTargets => (_flags & WB_TYPE_MANY_TARGETS) != 0;
    }

    /// <summary>A field of a registered or stored type.</summary>
    public sealed class FieldDescription
    {
        internal unsafe FieldDescription(wb_field_desc* desc)
        {
            Name = Utf8.Decode(desc->name);
            Offset = (int)desc->offset;
            Type = new TypeId(desc->type);
            TypeName = Utf8.Decode(desc->type_name);
            Count = (int)desc->count;
            IsList = (desc->flags & WB_FIELD_LIST) != 0;
        }

        /// <summary>Its name, which matches ignoring case and underscores.</summary>
        public string Name { get; }

        /// <summary>In bytes.</summary>
        public int Offset { get; }

        /// <summary>Its type, or that of its items.</summary>
        public TypeId Type { get; }

        /// <summary>The name of <see cref="Type"/>.</summary>
        public string TypeName { get; }

        /// <summary>The length of a fixed array; 0 for a single value.</summary>
        public int Count { get; }

        /// <summary>Whether it is a list.</summary>
        public bool IsList { get; }
    }
}
