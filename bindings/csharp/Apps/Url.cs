// Travel URLs, and the ways of travelling.
using System;
using System.Collections.Generic;
using Worldbit.Native;
using static Worldbit.Native.Abi;

namespace Worldbit
{
    /// <summary>What a URL takes over from the last one.</summary>
    public enum TravelMode
    {
        /// <summary>Nothing.</summary>
        Absolute = WB_TRAVEL_ABSOLUTE,
        /// <summary>The options.</summary>
        Partial = WB_TRAVEL_PARTIAL,
        /// <summary>The options, protocol, host, port, level and portal.</summary>
        Relative = WB_TRAVEL_RELATIVE,
    }

    /// <summary>How far a travel has come.</summary>
    public enum TravelState
    {
        /// <summary>There is none.</summary>
        Idle = WB_TRAVEL_IDLE,
        /// <summary>It begins with the next frame.</summary>
        Requested = WB_TRAVEL_REQUESTED,
        /// <summary>Its level is loading on another thread.</summary>
        Loading = WB_TRAVEL_LOADING,
    }

    /// <summary>
    /// A resolved <c>[protocol://][host[:port]/]level?key=value?flag#portal</c>. An absent part is empty.
    /// </summary>
    public sealed class Url
    {
        private readonly string _text;

        private unsafe Url(wb_url* url)
        {
            (_text, Protocol, Host) = (Utf8.Decode(url->text), Utf8.Decode(url->protocol), Utf8.Decode(url->host));
            (Port, Level, Portal) = ((int)url->port, Utf8.Decode(url->level), Utf8.Decode(url->portal));
            var options = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);
            for (int i = 0; i < url->option_count; i++)
            {
                options[Utf8.Decode(url->options[i].key)] = Utf8.Decode(url->options[i].value);
            }
            Options = options;
        }

        /// <summary>The protocol.</summary>
        public string Protocol { get; }

        /// <summary>The remote host.</summary>
        public string Host { get; }

        /// <summary>The port, or 0.</summary>
        public int Port { get; }

        /// <summary>The level's name.</summary>
        public string Level { get; }

        /// <summary>Where in the level to arrive.</summary>
        public string Portal { get; }

        /// <summary>The options, whose keys ignore case. A flag's value is empty.</summary>
        public IReadOnlyDictionary<string, string> Options { get; }

        /// <summary>All of it.</summary>
        public override string ToString() => _text;

        internal static unsafe Url? From(wb_url* url) => url == null ? null : new Url(url);
    }
}
