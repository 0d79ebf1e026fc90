"""An editor and the game that it plays, in one process. The game goes from menu to arena and back with its score."""

import worldbit as wb


@wb.component
class Position:
    x: wb.f32 = 0
    y: wb.f32 = 0


@wb.tag
class Coin: ...


@wb.resource
class Score:
    value: int = 0


def build_menu(world: wb.World) -> None:
    world.spawn(Position(0, 0))


def build_arena(world: wb.World, url: wb.Url) -> None:
    for x in range(int(url.options["coins"])):
        world.spawn(Position(x, 0), Coin)


def collect_a_coin(coins: wb.Query[wb.Entity, wb.With[Coin]], score: wb.ResMut[Score], app: wb.App) -> None:
    for coin in coins.entities()[:1]:
        app.world.destroy(coin)
        score.value += 10
    if not coins.count():
        app.travel("menu")


def in_arena(app: wb.App) -> bool:
    return app.url.level == "arena"


def announce(notice: wb.AppNotice) -> None:
    print(f"{notice.app.context.name} is at {notice.url} with {notice.app.resource(Score).value} points")


def main() -> None:
    editor = wb.App(Position, Coin, Score, context=wb.Context.EDITOR)
    editor.add_level("menu", build_menu)
    editor.add_level("arena", build_arena)
    editor.add_system(wb.FixedUpdate, collect_a_coin, run_if=in_arena)
    editor.add_hook(wb.AppOn.AFTER_TRAVEL, announce)

    with wb.Engine(editor) as engine:
        editor.travel("menu")
        engine.update(1 / 60)
        editor.world.spawn(Position(5, 5))  # An edit that is saved nowhere.
        edited = editor.world.hash()

        with editor.play_in_editor() as play:
            print(f"Playing a copy of {len(play.world)} entities")
            play.travel("arena?coins=3")
            for _ in range(10):
                engine.update(1 / 60)

        print("The editor's world is", "unchanged" if editor.world.hash() == edited else "changed")


if __name__ == "__main__":
    main()
