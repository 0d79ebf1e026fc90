// Unity looks for link.xml under Assets only, so a package has to hand its own to the linker.
using System.IO;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEditor.UnityLinker;

namespace Worldbit.Editor
{
    internal sealed class KeepWorldbit : IUnityLinkerProcessor
    {
        private const string Rules = "Packages/com.worldbit.runtime/Runtime/link.xml";

        public int callbackOrder => 0;

        public string GenerateAdditionalLinkXmlFile(BuildReport report, UnityLinkerBuildPipelineData data) =>
            Path.GetFullPath(Rules);
    }
}
