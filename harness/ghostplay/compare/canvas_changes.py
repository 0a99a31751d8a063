"""Says which images make a canvas look different.

A fact's subject is an image's address, and its value is `+` or `-` and the hash of its pixels: from that frame on it is
drawn, or it is not. A fact without a subject tells that reporting has paused or resumed.
"""

from typing import NamedTuple
from urllib.parse import unquote

from ghostplay.protocol.observation import Fact

_MOST_CHANGES = 3


class _Image(NamedTuple):
    address: str
    pixels: str


def explain(expected: list[Fact], actual: list[Fact], frame: int) -> str:
    """What became of the images that are drawn in a frame, or nothing if they are the same or not known."""
    before, after = _drawn(expected, frame), _drawn(actual, frame)
    if before is None or after is None:
        return ""
    gone, new = _lacking(before, after), _lacking(after, before)
    names = _names(gone | new)
    changed = gone & new
    left, came = ([names[address] for address in sorted(side - changed)] for side in (gone, new))
    changes = [f"{names[address]} has changed" for address in sorted(changed)]
    if left and came:
        changes.append(f"{_some(left)} -> {_some(came)}")
    elif left or came:
        verb = "is" if len(left or came) == 1 else "are"
        changes.append(f"{_some(left or came)} {verb} {'no longer' if left else 'now'} drawn")
    return _some(changes, "; ")


def _drawn(facts: list[Fact], frame: int) -> set[_Image] | None:
    images: set[_Image] = set()
    is_paused = False
    for fact in facts:
        if fact.frame > frame:
            break
        if not fact.subject:
            is_paused = fact.value == "paused"
        elif fact.value.startswith("+"):
            images.add(_Image(fact.subject, fact.value[1:]))
        else:
            images.discard(_Image(fact.subject, fact.value[1:]))
    return None if is_paused else images


def _lacking(images: set[_Image], others: set[_Image]) -> set[str]:
    """The addresses of the images whose pixels the others do not have under any name."""
    kept = {image.pixels for image in others}
    return {image.address for image in images if image.pixels not in kept}


def _names(addresses: set[str]) -> dict[str, str]:
    """A file's name, with its folders only where they tell it from another."""
    names = {address: unquote(address.rpartition("/")[2]) for address in addresses}
    is_clear = all(names.values()) and len(set(names.values())) == len(names)
    return names if is_clear else {address: unquote(address.lstrip("/")) for address in addresses}


def _some(items: list[str], separator: str = ", ") -> str:
    rest = len(items) - _MOST_CHANGES
    return separator.join(items[:_MOST_CHANGES]) + (f" and {rest} more" if rest > 0 else "")
