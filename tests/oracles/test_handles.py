"""WebKit forgets an object that no script holds, and makes a new one when next asked. No replay may tell."""

import pytest

from support.projects import agreed_state, make_trace, observe, page

FRAMES = 40


def with_garbage(setup, each_frame):
    """Each frame ends on another image, since the runtime holds the last one that was drawn."""
    return page(
        f"""const x = c.getContext("2d"); {setup};
        setInterval(() => {{ self.garbage = Array.from({{ length: 100_000 }}, () => ({{}})); }}, 16);
        requestAnimationFrame(function tick() {{
          {each_frame};
          x.drawImage(c, 0, 0);
          requestAnimationFrame(tick);
        }});""",
        "<canvas id=c></canvas>",
    )


GRADIENT = "x.createLinearGradient(0, 0, 9, 9)"
DRAWINGS = {
    "an offscreen context's canvas": (
        'const y = new OffscreenCanvas(9, 9).getContext("2d")',
        "x.drawImage(y.canvas, 0, 0)",
    ),
    "a WebGL context's canvas": ('const y = c.cloneNode().getContext("webgl")', "x.drawImage(y.canvas, 0, 0)"),
    "an offscreen canvas's context": (
        "const y = new OffscreenCanvas(9, 9)",
        'y.getContext("2d").fillRect(0, 0, 1, 1)',
    ),
    "a pattern": ('x.strokeStyle = x.createPattern(c, "repeat")', "x.strokeStyle = x.strokeStyle"),
    "a saved gradient": (
        f"x.fillStyle = {GRADIENT}; x.save()",
        f"x.restore(); x.fillStyle = x.fillStyle; x.save(); x.fillStyle = {GRADIENT}",
    ),
}


@pytest.mark.parametrize("case", DRAWINGS)
def test_a_drawing_is_the_same_after_garbage_collection(game, case):
    runs = observe(game(with_garbage(*DRAWINGS[case])), make_trace(FRAMES), rows=["chromium", "webkit"])
    assert [run.errors for run in runs.values()] == [[], []]
    assert runs["webkit"].drawings == runs["chromium"].drawings


def test_a_fade_goes_on_after_garbage_collection(game):
    setup = "var volume; const node = new AudioContext().createGain(); node.gain.linearRampToValueAtTime(0, 1)"
    project = game(with_garbage(setup, "volume = node.gain.value"), "volume")
    assert agreed_state(project, make_trace(FRAMES)) == pytest.approx(1 - FRAMES / 60)
