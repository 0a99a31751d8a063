import json
import shlex

from support.input_events import ONE_ROW, played, typed, with_frames
from support.projects import ghostplay


def test_check_prints_its_counts_writes_csv_and_gives_the_command_that_replays(game):
    config = f"""{ONE_ROW}[check.idempotent]\n"[b]mute" = "muted = !muted"\n[check.cumulative]\nearn = "gold++" """
    project = played(game(with_frames("var muted = false, gold = 0"), "({muted, gold})", config), typed("a"))
    folder = project.config.path.parent
    done = ghostplay("check", "--runs", 2, "--seed", 5, "--csv", "counts.csv", "--json", "hunt.json", cwd=folder)
    assert done.returncode == 1, done.stderr
    assert (folder / "counts.csv").read_text().splitlines() == [
        "check,total,violations",
        "determinism,2,0",
        "round-trip,0,0",
        "idempotence,2,2",
        "cumulative,2,0",
        "invariants,0,0",
    ]
    assert "as expected" in done.stdout
    assert 'Applying "[b]mute" twice' in done.stdout
    (finding,) = json.loads((folder / "hunt.json").read_text())["findings"]
    command = next(line for line in done.stdout.splitlines() if "ghostplay replay" in line)
    replayed = ghostplay(*shlex.split(command)[1:], cwd=folder)
    assert replayed.returncode == 1
    assert finding["failure"]["message"].splitlines()[0] in replayed.stdout


def test_a_row_that_cannot_run_is_never_a_pass(game):
    config = '[rows.gone]\nengine = "chromium"\nexecutable = "nowhere"'
    project = played(game(with_frames(""), config=config), typed("a"))
    for hunt in (project.check(), project.chaos(), project.fuzz(), project.shrink()):
        assert (hunt.exit_status, len(hunt.troubles)) == (3, 1)
        assert "nowhere is missing" in hunt.troubles[0]
