// The settings of an app, its contexts, its schedules and its time.
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>Settings of an app. Zero means the default.</summary>
    public sealed class AppConfig
    {
        /// <summary>What the app is for.</summary>
        public Context Context { get; set; }

        /// <summary>For each of its worlds.</summary>
        public WorldConfig? World { get; set; }

        /// <summary>Seconds in a fixed step. By default 1/60.</summary>
        public double FixedDelta { get; set; }

        /// <summary>The most fixed steps in one frame. By default 8.</summary>
        public uint MaxSteps { get; set; }

        /// <summary>Where a URL without a level leads.</summary>
        public string? DefaultLevel { get; set; }

        /// <summary>Whether the app starts with the plugins that come with the library. It does by default.</summary>
        public bool StandardPlugins { get; set; } = true;
    }

    /// <summary>What an app is for.</summary>
    public enum Context
    {
        /// <summary>A game.</summary>
        Game = WB_CONTEXT_GAME,
        /// <summary>Its time stands still, and it runs only systems that ask to run in an editor.</summary>
        Editor = WB_CONTEXT_EDITOR,
        /// <summary>A game over a clone of an editor's world.</summary>
        PlayInEditor = WB_CONTEXT_PLAY_IN_EDITOR,
        /// <summary>Runs as an editor does.</summary>
        EditorPreview = WB_CONTEXT_EDITOR_PREVIEW,
        /// <summary>Runs as a game does.</summary>
        GamePreview = WB_CONTEXT_GAME_PREVIEW,
        /// <summary>Its frames do nothing.</summary>
        Inactive = WB_CONTEXT_INACTIVE,
    }

    /// <summary>The names of the built-in schedules, in the order that a frame runs them.</summary>
    public static class Schedule
    {
        /// <summary>Each of its systems runs once, before the next frame.</summary>
        public const string Startup = WB_STARTUP;
        /// <summary>Begins a frame.</summary>
        public const string First = WB_FIRST;
        /// <summary>Begins a fixed step.</summary>
        public const string FixedPreUpdate = WB_FIXED_PRE_UPDATE;
        /// <summary>The body of a fixed step.</summary>
        public const string FixedUpdate = WB_FIXED_UPDATE;
        /// <summary>Ends a fixed step.</summary>
        public const string FixedPostUpdate = WB_FIXED_POST_UPDATE;
        /// <summary>Follows the frame's fixed steps.</summary>
        public const string PreUpdate = WB_PRE_UPDATE;
        /// <summary>The body of a frame.</summary>
        public const string Update = WB_UPDATE;
        /// <summary>Follows the body.</summary>
        public const string PostUpdate = WB_POST_UPDATE;
        /// <summary>Ends a frame, while paused too.</summary>
        public const string Last = WB_LAST;
    }

    /// <summary>The resource that every app has. It lives in the world, so it is saved and rolled back.</summary>
    public struct Time : IResource
    {
        /// <summary>Scaled seconds in this frame; in a fixed step, <see cref="FixedDelta"/>.</summary>
        public double Delta { get; }

        /// <summary>The sum of the frames' deltas in this world.</summary>
        public double Elapsed { get; }

        /// <summary>Seconds in a fixed step.</summary>
        public double FixedDelta { get; set; }

        /// <summary>Multiplies what <see cref="App.Update"/> is given.</summary>
        public double Scale { get; set; }

        /// <summary>Seconds that no fixed step has used yet.</summary>
        public double Accumulator { get; }

        /// <summary>How far the frame is between two fixed steps, from 0 to below 1.</summary>
        public double Alpha { get; }

        /// <summary>Frames begun in this world; 1 in the first.</summary>
        public ulong Frame { get; }

        /// <summary>Fixed steps begun in this world; 1 in the first.</summary>
        public ulong Step { get; }

        /// <summary>The most fixed steps in one frame.</summary>
        public ulong MaxSteps { get; set; }

        private static ResourceConfig<Time> Config => new ResourceConfig<Time> { WorldScope = true };
    }
}
