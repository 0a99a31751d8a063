import pytest

from ghostplay import BadInput, CouldNotRun
from support.input_events import ONE_ROW, mend, played, typed, with_frames
from support.projects import assert_matched, make_trace, observe

SHOP = with_frames("""
  class Purse { coins = 2; get isEmpty() { return this.coins === 0; } }
  const shop = { purse: new Purse(), stock: new Map([["hat", { left: 5 }]]), seen: new Set() };
  Object.assign(shop, { grid: new Uint8Array(2), self: shop });
  press = key => {
    if (key === "b") {
      shop.purse.coins--;
      shop.stock.get("hat").left--;
      shop.seen.add(shop.seen.size);
      shop.grid[0]++;
    }
    if (key === "x") shop.purse = null;
  };
""")


def broken(project, events, frames=30, rows=()):
    runs = observe(project, make_trace(frames, events), rows=rows)
    (seen,) = {tuple((rule.name, rule.frame) for rule in run.violations) for run in runs.values()}
    return dict(seen)


def test_each_breaks_at_its_frame_on_every_engine(game):
    config = """[invariants]
    holds = "state.stock.size === 1"
    debt = "state.purse.coins >= 0"
    getter = "!previous.purse.isEmpty"
    map = "state.stock.get('hat').left === previous.stock.get('hat').left"
    set = "state.seen.size === previous.seen.size"
    typed = "state.grid[0] === previous.grid[0]"
    cycle = "previous.self === previous"
    throws = "state.purse.coins < 9"
    """
    found = broken(game(SHOP, "shop", config), typed("bbbx"))
    assert found == {"map": 3, "set": 3, "typed": 3, "getter": 8, "debt": 11, "throws": 15}


def test_previous_crosses_a_reload(game):
    config = f"""{ONE_ROW}[invariants]
    kept = "state.stock.get('hat').left <= previous.stock.get('hat').left"
    excused = "reloaded || state.seen.size >= previous.seen.size"
    """
    assert broken(game(SHOP, "shop", config), [*typed("b"), {"frame": 9, "type": "reload"}]) == {"kept": 9}


def test_without_a_state_they_read_the_page_once_it_has_started(game):
    late = with_frames("setTimeout(() => { window.state = { lives: 1 }; }, 30); press = () => state.lives--;")
    assert broken(game(late, config=f'{ONE_ROW}[invariants]\nalive = "state.lives >= 0"'), typed("aa")) == {"alive": 7}


def test_a_broken_one_fails_replay_and_update(game):
    project = game(SHOP, "shop.stock", f'{ONE_ROW}[invariants]\n"no debt" = "shop.purse.coins >= 0"')
    assert_matched(played(project, typed("bb")).update())
    golden = project.config.paths.recordings / "play" / "golden.json"
    before = golden.read_bytes()
    mend(project, "coins = 2", "coins = 1")
    for (result,) in (project.replay(), project.update()):
        assert (result.outcome, result.oracle, result.first_bad_frame) == ("diverged", "invariants", 7)
        assert '"no debt" is broken' in result.message
    assert golden.read_bytes() == before


def test_a_misspelt_one_is_never_a_pass(game):
    project = played(game(SHOP, "shop", f'{ONE_ROW}[invariants]\ntypo = "state.prse.coins >= 0"'), typed("b"))
    (result,) = project.update()
    assert result.outcome == "error"
    assert '"typo" gave no value in any frame: TypeError' in result.message
    with pytest.raises(BadInput, match='"typo" gave no value'):
        project.fuzz()


def test_one_that_is_not_an_expression_is_named(game):
    with pytest.raises(CouldNotRun, match='"half" is not a JavaScript expression'):
        broken(game(SHOP, "shop", f'{ONE_ROW}[invariants]\nhalf = "1 +"'), [])
