// Plugins: written in C#, built in, or loaded from a side module.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>
    /// A named part of an app. What it adds while it is built or finished goes when it does. One plugin may be built
    /// into many apps, so keep each app's state in a resource.
    /// </summary>
    public abstract class Plugin
    {
        /// <summary>Its name. By default that of its class.</summary>
        public virtual string Name => GetType().Name;

        /// <summary>The plugins, or inserted resources, that must be there before it is built.</summary>
        public virtual IReadOnlyList<string> Dependencies => Array.Empty<string>();

        /// <summary>Runs at once: registers types, and adds systems, resources, hooks and other plugins.</summary>
        public abstract void Build(App app);

        /// <summary>Runs before the next frame, when the other plugins are there too.</summary>
        public virtual void Finish(App app) { }

        /// <summary>Runs when the plugin goes, before what it added does.</summary>
        public virtual void Cleanup(App app) { }
    }

    public sealed unsafe partial class App
    {
        /// <summary>
        /// Builds all of the plugins or none, each after its dependencies. One that the app has is skipped.
        /// </summary>
        public App AddPlugin(params Plugin[] plugins)
        {
            using Call call = Enter();
            using var arena = new Arena();
            string[] names = ListPlugins();
            Plugin[] known = Array.ConvertAll(Realm.Anchors<BuiltPlugin>(), built => built.Plugin);
            Plugin[] fresh = plugins.Distinct().Where(plugin => !known.Contains(plugin) || !names.Contains(plugin.Name))
                .ToArray();
            wb_plugin_desc* descs = arena.Zeroed<wb_plugin_desc>(fresh.Length);
            for (int i = 0; i < fresh.Length; i++)
            {
                descs[i] = BuiltPlugin.Describe(fresh[i], arena);
            }
            BuiltPlugin[] anchors = Array.ConvertAll(fresh, plugin => new BuiltPlugin(Realm, plugin));
            for (int i = 0; i < fresh.Length; i++)
            {
                descs[i].user = anchors[i].User;
            }
            int status = wb_plugin_add(Handle, descs, (uint)fresh.Length);
            Array.ForEach(anchors, anchor => anchor.Handed(status));
            Realm.Finish(status);
            return this;
        }

        /// <summary>Loads a native side module, by path or by a name such as "physics", and adds its plugins.</summary>
        public App LoadPlugin(string module)
        {
            using Call call = Enter();
            using var arena = new Arena();
            Realm.Finish(wb_plugin_load(Handle, arena.Text(module)));
            return this;
        }

        /// <summary>
        /// Runs a plugin's cleanup and removes what it added. It is refused while another depends on it.
        /// </summary>
        public void RemovePlugin(string name)
        {
            using Call call = Enter();
            using var arena = new Arena();
            Realm.Finish(wb_plugin_remove(Handle, arena.Text(name)));
        }

        /// <summary>The plugins, in the order that they were added.</summary>
        public string[] ListPlugins()
        {
            using Call call = Enter();
            return Listing.ToTexts(call, (items, capacity, count) =>
                wb_plugin_list(Handle, (byte**)items, capacity, count));
        }

        private sealed class BuiltPlugin : Anchor
        {
            private static readonly PluginFunction[] Stages = { OnBuild, OnFinish, OnCleanup };

            public BuiltPlugin(Realm realm, Plugin plugin) : base(realm) => Plugin = plugin;

            [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
            private delegate int PluginFunction(void* user, ulong app);

            public Plugin Plugin { get; }

            public static wb_plugin_desc Describe(Plugin plugin, Arena arena)
            {
                IReadOnlyList<string> dependencies = plugin.Dependencies;
                return new wb_plugin_desc
                {
                    struct_size = (uint)sizeof(wb_plugin_desc),
                    name = arena.Text(plugin.Name),
                    build = Marshal.GetFunctionPointerForDelegate(Stages[0]),
                    finish = Marshal.GetFunctionPointerForDelegate(Stages[1]),
                    cleanup = Marshal.GetFunctionPointerForDelegate(Stages[2]),
                    dependencies = arena.Texts(dependencies),
                    dependency_count = (uint)dependencies.Count,
                    release = Release,
                    guest = Library.Guest,
                };
            }

            [MonoPInvokeCallback(typeof(PluginFunction))]
            private static int OnBuild(void* user, ulong app) => Run(user, app, (plugin, owner) => plugin.Build(owner));

            [MonoPInvokeCallback(typeof(PluginFunction))]
            private static int OnFinish(void* user, ulong app) =>
                Run(user, app, (plugin, owner) => plugin.Finish(owner));

            [MonoPInvokeCallback(typeof(PluginFunction))]
            private static int OnCleanup(void* user, ulong app) =>
                Run(user, app, (plugin, owner) => plugin.Cleanup(owner));

            private static int Run(void* user, ulong app, Action<Plugin, App> stage)
            {
                if (Of(user) is not BuiltPlugin built)
                {
                    return WB_OK;
                }
                try
                {
                    stage(built.Plugin, built.Realm.AppOf(app));
                    return WB_OK;
                }
                catch (Exception exception)
                {
                    return built.Realm.Fail(exception);
                }
            }
        }
    }
}
