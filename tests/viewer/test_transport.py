"""A long seek leaves painting out, and must still end on the right picture."""

import pytest

from ghostplay.interactive.viewer.timeline import Timeline
from ghostplay.interactive.viewer.transport import Transport
from support.projects import assert_matched, make_trace, page, save_trace, write_files

# The game rests from frame 500 to 700, and its canvas then keeps the last picture.
GAME = page(
    """
    let frame = 0;
    const context = document.querySelector("canvas").getContext("2d");
    requestAnimationFrame(function draw() {
      if (++frame <= 500 || frame > 700) {
        context.fillStyle = "#fff";
        context.fillRect(0, 0, 300, 150);
        context.fillStyle = "#000";
        context.fillRect(frame % 290, Math.floor(frame / 10), SIDE, 9);
      }
      requestAnimationFrame(draw);
    });
    """,
    "<canvas></canvas>",
)


@pytest.mark.parametrize(
    ("target", "side", "skips"),
    [(450, "9", True), (650, "9", False), (900, "frame < 200 ? 9 : 8", False)],
    ids=["as proven", "at rest", "a changed game"],
)
def test_the_picture_after_a_long_seek(game, target, side, skips):
    project = game(GAME.replace("SIDE", "9"), config="[rows.chromium]")
    save_trace(project, "long", make_trace(1600))
    assert_matched(project.update())
    write_files(project.config.game.dir, {"index.html": GAME.replace("SIDE", side)})
    (recording,) = project.recordings()
    with project.pool.worker("chromium") as worker:
        with worker.play(recording.trace) as playback:
            whole = playback.screenshot(target)
        transport = Transport(worker, Timeline(project.config, recording))
        while not transport.is_at(target):
            transport.stride(target)
        assert (transport.playback.screenshot() == whole, bool(transport.plan)) == (True, skips)
        transport.close()
