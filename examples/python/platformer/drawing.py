"""Draws the world with pygame's primitives. It only reads."""

import functools
import math

import numpy as np
import numpy.typing as npt
import pygame
import worldbit as wb

from .game import MEMORY, Game
from .state import VIEW, Figure, Form, Hero, Label, Phase, Stage

TILE = 40  # pixels
WIDTH, HEIGHT = VIEW[0] * TILE, VIEW[1] * TILE
DAY = ("#4aa3e8", "#d6f1f5", "#fff6cf", "#a9d8e2", "#86c5bd")  # zenith, horizon, sun, far hills, near hills
NIGHT = ("#14123a", "#8a4f8f", "#f4eedb", "#6a4488", "#523a7a")
BANNERS = {Phase.LOST: "Ouch!  Hold R to rewind", Phase.WON: "Well done!"}


def ring(corners: int) -> npt.NDArray[np.float64]:
    angles = np.arange(corners) * math.tau / corners
    return np.column_stack([np.sin(angles), -np.cos(angles)])


OUTLINES = {
    Form.BOX: np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2,
    Form.ROUNDED: np.sign(ring(28)) * np.abs(ring(28)) ** 0.45 / 2,
    Form.DISC: ring(20) / 2,
    Form.SPIKE: np.array([(0, -1), (1, 1), (-1, 1)]) / 2,
    Form.STAR: ring(10) * np.tile([[0.5], [0.25]], (5, 1)),
}


@functools.cache
def sky(night: bool) -> pygame.Surface:
    zenith, horizon, sun, *_ = NIGHT if night else DAY
    surface = pygame.Surface((WIDTH, HEIGHT))
    for y in range(HEIGHT):
        surface.fill(pygame.Color(zenith).lerp(horizon, min(1, 1.25 * y / HEIGHT)), (0, y, WIDTH, 1))
    if night:
        for x, y, radius in np.random.default_rng(1).uniform((0, 0, 0.6), (WIDTH, 330, 1.8), (90, 3)):
            pygame.draw.aacircle(surface, "#d9d4ff", (x, y), radius)
    behind = surface.get_at((830, 90))
    for radius, share in ((62, 0.1), (50, 0.25), (38, 1)):
        pygame.draw.aacircle(surface, behind.lerp(sun, share), (830, 90), radius)
    return surface


@functools.lru_cache(maxsize=64)
def lettering(text: str, height: int) -> pygame.Surface:
    font = pygame.Font(None, height)
    drop = 1 + height // 30
    face = font.render(text, True, "white")
    surface = pygame.Surface(face.get_rect().inflate(drop, drop).size, pygame.SRCALPHA)
    surface.blit(font.render(text, True, "#2b2542"), (drop, drop))
    surface.blit(face)
    return surface


class Painter:
    def __init__(self, game: Game, screen: pygame.Surface) -> None:
        self.game, self.screen = game, screen
        self.figures = game.app.world.query(Figure, wb.WorldTransform)
        self.labels = game.app.world.query(Label, wb.LocalTransform)
        self.heroes = game.app.world.query(Hero, wb.LocalTransform)

    def draw(self) -> None:
        stage = self.game.app.resource(Stage)
        scroll = round(stage.camera * TILE)
        self.draw_backdrop(stage.night, scroll)
        self.draw_figures(scroll)
        for label, place in self.labels:
            self.write(label.text, label.height * TILE, place.position[0] * TILE - scroll, place.position[1] * TILE)
        for hero, place in self.heroes:
            if hero.reach > Hero().reach + 0.1:
                centre = (place.position[0] * TILE - scroll, place.position[1] * TILE)
                pygame.draw.aacircle(self.screen, "#ffe9a0", centre, hero.reach * TILE, 1)
        self.draw_status(stage)

    def draw_backdrop(self, night: bool, scroll: int) -> None:
        self.screen.blit(sky(night))
        xs = np.arange(0, WIDTH + 1, 8)
        for depth, color in enumerate((NIGHT if night else DAY)[3:], 1):
            along = (xs + scroll * depth / 5) / 130 + 4 * depth
            ys = 270 + 65 * depth + 38 * np.sin(along) + 16 * np.sin(2.3 * along)
            self.polygon(color, [(WIDTH, HEIGHT), (0, HEIGHT), *np.column_stack([xs, ys]).tolist()])

    def draw_figures(self, scroll: int) -> None:
        with self.figures.arrays() as (figure, pose):
            forms, sizes, colors = figure.form.tolist(), figure.size.copy(), figure.color.tolist()
            matrices = pose.matrix.reshape(-1, 4, 4).copy()
        axes = matrices[:, :2, :2] * sizes[:, :, None] * TILE
        centres = matrices[:, 3, :2] * TILE - (scroll, 0)
        in_view = np.abs(centres[:, 0] - WIDTH / 2) < WIDTH / 2 + np.abs(axes[:, :, 0]).sum(axis=1)
        back_to_front = np.argsort(matrices[:, 3, 2], kind="stable")
        for row in back_to_front[in_view[back_to_front]].tolist():
            self.polygon(f"#{colors[row]:06x}", (OUTLINES[forms[row]] @ axes[row] + centres[row]).tolist())

    def draw_status(self, stage: Stage) -> None:
        if self.game.app.paused:
            self.screen.fill((175, 175, 240), special_flags=pygame.BLEND_RGB_MULT)
            self.write("<<  Rewinding", 48, WIDTH / 2, 110)
        elif stage.phase in BANNERS:
            self.write(BANNERS[stage.phase], 56, WIDTH / 2, 110)
        if stage.phase != Phase.MENU:
            pygame.draw.rect(self.screen, "#2b2542", (14, 14, 226, 38), border_radius=19)
            pygame.draw.aacircle(self.screen, "#e89b26", (34, 33), 11)
            pygame.draw.aacircle(self.screen, "#ffd84d", (34, 33), 8)
            self.write(str(stage.coins), 30, 66, 35)
            self.write("<<", 28, 106, 32)
            for color, share in (("#4a416c", 1), ("#6fd6ff", len(self.game.past) / MEMORY)):
                pygame.draw.rect(self.screen, color, (124, 28, 100 * share, 10), border_radius=5)
        if self.game.ticks < self.game.message_until:
            self.write(self.game.message, 28, WIDTH / 2, 66)

    def polygon(self, color: str, points: list[tuple[float, float]]) -> None:
        pygame.draw.polygon(self.screen, color, np.rint(points).tolist())
        pygame.draw.aalines(self.screen, color, True, points)

    def write(self, text: str, height: float, x: float, y: float) -> None:
        image = lettering(text, round(height))
        self.screen.blit(image, image.get_rect(center=(x, y)))
