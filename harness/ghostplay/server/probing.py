"""The server's part in following a run's route: it puts probes into scripts, and reads the code behind each stack."""

import re
import threading
import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from urllib.parse import unquote

from msgspec.structs import replace

from ghostplay.protocol.observation import Observation
from ghostplay.protocol.route import Block, Caller
from ghostplay.server.rewriter import Rewriter
from ghostplay.server.rewriting.blocks import PROBE
from ghostplay.server.rewriting.edits import Edit, in_order
from ghostplay.server.rewriting.pages import Rewrite
from ghostplay.server.rewriting.probes import probed
from ghostplay.server.rewriting.scripts import script_edits

_LIBRARY = re.compile(r"/(node_modules|bower_components|vendors?|libs?|third.?party|@vite)\b", re.IGNORECASE)
_CALL = re.compile(r"([^?]*).*:(\d+):(\d+)")
_LINE_END = re.compile(rb"\r\n?|\n")


class Probing(Rewriter):
    has_probes = True

    def __init__(self, observation: Observation) -> None:
        super().__init__(observation)
        self._lock = threading.Lock()
        self._counted: set[tuple[str, bytes]] = set()
        self._scripts: dict[str, list[tuple[bytes, bool]]] = {}
        """The scripts in each file, and whether each is a library."""
        self._served: dict[str, bytes] = {}

    def for_file(self, target: str, content: bytes) -> Rewrite:
        self._served[path := unquote(target.partition("?")[0])] = content
        return partial(self._edits, path)

    def _edits(self, path: str, script: bytes, is_handler: bool) -> tuple[Edit, ...]:
        found = probed(script, is_library := bool(_LIBRARY.search(path)))
        blocks, edits = found.blocks, found.edits
        if is_handler:
            key = zlib.crc32(b"".join(script.split())) >> 2
            blocks, edits = blocks | {key: Block("function", "")}, [(0, 0, PROBE % key + b";"), *edits]
        with self._lock:
            if (path, script) not in self._counted:
                self._counted.add((path, script))
                self._scripts.setdefault(path, []).append((script, is_library))
                self._count(blocks)
        return in_order([*edits, *script_edits(script)])

    def _count(self, blocks: dict[int, Block]) -> None:
        """The outcome does not depend on the order in which scripts are served."""
        known, both = self._observation.blocks, {}
        for key in blocks.keys() & known.keys():
            own = min(blocks[key], known[key], key=lambda block: (block.kind == "library", block.kind, block.name))
            both[key] = replace(own, copies=blocks[key].copies + known[key].copies)
        known.update(blocks | both)

    def read_callers(self, stacks: list[str], restored: Callable[[str], str]) -> None:
        """`restored` gives a stack the positions of the user's own files."""
        self._observation.callers += [
            Caller(stack, [*map(self._words_at, restored(stack).split())]) for stack in stacks
        ]

    def _words_at(self, call: str) -> list[int]:
        found = _CALL.fullmatch(call)
        if not found or not (content := self._served.get(path := unquote(found[1]))):
            return []
        line = int(found[2])
        starts = _line_starts(content)
        start = starts[min(line, len(starts)) - 1]
        column = int(found[3]) - 1
        place = start + len(content[start : start + 4 * column].decode(errors="replace")[:column].encode())
        for script, is_library in self._scripts.get(path, ()):
            if 0 <= (offset := (0 if script is content else content.find(script))) <= place < offset + len(script):
                return probed(script, is_library).words_near(place - offset)
        return []


@lru_cache(maxsize=32)
def _line_starts(content: bytes) -> list[int]:
    return [0, *(end.end() for end in _LINE_END.finditer(content))]
