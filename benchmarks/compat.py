"""Whether `compat` finds differences that are planted on one engine, and passes the same scene without them.

    python benchmarks/compat.py [--only NAME]...

The scene has text in several fonts, gradients, curves, a shadow, elements and sounds, which engines all draw a little
differently.
"""

import argparse
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from games.assets import tune
from games.plays import play
from measuring import print_head, print_row

from ghostplay import Project
from ghostplay.browsers.cache import BrowserCache
from ghostplay.trace.file import write_trace

SCENE = """<!doctype html><meta charset="utf-8"><body style="margin: 0; background: #123; color: #fff">
<canvas id="scene" width="400" height="220"></canvas><canvas id="gem" width="60" height="60"></canvas>
<p id="hint" style="display: inline; font-family: cursive">Collect the coins</p> <button id="menu">Menu</button>
<script>
const [pen, gl, audio] = [scene.getContext("2d"), gem.getContext("webgl"), new AudioContext()];
const is = { firefox: /Firefox/.test(navigator.userAgent), webkit: navigator.vendor.startsWith("Apple") };
is.chromium = !is.firefox && !is.webkit;
const look = { words: "Press space", coin: 7, door: 300, ship: "#e55", filter: "none", flash: 1, gem: 1, beeps: 1 };
PLANTED;
let frame = 0;
(function draw() {
  const sky = pen.createLinearGradient(0, 0, 0, 220);
  sky.addColorStop(0, "#124"); sky.addColorStop(1, "#468");
  pen.fillStyle = sky; pen.fillRect(0, 0, 400, 220);
  pen.fillStyle = "#fff"; pen.textBaseline = "top"; pen.font = "bold 44px serif"; pen.fillText("Coin Cave", 20, 10);
  pen.font = "16px monospace"; pen.fillText(look.words, 20, 70);
  pen.fillStyle = "#fd4"; pen.beginPath(); pen.arc(200, 130, look.coin, 0, 7); pen.fill();
  pen.fillStyle = "#a73"; pen.fillRect(look.door, 140, 30, 60);
  if (look.flash && frame > 32 && frame < 37) { pen.fillStyle = "#fff"; pen.fillRect(120, 110, 40, 40); }
  pen.save(); pen.filter = look.filter; pen.shadowBlur = 8; pen.shadowColor = "#000";
  pen.translate(60 + frame / 3, 160); pen.rotate(frame / 50); pen.fillStyle = look.ship; pen.fillRect(-15, -15, 30, 30);
  pen.restore();
  gl.clearColor(0, look.gem, 0, look.gem); gl.clear(gl.COLOR_BUFFER_BIT);
  if (++frame === 20 && look.beeps) {
    const tone = audio.createOscillator(); tone.connect(audio.destination);
    tone.start(); tone.stop(audio.currentTime + 0.1);
  }
  requestAnimationFrame(draw);
})();
</script>"""
# The row that differs, and the code that makes it so.
PLANTED = {
    "nothing": (None, ""),
    "other-words": ("webkit", 'if (is.webkit) look.words = "Tap to start"'),
    "other-element-text": ("firefox", 'if (is.firefox) hint.textContent = "Collect the cons"'),
    "small-sprite-missing": ("chromium", "if (is.chromium) look.coin = 0"),
    "door-moved": ("firefox", "if (is.firefox) look.door += 16"),
    "other-colour": ("webkit", 'if (is.webkit) look.ship = "#5a5"'),
    "canvas-filter": ("webkit", 'look.filter = "hue-rotate(120deg)"'),
    "short-flash-missing": ("firefox", "look.flash = !is.firefox"),
    "webgl-blank": ("chromium", "look.gem = is.chromium ? 0 : 1"),
    "button-hidden": ("webkit", 'if (is.webkit) menu.style.opacity = "0"'),
    "silent": ("firefox", "look.beeps = !is.firefox"),
    "no-codec": ("firefox", 'new Audio(is.firefox ? "index.html" : "tune.wav").play().catch(() => {})'),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=PLANTED, metavar="NAME")
    misses = 0
    names = parser.parse_args().only or PLANTED
    print_head("planted", "rows that differ", "what", "likely cause")
    with closing(BrowserCache()) as browser_cache:
        for name in names:
            row, code = PLANTED[name]
            with tempfile.TemporaryDirectory() as temporary:
                folder = Path(temporary)
                (folder / "playwright.config").write_text('[game]\ndir = "."\n', encoding="utf-8")
                (folder / "index.html").write_text(SCENE.replace("PLANTED", code), encoding="utf-8")
                tune(folder / "tune.wav", 0.2, 440)
                write_trace(folder / "recordings/play/trace.jsonl", play(1, 120))
                with Project(folder, browser_cache=browser_cache) as project:
                    odd = [result for result in project.compat() if result.outcome != "alike"]
            misses += [(result.browser, result.outcome) for result in odd] != [(row, "differs")] * bool(row)
            kinds = (contrast.kind for result in odd for contrast in result.differences)
            causes = (cause for result in odd for cause in result.causes[:1])
            print_row([name, ", ".join(result.browser for result in odd), ", ".join(kinds), " ".join(causes)])
    print(f"{len(names) - misses} of {len(names)} are as they should be.")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
