// The Unity sample, driven as Unity would drive it.
using System.Linq;
using System.Reflection;
using UnityEngine;
using Worldbit.Samples;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class UnitySampleTests
    {
        public static void LeadersKeepTheirViewsAndTheRestAreInstanced()
        {
            var behaviour = new SwarmBehaviour { Count = 3000 };
            Send(behaviour, "OnEnable");
            UnityEngine.Time.deltaTime = 0.5f;
            Send(behaviour, "Update");
            Equal((30, 2970), (behaviour.Scene.Count, Graphics.Drawn.Count));
            True(behaviour.Scene.All(view => view.transform.position.z < 0));
            True(Graphics.Drawn.All(matrix => matrix.m03 > 1 && matrix.m23 < 0 && matrix.m33 == 1));
            UnityEngine.Time.deltaTime = 20;
            Send(behaviour, "Update");
            True(behaviour.Scene.Count is > 0 and < 30);
            Send(behaviour, "OnDisable");
            Equal(0, behaviour.Scene.Count);
        }

        private static void Send(MonoBehaviour behaviour, string message) =>
            behaviour.GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance)
                .Invoke(behaviour, null);
    }
}
