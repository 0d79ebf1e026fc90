"""What the Python samples of particles.md take for granted: a stage that plays, a renderer, and an app."""

import worldbit as wb

wb.particles.bake("examples/effects", "playing")
stage = wb.particles.Stage()
playing = stage.load("playing/fire.wbefk").play(seed=1)
playing.prewarm()

app = wb.App()
torch = app.world.spawn(wb.LocalTransform())


def upload(vertices, indices):
    assert indices.max() < len(vertices)


def draw_triangles(texture, blend, first_index, index_count):
    assert index_count > 0 and index_count % 3 == 0
