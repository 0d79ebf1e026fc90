"""The physics module, through its generated wrappers."""

import numpy as np
import pytest
import worldbit as wb
from worldbit.physics import (
    Body,
    BodyKind,
    Contact,
    ContactPhase,
    Joint,
    JointKind,
    Physics,
    PhysicsEvents,
    Shape,
    ShapeKind,
)


@pytest.fixture
def app():
    with wb.App() as app:
        app.load_plugin("physics")
        yield app


def at(x, y):
    return wb.LocalTransform(position=(x, y, 0))


def test_a_rewound_game_repeats_its_states_and_contacts(app):
    world, physics, heard = app.world, app.resource(Physics), []

    def bounce(contacts: wb.Reader[Contact]) -> None:
        for contact in contacts:
            heard.append((contact.phase, contact.a, contact.b, contact.impulse))
            if contact.phase == ContactPhase.BEGIN:
                physics.apply_impulse(contact.body_b, 5, -20)

    app.add_system(wb.FixedUpdate, bounce)
    physics.gravity = (0, 900)
    world.spawn(at(0, 200), Shape(kind=ShapeKind.SEGMENT, points=[-500, 0, 500, 0], radius=10))
    for i in range(12):
        world.spawn(at(3 * i, 150 - 35 * i), Body(), Shape(size=(30, 30)))
    app.step(30)
    mark = world.checkpoint()

    def play():
        heard.clear()
        for _ in range(40):
            app.update(1 / 45)
        return world.hash(), list(heard)

    first = play()
    world.restore(mark)
    assert len(first[1]) > 10 and play() == first


def test_searches_give_arrays_and_a_character_slides(app):
    world, physics = app.world, app.resource(Physics)
    floor = world.spawn(Shape(size=(20, 2)))
    hero = world.spawn(at(0, 5), Body(kind=BodyKind.KINEMATIC), Shape())
    assert list(physics.overlap_box(0, 0, 1, 20)) == [floor, hero]
    hits = physics.raycast_many(np.array([[5, 9, 5, -9], [50, 9, 50, -9]]))
    assert hits.point.tolist() == [[5, 1], [50, -9]] and list(hits.entity) == [floor, 0]
    movement = physics.move_and_slide(hero, 3, -10)
    assert movement.ground == floor and movement.moved[0] == pytest.approx(3)


def test_a_bad_value_raises_and_the_rest_goes_on(app):
    world = app.world
    good, bad = world.spawn(Body()), world.spawn(Body(), Joint(kind=JointKind.GEAR, ratio=0))
    with pytest.raises(wb.Error, match=f"entity {int(bad)}: Joint.ratio is 0"):
        app.step()
    assert world.get(good, Body).velocity[1] < 0


def test_each_instance_of_a_prefab_has_its_own_shapes_and_joints(app):
    world, prefabs = app.world, app.resource("Prefabs")
    cart = world.spawn(at(0, 0), Body(), Shape(size=(3, 0.5)))
    for x in (-1, 1):
        wheel = world.spawn(at(x, -0.5), Body(), Shape(kind=ShapeKind.CIRCLE, radius=0.5))
        world.set(wheel, Joint(b=cart, anchor_b=(x, -0.5)))
        world.link(wheel, wb.ChildOf, cart)
        world.link(world.spawn(Joint(kind=JointKind.MOTOR, a=wheel, b=cart, rate=-2, max_force=3)), wb.ChildOf, wheel)
    prefabs.define(cart, "cart")
    world.spawn(at(0, -0.5), Shape(size=(100, 1)))
    carts = {x: prefabs.spawn("cart", [at(x, 1)]) for x in (0, 10)}
    app.step(180)
    for x, instance in carts.items():
        assert tuple(world.get(instance, wb.LocalTransform).position[:2]) == pytest.approx((x + 2.9, 0.99), abs=0.1)
    assert world.get(cart, wb.LocalTransform) == at(0, 0)
    world.destroy(carts[0])
    app.step()
    assert [contact.phase for contact in app.resource(PhysicsEvents).contacts] == [ContactPhase.END] * 2
