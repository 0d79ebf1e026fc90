// What the C# samples of wrappers.md take for granted: an app in which space is pressed.
using System.Numerics;
using Worldbit;

using var app = new App();
app.Input().Press("space");
app.Update(0);
