// What the generated WorldTransform cannot know: where in its matrix the position is.
using System.Numerics;

namespace Worldbit
{
    public partial struct WorldTransform
    {
        /// <summary>The translation.</summary>
        public readonly Vector3 Position => Matrix.Translation;
    }
}
