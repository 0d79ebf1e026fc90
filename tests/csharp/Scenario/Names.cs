// Lists the public names of the binding, for tests/languages/test_names.py.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using System.Xml.Linq;

namespace Worldbit.Scenario
{
    internal static class Names
    {
        private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance |
            BindingFlags.Static | BindingFlags.DeclaredOnly;

        public static IEnumerable<string> List()
        {
            Assembly assembly = typeof(World).Assembly;
            // The compiler insists on the contracts of hand-written members, but not on those of a plugin's wrappers.
            var documented = new HashSet<string>(XDocument.Load(Path.ChangeExtension(assembly.Location, ".xml"))
                .Descendants("member")
                .Select(member => Regex.Replace(member.Attribute("name").Value, @"(``|\().*", "")));
            foreach (Type type in assembly.GetExportedTypes().Where(type => type.Name[0] != '<'))
            {
                string owner = type.FullName.Replace('+', '.');
                yield return owner + Mark(documented.Contains($"T:{owner}"));
                foreach (MemberInfo member in type.GetMembers(Declared).Where(IsPublic))
                {
                    bool needsNone = member is not MethodInfo || typeof(Delegate).IsAssignableFrom(type);
                    yield return $"{owner}.{Show(member)}" +
                        Mark(needsNone || documented.Contains($"M:{owner}.{member.Name}"));
                }
            }
        }

        private static string Mark(bool hasContract) => hasContract ? "" : " has no contract";

        private static bool IsPublic(MemberInfo member) => member switch
        {
            ConstructorInfo constructor => constructor.IsPublic || constructor.IsFamily,
            MethodInfo method => (method.IsPublic || method.IsFamily) && !method.IsSpecialName,
            PropertyInfo property => property.GetAccessors().Length > 0,
            FieldInfo field => field.IsPublic && !field.IsSpecialName,
            _ => false,
        };

        private static string Show(MemberInfo member) => member is MethodBase method
            ? $"{method.Name}({string.Join(", ", method.GetParameters().Select(Show))})"
            : member.Name;

        private static string Show(ParameterInfo parameter) => $"{parameter.ParameterType.Name} {parameter.Name}";
    }
}
