// Entities and their components, one at a time.
using System;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    public sealed unsafe partial class World
    {
        /// <summary>Creates an entity without components.</summary>
        public Entity Spawn() => Spawn(default(Place));

        /// <summary>Creates an entity without components, in a place.</summary>
        public Entity Spawn(Place place)
        {
            using Call call = Enter();
            wb_place desc = place.Describe();
            Entity entity;
            call.Check(wb_spawn(Handle, &desc, null, null, 0, (ulong*)&entity));
            return entity;
        }

        /// <summary>Creates an entity without components; false if the place has no free slot.</summary>
        public bool TrySpawn(Place place, out Entity entity)
        {
            using Call call = Enter();
            wb_place desc = place.Describe();
            ulong id = 0;
            bool spawned = call.Try(wb_spawn(Handle, &desc, null, null, 0, &id), WB_ERROR_FULL);
            entity = new Entity(id);
            return spawned;
        }

        /// <summary>Copies an entity's components, tags and links, but not its children or attached object.</summary>
        public Entity CloneEntity(Entity original, Place? place = null)
        {
            using Call call = Enter();
            wb_place desc = place.GetValueOrDefault().Describe();
            Entity entity;
            call.Check(wb_clone(Handle, original.Id, place.HasValue ? &desc : null, (ulong*)&entity));
            return entity;
        }

        /// <summary>Destroys an entity, loaded or not, and whatever dies with it.</summary>
        public void Destroy(Entity entity)
        {
            using Call call = Enter();
            call.Check(wb_destroy(Handle, entity.Id));
        }

        /// <summary>Frees an entity's data and keeps its id reserved, so that a snapshot can bring it back.</summary>
        public void Unload(Entity entity)
        {
            using Call call = Enter();
            call.Check(wb_unload(Handle, entity.Id));
        }

        /// <summary>Whether an entity is loaded, unloaded or dead.</summary>
        public EntityStatus StatusOf(Entity entity)
        {
            using Call call = EnterToRead();
            return (EntityStatus)call.Answer(wb_entity_status(Handle, entity.Id));
        }

        /// <summary>Whether an entity exists, loaded or not.</summary>
        public bool IsAlive(Entity entity) => StatusOf(entity) != EntityStatus.Dead;

        /// <summary>An entity's kind, cluster and chunk.</summary>
        public Place DescribeEntity(Entity entity)
        {
            using Call call = EnterToRead();
            var info = new wb_entity_info { struct_size = (uint)sizeof(wb_entity_info) };
            call.Check(wb_entity_describe(Handle, entity.Id, &info));
            return new Place { Kind = new TypeId(info.kind), Cluster = (int)info.cluster, Chunk = (int)info.chunk };
        }

        /// <summary>The components, tags and relations that an entity has.</summary>
        public TypeId[] TypesOf(Entity entity)
        {
            using Call call = EnterToRead();
            return Listing.ToArray<TypeId>(
                call, (items, capacity, count) => wb_entity_types(Handle, entity.Id, (uint*)items, capacity, count));
        }

        /// <summary>Adds a tag, or a component with its default. Does nothing if the entity has it.</summary>
        public void Add<T>(Entity entity) where T : unmanaged
        {
            using Call call = Enter();
            call.Check(wb_add(Handle, entity.Id, Types.Id<T>(), null));
        }

        /// <summary>Adds a component. Does nothing if the entity has it.</summary>
        public void Add<T>(Entity entity, T value) where T : unmanaged
        {
            using Call call = Enter();
            call.Check(wb_add(Handle, entity.Id, Types.Id<T>(), &value));
        }

        /// <summary>Adds a tag, or a component with its default, by id.</summary>
        public void Add(Entity entity, TypeId type)
        {
            using Call call = Enter();
            call.Check(wb_add(Handle, entity.Id, type.Value, null));
        }

        /// <summary>Writes a component, adding it if need be, and fires the set event.</summary>
        public void Set<T>(Entity entity, T value) where T : unmanaged, IComponent
        {
            using Call call = Enter();
            call.Check(wb_set(Handle, entity.Id, Types.Id<T>(), &value));
        }

        /// <summary>
        /// Removes a component, a tag, or all links of a relation. Does nothing if the entity lacks it.
        /// </summary>
        public void Remove<T>(Entity entity) where T : unmanaged
        {
            using Call call = Enter();
            call.Check(wb_remove(Handle, entity.Id, Types.Id<T>()));
        }

        /// <summary>Removes a component, a tag or a relation by id.</summary>
        public void Remove(Entity entity, TypeId type)
        {
            using Call call = Enter();
            call.Check(wb_remove(Handle, entity.Id, type.Value));
        }

        /// <summary>Whether an entity has a component, tag or relation, enabled or not.</summary>
        public bool Has<T>(Entity entity) where T : unmanaged
        {
            using Call call = EnterToRead();
            return call.Answer(wb_has(Handle, entity.Id, Types.Id<T>())) != 0;
        }

        /// <summary>Whether an entity has the type with this id.</summary>
        public bool Has(Entity entity, TypeId type)
        {
            using Call call = EnterToRead();
            return call.Answer(wb_has(Handle, entity.Id, type.Value)) != 0;
        }

        /// <summary>
        /// A component in place. The reference is valid until a trim, an unload, a redefinition or the world's end.
        /// </summary>
        public ref readonly T Get<T>(Entity entity) where T : unmanaged, IComponent
        {
            using Call call = EnterToRead();
            return ref *(T*)call.Answer(wb_get(Handle, entity.Id, Types.Id<T>(Role.Column)));
        }

        /// <summary>Copies a component; false if the entity lacks it.</summary>
        public bool TryGet<T>(Entity entity, out T value) where T : unmanaged, IComponent
        {
            using Call call = EnterToRead();
            var found = (T*)wb_get(Handle, entity.Id, Types.Id<T>(Role.Column));
            value = found == null ? default : *found;
            return found != null || call.Try(wb_last_status(), WB_ERROR_MISSING);
        }

        /// <summary>A component in place, writable. It marks the component changed, and fires no observer.</summary>
        public ref T Mut<T>(Entity entity) where T : unmanaged, IComponent
        {
            using Call call = Enter();
            return ref *(T*)call.Answer(wb_mut(Handle, entity.Id, Types.Id<T>(Role.Column)));
        }

        /// <summary>Disables or enables one component or tag. For a whole entity, add <see cref="Disabled"/>.</summary>
        public void SetEnabled<T>(Entity entity, bool enabled) where T : unmanaged
        {
            using Call call = Enter();
            call.Check(wb_set_enabled(Handle, entity.Id, Types.Id<T>(), enabled ? 1u : 0u));
        }

        /// <summary>Whether an entity has a component or tag and it is enabled.</summary>
        public bool IsEnabled<T>(Entity entity) where T : unmanaged
        {
            using Call call = EnterToRead();
            return call.Answer(wb_is_enabled(Handle, entity.Id, Types.Id<T>())) != 0;
        }

        /// <summary>
        /// Reads the field at a path such as "bounds.min.x", converted to the scalar <typeparamref name="T"/>.
        /// </summary>
        public T GetField<T>(Entity entity, TypeId type, string path) where T : unmanaged
        {
            using Call call = EnterToRead();
            using var text = new Utf8(path);
            T value = default;
            fixed (byte* bytes = text)
            {
                call.Check(wb_field_get(Handle, entity.Id, type.Value, bytes, Types.Id<T>(Role.Value), &value));
            }
            return value;
        }

        /// <summary>Writes the field at a path from a scalar, and fires the set event.</summary>
        public void SetField<T>(Entity entity, TypeId type, string path, T value) where T : unmanaged
        {
            using Call call = Enter();
            using var text = new Utf8(path);
            fixed (byte* bytes = text)
            {
                call.Check(wb_field_set(Handle, entity.Id, type.Value, bytes, Types.Id<T>(Role.Value), &value));
            }
        }

        /// <summary>
        /// Attaches an object to an entity, in place of the previous one. It is never saved or cloned.
        /// <paramref name="release"/> runs once, when it is replaced or the entity or the world goes by any route.
        /// </summary>
        public void Attach<T>(Entity entity, T value, Action<T>? release = null) where T : class
        {
            using Call call = Enter();
            ulong guest = Library.Guest;
            var attachment = new Attachment(
                Realm, value ?? throw new ArgumentNullException(nameof(value)), release == null ? null : () =>
                    release(value));
            call.Check(attachment.Handed(wb_attach(Handle, entity.Id, guest, attachment.User, Anchor.Release)));
        }

        /// <summary>The object attached to an entity; null if there is none, or it is of another class.</summary>
        public T? Attached<T>(Entity entity) where T : class
        {
            using Call call = EnterToRead();
            void* user = call.Answer(wb_attached(Handle, entity.Id, Library.Guest));
            return user == null ? null : ((Attachment?)Anchor.Of(user))?.Value as T;
        }

        /// <summary>Releases the object attached to an entity, if there is one.</summary>
        public void Detach(Entity entity)
        {
            using Call call = Enter();
            call.Check(wb_attach(Handle, entity.Id, Library.Guest, null, IntPtr.Zero));
        }
    }
}
