"""Draws images and synthesises sounds."""

import math
import wave
from pathlib import Path

from PIL import Image, ImageDraw

RATE = 8000
Shape = tuple[str, tuple[int, ...], str]
"""A method of `ImageDraw`, its points and its colour."""


def picture(path: Path, size: tuple[int, int], *shapes: Shape) -> None:
    image = Image.new("RGBA", size)
    for shape, points, colour in shapes:
        getattr(ImageDraw.Draw(image), shape)(points, fill=colour)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, optimize=True)


def tune(path: Path, seconds: float, *pitches: int) -> None:
    """Notes of one length, each of which fades."""
    length = round(RATE * seconds / len(pitches))
    levels = (math.sin(math.tau * pitch * i / RATE) * (1 - i / length) for pitch in pitches for i in range(length))
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes(b"".join(round(20_000 * level).to_bytes(2, "little", signed=True) for level in levels))
