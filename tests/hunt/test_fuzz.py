import shutil
from pathlib import Path

from support.input_events import (
    ONE_ROW,
    drag,
    keys_of,
    mend,
    only_finding,
    played,
    replays_as_found,
    trace_of,
    typed,
    with_frames,
)
from support.projects import assert_matched

LOCK = with_frames("""
  var open = 0;
  press = key => {
    open = key === "abcab"[open] ? open + 1 : 0;
    if (open === 5) throw new Error("the lock is open");
  };
""")


def test_an_error_is_found_shrunk_replayed_and_adopted(game):
    project = played(game(LOCK, "open", ONE_ROW), typed("cba"))
    finding = only_finding(project.fuzz(first=True))
    assert (keys_of(finding), finding.failure.frame) == ("abcab", 1)
    assert "Uncaught Error: the lock is open" in finding.failure.message
    assert [recording.name for recording in project.recordings()] == ["play"]
    replays_as_found(project, finding)

    mend(project, 'throw new Error("the lock is open")', "open = 0")
    assert_matched(project.replay([finding.path]))
    shutil.move(finding.path, project.config.paths.recordings / "lock")
    assert project.replay(["lock"])[0].outcome == "error"
    assert_matched(project.update(["lock"]) + project.replay(["lock"]))


def test_a_seed_gives_the_same_hunt(game):
    project = played(game(LOCK, "open", ONE_ROW), typed("cba"))

    def found(seed):
        (finding,) = project.fuzz(first=True, seed=seed, shrink_runs=0).findings
        return (Path(finding.path) / "trace.jsonl").read_bytes()

    assert found(2) == found(2) != found(3)


def test_it_clicks_what_was_never_clicked_but_nothing_hidden(game):
    body = """<style>button { width: 230px; height: 300px }</style>
      <button id="more" onclick="drawer.hidden = false">More</button>
      <button id="drawer" hidden onclick="Promise.reject(new RangeError('empty'))">Drawer</button>"""
    project = played(game(with_frames("", body), config=ONE_ROW), drag(3, (50, 50), target="#more"))
    finding = only_finding(project.fuzz(first=True))
    assert finding.failure.kind == "rejection"
    assert [event.target for event in trace_of(finding).events if event.type == "click"] == ["#more", "#drawer"]


def test_it_drags_and_drops_only_what_a_browser_would(game):
    body = """<style>div { float: left; width: 120px; height: 320px }</style>
      <div id="card" draggable="true"></div><div id="stuck"></div><div id="table"></div><div id="pile"></div>"""
    script = """
      let held;
      ondragstart = event => { held = event.target.id; };
      table.ondragover = pile.ondragover = event => event.preventDefault();
      ondrop = ({ target }) => { if (held !== "card" || target !== table) throw new Error(`${held} on ${target.id}`); };
    """
    steps = [
        ("pointerdown", 9),
        ("dragstart", 9),
        ("pointercancel", 9),
        ("dragover", 250),
        ("drop", 250),
        ("dragend", 250),
    ]
    events = [
        {"frame": frame, "type": kind, "target": "#card" if x == 9 else "#table", "x": x, "y": 9}
        for frame, (kind, x) in enumerate(steps, 3)
    ]
    hunt = played(game(with_frames(script, body), config=ONE_ROW), events).fuzz(first=True, shrink_runs=0)
    assert only_finding(hunt).failure.name == "Error: card on pile"


def test_engines_that_disagree(game):
    script = 'var n = 0, odd = 0; press = key => { if (++n > 5 && CSS.supports("-moz-appearance", "none")) odd = 1; }'
    project = played(game(with_frames(script), "({odd})"), typed("ab"))
    finding = only_finding(project.fuzz(rows=["chromium", "firefox"], first=True, shrink_runs=2))
    assert (finding.failure.kind, finding.browser, finding.against) == ("engines", "firefox", "chromium")
    assert "odd" in finding.failure.message
    assert [result.outcome for result in project.replay([finding.path])] == ["diverged", "diverged", "matched"]


def test_a_hang(game):
    script = 'press = key => { while (key === "b" && last > 1000); }'
    project = played(game(with_frames(script), config=f"{ONE_ROW}[replay]\ntimeout = 2"), typed("ab"))
    hunt = project.fuzz(runs=1, shrink_runs=0)
    finding = only_finding(hunt)
    frames = [event.frame for event in trace_of(finding).events if event.type == "keydown" and event.key == "b"]
    assert finding.failure.kind == "hang"
    assert 0 <= finding.failure.frame - next(frame for frame in frames if frame > 61) <= 2


def test_an_error_that_the_goldens_accept_is_no_finding(game):
    project = played(
        game(with_frames("press = () => {}; setTimeout(() => analytics.start())"), config=ONE_ROW), typed("a")
    )
    assert_matched(project.update())
    hunt = project.fuzz(runs=2)
    hunt.assert_clean()
    assert hunt.runs == 2
    assert any("analytics is not defined" in note for note in hunt.notes)


def test_pixels_that_the_game_reads_are_painted(game):
    script = """
      press = () => {
        const level = document.createElement("canvas").getContext("2d");
        level.fillRect(0, 0, 1, 1);
        if (!level.getImageData(0, 0, 1, 1).data[3]) throw new Error("the level is blank");
      };
    """
    played(game(with_frames(script), config=ONE_ROW), typed("a")).fuzz(runs=1).assert_clean()
