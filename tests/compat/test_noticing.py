"""What `compat` notices between two screenshots, and what it lets pass."""

import io

import pytest
from PIL import Image, ImageDraw, ImageFilter

from ghostplay.compat.looks import Look, noticed


def scene(x=100, colour="#e55", size=20, sky="#246", blur=0, scale=1):
    image = Image.new("RGB", (400 * scale, 300 * scale), sky)
    pen = ImageDraw.Draw(image)
    pen.line([side * scale for side in (0, 250, 400, 220)], "#fff", scale)
    if colour:
        pen.rectangle([side * scale for side in (x, 100, x + size - 1, 99 + size)], colour)
    image.filter(ImageFilter.GaussianBlur(blur)).save(out := io.BytesIO(), "PNG")
    return Look(out.getvalue(), scale)


@pytest.mark.parametrize("change", [{"x": 103}, {"blur": 0.8}, {"colour": "#e85a58"}, {"size": 19}, {"sky": "#25476a"}])
def test_smoothing_and_small_shifts_pass(change):
    assert noticed(scene(**change), scene()) is None


@pytest.mark.parametrize(
    ("here", "there", "kind", "box"),
    [
        ({"colour": None}, {}, "missing", (100, 100, 20, 20)),
        ({"colour": None, "scale": 2}, {"size": 8, "scale": 2}, "missing", (100, 100, 8, 8)),
        ({}, {"colour": None}, "extra", (100, 100, 20, 20)),
        ({"x": 200}, {}, "misplaced", (100, 100, 120, 20)),
        ({"colour": "#5c5"}, {}, "colour", (100, 100, 20, 20)),
        ({"sky": "#3c5e80"}, {}, "colour", (0, 0, 400, 300)),
    ],
)
def test_what_a_player_would_notice(here, there, kind, box):
    assert noticed(scene(**here), scene(**there)) == (kind, box)


@pytest.mark.parametrize(("x", "is_noticed"), [(397, False), (392, True), (-17, False), (-12, True)])
def test_a_sliver_at_the_edge_may_be_a_small_shift(x, is_noticed):
    assert bool(noticed(scene(x=x), scene(colour=None))) == is_noticed
