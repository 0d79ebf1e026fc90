// The bridge from the library's notice callback to a C# delegate.
using System;
using System.Runtime.InteropServices;
using Worldbit.Native;
using Worldbit.Types;
using static Worldbit.Native.Abi;

namespace Worldbit.Observers
{
    internal abstract unsafe class Listener : Anchor
    {
        private static readonly NoticeFunction NoticeDelegate = OnNotice;
        public static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(NoticeDelegate);

        protected Listener(Realm realm) : base(realm) { }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int NoticeFunction(void* user, wb_notice* notice);

        public static Role RoleFor(On on) => on switch
        {
            On.Trigger => Role.Event,
            On.RelationSet or On.RelationRemove => Role.Relation,
            _ => Role.Member,
        };

        public static wb_observer_desc Describe(
            World world, Arena arena, On on, uint type, Filter filter, bool streaming) =>
            new wb_observer_desc
            {
                struct_size = (uint)sizeof(wb_observer_desc),
                on = (uint)on,
                type = type,
                flags = streaming ? WB_OBSERVE_STREAMING : 0u,
                query = filter.Describe(world, arena),
                guest = Library.Guest,
            };

        public void Serve(wb_observer_desc* desc)
        {
            desc->callback = Callback;
            desc->user = User;
            desc->release = Release;
        }

        protected abstract void Invoke(World world, wb_notice* notice);

        [MonoPInvokeCallback(typeof(NoticeFunction))]
        private static int OnNotice(void* user, wb_notice* notice)
        {
            var listener = (Listener?)Of(user);
            try
            {
                listener?.Invoke(listener.Realm.WorldOf(notice->world), notice);
                return WB_OK;
            }
            catch (Exception exception)
            {
                return listener!.Realm.Fail(exception);
            }
        }
    }

    internal sealed unsafe class Listener<T> : Listener where T : unmanaged
    {
        private readonly Role _role;
        private readonly Filter _filter;
        private readonly NoticeHandler<T>? _onAdd;
        private readonly NoticeHandler<T>? _onSet;
        private readonly NoticeHandler<T>? _onRemove;

        public Listener(Realm realm, On on, Filter filter, NoticeHandler<T> handler)
            : this(realm, handler, handler, handler) => (_role, _filter) = (RoleFor(on), filter);

        public Listener(Realm realm, NoticeHandler<T>? onAdd, NoticeHandler<T>? onSet, NoticeHandler<T>? onRemove)
            : base(realm) => (_filter, _onAdd, _onSet, _onRemove) = (Filter.All, onAdd, onSet, onRemove);

        protected override void Invoke(World world, wb_notice* notice)
        {
            // This throws if the type was redefined, and T no longer fits it.
            _ = world.Types.Id<T>(_role);
            NoticeHandler<T>? handler = (On)notice->on switch
            {
                On.Add => _onAdd,
                On.Remove or On.RelationRemove => _onRemove,
                _ => _onSet,
            };
            handler?.Invoke(new Notice<T>(world, notice, _filter));
        }
    }
}
