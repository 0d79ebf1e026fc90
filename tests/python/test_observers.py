"""Observers, hooks, guests and event channels."""

import traceback

import pytest
import worldbit as wb
from game import Damaged, Enemy, Health, Name, Position, Targets, Velocity


def test_an_add_observer_reads_the_value_that_was_given(world):
    seen = []
    world.observe(wb.OnAdd, Name, callback=lambda ev: seen.append((ev.entity, ev.value, ev.world.get(ev.entity, Name))))
    entity = world.spawn(Name("given"))
    assert seen == [(entity, Name("given"), Name("given"))]


def test_an_observer_of_position_does_not_fire_when_velocity_is_set(world):
    seen = []
    world.observe(wb.OnSet, Position, callback=seen.append)
    entity = world.spawn(Position)
    world.set(entity, Velocity(1, 1))
    world.mut(entity, Position).x = 3
    assert seen == []
    world.set(entity, Position(4, 0))
    assert [(ev.on, ev.type, ev.previous, ev.value) for ev in seen] == [
        (wb.OnSet, Position, Position(3, 0), Position(4, 0))
    ]


def test_the_order_and_reasons_of_events(world):
    seen = []
    for on in (wb.OnRemove, wb.OnSet, wb.OnAdd):
        world.observe(on, Health, lambda ev: seen.append((ev.on, ev.reason, ev.previous)))
    entity = world.spawn()
    world.set(entity, Health(1))
    world.destroy(entity)
    change, destroy = wb.Reason.CHANGE, wb.Reason.DESTROY
    assert seen == [(wb.OnAdd, change, None), (wb.OnSet, change, None), (wb.OnRemove, destroy, None)]


def test_relation_events_carry_both_targets(world):
    seen = []
    for on in (wb.OnRelationSet, wb.OnRelationRemove):
        world.observe(on, Targets, callback=lambda ev: seen.append((ev.on, ev.old_target, ev.new_target)))
    source, a, b = world.spawn_many(3).tolist()
    world.link(source, Targets, a)
    world.link(source, Targets, b)
    world.destroy(b)
    assert seen == [(wb.OnRelationSet, None, a), (wb.OnRelationSet, a, b), (wb.OnRelationRemove, b, None)]


def test_a_custom_event_reaches_matching_entities_and_writes_their_terms(world):
    def hurt(ev):
        (health,) = ev.terms
        health.points -= ev.value.amount

    world.observe(Damaged, wb.Mut[Health], without=Enemy, callback=hurt)
    ids = [world.spawn(Health), world.spawn(Health, Enemy), world.spawn()]
    for entity in ids:
        world.trigger(entity, Damaged(5, "fire"))
    assert world.get_many(ids[:2], Health).points.tolist() == [95, 100]


def test_a_mut_term_makes_the_value_live(world):
    def clamp(ev):
        ev.value.points = min(ev.value.points, 10)

    world.observe(wb.OnSet, wb.Mut[Health], callback=clamp)
    entity = world.spawn()
    world.set(entity, Health(50))
    assert world.get(entity, Health) == Health(10)


def test_type_narrows_an_observer_to_one_of_its_terms(world):
    watch = world.observe(wb.OnSet, Position, Velocity, type=Velocity)
    entity = world.spawn(Position, Velocity)
    world.set(entity, Position())
    world.set(entity, Velocity())
    assert [ev.type for ev in watch.drain()] == [Velocity]


def test_observers_are_disabled_and_closed(world):
    seen = []
    watch = world.observe(wb.OnAdd, Enemy, callback=lambda ev: (seen.append(ev.entity), watch.close()))
    watch.enabled = False
    world.spawn(Enemy)
    assert not watch.enabled
    watch.enabled = True
    assert seen == [] and [world.spawn(Enemy), world.spawn(Enemy)][:1] == seen
    watch.close()
    with pytest.raises(wb.HandleError):
        watch.enabled = True


def test_a_queued_observer_keeps_copies_until_drained(world):
    removals = world.observe(wb.OnRemove, Name)
    ids = world.spawn_many(3, {Name: ["a", "b", "c"]})
    world.destroy(ids[0])
    assert [(ev.entity, ev.value) for ev in removals.drain()] == [(ids[0], Name("a"))]
    world.destroy_many(ids[1:])
    assert removals.drain_entities().tolist() == ids[1:].tolist()
    assert (removals.drain(), len(removals.drain_entities())) == ([], 0)


def test_streaming_is_reported_only_to_those_who_ask(world):
    plain, streaming = world.observe(wb.OnRemove, Name), world.observe(wb.OnRemove, Name, streaming=True)
    world.unload(world.spawn(Name))
    assert (plain.drain(), [ev.reason for ev in streaming.drain()]) == ([], [wb.Reason.UNLOAD])


def test_changes_made_by_a_callback_are_applied_before_the_outer_call_returns(world):
    world.observe(wb.OnAdd, Enemy, callback=lambda ev: world.link(world.spawn(Name("escort")), Targets, ev.entity))
    enemy = world.spawn(Enemy)
    assert [world.get(each, Name) for each in world.sources(Targets, enemy)] == [Name("escort")]


def test_a_runaway_cascade_stops():
    world = wb.World(Health, cascade_limit=50)
    world.observe(wb.OnSet, Health, callback=lambda ev: world.set(ev.entity, Health(ev.value.points + 1)))
    with pytest.raises(wb.CascadeError):
        world.set(world.spawn(), Health(0))
    world.validate()


def test_a_callbacks_exception_comes_out_of_the_outer_call(world):
    class Boom(Exception):
        pass

    def explode(ev):
        raise Boom(ev.value.points)

    later = []
    world.observe(wb.OnSet, Health, callback=explode)
    world.observe(wb.OnSet, Health, callback=lambda ev: later.append(world.get(ev.entity, Health)))
    ids = world.spawn_many(2)
    with pytest.raises(Boom, match="1") as caught:
        world.set_many(ids, Health, [1, 2])
    assert traceback.extract_tb(caught.tb)[-1].name == "explode"
    assert later == [Health(1), Health(2)]
    assert world.has(world.spawn(Health), Health)


def test_ctrl_c_in_a_callback_is_not_lost_behind_another_exception(world):
    def interrupt(ev):
        raise KeyboardInterrupt

    world.observe(wb.OnAdd, Enemy, callback=lambda ev: 1 / 0)
    world.observe(wb.OnAdd, Enemy, callback=interrupt)
    with pytest.raises(KeyboardInterrupt):
        world.spawn(Enemy)


def test_bad_observers_are_refused(world):
    with pytest.raises(wb.ArgumentTypeError, match="callback"):
        world.observe(wb.OnAdd, Health, callback=5)
    with pytest.raises(wb.Error, match="Position"):
        world.observe(Position, callback=print)
    with pytest.raises(wb.Error):
        world.observe(wb.OnSet, Health, changed=Health, callback=print)


def test_hooks_run_before_observers_and_a_kinds_before_its_components():
    seen = []

    def log(name):
        return lambda ev: seen.append(name)

    @wb.kind(on_create=log("create"), on_destroy=log("destroy"))
    class Ship: ...

    @wb.component(on_add=log("add"), on_set=log("set"), on_remove=log("remove"))
    class Hull:
        plates: int = 0

    world = wb.World(Ship, Hull)
    world.observe(wb.OnAdd, Hull, callback=log("observer"))
    ship = world.spawn(Hull, kind=Ship)
    world.set(ship, Hull(1))
    world.destroy(ship)
    assert seen == ["create", "add", "observer", "set", "destroy", "remove"]
    world.set_hooks(Hull)
    world.spawn(Hull)
    assert seen[6:] == ["observer"]


def test_closing_a_guest_removes_what_it_owns(world):
    seen = []
    entity = world.spawn()
    world.attach(entity, "host's")
    with wb.Guest() as script:
        own_world = wb.World(guest=script)
        world.observe(wb.OnAdd, Enemy, callback=seen.append, guest=script)
        world.set_hooks(Enemy, on_add=seen.append, guest=script)
        world.attach(entity, "script's", guest=script)
        world.spawn(Enemy)
        assert (len(seen), world.attached(entity, guest=script)) == (2, "script's")
    world.spawn(Enemy)
    assert (len(seen), world.attached(entity), own_world.state) == (2, "host's", wb.WorldState.NOT_CREATED)
    with pytest.raises(wb.HandleError):
        world.observe(wb.OnAdd, Enemy, callback=print, guest=script)


def test_each_reader_has_its_own_cursor(world):
    world.send(Damaged(0))
    early = world.reader(Damaged)
    world.send(Damaged(1, "a"))
    late = world.reader(Damaged)
    world.send_many(Damaged, {"amount": [2, 3], "cause": "b"})
    assert (early.pending, late.pending) == (3, 2)
    assert list(early) == [Damaged(1, "a"), Damaged(2, "b"), Damaged(3, "b")]
    events = late.read_many()
    assert (early.read(), late.read()) == ([], [])
    assert (events.amount.tolist(), events.cause.tolist()) == ([2, 3], ["b", "b"])


def test_a_reader_that_falls_behind_is_told_how_far():
    @wb.event(capacity=4)
    class Tick:
        n: int = 0

    @wb.event
    class Ping: ...

    world = wb.World(Tick, Ping)
    ticks, pings = world.reader(Tick), world.reader(Ping)
    for n in range(10):
        world.send(Tick(n))
    world.send(Ping)
    assert ([tick.n for tick in ticks], ticks.missed, pings.read()) == ([6, 7, 8, 9], 6, [Ping()])
