// The calls that generated wrappers make: typed arguments going in, and results coming out, without garbage.
using System;
using Worldbit.Apps;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit.Wrapping
{
    /// <summary>For generated code: the methods of one resource of one app.</summary>
    public readonly unsafe struct Methods
    {
        private readonly ReflectedResource? _resource;

        /// <summary>Finds the resource of exactly this name.</summary>
        public Methods(App app, string resource) =>
            _resource = (app ?? throw new ArgumentNullException(nameof(app))).WrappedResource(resource);

        private ReflectedResource Resource =>
            _resource ?? throw new WorldbitException(Status.Handle, "these methods belong to no app: ask one");

        private World World => Resource.App.World;

        /// <summary>Terminated UTF-8; or null, to ask for text as a result.</summary>
        public static Argument Text(byte* text) => new Argument(new TypeId(WB_STRING), text);

        /// <summary>A type as an argument, or the place for one as a result.</summary>
        public static Argument Type(TypeId* type) => new Argument(new TypeId(WB_U32), type);

        /// <summary>Text that came out.</summary>
        public static string Read(Argument result) => Utf8.Decode((byte*)result.Data);

        /// <summary>The id of what a struct is registered as under its plain name.</summary>
        public TypeId TypeOf<T>() where T : unmanaged => new TypeId(World.Types.Id<T>(Role.Main));

        /// <summary>A value, or the place for a result.</summary>
        public Argument Value<T>(T* value) where T : unmanaged => Buffer(value, 0);

        /// <summary>Adjacent items; or null, to ask for a buffer as a result.</summary>
        public Argument Buffer<T>(T* first, int count) where T : unmanaged =>
            new Argument(new TypeId(World.Types.Id<T>(Role.Value)), first, count);

        /// <summary>Items of any type, whose bytes are fixed at <paramref name="first"/>.</summary>
        public Argument Buffer(Items items, byte* first) => new Argument(items.TypeIn(World), first, items.Count);

        /// <summary>Overrides, or none, whose bytes are fixed at <paramref name="first"/>.</summary>
        public Argument Overrides(Overrides? overrides, byte* first) =>
            overrides?.AsArgument(World, first) ?? new Argument(new TypeId(WB_OPAQUE), null);

        /// <summary>A function with the signature's parameters, which the next call hands over.</summary>
        public Argument Function(Delegate function)
        {
            var managed = new ManagedFunction(
                Resource.App.Realm, function ?? throw new ArgumentNullException(nameof(function)));
            Resource.Handing.Add(managed);
            return managed.Argument;
        }

        /// <summary>Calls a method.</summary>
        public void Call(string method, Span<Argument> arguments) => Resource.Invoke(method, arguments);

        /// <summary>Copies a buffer that came out into an array, which is used again for the same key.</summary>
        public Span<T> Keep<T>(string key, Argument result) where T : unmanaged
        {
            int count = checked((int)result.Count);
            if (!Resource.Kept.TryGetValue(key, out Array? known) || known is not T[] kept || kept.Length < count)
            {
                Resource.Kept[key] = kept = new T[checked(count + (count / 2))];
            }
            new Span<T>(result.Data, count).CopyTo(kept);
            return kept.AsSpan(0, count);
        }

        /// <summary>The same, for a buffer whose type the method chooses.</summary>
        public Items KeepAny(string key, Argument result)
        {
            World world = World;
            var item = (wb_type_desc*)wb_type_describe(world.Handle, result.Type.Value);
            long size = item == null ? 0 : item->size;
            Span<byte> bytes = Keep<byte>(key, new Argument(default, result.Data, result.Count * size));
            return new Items(bytes, (int)result.Count, null, world, result.Type);
        }
    }

    /// <summary>For generated code: the place for a result that is an object.</summary>
    public unsafe struct ObjectSlot
    {
        private wb_object _object;

        /// <summary>The argument that fills a slot.</summary>
        public static Argument Ask(ObjectSlot* slot)
        {
            slot->_object.struct_size = (uint)sizeof(wb_object);
            return new Argument(new TypeId(WB_OPAQUE), slot);
        }

        /// <summary>The object, which must have come from C#.</summary>
        public readonly object? Take()
        {
            Attachment attachment = (_object.guest == Library.Guest ? Anchor.Of(_object.pointer) as Attachment : null)
                ?? throw new WorldbitException(Status.Type, "the object is of another language, which C# cannot use");
            if (_object.release != IntPtr.Zero)
            {
                attachment.Free();
            }
            return attachment.Value;
        }
    }

    /// <summary>For generated code: terminated UTF-8 in a pooled buffer, for use with <c>fixed</c>.</summary>
    public readonly ref struct Text
    {
        private readonly Utf8 _text;

        /// <summary>Encodes the string.</summary>
        public Text(string text) => _text = new Utf8(text);

        /// <summary>Its first byte.</summary>
        public ref byte GetPinnableReference() => ref _text.GetPinnableReference();

        /// <summary>Gives the buffer back.</summary>
        public void Dispose() => _text.Dispose();
    }
}
