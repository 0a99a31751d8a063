"""A person at a desk: an Xvfb of the test's own, and hands that xdotool moves with uneven timing."""

import json
import random
import subprocess
import time

import numpy as np
from PIL import ImageGrab

from support.processes import eventually
from support.projects import page

STOP_RED = (0xC6, 0x2F, 0x3E)

# Every kind of input, its time and the random stream all end up in the state and on the canvas.
SKETCH = page(
    """
    const state = { heard: [], sum: 0, answer: null };
    const context = document.querySelector("canvas").getContext("2d");
    for (const type of ["pointermove", "pointerdown", "pointerup", "click", "keydown", "keyup", "pointerout"]) {
      addEventListener(type, (event) => {
        state.sum += (event.clientX ?? 1) * Math.random() + event.timeStamp + (event.relatedTarget ? 1 : 0);
        if (!/move|out/.test(type)) state.heard.push(event.key ?? type);
      });
    }
    addEventListener("keyup", ({ key }) => { if (key === "c") state.answer = confirm("Go on?"); });
    setInterval(() => { state.sum += Math.random() * performance.now(); }, 7);
    (function draw() {
      context.fillStyle = "#204060";
      context.fillRect(0, 0, 480, 320);
      context.fillStyle = "#f0e0a0";
      context.fillRect(Math.floor(state.sum) % 400, 150, 40, 40);
      requestAnimationFrame(draw);
    })();
    """,
    '<canvas width="480" height="320" style="display:block"></canvas>',
)


def lines_of(path):
    """The trace as it stands on disk, while it is being written."""
    try:
        return [json.loads(line) for line in path.read_text().splitlines()]
    except (FileNotFoundError, ValueError):
        return []


def frames_in(path):
    return (lines_of(path) or [{}])[-1].get("frames", 0)


def await_frames(path, more=1):
    start = frames_in(path)
    assert eventually(lambda: frames_in(path) >= start + more)


class Person:
    def __init__(self, trace_path):
        self._path, self._pace = trace_path, random.Random(5)

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], check=True, timeout=30, capture_output=True)
        time.sleep(self._pace.choice([0, 0.003, 0.011, 0.04, 0.09]))

    def events(self, kind):
        return [line for line in lines_of(self._path) if line.get("type") == kind]

    def sit_down(self):
        """Find where the game is on the screen by its Stop button, and then by where it feels the pointer."""
        await_frames(self._path)
        assert eventually(lambda: self._find(STOP_RED))
        x, y = self._find(STOP_RED)
        self.do("mousemove", x - 100, y + 101, "mousemove", x - 100, y + 100)
        # With no window manager, nothing else gives the window the keyboard.
        self.do("search", "--onlyvisible", "--name", ".", "windowfocus", "--sync")
        self.do("click", 1)
        assert eventually(lambda: self.events("click"))
        felt = self.events("click")[0]
        self._origin = x - 100 - felt["x"], y + 100 - felt["y"]

    def move(self, x, y):
        self.do("mousemove", round(self._origin[0] + x), round(self._origin[1] + y))

    def drag(self, start, end):
        self.move(*start)
        self.do("mousedown", 1)
        for step in range(1, 4):
            self.move(*(a + (b - a) * step / 3 for a, b in zip(start, end, strict=True)))
        self.do("mouseup", 1)

    def button(self, name):
        """Where one of the bar's buttons is in the game's viewport."""
        x, y = self._find(STOP_RED)
        return x - self._origin[0] - {"Stop": -10, "Screenshot": 30, "Move": 150}[name], y - self._origin[1]

    def press(self, name):
        self.move(*self.button(name))
        self.do("click", 1)

    def answer_yes(self, provoke):
        provoke()
        # Browsers ignore a key that comes just as the dialog opens.
        assert eventually(lambda: self.events("dialog") or self.do("sleep", 0.4, "key", "Return"))

    def _find(self, colour):
        """The leftmost pixel of a colour on the screen."""
        columns, rows = np.nonzero((np.asarray(ImageGrab.grab().convert("RGB")) == colour).all(axis=2).T)
        return (int(columns[0]), int(rows[0])) if len(columns) > 200 else None
