"""Uses the generated module of ../oddity.c. It passes `mypy --strict`. Usage: use.py MODULE"""

import sys
from typing import assert_type

import numpy as np
import oddity
import worldbit as wb
from oddity import Crate, Mood, Oddity, Point


@wb.component
class Temper:
    mood: Mood = Mood.N5


def system(odd: wb.Res[Oddity], crates: wb.Query[wb.Mut[Crate], wb.LocalTransform]) -> None:
    for crate, place in crates:
        crate.mask = int(odd.depth(place))


app = wb.App(Temper, oddity)  # A type that is registered ahead of its plugin is the plugin's own.
app.load_plugin(sys.argv[1])
odd = app.resource(Oddity)
assert isinstance(odd, Oddity)
assert assert_type(odd.return_(1, 2, app=4, end=3, _2nd_größe=5), int) == 12345
assert odd.defaults() == (Mood.VERY_CALM, 'a "b" \\ é', True, 4)
assert odd.defaults("none", "", 1, (0, 9)) == (Mood.NONE, "", False, 9)
assert odd.float(Crate()) == 113.5
assert odd.float({"mood": "none", "position": [0, 0, 0]}) == 11.5
assert odd.unskew([77]) == 77
numbers = np.array([[1, 2], [3, 4]], np.float32)
odd.twice(numbers)
assert numbers.tolist() == [[2, 4], [6, 8]]
path, moods = odd.trace(7)
assert path.y.tolist() == [1, 2]
assert list(path) == [path[0], assert_type(path[-1], Point)] == [Point(7, 1), Point(7, 2)]
assert moods.tolist() == [Mood.VERY_CALM, Mood.N5]
assert odd.echo(Point(1, 2)).y.tolist() == [2]
assert odd.type("Crate") is Crate

entity = app.world.spawn(Crate(class_=False), wb.LocalTransform(position=(0, 0, 2), scale=(1, 1, 3)), oddity.Fragile)
app.add_system(wb.Update, system)
app.update(0)
assert app.world.get(entity, Crate) == Crate(class_=False, mask=6)
assert app.resource(wb.Transform).position(entity) == (0, 0, 2)

assert str(Crate.__doc__).split() == str(odd.__doc__).split() != []
assert not hasattr(oddity, "Secret")
print("ok")
