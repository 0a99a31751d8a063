"""Serves the pages in `pages/`, and the files that they load."""

import io
import random
import time
import wave
from pathlib import Path

from flask import Flask, Response, request
from PIL import Image, ImageFont

PAGES = Path(__file__).parent / "pages"
# One function, add(a, b), on 32-bit integers.
WASM = bytes.fromhex("0061736d0100000001070160027f7f017f030201000707010361646400000a09010700200020016a0b")


def red_picture():
    file = io.BytesIO()
    Image.new("RGB", (3, 2), "red").save(file, "PNG")
    return file.getvalue()


def half_a_second_of_silence():
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 48000, 0, "NONE", ""))
        sound.writeframes(bytes(48000))
    return file.getvalue()


MADE = {
    "red.png": ("image/png", red_picture()),
    "half.wav": ("audio/wav", half_a_second_of_silence()),
    "face.ttf": ("font/ttf", ImageFont.load_default(10).font_bytes),
    "add.wasm": ("application/wasm", WASM),
    "level.json": ("application/json", b'{"level": 7}'),
}


def create_app(longest_delay=0.02):
    """Each file comes after a delay of its own, so no two runs see their loads end in the same order."""
    app = Flask(__name__, static_folder=PAGES, static_url_path="")

    @app.before_request
    def delay():
        time.sleep(request.args.get("wait", 0, float) + random.uniform(0, longest_delay))

    @app.get("/run/<names>")
    def run(names):
        """A page's markup is in NAME.html, if it has any, and its cases are in NAME.js."""
        markup = (PAGES / f"{name}.html" for name in names.split(","))
        return (
            '<!doctype html><meta charset="utf-8"><base href="/"><link rel="icon" href="data:,">'
            '<body style="margin:0"><script src="cases.js"></script>'
            + "".join(path.read_text(encoding="utf-8") for path in markup if path.exists())
            + "".join(f'<script type="module" src="{name}.js"></script>' for name in names.split(","))
        )

    @app.get("/made/<name>")
    def made(name):
        kind, content = MADE[name]
        response = Response(content, mimetype=kind)
        response.add_etag()
        return response.make_conditional(request, accept_ranges=True, complete_length=len(content))

    @app.get("/code/<name>")
    def code(name):
        """A script whose source is in the URL."""
        return Response(request.args["is"], mimetype="text/css" if name.endswith(".css") else "text/javascript")

    return app


def create_quick_app():
    return create_app(0)
