"""The systems and observers: how the hero moves, and what happens to what it touches."""

import math

import worldbit as wb
from worldbit.physics import Body, BodyKind, ContactPhase, Physics, PhysicsEvents, Shape

from .scenes import MENU_SPACING, MENU_TOP
from .state import (
    VIEW,
    Beetle,
    Brittle,
    Coin,
    Crumble,
    Cursor,
    Deadly,
    Goal,
    Hero,
    Leave,
    Magnet,
    Phase,
    Score,
    Spring,
    Stage,
    Touched,
    Vanish,
)
from .things import at

SPEED, ACCELERATION, JUMP, BOUNCE, LAUNCH = 7.5, 60, 16.5, 12, 25
GRACE = 0.1  # seconds past a ledge in which a jump still works
MAGNET_SECONDS, MAGNET_REACH, PULL = 6, 4.5, 14


def playing(stage: wb.Res[Stage]) -> bool:
    return stage.phase == Phase.PLAYING


def choose(cursors: wb.Query[wb.Entity, wb.Mut[Cursor]], keys: wb.Res[wb.Input], app: wb.App) -> None:
    for entity, cursor in cursors:
        if step := keys.action_pressed("down") - keys.action_pressed("up"):
            cursor.index = (cursor.index + step) % len(cursor.scenes)
            tween, y = app.resource(wb.Tween), MENU_TOP + cursor.index * MENU_SPACING
            tween.cancel_entity(entity)
            tween.to(entity, wb.LocalTransform, "position[1]", y, 0.25, wb.Easing.OUT_BACK)
        if keys.action_pressed("confirm"):
            app.resource(Score).coins = 0
            app.resource(wb.SceneManager).load(cursor.scenes[cursor.index])


def give_up(keys: wb.Res[wb.Input], scenes: wb.Res[wb.SceneManager]) -> None:
    if keys.action_pressed("menu"):
        scenes.load("menu")


def steer(
    heroes: wb.Query[wb.Entity, wb.Mut[Hero], wb.Mut[Body]],
    keys: wb.Res[wb.Input],
    physics: wb.Res[Physics],
    tween: wb.Res[wb.Tween],
    time: wb.Res[wb.Time],
    world: wb.World,
) -> None:
    for entity, hero, body in heroes:
        (vx, vy), move = body.velocity, keys.action_value("move")
        wanted = move * SPEED
        hero.airborne += time.delta
        for contact in physics.contacts(entity):
            if contact.normal[1] > 0.6 and not contact.sensor and vy > -JUMP / 2:
                hero.airborne = 0
                ground = world.try_get(contact.body_b, Body) if world.alive(contact.body_b) else None
                if ground and ground.kind == BodyKind.KINEMATIC:
                    wanted += ground.velocity[0]

        most = ACCELERATION * time.delta
        vx += max(-most, min(most, wanted - vx))
        if hero.airborne < GRACE and keys.action_pressed("jump"):
            vy, hero.airborne = -JUMP, GRACE
            tween.from_to(hero.figure, wb.LocalTransform, "scale[1]", 1.35, 1, 0.3, wb.Easing.OUT_QUAD)
        elif -JUMP < vy < 0 and keys.action_released("jump"):
            vy /= 2
        body.velocity = (vx, min(vy, LAUNCH))

        if move * hero.facing < 0:
            hero.facing = -hero.facing
            tween.cancel_entity(hero.figure, wb.LocalTransform, "scale[0]")
            tween.to(hero.figure, wb.LocalTransform, "scale[0]", hero.facing, 0.1)


def touch(events: wb.Res[PhysicsEvents], world: wb.World) -> None:
    """Tells each shape that the hero has met. The observers below do the rest."""
    for contact in events.contacts:
        if contact.phase == ContactPhase.BEGIN:
            for one, other in ((contact.a, contact.b), (contact.b, contact.a)):
                if world.alive(one) and world.alive(other) and world.has(one, Hero):
                    world.trigger(other, Touched(one))


def gather(
    heroes: wb.Query[Hero, wb.LocalTransform], spatial: wb.Res[wb.Spatial], time: wb.Res[wb.Time], app: wb.App
) -> None:
    """Coins within reach fly to the hero."""
    for hero, place in heroes:
        x, y, _ = place.position
        for coin in spatial.radius("coins", (x, y), hero.reach):
            pose = app.world.mut(coin, wb.LocalTransform)
            coin_x, coin_y, layer = pose.position
            dx, dy = x - coin_x, y - coin_y
            distance = math.sqrt(dx * dx + dy * dy)
            if distance < 0.5:
                app.resource(Stage).coins += 1
                burst(app, coin)
            else:
                share = PULL * time.delta / distance
                pose.position = (coin_x + dx * share, coin_y + dy * share, layer)


def follow(heroes: wb.Query[wb.Entity, wb.LocalTransform, wb.With[Hero]], stage: wb.Res[Stage], app: wb.App) -> None:
    """The camera follows the hero, though not down a pit."""
    for hero, place in heroes:
        x, y, _ = place.position
        wanted = max(0, min(stage.width - VIEW[0], x - VIEW[0] * 0.4))
        stage.camera += (wanted - stage.camera) / 8
        if y > VIEW[1] + 1:
            lose(app, hero)


def burst(app: wb.App, entity: wb.Entity) -> None:
    """Replaces an entity with sparks."""
    x, y, _ = app.resource(wb.Transform).position(entity)
    app.resource(wb.Prefabs).spawn("sparks", [at(x, y, 8)], cluster=app.resource(wb.SceneManager).cluster())
    app.world.destroy(entity)


def lose(app: wb.App, hero: wb.Entity) -> None:
    """The hero tumbles off the screen. Unless the player rewinds, the level starts again."""
    stage = app.resource(Stage)
    if stage.phase == Phase.PLAYING:
        stage.phase = Phase.LOST
        app.world.set(hero, Body(velocity=(0, -BOUNCE), angular_velocity=6, moment=1))
        app.world.remove(hero, Shape)
        app.resource(wb.Timers).delay(3, hero, Leave)


def add_observers(app: wb.App) -> None:
    world, physics = app.world, app.resource(Physics)
    tween, timers = app.resource(wb.Tween), app.resource(wb.Timers)

    def throw(hero: wb.Entity, speed: float) -> None:
        physics.set_velocity(hero, world.get(hero, Body).velocity[0], -speed)

    def launch(notice: wb.Notice) -> None:
        throw(notice.value.hero, LAUNCH)
        tween.from_to(notice.entity, wb.LocalTransform, "scale[0]", 1.6, 1, 0.6, wb.Easing.OUT_ELASTIC)

    def stomp(notice: wb.Notice) -> None:
        if world.get(notice.value.hero, Body).velocity[1] > 2:
            throw(notice.value.hero, BOUNCE)
            burst(app, notice.entity)
        else:
            lose(app, notice.value.hero)

    def magnetise(notice: wb.Notice) -> None:
        hero = notice.value.hero
        tween.cancel_entity(hero, Hero)
        grow = tween.to(hero, Hero, "reach", MAGNET_REACH, 0.4, wb.Easing.OUT_BACK)
        tween.sequence([grow, tween.wait(hero, MAGNET_SECONDS), tween.to(hero, Hero, "reach", Hero().reach, 1)])
        burst(app, notice.entity)

    def crack(notice: wb.Notice) -> None:
        world.remove(notice.entity, Brittle)
        tween.by(notice.entity, wb.LocalTransform, "position[0]", 0.05, 0.04, repeat=4, yoyo=True)
        timers.delay(0.45, notice.entity, Crumble)

    def crumble(notice: wb.Notice) -> None:
        world.add(notice.entity, Body(angular_velocity=1.5))
        timers.delay(1.5, notice.entity, Vanish)

    def win(notice: wb.Notice) -> None:
        stage = app.resource(Stage)
        if stage.phase == Phase.PLAYING:
            stage.phase = Phase.WON
            app.resource(Score).coins += stage.coins
            physics.set_velocity(notice.value.hero, 0, -BOUNCE)
            timers.delay(1, notice.entity, Leave)

    def leave(notice: wb.Notice) -> None:
        scenes, goal = app.resource(wb.SceneManager), world.try_get(notice.entity, Goal)
        scenes.load(goal.next_scene if goal else scenes.active())

    world.observe(Touched, Deadly, callback=lambda notice: lose(app, notice.value.hero))
    world.observe(Touched, Spring, callback=launch)
    world.observe(Touched, Beetle, callback=stomp)
    world.observe(Touched, Magnet, callback=magnetise)
    world.observe(Touched, Brittle, callback=crack)
    world.observe(Touched, Goal, callback=win)
    world.observe(Crumble, callback=crumble)
    world.observe(Vanish, callback=lambda notice: world.destroy(notice.entity))
    world.observe(Leave, callback=leave)


def add_rules(app: wb.App) -> None:
    app.resource(wb.Spatial).add_index("coins", wb.LocalTransform, "position[0], position[1]", with_=Coin)
    app.add_system(wb.FixedUpdate, steer, run_if=playing)
    for system in (touch, gather, follow):
        app.add_system(wb.Update, system, run_if=playing)
    app.add_system(wb.Update, choose)
    app.add_system(wb.Update, give_up)
    add_observers(app)
