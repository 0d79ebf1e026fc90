// One world's ids for C# types. An id is cached only after the struct was found to fit the registered layout.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using static Worldbit.Native.Abi;

namespace Worldbit.Types
{
    internal sealed unsafe class TypeMap
    {
        private readonly World _world;
        private readonly Dictionary<string, Schema> _registered;
        private Tokens[] _tokens = Array.Empty<Tokens>();
        private uint[] _ids = Array.Empty<uint>();

        public TypeMap(World world) => (_world, _registered) = (world, world.Realm.Schemas);

        private enum Tokens : byte { Unknown, None, Some }

        /// <summary>Counts the redefinitions.</summary>
        public int Epoch { get; private set; }

        public IEnumerable<Schema> Registered => _registered.Values;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public uint Id<T>(Role role = Role.Member)
        {
            uint[] ids = _ids;
            int index = TypeKey<T>.Index + (int)role;
            uint id = (uint)index < (uint)ids.Length ? ids[index] : 0;
            return id != 0 ? id : Id(TypeKey<T>.Key, role);
        }

        // Threads that read a frozen world may all get here at once.
        public uint Id(TypeKey key, Role role)
        {
            lock (_registered)
            {
                int index = key.Index + (int)role;
                if (index < _ids.Length && _ids[index] != 0)
                {
                    return _ids[index];
                }
                uint id = Resolve(key.Type, role);
                if (index >= _ids.Length)
                {
                    Array.Resize(ref _ids, 2 * index);
                }
                return _ids[index] = id;
            }
        }

        /// <summary>The id of what a type is registered as under its plain name.</summary>
        public uint MainId(Type type) => Id(TypeKey.Of(type), Role.Main);

        /// <summary>Takes other schemas, so every world of the realm must check its structs again.</summary>
        public void Replace(IEnumerable<Schema> schemas, bool redefined)
        {
            _registered.Clear();
            Remember(schemas);
            foreach (TypeMap map in _world.Realm.Worlds.Select(world => world.Types))
            {
                (map._ids, map._tokens) = (Array.Empty<uint>(), Array.Empty<Tokens>());
                map.Epoch += redefined ? 1 : 0;
            }
        }

        /// <summary>Refuses a table that would give two structs one name, or two kinds one number.</summary>
        public void Admit(TypeTable table)
        {
            var kinds = new Dictionary<byte, string> { [0] = "Default" };
            foreach (Schema schema in Registered.Concat(table.Schemas))
            {
                if (_registered.TryGetValue(schema.Name, out Schema? other) &&
                    other.Type.FullName != schema.Type.FullName)
                {
                    throw TypeTable.NameClash(other, schema);
                }
                if (schema.KindId is byte id && !kinds.TryAdd(id, schema.Name) && kinds[id] != schema.Name)
                {
                    throw new WorldbitException(
                        Status.Exists, $"the kinds {kinds[id]} and {schema.Name} both have the Id {id}: change one");
                }
            }
        }

        public void Remember(IEnumerable<Schema> schemas)
        {
            lock (_registered)
            {
                foreach (Schema schema in schemas)
                {
                    _registered[schema.Name] = schema;
                }
            }
        }

        /// <summary>Whether values of the type hold strings or lists.</summary>
        public bool HoldsTokens(uint type)
        {
            Tokens[] known = _tokens;
            return type < known.Length && known[type] != Tokens.Unknown ? known[type] == Tokens.Some : FindTokens(type);
        }

        private bool FindTokens(uint type)
        {
            bool holds = type == WB_STRING ||
                _world.DescribeType(new TypeId(type)).Fields
                    .Any(field => field.IsList || HoldsTokens(field.Type.Value));
            lock (_registered)
            {
                Array.Resize(ref _tokens, Math.Max(_tokens.Length, (int)type + 1));
                _tokens[type] = holds ? Tokens.Some : Tokens.None;
            }
            return holds;
        }

        private uint Resolve(Type type, Role role)
        {
            _world.ThrowIfDestroyed();
            if (role == Role.Main)
            {
                bool isValue = !Schema.Is(type, typeof(WorldList<>)) && Schema.Of(type)[0].IsValue;
                role = isValue ? Role.Value : Role.Member;
            }
            if (role == Role.Value && FieldSchema.ScalarOf(type) != 0)
            {
                return FieldSchema.ScalarOf(type);
            }
            Schema schema = Choose(type, role);
            if (!_world.TryFindExactly(schema.Name, out TypeId id))
            {
                if (schema.Category is not (Category.Event or Category.Struct or Category.Enum))
                {
                    throw new WorldbitException(Status.Type, $"{schema.Name} is not registered in this world: " +
                        (schema.IsWrapped ? "add or load the plugin that has it" :
                            $"call Register<{schema.Type.Name}>() or RegisterAll before Initialize"));
                }
                _world.Register(new[] { schema });
                id = _world.FindType(schema.Name);
            }
            if (Difference(schema, _world.DescribeType(id)) is string difference)
            {
                throw new WorldbitException(Status.Type, $"{schema.Type.FullName} does not fit this world's " +
                    $"{schema.Name}, {difference}: " +
                    (schema.IsWrapped ? "run `worldbit wrap` again" : "declare it alike, or Redefine the type"));
            }
            return _registered.TryGetValue(schema.Name, out Schema? other) &&
                other.Type.FullName != schema.Type.FullName
                ? throw TypeTable.NameClash(other, schema)
                : id.Value;
        }

        public static Schema Choose(Type type, Role role)
        {
            if (role == Role.Value)
            {
                return Schema.ValueOf(type);
            }
            bool member = role is Role.Member or Role.Column;
            bool isList = member && Schema.Is(type, typeof(WorldList<>));
            bool isTarget = member && Schema.Is(type, typeof(Target<>));
            Type declared = isList || isTarget ? type.GetGenericArguments()[0] : type;
            (Category[] wanted, string advice) = role switch
            {
                _ when isList => (new[] { Category.List }, "an IListItem"),
                _ when isTarget => (new[] { Category.Relation }, "an IRelation"),
                Role.Member => (new[] { Category.Component, Category.Tag, Category.Relation, Category.Kind },
                    "a component, tag, relation or entity kind"),
                Role.Column => (new[] { Category.Component },
                    "a component with fields; a query takes a tag or a relation through With<T>()"),
                Role.Event => (new[] { Category.Event }, "an IEvent"),
                Role.Relation => (new[] { Category.Relation }, "an IRelation"),
                Role.Kind => (new[] { Category.Kind }, "an IEntityKind"),
                Role.Tag => (new[] { Category.Tag }, "an ITag"),
                _ => (new[] { Category.Resource }, "an IResource"),
            };
            if (isTarget && typeof(IManyRelation).IsAssignableFrom(declared))
            {
                throw new WorldbitException(
                    Status.Type, $"{declared.Name} has many targets, so it has no Target column: use World.Targets");
            }
            Schema[] schemas = FieldSchema.ScalarOf(declared) == 0 ? Schema.Of(declared) : Array.Empty<Schema>();
            return Array.Find(schemas, schema => Array.IndexOf(wanted, schema.Category) >= 0)
                ?? throw new WorldbitException(Status.Type, $"{declared.Name} cannot be used here: it is not {advice}");
        }

        // The type may come from another language or a snapshot, with its own defaults and flags. Only layout matters.
        private string? Difference(Schema schema, TypeDescription registered)
        {
            // C# has no list component but WorldList<T>, so a plugin's is a struct around one.
            if (registered.Category != schema.Category && !(schema.IsWrapped && registered.Category == Category.List))
            {
                return $"which is a {registered.Category}";
            }
            if (schema.Category == Category.Relation)
            {
                bool many = (schema.Flags & WB_TYPE_MANY_TARGETS) != 0;
                return many == registered.HasManyTargets ? null : many
                    ? "which has one target"
                    : "which has many targets";
            }
            int size = schema.Category == Category.Enum ? Layout.SizeOf(schema.Type) : schema.Size;
            if (registered.Size != size || registered.Fields.Count != schema.Fields.Length)
            {
                return $"which has {registered.Fields.Count} fields in {registered.Size} bytes";
            }
            foreach (FieldDescription theirs in registered.Fields)
            {
                FieldSchema? ours = Array.Find(schema.Fields, field => field.Offset == theirs.Offset);
                if (ours == null || !Fits(ours, theirs) ||
                    (schema.Category != Category.List && !SameName(ours.Name, theirs.Name)))
                {
                    return $"which has {theirs.TypeName} {theirs.Name} at offset {theirs.Offset}";
                }
            }
            return null;
        }

        // A list's items are checked when they are asked for, which also ends the recursion of a type that lists
        // itself.
        private bool Fits(FieldSchema ours, FieldDescription theirs)
        {
            uint scalar = FieldSchema.ScalarOf(ours.Type);
            if (ours.IsList != theirs.IsList || ours.Count != theirs.Count)
            {
                return false;
            }
            return scalar != 0
                ? scalar == theirs.Type.Value
                : ours.IsList || Difference(Schema.ValueOf(ours.Type), _world.DescribeType(theirs.Type)) == null;
        }

        public static bool SameName(string left, string right) =>
            string.Equals(left.Replace("_", ""), right.Replace("_", ""), StringComparison.OrdinalIgnoreCase);
    }
}
