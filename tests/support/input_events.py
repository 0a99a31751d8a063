"""Input as a browser would record it, and a small game to plant bugs in."""

from pathlib import Path

from ghostplay.trace.file import read_trace
from support.projects import make_trace, page, save_trace

ONE_ROW = "[rows.chromium]\n"


def key(frame, name, held=2):
    fields = {"target": "body", "key": name, "code": f"Key{name.upper()}"}
    return [{"frame": frame, "type": "keydown", **fields}, {"frame": frame + held, "type": "keyup", **fields}]


def typed(letters, start=3, every=4):
    return [event for at, letter in enumerate(letters) for event in key(start + at * every, letter)]


def drag(frame, *points, target="body"):
    """With one point it is a click."""

    def at(step, phase, point, **fields):
        place = {"frame": frame + step, "target": target, "x": point[0], "y": point[1], **fields}
        return [{"type": f"{device}{phase}", **place} for device in ("pointer", "mouse")]

    events = at(0, "move", points[0]) + at(1, "down", points[0], buttons=1)
    for step, point in enumerate(points[1:], 2):
        events += at(step, "move", point, buttons=1)
    events += at(len(points) + 2, "up", points[-1])
    return [*events, events[-1] | {"type": "click", "detail": 1}]


def played(project, events, frames=None, name="play"):
    events = sorted(events, key=lambda event: event["frame"])
    save_trace(project, name, make_trace(frames or events[-1]["frame"] + 5, events))
    return project


def with_frames(script, body=""):
    """The script may define `tick(ms)` and `press(key)`."""
    loop = """
      let tick = () => {}, press = () => {}, last = null;
      addEventListener("keydown", event => press(event.key));
      requestAnimationFrame(function frame(now) {
        requestAnimationFrame(frame);
        tick(now - (last ?? now));
        last = now;
      });
    """
    return page(loop + script, body)


def trace_of(finding):
    return read_trace(Path(finding.path) / "trace.jsonl")


def keys_of(finding):
    return "".join(event.key for event in trace_of(finding).events if event.type == "keydown")


def only_finding(hunt):
    assert hunt.troubles == []
    (finding,) = hunt.findings
    assert (finding.confirmed, hunt.exit_status) == (True, 1)
    return finding


def replays_as_found(project, finding, outcome="diverged"):
    (result,) = project.replay([finding.path], [finding.browser])
    assert (result.outcome, result.first_bad_frame) == (outcome, finding.failure.frame)
    assert finding.failure.message.splitlines()[0] in result.message


def mend(project, old, new):
    path = project.config.game.dir / "index.html"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
