// The C# methods that a resource publishes, for C and the other languages to call.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit.Apps
{
    /// <summary>The methods of one definition. The library releases only the table, which then frees them.</summary>
    internal sealed unsafe class MethodTable : Anchor
    {
        private const BindingFlags All =
            BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        private readonly List<PublishedMethod> _methods = new List<PublishedMethod>();

        private MethodTable(Realm realm) : base(realm) { }

        public static void Define(Call call, App app, Type resource, Type? live, wb_resource_desc desc, string? doc)
        {
            using var arena = new Arena();
            MethodInfo[] methods = resource.GetMethods(All).Concat(live?.GetMethods(All) ?? Array.Empty<MethodInfo>())
                .Where(method => method.IsDefined(typeof(ReflectedAttribute)))
                .OrderBy(method => method.Name, StringComparer.Ordinal).ToArray();
            desc.doc = arena.Text(doc);
            desc.methods = arena.Zeroed<wb_method_desc>(methods.Length);
            desc.method_count = (uint)methods.Length;
            for (int i = 0; i < methods.Length; i++)
            {
                desc.methods[i] = PublishedMethod.Describe(app.World, arena, methods[i]);
            }
            var table = new MethodTable(app.Realm);
            for (int i = 0; i < methods.Length; i++)
            {
                table._methods.Add(new PublishedMethod(app.Realm, resource, methods[i]));
                desc.methods[i].user = table._methods[i].User;
            }
            desc.user = table.User;
            desc.release = Release;
            int status = table.Handed(wb_app_resource_define(app.Handle, &desc));
            if (status < 0)
            {
                table.Released();
            }
            call.Check(status);
        }

        protected override void Released() => _methods.ForEach(method => method.Dispose());
    }
}
