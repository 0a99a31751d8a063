"""Random programs, each with an edit that no digest sees: the shortcut passes only what full drawing passes."""

from pathlib import Path

from ghostplay.goldens.images import decode
from ghostplay.goldens.shortcut import plan_shortcut
from ghostplay.protocol.options import Options
from support.projects import make_trace, observe, page, write_files

SEED, FRAMES, SIDE, COLUMNS = 20300304, 16, 32, 15
# Browsers keep only 16 WebGL contexts.
FLAT, PROGRAMS = 136, 150
SOURCE = Path(__file__).with_name("programs.js").read_text(encoding="utf-8")


def programs(edited):
    return page(f"const {SEED=}, {SIDE=}, {COLUMNS=}, {FLAT=}, {PROGRAMS=}, EDITED = {edited:d}; {SOURCE}")


def pictures(run):
    image = decode(run.screenshots[FRAMES])
    corners = [(at % COLUMNS * SIDE, at // COLUMNS * SIDE) for at in range(PROGRAMS)]
    return [image.crop((x, y, x + SIDE, y + SIDE)).tobytes() for x, y in corners]


def is_marked(picture):
    """The programs paint in black, red and blue on white, and none of those has a green of its own."""
    return any(green != min(red, blue) for red, green, blue in zip(*(picture[at::3] for at in range(3)), strict=True))


def alike(one, other):
    return {at for at, (left, right) in enumerate(zip(pictures(one), pictures(other), strict=True)) if left == right}


def test_the_shortcut_gives_the_verdict_of_full_drawing(game):
    project, trace = game(programs(edited=False)), make_trace(FRAMES)
    goldens = observe(project, trace, None, [FRAMES])
    options = Options(skip=plan_shortcut(goldens["chromium"]))
    write_files(project.config.game.dir, {"index.html": programs(edited=True)})
    fulls, shorts = observe(project, trace, None, [FRAMES]), observe(project, trace, options, [FRAMES])
    for row, golden in goldens.items():
        full, short = fulls[row], shorts[row]
        assert (golden.errors, short.errors) == ([], []), row
        assert golden.drawings == full.drawings == short.drawings, row
        # What the shortcut does not pass is drawn in full, so only a pass can be wrong.
        passed, right = alike(golden, short), alike(golden, full)
        assert passed - right == set(), row
        # So that this holds for any edit, a 2D picture is either whole or shows the marker.
        lacking = set(range(FLAT)) - alike(full, short)
        assert [at for at, picture in enumerate(pictures(short)) if at in lacking and not is_marked(picture)] == [], row
        for kind in (set(range(FLAT)), set(range(FLAT, PROGRAMS))):
            assert passed & kind, row
            assert kind - right, row
