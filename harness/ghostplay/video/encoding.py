"""Turns pictures into a video file, with FFmpeg's encoders."""

import io
import itertools
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
from PIL import Image

from ghostplay.errors import BadInput

# The codec, the form of its pixels and its options.
_CODECS = {
    ".mp4": ("libx264", "yuv420p", {"preset": "veryfast", "crf": "20"}),
    ".webm": ("libvpx-vp9", "yuv420p", {"deadline": "realtime", "cpu-used": "8", "crf": "30", "b": "0"}),
    ".gif": ("gif", "pal8", {}),
}


def check_name(path: Path) -> None:
    if path.suffix.lower() not in _CODECS:
        raise BadInput(f"{path} must end in one of {', '.join(_CODECS)}, which says what kind of video it is to be.")


def encode(pictures: Iterator[Image.Image], rate: Fraction, suffix: str) -> bytes:
    """The first picture gives the size. Any other is cut or filled to it."""
    first, (codec, pixels, options) = next(pictures), _CODECS[suffix.lower()]
    # Colour is stored for pairs of pixels.
    box = (0, 0, first.width + first.width % 2, first.height + first.height % 2)
    with av.open(out := io.BytesIO(), "w", format=suffix.lower()[1:]) as container:
        stream = container.add_stream(codec, rate=rate, options=options, width=box[2], height=box[3], pix_fmt=pixels)
        assert isinstance(stream, av.VideoStream)
        for picture in itertools.chain([first], pictures):
            container.mux(stream.encode(_frame_of(picture.crop(box), pixels)))
        container.mux(stream.encode(None))
    return out.getvalue()


def _frame_of(picture: Image.Image, pixels: str) -> av.VideoFrame:
    if pixels != "pal8":
        return av.VideoFrame.from_image(picture)
    indexed = picture.quantize(method=Image.Quantize.FASTOCTREE)
    frame = av.VideoFrame(picture.width, picture.height, pixels)
    indices, palette = frame.planes
    indices.update(indexed.crop((0, 0, indices.line_size, picture.height)).tobytes())
    colours = Image.frombytes("RGB", (256, 1), bytes(indexed.getpalette() or ()).ljust(768, b"\0"))
    palette.update(colours.convert("RGBA").tobytes("raw", "BGRA"))
    return frame
