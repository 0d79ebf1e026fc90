// The simulation of the Unity sample. It knows nothing of Unity, so it also runs on a server and in tests.
using System;
using System.Numerics;

namespace Worldbit.Samples
{
    public struct Orbit : IComponent
    {
        public Vector3 Position;
        public float Speed;
    }

    /// <summary>Has a view of its own, and burns out.</summary>
    public struct Leader : IComponent
    {
        public float SecondsLeft;
    }

    /// <summary>
    /// Motes that circle the origin. Every hundredth is a leader, with a <typeparamref name="TView"/> attached.
    /// </summary>
    public sealed class Swarm<TView> : IDisposable where TView : class
    {
        private readonly World _world = new World().Register(typeof(Orbit), typeof(Leader)).Initialize();
        private readonly Commands _commands;

        /// <summary><paramref name="destroyView"/> runs once for each view, however its entity goes.</summary>
        public Swarm(int count, Func<TView> createView, Action<TView> destroyView)
        {
            _commands = new Commands(_world);
            for (int i = 0; i < count; i++)
            {
                Entity mote = _world.Spawn(
                    new Orbit { Position = new Vector3(2 + Draw(20), Draw(4), 0), Speed = 0.2f + Draw(1) });
                if (i % 100 == 0)
                {
                    _world.Add(mote, new Leader { SecondsLeft = 10 + Draw(20) });
                    _world.Attach(mote, createView(), destroyView);
                }
            }
        }

        public void Update(float seconds)
        {
            foreach (var batch in _world.Query<Orbit>().Batches())
            {
                foreach (ref Orbit orbit in batch.Item1.Span)
                {
                    orbit.Position =
                        Vector3.Transform(orbit.Position, Matrix4x4.CreateRotationY(orbit.Speed * seconds));
                }
            }
            foreach (var (entity, leader) in _world.Query<Leader>())
            {
                if ((leader.Ref.SecondsLeft -= seconds) <= 0)
                {
                    _commands.Destroy(entity);
                }
            }
            _commands.Apply();
        }

        public void PlaceViews(Action<TView, Vector3> place)
        {
            foreach (var (entity, orbit) in _world.Query<Orbit>().With<Leader>())
            {
                place(_world.Attached<TView>(entity)!, orbit.Value.Position);
            }
        }

        /// <summary>Writes a matrix for each mote without a view, and returns how many there are.</summary>
        public int FillInstances(Span<Matrix4x4> matrices)
        {
            int count = 0;
            foreach (var row in _world.Query<Orbit>().Without<Leader>())
            {
                matrices[count++] = Matrix4x4.CreateTranslation(row.Item1.Value.Position);
            }
            return count;
        }

        public void Dispose() => _world.Dispose();

        private float Draw(float limit) => (_world.Random() >> 40) * limit / (1 << 24);
    }
}
