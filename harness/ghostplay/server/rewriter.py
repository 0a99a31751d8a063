"""What a run does to the game's scripts. Beside the usual edits, they may get the probes of an inspection."""

from functools import partial
from urllib.parse import urlsplit

from ghostplay.protocol.inspection import Site
from ghostplay.protocol.observation import Observation
from ghostplay.server.rewriting.edits import Edit, in_order
from ghostplay.server.rewriting.pages import Rewrite, ascii_compatible, page_edits, usual_edits
from ghostplay.server.rewriting.scripts import script_edits
from ghostplay.server.rewriting.sites import instrumented
from ghostplay.source.files import Served, is_library


class Rewriter:
    has_probes = False

    def __init__(self, observation: Observation) -> None:
        self._observation = observation

    def for_file(self, target: str, content: bytes) -> Rewrite:
        """For the scripts in one file or page."""
        return usual_edits


class InspectingRewriter(Rewriter):
    has_probes = True

    def __init__(self, observation: Observation, is_sparse: bool = False) -> None:
        super().__init__(observation)
        self._is_sparse = is_sparse

    def for_file(self, target: str, content: bytes) -> Rewrite:
        return partial(self._edits, self._observation.source.served(target, content))

    def _edits(self, served: Served, script: bytes, is_attribute: bool) -> tuple[Edit, ...]:
        if is_attribute or script.startswith(b"javascript:"):
            return script_edits(script)
        found = instrumented(served, script, self._is_sparse)
        self._observation.sites.update(found.sites)
        return in_order([*found.edits, *script_edits(script)])


def sites_in(run: Observation) -> dict[int, Site]:
    """Those that an inspection of this run would have."""
    rewriter = InspectingRewriter(found := Observation(source=run.source))
    for target, kind in sorted(run.code.items()):
        if kind == "style" or is_library(urlsplit(target).path):
            continue
        content = run.source.served(target).content
        if kind == "page":
            page_edits(page := ascii_compatible(content), "", [], "", rewriter.for_file(target, page))
        else:
            rewriter.for_file(target, content)(content, False)
    return found.sites
