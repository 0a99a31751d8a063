"""`profile`. Only `benchmarks/profiling.py` measures how small a change it can tell on a busy machine."""

import json
import random

import pytest

from ghostplay.profile.timing import SLOWER, Timing
from support.input_events import ONE_ROW, played
from support.projects import ENGINES, ghostplay, write_files, write_game

PAGE = '<script src="game.js"></script>'
GAME = """const world = { journal: [], level: null };
function think() {
  let sum = 0;
  for (let at = 0; at < 1; at++) sum += Math.abs(sum - at) % 7;
  world.sum = sum;
}
requestAnimationFrame(function tick(now) {
  think();
  // more
  requestAnimationFrame(tick);
});
"""
LEAK = "world.journal.push(Array.from({ length: 6250 }, (_, at) => at + 0.5));"
LEVEL = "if (now > 200) world.level ??= Array.from({ length: 625000 }, (_, at) => at + 0.5);"


def runs(ms, seed, count=6, tick=0.1):
    """Of 300 frames. The scheduler takes the core away from a third of them, and the clock is coarse."""
    rng = random.Random(seed)

    def frame():
        return (ms * rng.uniform(1, 1.15) + (rng.random() < 0.33) * rng.uniform(3, 20) + rng.random() * tick) // tick

    return [[frame() * tick for _ in range(300)] for _ in range(count)]


@pytest.mark.parametrize(("ms", "tick"), [(0.2, 0.1), (1, 0.1), (1, 1), (8, 0.1)])
def test_twice_the_time_is_told_from_a_busy_machine(ms, tick):
    for seed in range(5):
        old = runs(ms, seed, 12, tick)
        assert Timing(runs(ms, -1 - seed, 12, tick), old).ratio < SLOWER
        assert Timing(runs(2 * ms, -1 - seed, 12, tick), old).ratio >= SLOWER


def test_runs_that_disagree_call_for_more():
    assert Timing(runs(1, 1), runs(1, 2)).is_settled
    assert not Timing(runs(2, 1, 3) + runs(1, 3, 3), runs(1, 2)).is_settled


@pytest.mark.parametrize("row", ENGINES)
def test_a_leak_is_named(game, row):
    project = played(game({"index.html": PAGE, "game.js": GAME.replace("// more", LEAK)}), [], 40)
    (profile,) = project.profile(rows=[row])
    assert profile.outcome == "leaks"
    assert 40_000 < profile.new.bytes_per_frame < 65_000
    assert profile.growing[0].place == "game/game.js:1"
    assert "`journal`" in profile.growing[0].reason


def test_loading_a_level_is_no_leak(game):
    (profile,) = played(game({"index.html": PAGE, "game.js": GAME.replace("// more", LEVEL)}), [], 40).profile()
    assert profile.outcome == "steady"
    assert profile.new.memory[-1] - profile.new.memory[0] > 4e6


@pytest.mark.browser
def test_the_command_names_the_function_that_became_slower(tmp_path, open_project):
    slow = {"index.html": PAGE, "game.js": GAME.replace("at < 1;", "at < 3e5;")}
    played(open_project(write_game(tmp_path, slow, None, ONE_ROW)), [], 30)
    write_files(tmp_path / "old", slow | {"game.js": GAME})
    done = ghostplay("profile", "--against", "old", "--json", "p.json", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    assert "play on chromium: slower" in done.stdout
    (profile,) = json.loads((tmp_path / "p.json").read_text())["profiles"]
    assert (profile["functions"][0]["function"], profile["functions"][0]["line"]) == ("think", 4)
    assert "game/game.js:4" in (tmp_path / "ghostplay-results/profile.html").read_text()
