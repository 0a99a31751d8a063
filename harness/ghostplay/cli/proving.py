"""What `record` and `import` say of a new recording."""

from ghostplay.compare.result import Result
from ghostplay.compat.terminal import CompatTerminal
from ghostplay.project import Project
from ghostplay.recorder.recorder import how_to_recover
from ghostplay.replay.recordings import Recording
from ghostplay.reports.terminal import Terminal


def say_saved(terminal: Terminal, recording: Recording, rows: int) -> None:
    trace = recording.trace
    terminal.say(f"Saved {recording.trace_path}: {trace.frames:,} frames, {len(trace.events):,} events.")
    terminal.expect(rows, "Proving")


def say_unproven(terminal: Terminal, recording: Recording) -> None:
    terminal.say(f"The trace is kept, but not proven. {how_to_recover(recording)}")


def sum_up(project: Project, terminal: Terminal, results: list[Result]) -> int:
    """The proofs, and then how the rows compare. Returns the exit status, in which only the proofs count."""
    status, compared = terminal.finish(results, wrote_goldens=True), []
    with CompatTerminal() as summary:
        for recording in project.recordings([result.recording for result in results]):
            own = [result for result in results if result.recording == recording.name]
            if not any(result.wrote_goldens for result in own):
                say_unproven(terminal, recording)
            if len(steady := [result.browser for result in own if result.outcome in ("matched", "diverged")]) > 1:
                summary.expect(1)
                compared += project.compat([recording], steady, on_results=summary.hear)
        if compared:
            summary.finish(compared, project.config.paths.results)
    return status
