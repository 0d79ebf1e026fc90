// What the C# samples of particles.md take for granted: an app, and baked effects.
using System;
using Worldbit;

using var app = new App();
app.Particles().Bake("examples/effects", "baked");
