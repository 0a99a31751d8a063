"""What each frame looks like, on canvases and in the page's elements.

Quick digests, of the drawing calls and the markup, can only show that a frame is the same. Where they differ, digests
of the pictures decide. A run or a golden that has none fails, since doubt is never a pass.
"""

from collections.abc import Iterator

from ghostplay.compare import canvas_changes, element_changes
from ghostplay.compare.difference import Difference, Rules, first_difference
from ghostplay.compare.expected import Expected
from ghostplay.protocol.observation import PICTURE_SERIES, QUICK_SERIES, Observation

RANK = 40

_EXPLAIN = {"canvases": canvas_changes.explain, "elements": element_changes.explain}
_SUBJECTS = {"canvases": "A canvas looks different", "elements": "The page looks different"}


def differences(expected: Expected, run: Observation, rules: Rules) -> Iterator[Difference]:
    if rules.config.drawing == "off" or expected.drawings is None:
        return
    calls = first_difference(expected.drawings, run.drawings)
    if not (doubt := min(filter(None, [calls, _other_doubt(expected, run, rules)]), default=None)):
        return
    if not expected.has_pictures or not run.has_pictures:
        what = "The drawing calls or the page's text differ" if doubt == calls else "The images or the markup differ"
        yield Difference("drawing", doubt, what, may_be_machine=not calls)
        return
    # A mask or a tolerance forgives what a digest of a whole picture cannot, so then only changed calls count.
    start = doubt - 1 if rules.is_loosened else 0
    frames = {
        name: first_difference(expected.series[name][start:], run.digests[name][start:]) for name in PICTURE_SERIES
    }
    if differing := {name: start + frame for name, frame in frames.items() if frame}:
        name = min(differing, key=differing.__getitem__)
        # A picture that differs while the quick digests agree is this machine's doing.
        frame = max(differing[name], doubt)
        words = _EXPLAIN[name]((expected.facts or {}).get(name, []), run.facts.get(name, []), frame)
        yield Difference("drawing", frame, _SUBJECTS[name] + f" ({words})" * bool(words), may_be_machine=not calls)


def _other_doubt(expected: Expected, run: Observation, rules: Rules) -> int | None:
    """The first frame that may look different although its drawing calls and text are the same."""
    if rules.is_loosened:
        return None
    if expected.assets is not None and not run.assets <= expected.assets:
        return 1
    series = (name for name in QUICK_SERIES if name in expected.series and name in run.digests)
    return min(filter(None, (first_difference(expected.series[n], run.digests[n]) for n in series)), default=None)
