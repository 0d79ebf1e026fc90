// The few declarations of Unity that its sample uses, so that the sample compiles and runs here. They only take notes.
#nullable disable
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public enum RuntimeInitializeLoadType { SubsystemRegistration }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct Matrix4x4
    {
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;
    }

    public struct RenderParams
    {
        public Material material;

        public RenderParams(Material material) => this.material = material;
    }

    public sealed class Mesh { }
    public sealed class Material { }
    public sealed class Transform { public Vector3 position; }
    public sealed class GameObject { public readonly Transform transform = new Transform(); }

    public class MonoBehaviour
    {
        public List<GameObject> Scene { get; } = new List<GameObject>();

        protected GameObject Instantiate(GameObject prefab)
        {
            Scene.Add(new GameObject());
            return Scene[^1];
        }

        protected void Destroy(GameObject view) => Scene.RemoveAt(Scene.IndexOf(view));
    }

    public static class Time
    {
        public static float deltaTime { get; set; }
    }

    public static class Graphics
    {
        public static List<Matrix4x4> Drawn { get; } = new List<Matrix4x4>();

        public static void RenderMeshInstanced(
            RenderParams how, Mesh mesh, int submesh, Matrix4x4[] matrices, int count, int first) =>
            Drawn.AddRange(new ArraySegment<Matrix4x4>(matrices, first, count));
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string text) { }
    }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType when) { }
    }
}
