// The standard plugin Particles, through its reflected methods.
using System;
using System.IO;
using System.Linq;
using static Worldbit.Tests.Expect;

namespace Worldbit.Tests
{
    internal static class ParticleTests
    {
        private const string Source = @"<SPARK><System><attrib id='groups'><Group>
            <attrib id='emitters'><StraightEmitter>
                <attrib id='tank' value='3'/><attrib id='flow' value='-1'/><attrib id='direction' value='(0,1,0)'/>
            </StraightEmitter></attrib>
            <attrib id='renderer'><SparkQuadRenderer><attrib id='texture' value='a.png'/></SparkQuadRenderer></attrib>
            </Group></attrib></System></SPARK>";

        public static void AnEffectIsBakedAndPlaysWithTheApp()
        {
            string folder = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
            Directory.CreateDirectory(folder);
            try
            {
                File.WriteAllText(Path.Combine(folder, "rise.spark"), Source);
                using App app = new App();
                ReflectedResource particles = app.Resource("Particles");
                Equal(1u, particles.Call<uint>("bake", folder, Path.Combine(folder, "baked")));
                ulong system = particles.Call<ulong>("play", Path.Combine(folder, "baked", "rise.wbspk"), 1);
                particles.Call("SetScale", system, 4);
                app.Step(31);
                float[] positions = particles.Call<float[]>("positions", system);
                Same(positions.Select(x => Math.Round(x, 3)).ToArray(), 0, 2, 0, 0, 2, 0, 0, 2, 0);
                particles.Call("destroy", system);
                Fails(Status.Handle, "particle system", () => particles.Call("stop", system));
            }
            finally
            {
                Directory.Delete(folder, true);
            }
        }
    }
}
