"""A browser plays an animated image in real time, which a page cannot stop. A replay is given its first frame."""

import io

from PIL import Image
from werkzeug import Request, Response

from ghostplay import limits

_FORMATS = ["GIF", "PNG", "WEBP"]


def first_frame(file: bytes) -> bytes | None:
    """As a PNG. None for a file that is not animated, too large or unreadable."""
    try:
        image = Image.open(io.BytesIO(file), formats=_FORMATS)
        if image.width * image.height > limits.IMAGE_PIXELS or not getattr(image, "is_animated", False):
            return None
        image.convert("RGBA").save(still := io.BytesIO(), "PNG", compress_level=1)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None
    return still.getvalue()


def stop_animation(request: Request, response: Response) -> bool:
    """Whether it was stopped. A script that asks gets the whole file, so the browser must keep neither answer."""
    if not (still := first_frame(response.get_data())):
        return False
    response.headers["Cache-Control"] = "no-store"
    if is_shown := request.headers.get("Accept", "").startswith("image/"):
        response.set_data(still)
        response.mimetype = "image/png"
    return is_shown
