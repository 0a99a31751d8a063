"""A change to an SVG animation fails in the frame that shows it, although no screenshot does."""

import pytest

from support.projects import assert_matched, make_trace, page, save_trace

BODY = '<svg width="400" height="90"><rect width="20" height="20" fill="red">{}</rect></svg>'
ANIMATIONS = {
    "place": ('<animate attributeName="x" values="0;0;VALUE;0" dur="0.25s"/>', "200", "50"),
    "colour": ('<animate attributeName="fill" values="red;red;VALUE;red" dur="0.25s"/>', "blue", "green"),
    "turn": ('<animateTransform attributeName="transform" type="rotate" values="0;0;VALUE;0" dur="0.25s"/>', "40", "9"),
}


@pytest.mark.parametrize(("animation", "old", "new"), ANIMATIONS.values(), ids=ANIMATIONS)
def test_another_value_in_mid_animation(game, animation, old, new):
    project = game(page("", BODY.format(animation.replace("VALUE", old))))
    save_trace(project, "play", make_trace(60))
    assert_matched(project.update())
    (project.config.game.dir / "index.html").write_text(page("", BODY.format(animation.replace("VALUE", new))))
    assert [(result.outcome, result.first_bad_frame) for result in project.replay()] == [("diverged", 6)] * 3
