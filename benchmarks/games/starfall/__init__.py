"""Starfall: Phaser with WebGL, bundled and minified by Vite. A ship catches stars and is hit by rocks."""

import subprocess
from pathlib import Path

from measuring import ROOT

from games.assets import Shape, picture, tune
from games.game import Game
from games.plays import click, hold, play, post
from games.starfall.breaking import BREAKING
from games.starfall.broken import BROKEN
from games.starfall.bugs import BUGS
from games.starfall.harmless import HARMLESS
from games.starfall.tweaks import TWEAKS


def make_assets(folder: Path) -> None:
    images, sounds = folder / "public/images", folder / "public/sounds"
    spots = [(i * 97 % 400, i * 61 % 300) for i in range(40)]
    far_stars: list[Shape] = [("rectangle", (x, y, x + 1, y + 1), "#56648f") for x, y in spots]
    picture(images / "sky.png", (400, 300), ("rectangle", (0, 0, 399, 299), "#141b3a"), *far_stars)
    arrow: Shape = ("polygon", (50, 10, 50, 38, 74, 24), "#fff")
    picture(images / "button.png", (120, 48), ("rectangle", (0, 0, 119, 47), "#3e63dd"), arrow)
    for name, colour in {"ship": "#8fd3ff", "ship-hurt": "#e5484d", "ship-fire": "#ffa033"}.items():
        hull: Shape = ("polygon", (0, 4, 79, 4, 62, 27, 17, 27), colour)
        picture(images / f"{name}.png", (80, 28), hull, ("ellipse", (32, 8, 47, 21), "#234"))
    points = (12, 1, 15, 9, 22, 12, 15, 15, 12, 22, 9, 15, 1, 12, 9, 9)
    picture(images / "star.png", (24, 24), ("polygon", points, "#ffe066"))
    crater: Shape = ("ellipse", (6, 6, 11, 11), "#554")
    picture(images / "rock.png", (24, 24), ("ellipse", (1, 1, 22, 22), "#8d8578"), crater)
    picture(images / "spark.png", (32, 32), ("ellipse", (0, 0, 31, 31), "#fff6c0"))
    tune(sounds / "start.wav", 0.2, 440, 660)
    tune(sounds / "catch.wav", 0.2, 880, 1320)
    tune(sounds / "hit.wav", 0.2, 140, 90)
    tune(sounds / "music.wav", 1, 262, 330, 392, 330)


def build(folder: Path) -> None:
    (folder / "node_modules").symlink_to(ROOT / "tests/node_modules", target_is_directory=True)
    # The usual loader of the config would write into the packages, which all copies share.
    command = ["node", "node_modules/vite/bin/vite.js", "build", "--configLoader", "native"]
    subprocess.run(command, cwd=folder, check=True)


PLAY = play(
    3,
    380,
    click(30, "body/canvas", (0, 0, 400, 300)),
    hold(70, 85, "ArrowLeft"),
    hold(140, 170, "ArrowRight"),
    hold(230, 248, "ArrowLeft"),
    post(303, "/api/scores", '{"rank": 12}'),
)
ENDING = 'localStorage.getItem("starfall")'

STARFALL = Game(
    name="starfall",
    source=Path(__file__).parent / "source",
    make_assets=make_assets,
    build=build,
    play=PLAY,
    harmless=HARMLESS,
    bugs=BUGS,
    breaking=BREAKING,
    broken=BROKEN,
    tweaks=TWEAKS,
    ending=ENDING,
)
