"""Draws Worldbit's gains and losses against its peers as an SVG chart: bars to either side of a tie, on a log scale."""

import math
from dataclasses import dataclass
from html import escape

WIDTH, MARGIN, TOP = 880, 20, 96
TIE = 520  # Where a ratio of 1 lies.
DOUBLING = 52  # The length of a factor of two.
LOSS_DOUBLINGS, GAIN_DOUBLINGS = 3, 5  # A longer bar is cut off, and ends in a point.
BAR, ROW, HEADING, LABEL = 12, 34, 26, 80
COLORS = ["#4c96f8", "#e08a1e"]
# The chart brings its own background, so it is readable on any page, whichever scheme the viewer reports.
DARK = (
    ".card{fill:#0d1117;stroke:#3d444d}.ink{fill:#e6edf3}.soft{fill:#9aa4af}.grid{stroke:#2a313a}.tie{stroke:#9aa4af}"
)
INKS = {"ink": "#1f2328", "soft": "#59636e", "black": "#000000"}


@dataclass(frozen=True)
class Comparison:
    name: str
    gains: dict[str, float]
    """Each peer's figure over Worldbit's: above 1 where Worldbit wins."""
    is_size: bool = False


def text(x: float, y: float, words: str, ink: str = "ink", size: int = 13, more: str = "") -> str:
    look = f'class="{ink}" fill="{INKS[ink]}" font-size="{size}"{more}'
    return f'<text x="{x:.0f}" y="{y:.0f}" {look}>{escape(words)}</text>'


def verdict(gain: float, *, is_size: bool) -> str:
    factor = max(gain, 1 / gain)
    if factor < 1.05:
        return "even"
    better, worse = ("smaller", "larger") if is_size else ("faster", "slower")
    return f"{factor:,.{1 if factor < 9.95 else 0}f}x {better if gain > 1 else worse}"


def bar(y: float, gain: float, color: str, label: str) -> list[str]:
    doublings = min(max(math.log2(gain), -LOSS_DOUBLINGS), GAIN_DOUBLINGS)
    end = TIE + doublings * DOUBLING
    tip = end + (math.copysign(BAR / 2, doublings) if doublings != math.log2(gain) else 0)
    corners = [(TIE, y), (end, y), (tip, y + BAR / 2), (end, y + BAR), (TIE, y + BAR)]
    points = " ".join(f"{x:.1f},{height:.1f}" for x, height in corners)
    if gain >= 1:
        words = text(tip + 6, y + BAR - 2, label, "soft", 11)
    elif TIE - end < LABEL:
        words = text(tip - 6, y + BAR - 2, label, "soft", 11, ' text-anchor="end"')
    else:  # Outside the bar, it would run into the row's name.
        words = text(end + 6, y + BAR - 2, label, "black", 11)
    return [f'<polygon points="{points}" fill="{color}"/>', words]


def legend(peers: list[str]) -> list[str]:
    shapes = [text(MARGIN, 32, f"Worldbit against {' and '.join(peers)}", size=18, more=' font-weight="bold"')]
    for i, (peer, color) in enumerate(zip(peers, COLORS, strict=True)):
        x = MARGIN + 130 * i
        shapes += [f'<rect x="{x}" y="46" width="{BAR}" height="{BAR}" fill="{color}"/>']
        shapes += [text(x + BAR + 6, 57, f"against {peer}")]
    return [
        *shapes,
        text(TIE - 10, 57, "Worldbit loses", more=' text-anchor="end"'),
        text(TIE + 10, 57, "Worldbit wins"),
    ]


def axis(bottom: int) -> list[str]:
    shapes = []
    for doublings in range(-LOSS_DOUBLINGS, GAIN_DOUBLINGS + 1):
        x = TIE + doublings * DOUBLING
        look = 'class="grid" stroke="#e4e8ec"' if doublings else f'class="tie" stroke="{INKS["soft"]}"'
        shapes += [f'<line x1="{x}" y1="{TOP - 8}" x2="{x}" y2="{bottom}" {look}/>']
        shapes += [text(x, TOP - 14, f"{2 ** abs(doublings)}x", "soft", 11, ' text-anchor="middle"')]
    return shapes


def draw(groups: dict[str, list[Comparison]], peers: list[str]) -> str:
    shapes = []
    y = TOP - HEADING // 2
    for title, comparisons in groups.items():
        shapes.append(text(MARGIN, y + HEADING - 6, title, more=' font-weight="bold"'))
        y += HEADING
        for one in comparisons:
            shapes.append(text(MARGIN + 12, y + BAR + 5, one.name))
            for i, (peer, color) in enumerate(zip(peers, COLORS, strict=True)):
                gain = one.gains[peer]
                shapes += bar(y + i * (BAR + 1), gain, color, verdict(gain, is_size=one.is_size))
            y += ROW
    height = y + MARGIN // 2
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
        ' font-family="Helvetica, Arial, sans-serif">',
        f"<style>@media (prefers-color-scheme: dark){{{DARK}}}</style>",
        f'<rect class="card" x="0.5" y="0.5" width="{WIDTH - 1}" height="{height - 1}" rx="6" fill="#ffffff"'
        ' stroke="#d1d9e0"/>',
    ]
    return "\n".join([*head, *legend(peers), *axis(y), *shapes, "</svg>", ""])
