"""What careless programs do: keep things too long, share worlds between threads, and exit with everything open."""

import copy
import gc
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import game
import pytest
import worldbit as wb
from game import Damaged, Enemy, Health, Inventory, Item, Name, Position


def test_every_error_is_also_a_builtin():
    errors = [each for each in vars(wb).values() if isinstance(each, type) and issubclass(each, wb.Error)]
    assert len(errors) > 20
    for error in set(errors) - {wb.Error}:
        assert any(base.__module__ == "builtins" and base not in Exception.__mro__ for base in error.__mro__), error


def test_destroying_a_world_twice_leaves_its_successor_intact():
    first = wb.World(Position)
    first.close()
    successor = wb.World(Position)
    entity = successor.spawn(Position(1, 2))
    first.close()
    with pytest.raises(wb.HandleError):
        first.spawn()
    del first
    assert successor.get(entity, Position) == Position(1, 2)


def test_an_array_kept_past_its_world_is_stale_but_safe():
    world = wb.World(Position)
    world.spawn_many(10_000, Position(1, 1))
    kept = [position.array for (position,) in world.query(wb.Mut[Position]).batches()]
    world.close()
    successor = wb.World(Position)
    ids = successor.spawn_many(10_000, Position(2, 2))
    for array in kept:
        array[:] = 7
    assert (successor.get_many(ids, Position).array == 2).all()


def test_all_that_was_made_from_a_closed_world_raises(world):
    entity = world.spawn(Inventory(items=[Item()]), Name)
    query, commands, reader = world.query(Name), world.commands(), world.reader(Damaged)
    rows, items, queue = iter(query), world.mut(entity, Inventory).items, world.observe(wb.OnAdd, Name)
    batches = query.batches()
    (names,) = next(batches)
    world.close()
    uses = [rows.__next__, batches.__next__, query.count, commands.apply, reader.read, items.pop, queue.drain]
    for use in [*uses, world.__len__, world.types, lambda: names.text]:
        with pytest.raises(wb.HandleError):
            use()


def test_what_was_made_from_a_world_cannot_be_copied(world):
    for made in (world.query(Position), world.commands(), world.reader(Damaged), world.get_many([], Position)):
        with pytest.raises(wb.ArgumentTypeError, match="copied"):
            copy.copy(made)


def test_closing_the_world_in_a_callback_is_refused(world):
    world.observe(wb.OnAdd, Enemy, callback=lambda ev: world.close())
    with pytest.raises(wb.BusyError):
        world.spawn(Enemy)
    with pytest.raises(wb.BusyError):
        world.query(with_=Enemy).run(lambda batch, commands: world.close())
    assert len(world) == 1


def test_a_value_that_meddles_with_the_world_while_it_is_encoded_is_harmless(world):
    entity = world.spawn(Position)

    class Meddler:
        def __float__(self):
            world.destroy(entity)
            world.trim()
            return 1.0

    with pytest.raises(wb.DeadError):
        world.mut(entity, Position).x = Meddler()


def test_a_second_thread_is_refused_while_the_first_is_in_a_call(world):
    outcomes = []
    with ThreadPoolExecutor(1) as other:
        world.observe(wb.OnAdd, Enemy, callback=lambda ev: outcomes.append(other.submit(world.spawn).exception()))
        world.spawn(Enemy)
        assert world.alive(other.submit(world.spawn).result())
    assert isinstance(outcomes[0], wb.BusyError)
    assert "thread" in str(outcomes[0])


def test_threads_that_fight_over_a_world_get_errors_and_leave_it_valid(world):
    # The first to get in holds the world until another is refused. Left alone, they might happen to take turns.
    refused = threading.Event()
    world.observe(wb.OnSet, Health, callback=lambda ev: (refused.wait(60), sum(range(200))))

    def fight():
        for _ in range(400):
            try:
                entity = world.spawn(Name("a"))
                world.set(entity, Health(1))
                for (health,) in world.query(wb.Mut[Health]).batches():
                    health.points += 1
                world.destroy(entity)
                world.trim()
            except wb.BusyError:
                refused.set()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            for each in [pool.submit(fight) for _ in range(3)]:
                each.result()
    finally:
        sys.setswitchinterval(interval)
    assert refused.is_set()
    world.trim()


def test_a_reader_that_outstays_the_thaw_keeps_the_world_open(world):
    entity, inside, may_leave = world.spawn(Position), threading.Event(), threading.Event()

    def slow_ids():
        inside.set()
        may_leave.wait(60)
        yield entity

    with ThreadPoolExecutor(1) as other:
        with world.frozen():
            reading = other.submit(world.get_many, slow_ids(), Position)
            inside.wait(60)
        with pytest.raises(wb.BusyError):
            world.close()
        may_leave.set()
        assert isinstance(reading.exception(), wb.BusyError)


def test_all_that_was_made_from_an_app_raises_after_it(app):
    kept = []

    def system(
        query: wb.Query[Position], reader: wb.Reader[Damaged], writer: wb.Writer[Damaged], commands: wb.Commands
    ):
        kept[:] = query.count, iter(query).__next__, reader.read, writer.send, commands.spawn

    app.world.spawn(Position)
    app.add_system(wb.Update, system)
    app.update(0)
    assets, events = app.resource(wb.Assets), app.resource(wb.TimersEvents)
    stage, checkpoint, watch = wb.particles.Stage.of(app), app.world.checkpoint(), app.observe(wb.OnAdd, Position)
    hook = app.add_hook(wb.AppOn.INIT, print)
    app.close()
    kept += [assets.pending, lambda: assets.root(index=0), lambda: events.events, stage.draw]
    for use in [*kept, checkpoint.update, watch.drain, app.play_in_editor]:
        with pytest.raises(wb.HandleError):
            use()
    for made in (stage, checkpoint, watch, hook):
        made.close()


def test_a_loop_dropped_on_another_thread_is_closed_by_the_next_call(world):
    world.spawn_many(10, Position)
    held = [world.query(wb.Mut[Position]).batches()]
    next(held[0])[0].x = 5

    def drop_elsewhere(ev):
        thread = threading.Thread(target=held.clear)
        thread.start()
        thread.join()

    world.observe(wb.OnAdd, Enemy, callback=drop_elsewhere)
    world.spawn(Enemy)
    world.trim()
    assert world.query(Position).columns()["Position.x"].tolist() == [5] * 10


def test_a_world_goes_with_its_last_reference():
    world = wb.World(game)
    world.observe(wb.OnAdd, Name, callback=lambda ev: None)
    world.spawn_many(3, Name, Position)
    for position, name in world.query(wb.Mut[Position], Name).batches():
        position.x += len(name.text)
    watch = weakref.ref(world)
    gc.disable()
    try:
        del world, name
        assert watch() is None
    finally:
        gc.enable()


def test_a_world_that_only_its_own_callbacks_refer_to_is_collected():
    class Witness:
        pass

    def make():
        world, witness = wb.World(game), Witness()
        rows = iter(world.query(Position))
        world.observe(wb.OnAdd, Position, callback=lambda ev: (world, rows, witness))
        world.set_hooks(Health, on_add=lambda ev: world)
        world.attach(world.spawn(), world)
        return world._handle

    handle = make()
    gc.collect()
    assert wb._native.wb_world_state(handle) == wb.WorldState.NOT_CREATED
    assert not any(isinstance(each, Witness) for each in gc.get_objects())


def test_an_attached_objects_finalizer_may_use_the_world(world):
    class Sprite:
        def __del__(self):
            world.spawn(Name("ghost"))

    ids = world.spawn_many(3)
    for entity in ids:
        world.attach(entity, Sprite())
    world.destroy_many(ids)
    assert world.query(Name).count() == 3


def test_calls_leak_no_python_objects(world):
    world.observe(wb.OnSet, Inventory, wb.Entity, callback=lambda ev: ev.value)

    def churn():
        for _ in range(300):
            entity = world.spawn(Inventory([Item("abc" * 9)]), Position(1e3, 2e3), cluster=0)
            world.set(entity, world.get(entity, Inventory))
            world.mut(entity, Inventory).items[0].label += "x"
            world.attach(entity, [])
            query = world.query(wb.Entity, wb.Mut[Position], Inventory | None)
            list(query), list(query.batches()), query.run(lambda batch, commands: None)
            with pytest.raises(wb.Error):
                world.set(entity, Inventory([Item(count=-1)]))
            world.destroy(entity)
        gc.collect()
        sys._clear_type_cache()  # It keeps up to 4096 attribute names alive, and fills slowly.
        return sys.getallocatedblocks()

    churn()
    before = churn()
    assert churn() - before < 100


def test_exiting_with_everything_open_is_clean(run_script):
    printed = run_script("""
        import threading, time
        world = wb.World(game, threads=2)
        ids = world.spawn_many(9000, Position, Name)
        world.query(Position).run(lambda batch, commands: None, parallel=True)
        world.observe(wb.OnRemove, Position, callback=lambda ev: print(world))
        world.attach(ids[0], world)
        batches = world.query(wb.Mut[Position]).batches()
        kept = next(batches), world.mut(ids[0], Name), world.commands(), world.reader(Damaged), wb.Guest()
        world.freeze()

        stuck, inside = wb.World(game), threading.Event()
        stuck.observe(wb.OnAdd, Enemy, callback=lambda ev: (inside.set(), time.sleep(60)))
        threading.Thread(target=stuck.spawn, args=(Enemy,), daemon=True).start()
        inside.wait()
        print("done")
    """)
    assert printed == "done\n"
