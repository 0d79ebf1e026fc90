// Stands for a native program that owns a world, and outlives the C# code that it lets in.
using System;
using System.Runtime.InteropServices;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    /// <summary>Where a guest leaves the handles of its own worlds.</summary>
    internal struct Handles : IResource
    {
        public ulong World, AppWorld;
    }

    internal sealed unsafe class NativeHost : IDisposable
    {
        public NativeHost()
        {
            uint* config = stackalloc uint[] { 16, 2, 0, 0 }; // struct_size, WB_WORLD_OPEN_TYPES, seed
            ulong handle;
            Equal(0, wb_world_create(config, &handle));
            World.Borrow(Handle = handle).Initialize();
        }

        public ulong Handle { get; }

        public static bool IsLive(ulong world) => wb_world_state(world) != 0;

        public static uint Pending(ulong reader) => wb_reader_pending(reader);

        /// <summary>The guest's observer of Disabled would spawn a second entity.</summary>
        public void ExpectNoGuest()
        {
            World world = World.Borrow(Handle);
            Handles guest = world.Resource<Handles>();
            True(guest.World != 0 && guest.AppWorld != 0);
            False(IsLive(guest.World) || IsLive(guest.AppWorld));
            world.Clear();
            world.Spawn(new Disabled());
            Equal(1L, world.Count);
        }

        public void Dispose() => Equal(0, wb_world_destroy(Handle));

        [DllImport("worldbit")] private static extern int wb_world_create(void* config, ulong* world);
        [DllImport("worldbit")] private static extern int wb_world_destroy(ulong world);
        [DllImport("worldbit")] private static extern uint wb_world_state(ulong world);
        [DllImport("worldbit")] private static extern uint wb_reader_pending(ulong reader);
    }
}
