"""The elements' oracle sees what a player would see, and says what changed."""

import json

import pytest

from ghostplay.compare.element_changes import explain
from ghostplay.protocol.observation import Fact
from ghostplay.protocol.options import Options
from support.element_edits import FRAMES_PER_SCENE, HARMLESS, VISIBLE, files_for
from support.projects import ENGINES, make_trace, observe, page

EDITS = VISIBLE + HARMLESS
PICTURES = Options(pictures=True)


def last_frame_of(edit):
    return FRAMES_PER_SCENE * (EDITS.index(edit) + 1)


@pytest.fixture(scope="module")
def sides(shared_game):
    trace = make_trace(FRAMES_PER_SCENE * len(EDITS))
    runs = [observe(shared_game(files_for(EDITS, side)), trace, PICTURES) for side in (0, 1)]
    assert [run.errors for side in runs for run in side.values() if run.errors] == []
    return {engine: (runs[0][engine], runs[1][engine]) for engine in ENGINES}


def test_the_picture_differs_exactly_for_visible_edits(sides):
    def differs(runs, edit):
        return len({run.digests["elements"][last_frame_of(edit) - 1] for run in runs}) == 2

    wrong = {name: [edit for edit in EDITS if differs(runs, edit) != (edit in VISIBLE)] for name, runs in sides.items()}
    assert wrong == {engine: [] for engine in ENGINES}


def test_changes_are_told_in_the_users_terms(sides):
    row = "#stage/table/tbody/tr"
    words = {
        VISIBLE[0]: f'{row}/td no longer shows "X"; {row}/td[1] shows "X"',
        "<p style='color:«red|blue»'>7": "#stage/p: color red -> blue",
        "<img src=«red|blue».png>": "#stage/img: red.png -> blue.png",
        "<img src=«red|repacked».png>": "",
        HARMLESS[0]: "",
    }
    for before, after in sides.values():
        facts = before.facts["elements"], after.facts["elements"]
        assert {edit: explain(*facts, last_frame_of(edit)) for edit in words} == words


COMMANDS = [
    "p.className = 'on'",
    "p.style.left = '1px'",
    "p.firstChild.data = 'b'",
    "p.remove(); p.title = 1; document.body.append(p)",
    "shadow.firstChild.id = 'x'",
    "frame.contentDocument.body.className = 'x'",
    "sheet.insertRule('a{}', 1)",
    "held.color = 'red'",
    "sheet.disabled = true",
    "adopted.push(made)",
    "made.replaceSync('b{top:0}')",
    "field.value = 'a'",
    "box.checked = true",
    "box.click()",
    "field.focus()",
    "p.scrollTop = 5",
    "tip.showPopover()",
    "self.fade = p.animate({opacity: [1, 0]}, 900); fade.pause()",
    "fade.currentTime = 300",
    "fade.effect.setKeyframes({opacity: [0, 1]})",
    "fade.cancel()",
    "p.dataset.file = location.href + URL.createObjectURL(new Blob(['a']))",
]


def test_the_code_of_a_handler_is_no_part_of_the_markup(game):
    bodies = ['<b onclick="go(1)">a</b>', '<b onclick="go(2)">a</b>', '<b once="go(2)">a</b>', '<b once="go(3)">a</b>']
    runs = [observe(game(page("", body)), make_trace(1), rows=["chromium"])["chromium"] for body in bodies]
    first, *others = (run.digests["markup"][0] for run in runs)
    assert (others[0] == first, len(set(others))) == (True, 3)


def test_markup_changes_with_each_command_and_repeats(game):
    body = """<style>p{}</style><p id=p>a</p><div id=host></div><iframe id=frame></iframe>
        <input id=field><input id=box type=checkbox><b id=tip popover>a</b>"""
    script = f"""const shadow = host.attachShadow({{mode: "open"}}), [sheet] = document.styleSheets;
        const held = sheet.cssRules[0].style, made = new CSSStyleSheet(), adopted = document.adoptedStyleSheets;
        const p = document.querySelector("p");
        shadow.innerHTML = "<b></b>";
        const commands = {json.dumps(COMMANDS)}; let n = 0;
        requestAnimationFrame(function tick() {{
          if (n++ % 3 === 1) eval(commands.shift());
          requestAnimationFrame(tick);
        }});"""
    trace = make_trace(3 * len(COMMANDS))
    project = game(page(script, body))
    quick, full = observe(project, trace), observe(game(page(script, body)), trace, PICTURES)
    for engine, run in quick.items():
        seen = run.digests["markup"]
        assert run.errors == []
        assert [
            command for at, command in enumerate(COMMANDS) if not seen[3 * at] != seen[3 * at + 1] == seen[3 * at + 2]
        ] == []
        assert ("elements" in run.digests, run.facts["elements"]) == (False, [])
        assert (seen, run.drawings) == (full[engine].digests["markup"], full[engine].drawings)


def facts(*rows):
    return [
        Fact("elements", frame, path, value if isinstance(value, str) else json.dumps(value))
        for frame, path, value in rows
    ]


@pytest.mark.parametrize(
    ("later", "words"),
    [
        ([(2, "#a", {"text": "8"})], '#a: "7" -> "8"'),
        ([(2, "#a", {"place": "5, 0"})], "#a: place 0, 0 -> 5, 0"),
        ([(2, "#a", "")], '#a no longer shows "7"'),
        ([(2, "#a", ""), (2, "#b", {"text": "7", "place": "0, 0"})], ""),
        ([(2, "#a", {"place": None})], ""),
        ([(2, "#a", {"text": "8"}), (2, "", "behind")], ""),
        ([(3, "#a", {"text": "8"})], ""),
    ],
)
def test_explain_says_only_what_the_facts_show(later, words):
    start = [(1, "", "new"), (1, "#a", {"text": "7", "place": "0, 0"})]
    assert explain(facts(*start), facts(*start, *later), 2) == words
