"""What the four commands share: running trials on the pool, and turning failures into shrunk, confirmed findings."""

import hashlib
import itertools
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from dataclasses import replace as changed
from functools import partial
from pathlib import Path
from typing import TypeVar

from ghostplay.errors import BadInput, CouldNotRun
from ghostplay.goldens.store import read_goldens
from ghostplay.hunt.candidate import Candidate
from ghostplay.hunt.failure import Failure, error_name
from ghostplay.hunt.finding import Finding, Hunt, Size, write_finding
from ghostplay.hunt.probe import Probe
from ghostplay.hunt.trial import Trial
from ghostplay.protocol.options import Options
from ghostplay.replay.pool import Pool
from ghostplay.replay.recordings import Names, Recording, find_recordings, with_traces_read
from ghostplay.replay.rows import choose_rows, screen_of
from ghostplay.replay.worker import BrowserWorker
from ghostplay.server.games import describe_game
from ghostplay.trace.schema import Trace

K = TypeVar("K")
T = TypeVar("T")
MOST_FINDINGS = 20
_LEAST_TIMEOUT = 10


class HuntProgress:
    """Hears how a hunt is going, on the thread that started it."""

    def begin(self, doing: str, total: int | None) -> None:
        pass

    def advance(self) -> None:
        pass

    def found(self, finding: Finding) -> None:
        """It has been saved as it was found, and is not yet shrunk."""


def known_errors(pool: Pool, recordings: Iterable[Recording], row: str) -> frozenset[str]:
    """An error that the goldens hold has been seen and accepted."""
    screens = ((read_goldens(r.folder), screen_of(pool.config.rows[row], r.trace.header)) for r in recordings)
    looks = (goldens.golden.visual_for(row, screen) for goldens, screen in screens if goldens)
    return frozenset(error_name(error) for look in looks for error in look.errors or ())


class Hunter:
    def __init__(
        self,
        pool: Pool,
        command: str,
        names: Names,
        rows: Sequence[str],
        seed: int,
        watcher: HuntProgress | None,
        *,
        per_recording: bool = False,
    ) -> None:
        """`command` names the findings' folders. A hunt keeps each distinct failure once, or one `per_recording`."""
        self.pool, self.config, self.hunt = pool, pool.config, Hunt(seed=seed, game=describe_game(pool.config))
        self.recordings, self.rows = find_recordings(pool.config, names), choose_rows(pool.config, rows)
        self.watcher = watcher or HuntProgress()
        self._command, self._per_recording = command, per_recording
        self._candidates: dict[tuple[str, ...], Candidate] = {}
        self.timeout = _LEAST_TIMEOUT
        """Seconds of silence that are taken for a hang. A page's first frames may take as long as a clean run did."""
        with_traces_read(self.recordings)
        self._known = {row: known_errors(pool, self.recordings, row) for row in self.rows}

    def probe(self, source: str, row: str) -> Probe:
        return Probe(self.pool, self.config.compare_for(source), known=self._known[row], timeout=self.timeout)

    def forget_known_errors(self) -> None:
        self._known = dict.fromkeys(self.rows, frozenset())

    def submit(self, row: str, work: Callable[[BrowserWorker], T]) -> Future[T]:
        return self.pool.submit(row, work, len(self.rows))

    def collect(self, row: str, future: Future[T], counts: bool = True) -> T | None:
        """Work that could not run is noted, and the hunt goes on."""
        try:
            return future.result()
        except CouldNotRun as error:
            if (trouble := f"{row}: {error}") not in self.hunt.troubles:
                self.hunt.troubles.append(trouble)
            return None
        finally:
            if counts:
                self.watcher.advance()

    def collect_all(self, doing: str, jobs: Sequence[tuple[K, str, Future[T]]]) -> Iterator[tuple[K, str, T | None]]:
        """Results come in the order given, so that a seed decides the findings. Progress counts whatever has ended."""
        self.watcher.begin(doing, len(jobs))
        ending, ended = as_completed(future for _, _, future in jobs), set[object]()
        for key, row, future in jobs:
            while future not in ended:
                ended.add(next(ending))
                self.watcher.advance()
            yield key, row, self.collect(row, future, counts=False)

    def note(self, text: str) -> None:
        if text not in self.hunt.notes:
            self.hunt.notes.append(text)

    def baselines(self, options: Options | None = None) -> dict[tuple[Recording, str], Trial]:
        """Each recording as it is, on each row where it runs. This shows a bad config, and how slow a clean run is."""
        jobs = []
        for recording, row in itertools.product(self.recordings, self.rows):
            probe = changed(self.probe(recording.name, row), options=options or Options(), timeout=None)
            jobs.append((recording, row, self.submit(row, partial(probe.look, trace=recording.trace, whole=True))))
        trials = {(recording, row): trial for recording, row, trial in self.collect_all("Replaying", jobs) if trial}
        for trial in trials.values():
            if unchecked := next((rule for rule in trial.run.violations if rule.kind == "unchecked"), None):
                raise BadInput(f"{self.config.path}: {unchecked.message}")
            for name in sorted({error_name(error) for error in trial.run.errors} - {f.name for f in trial.failures}):
                self.note(f"The goldens accept this error, so it is no finding: {name}")
            self.timeout = max(self.timeout, 0 if trial.hung else round(trial.run.seconds))
        return trials

    def keep(self, source: str, row: str, trace: Trace, failure: Failure, against: str | None = None) -> None:
        """Save a failure at once, unless it has been met before."""
        # Engines word the same error differently, but mostly agree on its line.
        line = failure.place.rpartition(":")[0]
        is_worded_anew = line and any(
            candidate.finding.browser != row and candidate.finding.failure.place.rpartition(":")[0] == line
            for candidate in self._candidates.values()
        )
        key = (*failure.key, source) if self._per_recording else failure.key
        if key in self._candidates or is_worded_anew:
            return None
        if len(self._candidates) == MOST_FINDINGS and not self._per_recording:
            return self.note(f"Only the first {MOST_FINDINGS} failures were kept.")
        size, path = Size.of(trace), self.config.paths.results / "findings" / self._name(source, failure)
        finding = Finding(
            version=1, failure=failure, recording=source, browser=row, against=against, found_as=size, size=size
        )
        finding.path = str(path)
        self._candidates[key] = Candidate(
            finding, trace, changed(self.probe(source, row), kind=failure.kind, against=against)
        )
        write_finding(finding, trace)
        return self.watcher.found(finding)

    def compare(self, source: str, row: str, trace: Trace, against: str) -> bool:
        """Two rows' runs differ. Keep that, if the rows differ in nothing but their browsers and it shows again."""
        rows = [self.config.rows[name] for name in (row, against)]
        if len({(r.viewport, r.scale, r.touch, r.locale, r.timezone, r.display_rate) for r in rows}) > 1:
            return False
        if not self._per_recording and {"engines", "unrepeatable"} & {key[0] for key in self._candidates}:
            return True
        probe = changed(self.probe(source, row), kind="engines", against=against, careful=True)
        trial = self.collect(row, self.submit(row, partial(probe.look, trace=trace)), counts=False)
        failures = [f for f in trial.failures if f.kind in ("engines", "unrepeatable")] if trial else []
        for failure in failures:
            self.keep(source, row, trace, failure, against if failure.kind == "engines" else None)
        return bool(failures)

    def has_found(self) -> bool:
        return bool(self._candidates)

    def finish(self, shrink_runs: int) -> Hunt:
        for candidate in self._candidates.values():
            finding = candidate.finding
            self.watcher.begin(f"{'Shrinking' if shrink_runs else 'Confirming'} {Path(finding.path).name}", None)
            # Chance would decide which parts of an unrepeatable trace seem to matter.
            is_chancy = finding.failure.kind == "unrepeatable" and not self._per_recording
            try:
                with self.pool.worker(finding.browser) as worker:
                    if not candidate.settle(worker, 0 if is_chancy else shrink_runs, self.watcher.advance):
                        self.note(f"{Path(finding.path).name} may shrink further: run `ghostplay shrink` on it.")
            except CouldNotRun as error:
                self.hunt.troubles.append(f"{finding.browser}: {error}")
            if finding.failure.kind == "hang" and not finding.confirmed:
                shutil.rmtree(finding.path)
                self.note(f"A run on {finding.browser} was slow, but it did not hang when it was given more time.")
            else:
                self.hunt.findings.append(finding)
        return self.hunt

    def _name(self, source: str, failure: Failure) -> str:
        """The same bug gets the same folder in every hunt."""
        if self._per_recording:
            return f"{source}-shrunk"
        words = re.findall(r"[a-z]+", f"{failure.kind} {failure.name}".lower())[:4]
        return "-".join([self._command, *words, hashlib.sha256(repr(failure.key).encode()).hexdigest()[:6]])[-80:]
