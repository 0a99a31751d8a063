"""Writes a play as the events that a recording would hold, so that it does not depend on real time."""

from datetime import UTC, datetime

from ghostplay.trace.schema import Event, Header, Trace

Box = tuple[int, int, int, int]
ARROWS = {"ArrowLeft": 37, "ArrowRight": 39}


def play(seed: int, frames: int, *gestures: list[Event]) -> Trace:
    header = Header(entry="index.html", seed=seed, start=datetime(2030, 3, 4, 5, 6, 7, tzinfo=UTC), viewport=(400, 300))
    return Trace(header, sorted((event for events in gestures for event in events), key=lambda e: e.frame), frames)


def click(frame: int, target: str, box: Box) -> list[Event]:
    """In the middle of the target. The button is down for three frames."""
    x, y = box[0] + box[2] // 2, box[1] + box[3] // 2
    phases = {-2: ["pointermove", "mousemove"], 0: ["pointerdown", "mousedown"], 3: ["pointerup", "mouseup", "click"]}
    return [
        Event(frame + late, kind, target, x=x, y=y, box=box, buttons=1 if late == 0 else None)
        for late, kinds in phases.items()
        for kind in kinds
    ]


def hold(first: int, last: int, key: str) -> list[Event]:
    return [
        Event(frame, kind, "body", key=key, code=key, key_code=ARROWS[key])
        for frame, kind in ((first, "keydown"), (last, "keyup"))
    ]


def write(frame: int, target: str, text: str) -> list[Event]:
    return [
        Event(frame + 4 * at, "input", target, data=letter, input_type="insertText", value=text[: at + 1])
        for at, letter in enumerate(text)
    ]


def post(frame: int, url: str, answer: str) -> list[Event]:
    headers = {"content-type": "application/json"}
    return [
        Event(frame, "request", url=url, method="POST", nth=0),
        Event(frame, "response", url=url, method="POST", nth=0, status=200, value="OK", headers=headers, data=answer),
    ]
