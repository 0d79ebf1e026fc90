// Levels, and travel between them.
using System;
using System.Runtime.InteropServices;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    public sealed unsafe partial class App
    {
        /// <summary>The URL of the last travel that arrived, or null.</summary>
        public Url? Url => UrlOf(WB_URL_LAST);

        /// <summary>The URL of the last travel that arrived at a remote host, or null.</summary>
        public Url? RemoteUrl => UrlOf(WB_URL_LAST_REMOTE);

        /// <summary>The URL of the travel that is requested or under way, or null.</summary>
        public Url? PendingUrl => UrlOf(WB_URL_PENDING);

        /// <summary>How far a travel has come.</summary>
        public TravelState TravelState => (TravelState)Info.travel;

        /// <summary>
        /// Adds a level that a function builds, in place of any with that name. The world is not current yet.
        /// </summary>
        public App AddLevel(string name, Action<World, Url> build) =>
            AddLevel(name, null, default, build ?? throw new ArgumentNullException(nameof(build)));

        /// <summary>Adds a level that is a snapshot file, read at each travel, and then perhaps a function.</summary>
        public App AddLevel(string name, string path, Action<World, Url>? build = null) =>
            AddLevel(name, path, default, build);

        /// <summary>Adds a level that is a snapshot in memory, and then perhaps a function.</summary>
        public App AddLevel(string name, ReadOnlySpan<byte> snapshot, Action<World, Url>? build = null) =>
            AddLevel(name, null, snapshot, build);

        /// <summary>Removes a level.</summary>
        public void RemoveLevel(string name)
        {
            using Call call = Enter();
            using var arena = new Arena();
            call.Check(wb_level_remove(Handle, arena.Text(name)));
        }

        /// <summary>The levels, in the order that they were added.</summary>
        public string[] ListLevels()
        {
            using Call call = Enter();
            return Listing.ToTexts(call, (items, capacity, count) =>
                wb_level_list(Handle, (byte**)items, capacity, count));
        }

        /// <summary>
        /// Requests a travel, which happens when the next frame begins. If it fails, the current level goes on.
        /// </summary>
        /// <param name="url">Where to.</param>
        /// <param name="mode">What the URL takes over from the last one.</param>
        /// <param name="carry">Entities that go along, with their children, under new ids.</param>
        /// <param name="seamless">Load the level on another thread while frames go on.</param>
        /// <param name="transition">The level to play in meanwhile.</param>
        public void Travel(
            string url, TravelMode mode = default, ReadOnlySpan<Entity> carry = default, bool seamless = false,
            string? transition = null)
        {
            using Call call = Enter();
            using var arena = new Arena();
            var desc = new wb_travel_desc
            {
                struct_size = (uint)sizeof(wb_travel_desc),
                url = arena.Text(url),
                mode = (uint)mode,
                flags = seamless || transition != null ? WB_TRAVEL_SEAMLESS : 0u,
                transition = arena.Text(transition),
                carry = (ulong*)arena.Copy(carry),
                carry_count = (uint)carry.Length,
            };
            call.Check(wb_travel(Handle, &desc));
        }

        /// <summary>Requests a travel to <see cref="RemoteUrl"/>.</summary>
        public void Reconnect()
        {
            using Call call = Enter();
            call.Check(wb_travel_reconnect(Handle));
        }

        /// <summary>
        /// Blocks until the level that is loading, if any, is ready. The next frame then ends the travel.
        /// </summary>
        public void WaitForTravel()
        {
            using Call call = Enter();
            call.Check(wb_travel_wait(Handle));
        }

        /// <summary>The id here of an entity that the last travel carried, or <see cref="Entity.Null"/>.</summary>
        public Entity Carried(Entity original)
        {
            using Call call = Enter();
            return new Entity(call.Answer(wb_travel_carried(Handle, original.Id)));
        }

        private Url? UrlOf(uint which)
        {
            using Call call = Enter();
            return Url.From((wb_url*)call.Answer(wb_app_url(Handle, which)));
        }

        private App AddLevel(string name, string? path, ReadOnlySpan<byte> snapshot, Action<World, Url>? build)
        {
            using Call call = Enter();
            using var arena = new Arena();
            fixed (byte* data = snapshot.Pinnable())
            {
                var desc = new wb_level_desc
                {
                    struct_size = (uint)sizeof(wb_level_desc),
                    name = arena.Text(name),
                    path = arena.Text(path),
                    data = data,
                    size = (ulong)snapshot.Length,
                    build = build == null ? IntPtr.Zero : Level.Callback,
                    release = Anchor.Release,
                    guest = Library.Guest,
                };
                var level = new Level(Realm, build);
                desc.user = level.User;
                call.Check(level.Handed(wb_level_add(Handle, &desc)));
            }
            return this;
        }

        private sealed class Level : Anchor
        {
            private static readonly LevelFunction LevelDelegate = OnBuild;
            public static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(LevelDelegate);

            private readonly Action<World, Url>? _build;

            public Level(Realm realm, Action<World, Url>? build) : base(realm) => _build = build;

            [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
            private delegate int LevelFunction(void* user, ulong app, ulong world, wb_url* url);

            [MonoPInvokeCallback(typeof(LevelFunction))]
            private static int OnBuild(void* user, ulong app, ulong world, wb_url* url)
            {
                if (Of(user) is not Level level)
                {
                    return WB_OK;
                }
                try
                {
                    level._build!(level.Realm.WorldOf(world), Url.From(url)!);
                    return WB_OK;
                }
                catch (Exception exception)
                {
                    return level.Realm.Fail(exception);
                }
            }
        }
    }
}
