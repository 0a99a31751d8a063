"""Proves recordings on the pool's rows, and then updates one after another."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from ghostplay.compare.result import Result
from ghostplay.compare.verdict import decide
from ghostplay.goldens.store import has_goldens
from ghostplay.replay.locating import Failed, with_suspects
from ghostplay.replay.pool import Pool
from ghostplay.replay.proof import Proof, prove
from ghostplay.replay.recordings import Recording
from ghostplay.replay.survey import lead_row
from ghostplay.replay.update import LiveRun, update


def start_update(
    pool: Pool,
    recording: Recording,
    rows: list[str],
    force: bool = False,
    live: Callable[[dict[str, Proof]], LiveRun | None] = lambda _: None,
) -> Iterator[Result]:
    """The proofs begin at once, in the background. No golden is written until a result is asked for.

    `live` gives the run in which the recording was played.
    """
    work = partial(prove, recording=recording, is_first=not force and not has_goldens(recording.folder))
    lead = lead_row(pool.config, recording.name, rows)
    pending = {row: pool.submit(row, partial(work, is_lead=row == lead), len(rows)) for row in rows}

    def results() -> Iterator[Result]:
        proofs = {row: pending.pop(row).result() for row in rows}
        for result in update(pool.config, recording, proofs, live(proofs), force):
            proof = proofs[result.browser]
            if comparison := decide(proof.evidence).failed:
                with pool.worker(result.browser) as worker:
                    located = with_suspects(result, Failed(proof.cell, comparison), worker, pool)
                yield located
            else:
                yield result

    return results()


def update_all(pool: Pool, recordings: list[Recording], rows: list[str], force: bool = False) -> Iterator[Result]:
    return chain.from_iterable([start_update(pool, recording, rows, force) for recording in recordings])
