// The components of the standard plugin "Transform", which registers them.
using System.Numerics;

namespace Worldbit
{
    /// <summary>Scale, then rotate, then move; relative to the parent, if that has one too.</summary>
    public unsafe struct LocalTransform : IComponent
    {
        private fixed float _position[3];
        private fixed float _rotation[4];
        private fixed float _scale[3];

        /// <summary>A transform that only moves. Unlike <c>new LocalTransform()</c>, it has a scale of 1.</summary>
        public LocalTransform(Vector3 position) =>
            (Position, Rotation, Scale) = (position, Quaternion.Identity, Vector3.One);

        /// <summary>The translation.</summary>
        public Vector3 Position
        {
            readonly get => new Vector3(_position[0], _position[1], _position[2]);
            set => (_position[0], _position[1], _position[2]) = (value.X, value.Y, value.Z);
        }

        /// <summary>The rotation, of any length.</summary>
        public Quaternion Rotation
        {
            readonly get => new Quaternion(_rotation[0], _rotation[1], _rotation[2], _rotation[3]);
            set => (_rotation[0], _rotation[1], _rotation[2], _rotation[3]) = (value.X, value.Y, value.Z, value.W);
        }

        /// <summary>The scale along each axis.</summary>
        public Vector3 Scale
        {
            readonly get => new Vector3(_scale[0], _scale[1], _scale[2]);
            set => (_scale[0], _scale[1], _scale[2]) = (value.X, value.Y, value.Z);
        }
    }

    /// <summary>
    /// Where an entity with a <see cref="LocalTransform"/> is in the world, as of the last PostUpdate.
    /// </summary>
    public unsafe struct WorldTransform : IComponent
    {
        private fixed float _matrix[16];

        /// <summary>The whole transform. Unity's Matrix4x4 has the same bytes.</summary>
        public readonly Matrix4x4 Matrix
        {
            get
            {
                fixed (float* matrix = _matrix)
                {
                    return *(Matrix4x4*)matrix;
                }
            }
        }

        /// <summary>The translation.</summary>
        public readonly Vector3 Position => new Vector3(_matrix[12], _matrix[13], _matrix[14]);
    }
}
