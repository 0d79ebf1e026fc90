// An app's resources: their values, their live objects, and their definitions.
using System;
using System.Collections.Generic;
using Worldbit.Apps;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>How a resource behaves, beyond its fields.</summary>
    [Flags]
    public enum ResourceOptions
    {
        /// <summary>Its value is made from its default when it is first read.</summary>
        None = 0,
        /// <summary>Reading it is an error until it is inserted.</summary>
        Required = WB_RESOURCE_REQUIRED,
        /// <summary>
        /// It shows this frame's events, or this fixed step's. Its type is world-scoped and transient, and its only
        /// field is a <see cref="WorldList{T}"/> of an event.
        /// </summary>
        Events = WB_RESOURCE_EVENTS,
    }

    public sealed unsafe partial class App
    {
        private readonly Dictionary<string, ReflectedResource> _wrapped = new Dictionary<string, ReflectedResource>();

        /// <summary>A resource's live value.</summary>
        public ref readonly T Resource<T>() where T : unmanaged, IResource
        {
            using Call call = Enter();
            return ref *(T*)call.Answer(wb_app_resource_get(Handle, ResourceId<T>()));
        }

        /// <summary>A resource's live value, writable. It counts as a change.</summary>
        public ref T MutResource<T>() where T : unmanaged, IResource
        {
            using Call call = Enter();
            return ref *(T*)call.Answer(wb_app_resource_mut(Handle, ResourceId<T>()));
        }

        /// <summary>Replaces a resource's value. It counts as a change.</summary>
        public void SetResource<T>(T value) where T : unmanaged, IResource
        {
            using Call call = Enter();
            call.Check(wb_app_resource_set(Handle, ResourceId<T>(), &value));
        }

        /// <summary>A resource by name, with its reflected methods, whichever language it is written in.</summary>
        public ReflectedResource Resource(string name)
        {
            TypeId type = World.FindType(name);
            bool isOther = World.DescribeType(type).Category != Category.Resource;
            return new ReflectedResource(this, isOther && World.TryFindType($"wb.{name}", out TypeId own) ? own : type);
        }

        /// <summary>The world that the strings and lists in a resource's value belong to.</summary>
        public World ResourceWorld<T>() where T : unmanaged, IResource
        {
            using Call call = Enter();
            return Realm.WorldOf(call.Answer(wb_app_resource_world(Handle, ResourceId<T>())));
        }

        /// <summary>How often a resource was changed through the app. Compare it with an earlier answer.</summary>
        public ulong ResourceChanges<T>() where T : unmanaged, IResource
        {
            using Call call = Enter();
            return call.Answer(wb_app_resource_changes(Handle, ResourceId<T>()));
        }

        /// <summary>Inserts a resource, in place of an earlier insertion.</summary>
        /// <param name="value">Its value. Null leaves the value as it is.</param>
        /// <param name="live">An object that goes with it, such as an audio engine.</param>
        /// <param name="release">Runs once, when the object is replaced or removed, or its plugin or app goes.</param>
        public App InsertResource<T>(T? value = null, object? live = null, Action? release = null)
            where T : unmanaged, IResource
        {
            using Call call = Enter();
            (uint type, ulong guest, T copy) = (ResourceId<T>(), Library.Guest, value.GetValueOrDefault());
            Attachment? held = live == null && release == null ? null : new Attachment(Realm, live, release);
            void* user = held == null ? null : held.User;
            IntPtr onRelease = held == null ? IntPtr.Zero : Anchor.Release;
            int status = wb_app_resource_insert(Handle, type, value.HasValue ? &copy : null, user, onRelease, guest);
            call.Check(held?.Handed(status) ?? status);
            return this;
        }

        /// <summary>Undoes an insertion, and resets the value to its default.</summary>
        public void RemoveResource<T>() where T : unmanaged, IResource
        {
            using Call call = Enter();
            call.Check(wb_app_resource_remove(Handle, ResourceId<T>()));
        }

        /// <summary>Whether a resource was inserted. A value that was made from the default does not count.</summary>
        public bool ResourceInserted<T>() where T : unmanaged, IResource
        {
            using Call call = Enter();
            return call.Answer(wb_app_resource_is_inserted(Handle, ResourceId<T>())) != 0;
        }

        /// <summary>The object that C# inserted with a resource, or null.</summary>
        public object? ResourceObject<T>() where T : unmanaged, IResource => ResourceObject(ResourceId<T>());

        /// <summary>Publishes the <see cref="ReflectedAttribute"/> methods of a resource to every language.</summary>
        /// <param name="live">The class of its live object, whose methods are published too.</param>
        /// <param name="options">How it behaves.</param>
        /// <param name="doc">What it is for.</param>
        public App DefineResource<T>(Type? live = null, ResourceOptions options = default, string? doc = null)
            where T : unmanaged, IResource
        {
            using Call call = Enter();
            MethodTable.Define(call, this, typeof(T), live, new wb_resource_desc
            {
                struct_size = (uint)sizeof(wb_resource_desc),
                type = ResourceId<T>(),
                flags = (uint)options,
                guest = Library.Guest,
            }, doc);
            return this;
        }

        internal ReflectedResource WrappedResource(string name)
        {
            using Call call = Enter();
            if (_wrapped.TryGetValue(name, out ReflectedResource? known))
            {
                return known;
            }
            return World.TryFindExactly(name, out TypeId type)
                ? _wrapped[name] = new ReflectedResource(this, type)
                : throw new WorldbitException(
                    Status.Type, $"{name} is not registered in this app: add or load the plugin that has it");
        }

        internal object? ResourceObject(uint type)
        {
            using Call call = Enter();
            ulong guest;
            void* user = call.Answer(wb_app_resource_object(Handle, type, &guest));
            return user != null && guest == Library.Guest ? ((Attachment?)Anchor.Of(user))?.Value : null;
        }

        private uint ResourceId<T>() => World.Types.Id<T>(Role.Resource);
    }
}
