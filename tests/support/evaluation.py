"""Evaluates JavaScript in one open page on each engine."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from support.projects import ENGINES

# A paused page settles nothing that needs its clock, so the value is fetched once it is there.
_START = """void (self.outcome = null, (async () => ({{ value: await ({}) }}))()
  .catch((error) => ({{ thrown: `${{error}}\\n${{error.stack}}` }}))
  .then((outcome) => {{ self.outcome = JSON.stringify(outcome); }}))"""
_LONGEST = 100_000


def _outcome(playback, expression):
    playback.evaluate(_START.format(expression))
    last = playback.frame + _LONGEST
    while not (outcome := playback.evaluate("outcome")):
        assert playback.frame < last, "The expression's promise never settled."
        playback.run_to(playback.frame + 30)
    return json.loads(outcome)


@contextmanager
def evaluator(project, trace):
    """Gives run(expression): the awaited value, through JSON, after checking that every engine has the same."""
    with ExitStack() as stack, ThreadPoolExecutor(len(ENGINES)) as threads:
        workers = [stack.enter_context(project.pool.worker(row)) for row in ENGINES]
        playbacks = list(threads.map(lambda worker: stack.enter_context(worker.play(trace)), workers))

        def run(expression):
            first, *others = threads.map(lambda playback: _outcome(playback, expression), playbacks)
            assert "thrown" not in first, first["thrown"]
            for row, other in zip(ENGINES[1:], others, strict=True):
                assert other == first, f"{row} gave {other}, but {ENGINES[0]} {first}"
            return first.get("value")

        yield run
