"""A secret that is typed outside a password field reaches the trace letter by letter. This masks the letters."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ghostplay.trace.schema import Event
from ghostplay.trace.secrets.known import MASK, KnownSecrets

_KEYS = ("keydown", "keypress", "keyup")
_LEADS_TO_INPUT = ("keydown", "keypress", "beforeinput", "paste", "compositionupdate", "compositionend")


@dataclass
class _Edit:
    """One value of a field, with the events that led to it. `masked` is as long as `text`."""

    text: str
    masked: str
    events: list[Event] = field(default_factory=list)


def mask_keystrokes(events: list[Event], known: KnownSecrets) -> dict[str, str]:
    """Mask in place. Returns the mask of each unfinished text that stood in a field."""
    unfinished: dict[str, str] = {}
    hidden: set[int] = set()
    for edits in _texts(events, known):
        if all(edit.masked == edit.text and MASK not in edit.text for edit in edits):
            continue
        for later, earlier in pairwise(reversed(edits)):
            _carry(later, earlier, with_typos=True)
        for earlier, later in pairwise(edits):
            _carry(earlier, later, with_typos=False)
        for earlier, edit in pairwise([_Edit("", ""), *edits]):
            if edit.masked == edit.text:
                continue
            unfinished[edit.text] = edit.events[-1].value = edit.masked
            start, tail = _shared_ends(earlier.text, edit.text)
            new = slice(start, len(edit.text) - tail)
            if edit.masked[new] != edit.text[new]:
                hidden.update(map(id, edit.events))
                for event in edit.events:
                    if event.data:
                        event.data = edit.masked[new] if event.data == edit.text[new] else MASK * len(event.data)
    # A game may also take the keys itself, with no field.
    presses = [event for event in events if event.type == "keydown" and len(event.key or "") == 1]
    spelled = "".join(event.key or "" for event in presses)
    masks = zip(presses, known.remove(spelled, len), strict=False)
    hidden.update(id(event) for event, mask in masks if mask != event.key)
    _hide_keys(events, hidden)
    return unfinished


def _texts(events: list[Event], known: KnownSecrets) -> Iterator[list[_Edit]]:
    """The edits of each field, parted wherever a new text begins in it."""
    edits: defaultdict[str | None, list[_Edit]] = defaultdict(list)
    leading: defaultdict[str | None, list[Event]] = defaultdict(list)
    for event in events:
        if event.type in _LEADS_TO_INPUT:
            leading[event.target].append(event)
        elif event.type in ("input", "change") and event.value is not None:
            if event.value == event.data and event.input_type != "insertCompositionText":
                yield edits.pop(event.target, [])
            masked = known.remove(event.value, len)[: len(event.value)]
            edits[event.target].append(_Edit(event.value, masked, [*leading.pop(event.target, []), event]))
    yield from edits.values()


def _shared_ends(one: str, other: str) -> tuple[int, int]:
    """How many characters two texts share at the start, and how many more at the end."""
    most = min(len(one), len(other))
    start = next((at for at in range(most) if one[at] != other[at]), most)
    return start, next((at for at in range(most - start) if one[~at] != other[~at]), most - start)


def _carry(source: _Edit, to: _Edit, with_typos: bool) -> None:
    """What is masked in one value is masked in its neighbour. A typo is what was deleted next to a masked letter."""
    # The page masks a field only from the moment at which it learns that it is a password's.
    if with_typos and not source.text.strip(MASK) and len(source.text) > len(to.text):
        to.masked = MASK * len(to.text)
        return
    start, tail = _shared_ends(source.text, to.text)
    middle = to.masked[start : len(to.text) - tail]
    edge = slice(max(0, start - 1), start + 1)
    if with_typos and start + tail and source.masked[edge] != source.text[edge]:
        middle = MASK * len(middle)
    carried = source.masked[:start] + middle + source.masked[len(source.text) - tail :]
    to.masked = "".join(
        new if new != plain else own for new, own, plain in zip(carried, to.masked, to.text, strict=True)
    )


def _hide_keys(events: list[Event], hidden: set[int]) -> None:
    """As the page does in a password field. A key that went down in secret stays so until it is up."""
    down: set[str | None] = set()
    for event in events:
        if event.type not in _KEYS or len(event.key or "") != 1:
            continue
        if id(event) in hidden or (event.type != "keydown" and event.code in down):
            (down.discard if event.type == "keyup" else down.add)(event.code)
            event.key, event.code, event.key_code, event.modifiers, event.location = MASK, "", None, None, None
