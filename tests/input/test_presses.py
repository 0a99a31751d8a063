"""A replay reports a press that no player could have made, and no other."""

import json

import pytest

from support.projects import assert_matched, make_trace, observe, page, save_trace, write_files
from support.recorded_pages import frames, record

STYLE = """<style>
  #b, .b, iframe { position: absolute; left: 20px; top: 20px; width: 100px; height: 60px; border: 0; padding: 0 }
  .all { position: fixed; inset: 0 }
  .menu .item { display: none } .menu:hover .item { display: block }
  .grows:hover { transform: scale(1.1) } .shy:hover { display: none }
</style><div id="stage"></div>"""
# Each case is put on the stage by a key, and pressed in the next frame.
SCRIPT = """var heard = 0, shown = 0;
  onkeydown = () => { const [markup, setup] = CASES[shown++]; scrollTo(0, 0); stage.innerHTML = markup; eval(setup); };
  addEventListener("pointerdown", () => heard++, true);"""
BUTTON, COVER = '<button id="b">Go</button>', '<div id="over" class="all"></div>'
BAR = '<div id="over" class="all" style="top: 220px"></div><div style="height: 900px"></div>'
COVERED = "is covered by #over"
AT = {"target": "#b", "x": 50, "y": 40}
DOWN, MOUSE, CLICK = {"type": "pointerdown"}, {"type": "mousedown", "detail": 1}, {"type": "click", "detail": 1}
TOUCH = {"type": "touchstart", "touches": [AT | {"id": 0}]}
SHADOW = """stage.firstChild.attachShadow({mode: "closed"}).innerHTML =
  '<button style="width: 100px; height: 60px"><slot></slot></button>'"""
FRAME = """stage.firstChild.contentDocument.body.innerHTML =
  '<button style="position: fixed; inset: 0; width: 100px; height: 60px"></button>'"""
IN_SHADOW, IN_FRAME = "#stage/div/:shadow/button", "#stage/iframe/:frame/html/body/button"


def case(reason, markup, events=(DOWN, MOUSE, CLICK), setup="", **fields):
    return reason, markup, setup, [AT | event | fields for event in events]


def styled(style):
    return f'<button id="b" style="{style}">Go</button>'


def patch(left, width):
    return f'<div id="over" style="position: absolute; top: 0; height: 99px; left: {left}px; width: {width}px"></div>'


CASES = {
    "a plain button": case(None, BUTTON),
    "a cover": case(COVERED, BUTTON + COVER),
    "a cover, by touch": case(COVERED, BUTTON + COVER, [DOWN, TOUCH, MOUSE, CLICK]),
    "a touch alone": case(COVERED, BUTTON + COVER, [TOUCH, CLICK]),
    "a mouse alone": case(COVERED, BUTTON + COVER, [MOUSE, CLICK]),
    "a click alone": case(COVERED, BUTTON + COVER, [CLICK]),
    "a cover on the pressed half": case(COVERED, BUTTON + patch(0, 80)),
    "a cover on the other half": case(None, BUTTON + patch(70, 80)),
    "a neighbour that has grown a little": case(None, BUTTON + patch(0, 54)),
    "a cover that lets presses through": case(None, BUTTON + '<div class="all" style="pointer-events: none"></div>'),
    "a cover that the press itself opens": case(
        None, BUTTON, setup=f"b.onpointerdown = () => stage.insertAdjacentHTML('beforeend', '{COVER}')"
    ),
    "no pointer events": case("has pointer-events: none", styled("pointer-events: none")),
    "no display": case("is hidden", styled("display: none")),
    "no visibility": case("is hidden", styled("visibility: hidden")),
    "clipped away": case("is hidden", styled("clip-path: inset(50%)")),
    "see-through": case(None, styled("opacity: 0")),
    "disabled": case("is disabled", '<button id="b" disabled></button>'),
    "in a disabled set": case("is disabled", f"<fieldset disabled>{BUTTON}</fieldset>"),
    "inert": case("is inert", f"<div inert>{BUTTON}</div>"),
    "behind a dialog": case("is covered by #d", f'{BUTTON}<dialog id="d"></dialog>', setup="d.showModal()"),
    "left of the page": case("is off the screen", styled("left: -500px")),
    "fixed below the window": case("is off the screen", styled("position: fixed; top: 900px")),
    "further down the page": case(None, styled("top: 900px")),
    "further down a list": case(None, f'<div class="b" style="overflow: auto">{styled("top: 200px")}</div>'),
    "on a scrolled page": case(COVERED, styled("top: 900px") + COVER, setup="scrollTo(0, 900)", y=290),
    "moved": case(None, styled("left: 300px"), box=[20, 20]),
    "moved under a bar, on a long page": case(None, styled("top: 240px") + BAR, box=[20, 20]),
    "under a new bar": case(COVERED, styled("top: 240px") + BAR, box=[20, 240], y=260),
    "smaller": case(None, styled("width: 12px; height: 12px"), box=[20, 20]),
    "smaller and covered": case(COVERED, styled("width: 12px; height: 12px") + COVER, box=[20, 20]),
    "round": case(None, styled("border-radius: 50%"), x=21, y=21),
    "wrapped": case(
        None, '<p style="width: 90px"><i style="margin-left: 70px"></i><a id="a">a bbbbbb</a>', target="#a", y=22
    ),
    "a new child": case(None, '<button id="b"><i class="all"></i></button>'),
    "a new wrapper": case(None, f'<div style="display: contents">{BUTTON}</div>', target="#stage/div"),
    "a button's words": case(None, '<button id="b"><i style="pointer-events: none">Go</i></button>', target="#b/i"),
    "under its label": case(None, '<input id="b" type="checkbox"><label for="b" class="all"></label>'),
    "an option": case(None, '<select id="b"><option>One</select>', target="#b/option"),
    "the body": case(None, COVER, target="body"),
    "the document": case(None, COVER, target="document"),
    "the body, under an iframe": case(COVERED, '<iframe id="over"></iframe>', target="body"),
    "a target that is gone": case(None, COVER),
    "a key's click": case(None, BUTTON + COVER, [{"type": "click"}]),
    "no position": case(None, BUTTON + COVER, x=None, y=None),
    "a menu that opens on hover": case(None, '<div class="menu"><button id="b" class="item"></button></div>'),
    "a cover that leaves on hover": case(None, BUTTON + '<div class="all shy"></div>'),
    "covered, though it grows on hover": case(COVERED, '<button id="b" class="grows"></button>' + COVER),
    "in a shadow root": case(None, '<div class="b">Wide words</div>', setup=SHADOW, target=IN_SHADOW, y=50),
    "covered in a shadow root": case(COVERED, '<div class="b"></div>' + COVER, setup=SHADOW, target=IN_SHADOW),
    "in an iframe": case(None, '<iframe style="left: 300px; scale: 0.5"></iframe>', setup=FRAME, target=IN_FRAME),
    "in a covered iframe": case(COVERED, "<iframe></iframe>" + COVER, setup=FRAME, target=IN_FRAME),
}
for lock in ("pointerlock", "fullscreen"):
    change = {"type": f"{lock}change", "target": "document"}
    CASES[lock] = case(None, BUTTON + COVER, [change | {"related": "#b"}, DOWN, CLICK, change])


def reported(game, cases, config=""):
    """The reasons that each row gives, by case."""
    stages = json.dumps([(markup, setup) for _, markup, setup, _ in cases.values()])
    events = []
    for at, (*_, presses) in enumerate(cases.values()):
        events += [{"frame": 2 * at + 1, "type": "keydown", "key": "n"}, *({"frame": 2 * at + 2} | e for e in presses)]
    project = game(page(f"const CASES = {stages}; {SCRIPT}", STYLE), "heard", config)
    runs = observe(project, make_trace(2 * len(cases), events))
    downs = sum(event["type"] == "pointerdown" and event["target"] != IN_FRAME for event in events)
    assert [(run.errors, run.final_state) for run in runs.values()] == [([], downs)] * len(runs)
    names = list(cases)
    return {
        row: [(names[p.frame // 2 - 1], p.subject, p.value) for p in run.facts["presses"]] for row, run in runs.items()
    }


def test_each_blocked_press_is_reported_once_and_still_heard(game):
    expected = [(name, events[0]["target"], reason) for name, (reason, *_, events) in CASES.items() if reason]
    for row, found in reported(game, CASES).items():
        assert found == expected, row


def test_in_another_viewport_any_spot_on_the_target_will_do(game):
    cases = {name: CASES[name] for name in ("a cover on the pressed half", "a cover")}
    found = reported(game, cases, "[rows.chromium]\nviewport = [400, 300]")
    assert found == {"chromium": [("a cover", "#b", COVERED)]}


def test_nothing_that_a_player_did_is_reported(game):
    body = """<style>#menu button { display: none } #menu:hover button { display: block }</style>
      <button id="off" disabled>No</button> <button disabled><b id="inner">No</b></button>
      <button id="once" onpointerdown="disabled = true">Once</button>
      <button id="gone" onmousedown="hidden = true">Gone</button>
      <label id="label"><input type="checkbox" hidden> Sound</label>
      <div id="menu">Menu <button id="item">Item</button></div>
      <p style="margin-top: 900px"><button id="far">Far</button>"""

    def play(tab):
        for name in ("off", "inner", "once", "gone", "label", "menu", "item", "far"):
            tab.click(f"#{name}", force=True)
            frames(tab)
        tab.keyboard.press("Enter")

    played = record(game(page("var seen = []; onclick = (e) => seen.push(e.target.id)", body), "seen"), play)
    assert_matched(played.results)
    assert played.live[-3:] == ["item", "far", "far"]
    assert [run.facts["presses"] for run in observe(played.project, played.trace).values()] == [[]] * 3


@pytest.mark.parametrize(
    "change",
    [
        'stage.insertAdjacentHTML("beforeend", `<div style="position: fixed; inset: 0"></div>`)',
        'document.styleSheets[0].insertRule("button { pointer-events: none }")',
        "stage.inert = true",
    ],
)
def test_a_quick_replay_that_leaves_the_check_out_still_fails_on_a_blocked_press(game, change):
    body = f'<style></style><div id="stage">{BUTTON.replace("><", ">Go<")}</div>'
    project = game(page("// later", body), config="[rows.chromium]")
    save_trace(project, "play", make_trace(6, [{"frame": 3, "type": "pointerdown", "target": "#b", "x": 9, "y": 9}]))
    assert_matched(project.update())
    write_files(project.config.game.dir, {"index.html": page(change, body)})
    (result,) = project.replay()
    assert (result.outcome, result.oracle, result.first_bad_frame) == ("diverged", "presses", 3)
