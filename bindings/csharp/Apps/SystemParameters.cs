// What a system can ask for, and how each parameter is described to the app and bound for a run.
using System;
using Worldbit.Apps;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// What a system can take: a query, <see cref="Res{T}"/>, <see cref="ResMut{T}"/>, <see cref="Reader{T}"/>,
    /// <see cref="Writer{T}"/>, <see cref="Commands"/>, the <see cref="World"/> or the <see cref="App"/>.
    /// </summary>
    public interface ISystemParameter { }

    /// <summary>A resource's live value, for a system that reads it.</summary>
    public sealed unsafe class Res<T> : ISystemParameter, IBindable where T : unmanaged, IResource
    {
        private readonly App _app;
        private T* _value;

        private Res(App app) => _app = app;

        /// <summary>The value.</summary>
        public ref readonly T Value => ref _value != null ? ref *_value : ref _app.Resource<T>();

        Need IBindable.Need => new Need(WB_PARAM_RES, TypeKey<T>.Key, Role.Resource);

        IBindable IBindable.Bind(Binding binding, void* argument)
        {
            _ = binding.World.Types.Id<T>(Role.Resource);
            Res<T> bound = _app == binding.App ? this : new Res<T>(binding.App);
            bound._value = (T*)argument;
            return bound;
        }

        void IBindable.Unbind(void* argument, bool succeeded) => _value = null;
    }

    /// <summary>A resource's live value, for a system that changes it. Each run counts as a change.</summary>
    public sealed unsafe class ResMut<T> : ISystemParameter, IBindable where T : unmanaged, IResource
    {
        private readonly App _app;
        private T* _value;

        private ResMut(App app) => _app = app;

        /// <summary>The value, writable in place.</summary>
        public ref T Value => ref _value != null ? ref *_value : ref _app.MutResource<T>();

        Need IBindable.Need => new Need(WB_PARAM_RES_MUT, TypeKey<T>.Key, Role.Resource);

        /// <summary>Replaces the value by a copy, strings and lists included.</summary>
        public void Set(T value) => _app.SetResource(value);

        IBindable IBindable.Bind(Binding binding, void* argument)
        {
            _ = binding.World.Types.Id<T>(Role.Resource);
            ResMut<T> bound = _app == binding.App ? this : new ResMut<T>(binding.App);
            bound._value = (T*)argument;
            return bound;
        }

        void IBindable.Unbind(void* argument, bool succeeded) => _value = null;
    }

    /// <summary>Where a system sends events of one type.</summary>
    public sealed unsafe class Writer<T> : ISystemParameter, IBindable where T : unmanaged, IEvent
    {
        private readonly World _world;

        private Writer(World world) => _world = world;

        Need IBindable.Need => new Need(WB_PARAM_WRITER, TypeKey<T>.Key, Role.Event);

        /// <summary>Sends an event.</summary>
        public void Send(T value) => _world.Send(value);

        /// <summary>Sends events, all or none.</summary>
        public void SendMany(ReadOnlySpan<T> values) => _world.SendMany(values);

        IBindable IBindable.Bind(Binding binding, void* argument) =>
            _world == binding.World ? this : new Writer<T>(binding.World);

        void IBindable.Unbind(void* argument, bool succeeded) { }
    }

    public sealed unsafe partial class Reader<T> : ISystemParameter, IBindable
    {
        Need IBindable.Need => new Need(WB_PARAM_READER, TypeKey<T>.Key, Role.Event);

        IBindable IBindable.Bind(Binding binding, void* argument) =>
            Handle == *(ulong*)argument ? this : new Reader<T>(binding.World, *(ulong*)argument, owned: false);

        void IBindable.Unbind(void* argument, bool succeeded) { }
    }

    public sealed unsafe partial class Commands : ISystemParameter, IBindable
    {
        Need IBindable.Need => new Need(WB_PARAM_COMMANDS);

        IBindable IBindable.Bind(Binding binding, void* argument) =>
            World == binding.World ? this : new Commands(binding.World);

        void IBindable.Unbind(void* argument, bool succeeded)
        {
            if (succeeded)
            {
                MoveTo(*(ulong*)argument);
            }
            Clear();
        }
    }

    public abstract unsafe partial class QueryBase<TSelf> : ISystemParameter, IBindable
    {
        Need IBindable.Need => new Need(WB_PARAM_QUERY, filter: Root);

        /// <summary>The terms that the generic arguments stand for.</summary>
        private protected abstract Filter Root { get; }

        IBindable IBindable.Bind(Binding binding, void* argument)
        {
            if (Core != null && Core.Borrows(*(ulong*)argument))
            {
                return this;
            }
            TSelf query = Create(binding.World, binding.Need.Filter!);
            query.Core.Borrow(*(ulong*)argument);
            return query;
        }

        void IBindable.Unbind(void* argument, bool succeeded) { }
    }

    public sealed unsafe partial class World : ISystemParameter, IBindable
    {
        Need IBindable.Need => new Need(WB_PARAM_WORLD);

        IBindable IBindable.Bind(Binding binding, void* argument) => binding.World;

        void IBindable.Unbind(void* argument, bool succeeded) { }
    }

    public sealed unsafe partial class App : ISystemParameter, IBindable
    {
        Need IBindable.Need => new Need(WB_PARAM_APP);

        IBindable IBindable.Bind(Binding binding, void* argument) => binding.App;

        void IBindable.Unbind(void* argument, bool succeeded) { }
    }
}
