// The mark of a C# method that other languages can call.
using System;

namespace Worldbit
{
    /// <summary>
    /// Marks a method of a resource, or of its live object, for <see cref="App.DefineResource{T}"/>. It may take and
    /// return numbers, bools, enums, entities, strings, structs and arrays. <c>out</c> parameters are further results,
    /// an <c>[In, Out]</c> array is changed in place, and an <see cref="App"/> parameter gets the app.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class ReflectedAttribute : Attribute
    {
        /// <summary>Marks a method, and says what it does.</summary>
        public ReflectedAttribute(string? doc = null) => Doc = doc;

        /// <summary>What the method does.</summary>
        public string? Doc { get; }

        /// <summary>It leaves the resource as it is, so a call does not count as a change.</summary>
        public bool ReadOnly { get; set; }
    }
}
