"""Pairs: a memory game made of elements, with no build step."""

from pathlib import Path

from games.assets import Shape, picture, tune
from games.game import Game
from games.pairs.breaking import BREAKING
from games.pairs.broken import BROKEN
from games.pairs.bugs import BUGS
from games.pairs.harmless import HARMLESS
from games.pairs.tweaks import TWEAKS
from games.plays import click, play, post, write
from ghostplay.trace.schema import Event

FRUITS = {"apple": "#e5484d", "lemon": "#f5d90a", "plum": "#8e4ec6"}


def make_assets(folder: Path) -> None:
    images, sounds = folder / "site/images", folder / "site/sounds"
    whole = (0, 0, 71, 87)
    for name, colour in FRUITS.items():
        leaf: Shape = ("polygon", (36, 26, 42, 10, 54, 14), "#46a758")
        fruit: Shape = ("ellipse", (12, 24, 59, 71), colour)
        picture(images / f"{name}.png", (72, 88), ("rectangle", whole, "#fdf6e3"), fruit, leaf)
    diamond: Shape = ("polygon", (36, 14, 60, 44, 36, 74, 12, 44), "#8da4ef")
    picture(images / "back.png", (72, 88), ("rectangle", whole, "#3e63dd"), diamond)
    row: list[Shape] = [("ellipse", (40 * i, 10, 40 * i + 38, 48), colour) for i, colour in enumerate(FRUITS.values())]
    picture(images / "logo.png", (120, 60), *row)
    tune(sounds / "flip.wav", 0.1, 700)
    tune(sounds / "match.wav", 0.3, 660, 880, 1320)
    tune(sounds / "miss.wav", 0.3, 220, 180, 140)
    tune(sounds / "music.wav", 1, 294, 370, 440, 370)


def turn(frame: int, card: int) -> list[Event]:
    row, column = divmod(card, 3)
    return click(frame, f"#board/div[{card}]", (80 + 84 * column, 64 + 100 * row, 72, 88))


# The seed deals lemon, plum, apple, apple, lemon, plum. The first two cards that are turned are no pair.
TURNS = {60: 0, 80: 1, 130: 0, 150: 4, 220: 1, 240: 5, 290: 2, 310: 3}
PLAY = play(
    3,
    420,
    click(10, "#name", (120, 120, 160, 28)),
    write(16, "#name", "Ada"),
    click(40, "#start", (150, 170, 100, 36)),
    *(turn(frame, card) for frame, card in TURNS.items()),
    post(348, "/api/results", "{}"),
)
ENDING = """({
  saved: localStorage.getItem("pairs"),
  cookie: document.cookie,
  shown: document.body.innerText.match(/Score \\d+|Moves \\d+|Well done.*/g),
})"""

PAIRS = Game(
    name="pairs",
    source=Path(__file__).parent / "source",
    make_assets=make_assets,
    build=None,
    play=PLAY,
    harmless=HARMLESS,
    bugs=BUGS,
    breaking=BREAKING,
    broken=BROKEN,
    tweaks=TWEAKS,
    ending=ENDING,
)
