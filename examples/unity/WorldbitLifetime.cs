// Unity keeps a native library loaded from one play to the next. This leaves it no world or callback of the last one.
using UnityEngine;

namespace Worldbit.Samples
{
    internal static class WorldbitLifetime
    {
        // With domain reload turned off, static state survives until here.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void OnPlay() => Library.Shutdown();

#if UNITY_EDITOR
        // The binding shuts down when its domain unloads, but that need not be on the main thread, which a release
        // function that destroys a GameObject needs.
        [UnityEditor.InitializeOnLoadMethod]
        private static void OnEditorLoad() => UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += Library.Shutdown;
#endif
    }
}
