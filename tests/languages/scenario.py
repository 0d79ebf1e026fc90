"""The scenario of README.md, in Python."""

import enum
import sys

import worldbit as wb


@wb.enum(underlying=wb.u8)
class Mood(enum.IntEnum):
    CALM = 0
    ANGRY = 1
    AFRAID = 5


@wb.struct
class Vec2:
    x: wb.f32 = 0
    y: wb.f32 = 0


@wb.component
class Body:
    position: Vec2
    velocity: Vec2


@wb.component
class Unit:
    name: str
    mood: Mood
    leader: bool
    level: wb.i32
    coins: wb.i64
    rival: wb.Entity
    slots: wb.Array[wb.i16, 3]


@wb.component
class Route:
    stops: list[Vec2]
    notes: list[str]


@wb.tag
class Enemy: ...


@wb.kind
class Scout: ...


@wb.relation
class Targets: ...


@wb.relation(many=True)
class Knows: ...


@wb.resource(scope="world")
class Tally:
    total: wb.i64
    last: str


world = wb.World(Route, Unit, Body, Knows, Targets, Scout, Enemy, Tally, seed=42)


def draw(bound):
    return (int(world.random(1, stream=7)[0]) >> 32) % bound


def populate():
    world.register_cluster(1)
    world.register_cluster(2)
    e = []
    for i in range(200):
        x, y = draw(100), draw(100)
        unit = Unit(f"unité {i}", list(Mood)[i % 3], i % 10 == 0, i, i * 10**12, e[-1] if e else 0, (i, -i, 7))
        body = Body(Vec2(x, y), Vec2(i % 7 - 3, 0.5))
        e.append(world.spawn(body, unit, cluster=i % 3, kind=Scout if i % 5 == 0 else wb.DefaultKind))
        if i % 2:
            world.add(e[i], Enemy)
        if i % 4 == 0:
            world.set(e[i], Route([Vec2(x, y), Vec2(y, x)], ["start", f"道 {i}"]))
        for relation in (Targets, Knows, Knows) if i else ():
            world.link(e[i], relation, e[draw(i)])
        if i % 8 == 7:
            world.link(e[i], wb.ChildOf, e[i - 1])


def play_round():
    for (body,) in world.query(wb.Mut[Body]).batches():
        body.position.array += body.velocity.array * 0.25
    everyone = [entity for entity, _ in world.query(wb.Entity, Unit)]

    def pick():
        return everyone[draw(len(everyone))]

    a = pick()
    unit = world.mut(a, Unit)
    unit.level += 1
    unit.name += "+"
    unit.mood = Mood.AFRAID

    b = pick()
    world.add(b, Route)
    world.mut(b, Route).stops.append(world.get(b, Body).position)

    c = pick()
    (world.remove if world.has(c, Enemy) else world.add)(c, Enemy)

    tally = world.mut_resource(Tally)
    tally.total += sum(enemy.level for (enemy,) in world.query(Unit, with_=[Enemy]))
    tally.last = unit.name

    world.destroy(pick())
    world.spawn(Body, Unit(name="recruit", rival=a), cluster=draw(3))


def run(path):
    populate()
    for _ in range(20):
        play_round()
    world.save(path)
    print(f"{world.hash():016x}")


def load(path):
    world.load(path)
    print(f"{world.hash():016x}")
    for _ in range(5):
        play_round()
    print(f"{world.hash():016x}")


def plugin(module):
    app = wb.App(Vec2)
    app.load_plugin(module)
    abacus = app.resource("Abacus")
    abacus.add(40)
    scaled = abacus.scale(Vec2(1.5, -2))
    print("add", abacus.add(2))
    print("greet", abacus.greet("wörld"))
    print(f"scale {scaled.x:.1f} {scaled.y:.1f}")
    print(f"sum {abacus.sum([1, 2, 3.5]):.1f}")
    print("squares", *abacus.squares(4))
    try:
        abacus.divide(1, 0)
    except wb.Error as error:
        print("divide failed:", error)


if __name__ == "__main__":
    {"run": run, "load": load, "plugin": plugin}[sys.argv[1]](sys.argv[2])
