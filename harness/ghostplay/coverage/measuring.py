"""Replays each recording with probes, and adds up what ran."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from ghostplay.coverage.counts import Coverage, count_files, count_recordings
from ghostplay.coverage.unloaded import unloaded_scripts
from ghostplay.errors import CouldNotRun
from ghostplay.protocol.inspection import Inspection, Site
from ghostplay.protocol.observation import Observation
from ghostplay.replay.inspecting import inspecting, run_unpainted
from ghostplay.replay.pool import Pool
from ghostplay.replay.recordings import Recording
from ghostplay.replay.worker import BrowserWorker
from ghostplay.server.rewriter import sites_in
from ghostplay.source.files import MINIFIED_LENGTH, Served, SourceFile

_WASM = "It is WebAssembly."
_WORKER = "It did not run in the page, and workers are not measured."
_MINIFIED = "It is minified, and has no source map."


def measure_coverage(
    pool: Pool, recordings: list[Recording], rows: list[str], on_replay: Callable[[], object]
) -> Coverage:
    """A line counts if it runs on any row, and as often as on the row where it runs the most."""
    futures = {
        (recording.name, row): pool.submit(row, partial(_replay, recording=recording), len(rows))
        for recording in recordings
        for row in rows
    }
    counts = {recording.name: Counter[int]() for recording in recordings}
    whole, troubles = Observation(), []
    for name, row in list(futures):
        try:
            run = futures.pop((name, row)).result()
        except CouldNotRun as error:
            troubles.append(f"{name} on {row}: {error}")
        else:
            counts[name] |= Counter({tally.site: tally.count for tally in run.tallies})
            whole.source, whole.has_workers = run.source, whole.has_workers or run.has_workers
            whole.sites |= run.sites
            whole.code |= run.code
            whole.files |= run.files
        on_replay()
    total = sum(counts.values(), Counter[int]())
    left_out = dict(_unmeasured(whole, total))
    sites = {
        key: site for key, site in (whole.sites | _unloaded(pool, whole)).items() if site.position.file not in left_out
    }
    reached = {name: own.keys() & sites.keys() for name, own in counts.items() if own}
    not_measured = {file.name: reason for file, reason in left_out.items()}
    not_measured |= {whole.source.asset(path).name: _WASM for path in whole.files if ".wasm" in path}
    files, by_recording = count_files(sites, total), count_recordings(sites, reached)
    return Coverage(rows, files, by_recording, dict(sorted(not_measured.items())), troubles)


def _replay(worker: BrowserWorker, recording: Recording) -> Observation:
    return run_unpainted(worker, recording.trace, inspecting(Inspection(tally_frame=recording.trace.frames)), set())


def _unmeasured(whole: Observation, total: Counter[int]) -> Iterator[tuple[SourceFile, str]]:
    ran = {site.position.file for key, site in whole.sites.items() if total[key]}
    for served in (whole.source.served(target) for target, kind in whole.code.items() if kind != "style"):
        if _is_minified(served):
            yield from ((file, _MINIFIED) for file in served.own_files)
        elif whole.has_workers and served.itself.key.endswith(("js", "ts")) and not ran.intersection(served.own_files):
            yield from ((file, _WORKER) for file in served.own_files)


def _is_minified(served: Served) -> bool:
    """A long line of data does not make it so."""
    long = (line for line in served.itself.lines if len(line) > MINIFIED_LENGTH)
    return not served.map and sum(line.count("function") + line.count("=>") for line in long) > 3


def _unloaded(pool: Pool, whole: Observation) -> dict[int, Site]:
    """The folder may hold the source beside its bundle, or an older bundle of it."""
    measured = {site.position.file.name for site in whole.sites.values()}
    found = unloaded_scripts(whole, whole.code, pool.config.game.dir) if whole.code else ()
    code = {path: "script" for path in found if not _is_minified(whole.source.served(path))}
    sites = sites_in(Observation(source=whole.source, code=code))
    return {
        key: site for key, site in sites.items() if site.position.file.name not in measured and key not in whole.sites
    }
