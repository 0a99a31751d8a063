"""How long a large HTML report takes to write and to open.

    python benchmarks/report_size.py [--recordings 200] [--rows 6] [--failing 0.1 1]

The results are made up from a shipped recording. Each failure has a diagnosis and pictures of its own.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.browsers.scripted import scripted_page
from ghostplay.compare.changes import Change
from ghostplay.compare.result import Changes, Diagnosis, Pictures, Result, Setup, Shot, Sighting
from ghostplay.goldens.images import thumbnail
from ghostplay.reports.writing import write_reports

SCREENSHOT = min((Path(__file__).parent.parent / "recordings" / "tap-merges").glob("*.png"))
FRAMES = 18_000
LIMIT_SECONDS = 2
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def make_result(recording: int, row: int, dice: random.Random) -> Result:
    return Result(
        recording=f"level-{recording}",
        browser=f"row-{row}",
        outcome="matched",
        frames=FRAMES,
        state_digest=f"{recording:016x}",
        final_state={"level": recording, "board": list(range(200))},
        seconds=dice.random(),
        build="Chromium",
        setup=Setup(
            engine="chromium", viewport=(800, 600), scale=1, touch=False, locale="en", timezone="UTC", display_rate=60
        ),
        frame_ms=[round(dice.random(), 3) for _ in range(FRAMES // 30)],
    )


def make_fail(result: Result, folder: Path, png: bytes, film: bytes) -> Result:
    def keep(kind: str, image: bytes) -> str:
        # Bytes after its end make an image distinct, and leave it valid.
        path = folder / f"{result.recording}-{result.browser}-{kind}"
        path.write_bytes(image + path.name.encode())
        return str(path)

    pictures = [Pictures(100, *(keep(kind, png) for kind in ("expected", "actual", "diff")))]
    diagnosis = Diagnosis(
        cause="regression",
        compared_with="the golden",
        sightings=[Sighting("state", 100, "The state differs", [(100, FRAMES)])],
        state=Changes(100, [Change(f"board[{slot}]", "1", "2") for slot in range(20)]),
        input_frames=list(range(1, FRAMES, 90)),
        film=[Shot(frame, keep(f"film-{frame}", film)) for frame in range(96, 104)],
    )
    message = "The state differs at frame 100."
    return replace(
        result, outcome="diverged", first_bad_frame=100, message=message, pictures=pictures, diagnosis=diagnosis
    )


def seconds_to_open(report: Path, cells: int) -> float:
    """From the start of navigation until the whole matrix is painted: the median of five."""
    times = []
    with scripted_page(Launch("chromium"), Screen(1440, 900), ProcessGroup()) as (page, _):
        for _ in range(5):
            page.goto("about:blank")
            began = time.perf_counter()
            page.goto(report.as_uri())
            page.evaluate(PAINTED)
            times.append(time.perf_counter() - began)
            if page.locator("#matrix td").count() != cells:
                sys.exit("The report does not show every cell.")
    return statistics.median(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--recordings", type=int, default=200)
    parser.add_argument("--rows", type=int, default=6)
    parser.add_argument("--failing", type=float, nargs="+", default=[0, 0.1, 1], metavar="SHARE")
    options = parser.parse_args()
    png, slowest = SCREENSHOT.read_bytes(), 0.0
    for share in options.failing:
        dice = random.Random(1)
        results = [
            make_result(number, row, dice) for number in range(options.recordings) for row in range(options.rows)
        ]
        with tempfile.TemporaryDirectory() as scratch:
            film = thumbnail(png)
            for at in dice.sample(range(len(results)), round(share * len(results))):
                results[at] = make_fail(results[at], Path(scratch), png, film)
            began = time.perf_counter()
            report = write_reports(results, Path(scratch))
            written = time.perf_counter() - began
            opened = seconds_to_open(report, len(results))
            size = report.stat().st_size / 1e6
        print(
            f"{len(results)} cells, {share:4.0%} failing: {size:5.1f} MB, "
            f"written in {written:.2f} s, opens in {opened:.2f} s"
        )
        slowest = max(slowest, opened)
    return int(slowest > LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
