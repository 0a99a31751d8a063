"""Knows an image by its pixels. A page cannot decode a CSS background within a frame, so it asks for this."""

import io
import zlib

from PIL import Image

from ghostplay import limits

_LOSSLESS = ["PNG", "WEBP", "BMP"]
# These change how the same pixels are shown.
_RENDERING = ("icc_profile", "gamma", "chromaticity")
_ORIENTATION = 0x0112


def pixel_digest(file: bytes) -> int | None:
    """None for a file that is known by its bytes: one that is animated, too large, unreadable or of another format."""
    try:
        image = Image.open(io.BytesIO(file), formats=_LOSSLESS)
        # Pillow clips 16-bit greys, whose modes begin with "I".
        if (
            image.width * image.height > limits.IMAGE_PIXELS
            or getattr(image, "is_animated", False)
            or image.mode[0] == "I"
        ):
            return None
        # The colour of a transparent pixel cannot be seen.
        pixels = image.convert("RGBA").convert("RGBa").tobytes()
        rendering = [image.size, image.getexif().get(_ORIENTATION, 1), *map(image.info.get, _RENDERING)]
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None
    return zlib.crc32(pixels, zlib.crc32(repr(rendering).encode()))
