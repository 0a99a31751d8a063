"""A person looks at the viewer's picture, so it never shows the shortcut's marker."""

from ghostplay.interactive.viewer.timeline import Timeline
from support.projects import make_trace, page, save_trace

# The marker would last in the lower half, which is never painted.
GAME = """var context = c.getContext("2d");
  (function draw() {
    context.clearRect(0, 0, 300, 75); context.fillRect(9, 9, 9, 9); requestAnimationFrame(draw);
  })();"""


def test_a_long_seek_leaves_no_marker(game, view, tab, monkeypatch):
    monkeypatch.setattr(Timeline, "skippable", lambda _: {"0": 4})
    project = game(page(GAME, "<canvas id=c></canvas>"), None, "[rows.chromium]")
    save_trace(project, "long", make_trace(500))
    view(project, "long", 450)
    alphas = "[10, 100].map((y) => context.getImageData(10, y, 1, 1).data[3])"
    assert tab.frames[1].evaluate(alphas) == [255, 0]
