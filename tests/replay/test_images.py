import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from ghostplay.config.schema import Compare
from ghostplay.goldens.images import compare_images, decode
from support.fake_runs import png

SIDE = 8
places = st.tuples(st.integers(0, SIDE - 1), st.integers(0, SIDE - 1))
pictures = st.binary(min_size=SIDE * SIDE * 3, max_size=SIDE * SIDE * 3)
nudges = st.dictionaries(places, st.tuples(*[st.integers(-12, 12)] * 3), max_size=12)
masks = st.tuples(st.integers(0, SIDE), st.integers(0, SIDE), st.integers(1, 4), st.integers(1, 4))
rules = st.builds(
    Compare, tolerance=st.integers(0, 12), max_pixels=st.integers(0, 3), masks=st.lists(masks, max_size=2)
)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(pictures, nudges, rules, st.sampled_from([0.5, 1, 1.5, 2]))
def test_the_comparison_agrees_with_a_pixel_by_pixel_model(data, nudged, rule, scale):
    old = Image.frombytes("RGB", (SIDE, SIDE), data)
    new = old.copy()
    for place, nudge in nudged.items():
        new.putpixel(place, tuple(min(255, max(0, a + b)) for a, b in zip(old.getpixel(place), nudge, strict=True)))

    def is_masked(x, y):
        return any(
            math.floor(left * scale) <= x < (left + width) * scale
            and math.floor(top * scale) <= y < (top + height) * scale
            for left, top, width, height in rule.masks
        )

    bad = {
        place
        for place in nudged
        if max(abs(a - b) for a, b in zip(old.getpixel(place), new.getpixel(place), strict=True)) > rule.tolerance
        and not is_masked(*place)
    }
    # Engines encode the same pixels in different ways.
    for one, other in [(old, new.convert("RGBA")), (new, old)]:
        mismatch = compare_images(png(one), png(other), rule, scale)
        assert bool(mismatch) == (len(bad) > rule.max_pixels)
        if mismatch:
            diff = decode(mismatch.diff())
            assert {(x, y) for x in range(SIDE) for y in range(SIDE) if diff.getpixel((x, y)) == (255, 0, 90)} == bad


@pytest.mark.parametrize(
    ("colour", "box", "told"),
    [
        ((0, 0, 0), (900, 700, 903, 703), "9 pixels differ within 3×3 at (900, 700)"),
        ((100, 100, 108), (0, 0, 40, 40), "1,600 pixels differ within 40×40 at (0, 0)"),
        ((102, 98, 100), (0, 0, 40, 40), None),
    ],
)
def test_the_default_catches_a_small_sprite_and_a_faint_tint(colour, box, told):
    old = Image.new("RGB", (1280, 720), (100, 100, 100))
    new = old.copy()
    new.paste(colour, box)
    mismatch = compare_images(png(old), png(new), Compare())
    assert (mismatch and mismatch.description) == told


def test_another_size_differs_whatever_the_rules():
    lax = Compare(tolerance=255, max_pixels=999)
    mismatch = compare_images(png(Image.new("RGB", (4, 4))), png(Image.new("RGB", (4, 5))), lax)
    assert mismatch.description == "the size is 4×5, not 4×4"
    assert decode(mismatch.diff()).size == (4, 4)
