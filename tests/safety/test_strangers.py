"""A trace is data. Whatever it holds, it runs no code and opens only the game's pages."""

import msgspec
import pytest

from support.projects import agreed_state, assert_matched, make_trace, page, save_trace

MARKUP = '"></script><script>seen.ran = true</script><img src=x onerror="seen.ran = true">&amp;'
ELSEWHERE = [
    "javascript:seen.ran=1",
    " javascript:1",
    "java\tscript:1",
    "data:text/html,a",
    "file:///a",
    "//a.test",
    "/\\a.test",
]


@pytest.mark.parametrize("url", [*ELSEWHERE, "http://a.test/"])
def test_a_page_outside_the_game_is_refused(url):
    for fields in (
        {"entry": url},
        *({"events": [{"frame": 1, "type": kind, "url": url}]} for kind in ("navigate", "popstate")),
    ):
        with pytest.raises(msgspec.ValidationError, match="must be a path within the game"):
            make_trace(**fields)


@pytest.mark.parametrize("size", [[], [10**6, 10], [0, 10], [1.5, 10]])
def test_an_impossible_window_is_refused(size):
    with pytest.raises(msgspec.ValidationError, match="a width and a height"):
        make_trace(events=[{"frame": 1, "type": "resize", "values": size}])


def test_a_trace_s_text_stays_text(game):
    script = """var seen = {stored: localStorage.note, said: prompt()};
      fetch("mod.js").then((got) => got.text()).then(eval);
      oninput = () => { seen.typed = [field.value, note.textContent] };"""
    body = '<input id="field"><div id="note" contenteditable></div><script id="empty"></script>'
    events = [
        {"type": "dialog", "key": "prompt", "value": MARKUP},
        {"type": "response", "method": "GET", "url": "/mod.js", "status": 200, "data": "seen.ran = true"},
        *({"type": "input", "target": target, "value": MARKUP} for target in ("#field", "#note", "body")),
        {"type": "input", "target": "#empty", "value": "seen.ran = true"},
        {"type": "click", "target": MARKUP},
        {"type": "click", "target": "#%"},
    ]
    trace = make_trace(3, [{"frame": 1, **event} for event in events], storage={"local": {"note": MARKUP}})
    project = game({"index.html": page(script, body), "mod.js": "seen.mod = 'today'"}, "seen")
    assert agreed_state(project, trace) == {"stored": MARKUP, "said": MARKUP, "typed": [MARKUP] * 2, "mod": "today"}


def test_no_text_of_a_trace_names_a_file_to_write(game, tmp_path):
    project, outside = game(page("fetch('/api/a')", "text"), config="[rows.chromium]"), "../../../outside"
    named = dict.fromkeys(["target", "url", "key", "value", "data", "related"], outside)
    events = [{"frame": 1, "type": kind, **named} for kind in ("screenshot", "reading", "dialog", "socket", "keydown")]
    save_trace(project, "theirs", make_trace(2, events, entry=f"index.html?{outside}"))
    before = set(tmp_path.rglob("*"))
    assert_matched(project.update())
    assert {path.parent for path in set(tmp_path.rglob("*")) - before} == {project.config.paths.recordings / "theirs"}
