"""Finds what a player would notice between two engines' screenshots. Smoothing and a shift of a few pixels pass."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

from PIL import Image, ImageChops, ImageFilter, ImageStat

from ghostplay.compat.result import Box, Kind
from ghostplay.goldens.images import decode

_DOT = 2
"""Pictures are compared in dots of this many CSS pixels a side, which evens out their smoothing."""
_REACH = 2
"""A shift by this many dots passes."""
# Steps that carry a colour to the last pixel of its dot, and to all dots within reach.
_IN_A_DOT, _NEAR = [(1, 0), (0, 1)], [(1, 0), (-1, 0), (0, 1), (0, -1)] * _REACH
# A small area must differ strongly, and a large one only a little: levels of 255, and the least dots of such a patch.
_NOTICED = ((48, 12), (14, 2500))
_CELL = 8
"""Marks belong to one patch if their squares of this many dots touch."""
_SAME_COLOURS = 0.75

_Area = tuple[int, int, int, int]


@dataclass
class Look:
    png: bytes
    scale: float

    @cached_property
    def _pixels(self) -> Image.Image:
        image = decode(self.png)
        width, height = (_DOT * max(1, round(side / self.scale / _DOT)) for side in image.size)
        return image.resize((width, height), Image.Resampling.BOX)

    @cached_property
    def dots(self) -> Image.Image:
        return self._pixels.reduce(_DOT)

    @cached_property
    def bounds(self) -> tuple[Image.Image, Image.Image]:
        """The least and the most of each colour near each dot. A thin line is fainter in a dot, so pixels count."""
        least, most = (
            _spread(
                _spread(self._pixels, pick, _IN_A_DOT).resize(self.dots.size, Image.Resampling.NEAREST), pick, _NEAR
            )
            for pick in (ImageChops.darker, ImageChops.lighter)
        )
        return least, most

    def surprise(self, other: "Look") -> Image.Image:
        """How far each dot's colour is from all that the other picture has near it."""
        least, most = other.bounds
        beyond = ImageChops.lighter(ImageChops.subtract(least, self.dots), ImageChops.subtract(self.dots, most))
        return reduce(ImageChops.lighter, beyond.split())


def noticed(here: Look, there: Look) -> tuple[Kind, Box] | None:
    """The most striking way in which the first picture differs from the second."""
    if here.png == there.png or here.dots.size != there.dots.size:
        return None
    surprise = ImageChops.lighter(here.surprise(there), there.surprise(here))
    for level, least in _NOTICED:
        marks = surprise.point([255 * (value > level) for value in range(256)])
        large = (patch for patch in _patches(marks) if patch[0] >= least and not _is_rim(patch[1], marks.size))
        if patches := sorted(large, reverse=True):
            whole = reduce(_joined, (area for _, area in patches))
            is_moved = _is_rearranged(here.dots, there.dots, marks, [area for _, area in patches])
            left, top, right, bottom = area = whole if is_moved else patches[0][1]
            kind = "misplaced" if is_moved else _kind_of(here.dots, there.dots, marks, area)
            return kind, (left * _DOT, top * _DOT, (right - left) * _DOT, (bottom - top) * _DOT)
    return None


def _spread(
    image: Image.Image, pick: Callable[[Image.Image, Image.Image], Image.Image], steps: list[tuple[int, int]]
) -> Image.Image:
    """As a rank filter, which takes ten times as long."""
    for step in steps:
        shifted = image.copy()
        shifted.paste(image, step)
        image = pick(image, shifted)
    return image


def _patches(marks: Image.Image) -> Iterator[tuple[int, _Area]]:
    """The count of marks in each, and its bounds."""
    cells = marks.reduce(_CELL)
    unseen = {divmod(at, cells.width) for at, value in enumerate(cells.tobytes()) if value}
    while unseen:
        patch = [unseen.pop()]
        for row, column in patch:
            near = {(row + down, column + across) for down in (-1, 0, 1) for across in (-1, 0, 1)} & unseen
            unseen -= near
            patch += near
        rows, columns = zip(*patch, strict=True)
        x, y = min(columns) * _CELL, min(rows) * _CELL
        part = marks.crop((x, y, (max(columns) + 1) * _CELL, (max(rows) + 1) * _CELL))
        left, top, right, bottom = part.getbbox() or (0, 0, 0, 0)
        yield part.histogram()[255], (x + left, y + top, x + right, y + bottom)


def _is_rim(area: _Area, size: tuple[int, int]) -> bool:
    """What lies along an edge of one picture may be just beyond that of the other."""
    return min(area[2], area[3], size[0] - area[0], size[1] - area[1]) <= _REACH


def _joined(one: _Area, other: _Area) -> _Area:
    return min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])


def _is_rearranged(here: Image.Image, there: Image.Image, marks: Image.Image, areas: list[_Area]) -> bool:
    """Whether both have the same colours in the marked places, taken together."""
    mask = Image.new("L", marks.size)
    for area in areas:
        mask.paste(marks.crop(area), area)
    ours, theirs = (image.point(lambda value: value & 0xE0).histogram(mask) for image in (here, there))
    bands = (slice(start, start + 256) for start in (0, 256, 512))
    return all(sum(map(min, ours[band], theirs[band])) >= _SAME_COLOURS * sum(ours[band]) for band in bands)


def _kind_of(here: Image.Image, there: Image.Image, marks: Image.Image, area: _Area) -> Kind:
    """A thing is missing from the picture in which its place looks like what lies around it."""
    mask = Image.new("L", marks.size)
    mask.paste(marks.crop(area), area)
    around = ImageChops.subtract(mask.filter(ImageFilter.BoxBlur(4)).point(lambda value: 255 * bool(value)), mask)

    def stands_out(image: Image.Image) -> float:
        inside = ImageStat.Stat(image, mask)
        outside = ImageStat.Stat(image, around) if around.getbbox() else inside
        return max(abs(a - b) for a, b in zip(inside.median, outside.median, strict=True)) + max(inside.stddev)

    ours, theirs = stands_out(here), stands_out(there)
    return "missing" if 3 * ours < theirs else "extra" if 3 * theirs < ours else "colour"
