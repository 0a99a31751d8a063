import itertools
import threading
from concurrent.futures import Future

import pytest

from ghostplay import BadInput
from ghostplay.hunt.hunter import Hunter, HuntProgress
from support.input_events import ONE_ROW, key, mend, only_finding, played, replays_as_found, typed, with_frames
from support.projects import ROOT, assert_matched

SOUND = with_frames("""
  let hero = { x: 0, gold: 0, ticks: 0, muted: false }, luck = 1, running = false;
  tick = ms => {
    if (running) hero.x += ms * 0.1;
    if (++hero.ticks % 9 === 0) hero.gold += luck * Math.random();
  };
  press = key => { if (key === "l") luck++; if (key === "r") running = true; };
  addEventListener("keyup", event => { if (event.key === "r") running = false; });
  const save = async () => localStorage.setItem("save", JSON.stringify({ ...hero, luck }));
  const load = () => {
    let rest;
    ({ luck = luck, ...rest } = JSON.parse(localStorage.save));
    Object.assign(hero, rest);
  };
  const mute = to => { hero.muted = to; };
  const earn = () => { hero.gold += 1; };
""")
SAVES = '[check]\nsave = "save()"\nload = "load()"\n'
ACTIONS = '[check.idempotent]\nmute = "mute(true)"\n[check.cumulative]\nearn = "earn()"\n'
PLAY = [*typed("lal", start=20), *key(35, "r", held=150)]


def counts(hunt):
    return {line.check: (line.total, line.violations) for line in hunt.criteria if line.total}


def test_a_sound_game_passes_each_criterion_on_every_engine(game):
    project = played(game(SOUND, "hero", f'{SAVES}{ACTIONS}[invariants]\nrich = "state.gold >= 0"'), PLAY)
    hunt = project.check(runs=1)
    hunt.assert_clean()
    assert counts(hunt) == dict.fromkeys(
        ["determinism", "round-trip", "idempotence", "cumulative", "invariants"], (3, 0)
    )


@pytest.mark.parametrize(
    ("planted", "told"),
    [
        ("{ ...hero, luck, ticks: undefined }", "does not have the state that was saved.\nticks"),
        ("{ ...hero }", "goes another way.\ngold"),
    ],
    ids=["in the state", "behind the state"],
)
def test_a_field_left_out_of_the_save(game, planted, told):
    project = played(game(SOUND.replace("{ ...hero, luck }", planted), "hero", ONE_ROW + SAVES), PLAY)
    hunt = project.check(runs=2, shrink_runs=0)
    assert counts(hunt) == {"determinism": (2, 0), "round-trip": (2, 2)}
    finding = only_finding(hunt)
    assert told in finding.failure.message
    replays_as_found(project, finding)
    mend(project, planted, "{ ...hero, luck }")
    assert_matched(project.replay([finding.path]))


@pytest.mark.parametrize(
    ("sound", "planted", "criterion", "told"),
    [
        ("hero.muted = to", "hero.muted = !hero.muted", "idempotence", '"mute" twice differs'),
        ("hero.gold += 1", "hero.gold = 100", "cumulative", '"earn" a second time left the state'),
        ("hero.muted = to", "hero.sound.muted = to", "idempotence", '"mute" failed: TypeError'),
    ],
    ids=["a setter that toggles", "a sum that is set", "an action that throws"],
)
def test_an_action_that_is_not_what_it_was_declared(game, sound, planted, criterion, told):
    project = played(game(SOUND.replace(sound, planted), "hero", ONE_ROW + ACTIONS), PLAY)
    hunt = project.check(runs=1, shrink_runs=0)
    clean = dict.fromkeys(["determinism", "idempotence", "cumulative"], (1, 0))
    assert counts(hunt) == clean | {criterion: (1, 1)}
    assert told in only_finding(hunt).failure.message
    replays_as_found(project, hunt.findings[0])


_visits = itertools.count()


def fickle_app():
    def app(_, start):
        start("200 OK", [("Content-Type", "text/html")])
        return [with_frames(f"press = () => document.body.append({next(_visits)})").encode()]

    return app


def test_a_game_without_a_state_that_differs_from_itself(tmp_path, open_project):
    (tmp_path / "playwright.config").write_text(f'[game]\nwsgi = "hunt.test_check:fickle_app"\n{ONE_ROW}')
    project = played(open_project(tmp_path), typed("a", start=7))
    hunt = project.check(runs=2)
    assert counts(hunt) == {"determinism": (2, 2)}
    assert only_finding(hunt).failure.frame == 7
    replays_as_found(project, hunt.findings[0], "unrepeatable")


def test_what_was_never_tried_is_said_and_not_counted(game):
    config = f'{ONE_ROW}[check.idempotent]\nmute = {{ run = "mute(true)", when = "state.x < 0" }}'
    hunt = played(game(SOUND, "hero", config), PLAY).check(runs=1)
    assert counts(hunt) == {"determinism": (1, 0)}
    assert any('"mute" was never tried' in note for note in hunt.notes)


def test_checks_of_the_state_need_one(game):
    with pytest.raises(BadInput, match="need `state`"):
        played(game(SOUND, config=SAVES), PLAY).check()


def test_the_shipped_games_pass(open_project, tmp_path):
    project = open_project(ROOT)
    project.config.paths.results = tmp_path
    hunt = project.check(["save-reload", "dash-coins"], ["chromium"], runs=2)
    hunt.assert_clean()
    assert counts(hunt) == {
        "determinism": (4, 0),
        "round-trip": (4, 0),
        "idempotence": (8, 0),
        "cumulative": (2, 0),
        "invariants": (4 * len(project.config.invariants), 0),
    }


def test_progress_counts_work_that_ends_out_of_turn(game):
    project, first, second = played(game(SOUND, "hero", ONE_ROW), PLAY), Future(), Future()
    second.set_result("second")

    class Releasing(HuntProgress):
        def advance(self):
            if not first.done():
                first.set_result("first, once the second was counted")

    late = threading.Timer(20, first.set_result, ["first, with no progress"])
    late.start()
    hunter = Hunter(project.pool, "check", (), (), 1, Releasing())
    heard = [result for _, _, result in hunter.collect_all("", [(1, "chromium", first), (2, "chromium", second)])]
    late.cancel()
    assert heard == ["first, once the second was counted", "second"]
