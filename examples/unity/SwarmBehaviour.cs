// Drives a world from Unity: leaders get a GameObject, and the rest are drawn instanced.
#nullable disable
using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Worldbit.Samples
{
    public sealed class SwarmBehaviour : MonoBehaviour
    {
        private const int InstancesPerDraw = 1023;

        public int Count = 10_000;
        public GameObject LeaderPrefab;
        public Mesh Mesh;
        [Tooltip("Needs Enable GPU Instancing.")] public Material Material;

        private Swarm<GameObject> _swarm;
        private Matrix4x4[] _matrices;

        private void OnEnable()
        {
            _matrices = new Matrix4x4[Count];
            _swarm = new Swarm<GameObject>(Count, () => Instantiate(LeaderPrefab), view => Destroy(view));
        }

        private void OnDisable() => _swarm.Dispose();

        private void Update()
        {
            _swarm.Update(UnityEngine.Time.deltaTime);
            _swarm.PlaceViews((view, at) => view.transform.position = new Vector3(at.X, at.Y, at.Z));
            // Both matrix types keep their translation in floats 12 to 14.
            int count =
                _swarm.FillInstances(MemoryMarshal.Cast<Matrix4x4, System.Numerics.Matrix4x4>(_matrices.AsSpan()));
            for (int first = 0; first < count; first += InstancesPerDraw)
            {
                int instances = Math.Min(InstancesPerDraw, count - first);
                Graphics.RenderMeshInstanced(new RenderParams(Material), Mesh, 0, _matrices, instances, first);
            }
        }
    }
}
