"""Plays that a script steps through, and scripts that wait in the game's own time."""

import pytest

from ghostplay import BadInput, CouldNotRun, NotProven
from support.projects import assert_matched, ghostplay, page, write_files, write_game

ONE_ROW = "[rows.chromium]"
GAME = page(
    """var S = { frame: 0, held: 0, clicks: [], drag: 0, touches: 0, pad: 0 };
    S.loads = sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
    let isDown = false;
    onkeydown = ({ key }) => { isDown ||= key === "ArrowRight"; if (key === "r") location.reload(); };
    onkeyup = () => { isDown = false; };
    onclick = (event) => S.clicks.push([S.frame, event.target.id, event.clientX]);
    onpointermove = (event) => { S.drag += event.buttons; };
    addEventListener("touchstart", () => S.touches++);
    requestAnimationFrame(function tick() {
      S.frame++; S.held += isDown; S.pad += navigator.getGamepads()[0]?.buttons[2].pressed ?? 0; S.text = field.value;
      go.style.left = `${S.frame % 40}px`;
      requestAnimationFrame(tick);
    });""",
    '<input id="field"><div id="go" style="position: fixed; top: 40px; padding: 25px 50px; background: red"></div>',
)


def walk(game):
    game.run(10).key("ArrowRight", frames=30).click(50, 60)
    game.drag((200, 200), (300, 220), frames=5).gamepad([2], frames=7).click(20, 8).type("Hi 5")
    game.run_until("state.frame >= 100").mark()


def test_input_comes_in_its_very_frames_and_a_second_play_gives_the_same_trace(game):
    project = game(GAME, "S")
    with project.author("walk", seed=1) as played:
        walk(played)
        assert (played.frame, played.state["held"], played.pixel(70, 60)) == (100, 30, (255, 0, 0))
    assert_matched(played.results)
    final = played.results[0].final_state
    assert (final["held"], final["pad"], final["drag"], final["text"]) == (30, 7, 5, "Hi 5")
    assert final["clicks"][0] == [41, "go", 50] and final["frame"] == 101
    with project.author("again", seed=1, rows=["chromium"]) as played:
        walk(played)
    assert len({recording.trace_path.read_bytes() for recording in project.recordings()}) == 1


@pytest.mark.parametrize("row", ["firefox", "webkit"])
def test_any_row_can_be_played_on_and_through_a_reload(game, row):
    with game(GAME, "S").author("walk", on=row, rows=["chromium", row]) as played:
        played.key("r").run(5).key("ArrowRight", frames=3).click(50, 60)
    final = played.results[0].final_state
    assert (final["loads"], final["held"], [click[1] for click in final["clicks"]]) == (2, 3, ["go"])


def test_touch(game):
    with game(GAME, "S", ONE_ROW).author("taps", touch=True) as played:
        played.tap(50, 60).run(2).swipe((200, 200), (300, 200), frames=4)
    assert played.results[0].final_state["touches"] == 2


def test_a_play_that_breaks_off_leaves_the_old_recording_and_nothing_else(game):
    project = game(GAME, "S", ONE_ROW)
    with project.author("walk") as played:
        played.run(3)
    faults = {
        "did not come true within 5 frames, by frame 5": (CouldNotRun, lambda game: game.run_until("S.held > 0", 5)),
        "ReferenceError": (BadInput, lambda game: game.run_until("scor > 0", 5)),
        "no touch screen": (BadInput, lambda game: game.run(2).tap(1, 1)),
    }
    for words, (kind, script) in faults.items():
        with pytest.raises(kind, match=words), project.author("walk", force=True) as played:
            script(played)
    assert [(recording.name, recording.trace.frames) for recording in project.recordings()] == [("walk", 3)]
    with pytest.raises(NotProven, match="cheat on chromium"), project.author("cheat") as played:
        played.run(2).evaluate("S.held = 99")
        played.run(2)


def test_a_script_waits_in_the_games_time_when_that_falls_behind(game):
    slow = """requestAnimationFrame(function slow() {
      for (let i = 0; i < 4e7; i++) self.sum = i | 0;
      if (S.frame < 20) requestAnimationFrame(slow);
    })"""

    def play(tab):
        tab.wait_for_timeout(500)
        tab.mouse.click(50, 60)

    (result,) = game(f"{GAME}<script>{slow}; class Map {{}}</script>", "S.clicks", ONE_ROW).record("play", play)
    assert result.outcome == "matched" and result.final_state[0][0] >= 30


@pytest.mark.browser
def test_recordings_are_made_again_by_their_scripts(tmp_path):
    write_game(tmp_path, GAME, "S", ONE_ROW)
    write_files(tmp_path, {"plays/walk.py": "def author(game):\n    game.key('ArrowRight', frames=4)"})
    assert ghostplay("record", "walk", "--script", "plays/walk.py", "--seed", 7, cwd=tmp_path).returncode == 0
    write_files(tmp_path, {"plays/walk.py": "def author(game):\n    game.key('ArrowRight', frames=16)"})
    done = ghostplay("record", "*", "--again", cwd=tmp_path)
    assert done.returncode == 0 and "17 frames" in done.stdout, done.stderr
    assert '"seed":7' in (tmp_path / "recordings/walk/trace.jsonl").read_text(encoding="utf-8")
    write_files(tmp_path, {"recordings/walk/script.txt": "\ufeff../elsewhere.py\r\n"})
    done = ghostplay("record", "walk", "--again", cwd=tmp_path)
    assert done.returncode == 2 and "not a Python file of this project" in done.stderr


def test_a_game_that_hangs_does_not_spoil_the_browser_for_the_next_play(game):
    stuck = game(page("setTimeout(() => { for (;;); }, 50)"), config=f"{ONE_ROW}\n[replay]\ntimeout = 5")
    with pytest.raises(CouldNotRun, match="stuck"), stuck.author("walk") as played:
        played.run(10)
    with game(GAME, "S", f"{ONE_ROW}\n[replay]\ntimeout = 5").author("walk") as played:
        played.run(2)
    assert_matched(played.results)
