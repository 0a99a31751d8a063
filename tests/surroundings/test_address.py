"""The game's URL is the same in every run, on every engine."""

from ghostplay.browsers.forwarder import ADDRESS
from support.projects import agreed_state, assert_matched, make_trace, page
from support.recorded_pages import record

SCRIPT = """var seen = { href: location.href, secure: isSecureContext };
fetch("word.txt").then((answer) => answer.text()).then((word) => { seen.word = word; });"""


def test_a_live_run_and_all_replays_have_one_url_and_each_game_has_its_own_files(game):
    first = game({"index.html": page(SCRIPT), "word.txt": "one"}, "seen")
    played = record(first, lambda _: None)
    assert_matched(played.results)
    assert played.live == {"href": f"http://{ADDRESS}/index.html", "secure": True, "word": "one"}
    # The next project takes over its browsers, with their caches and their open connections.
    first.close()
    second = game({"index.html": page(SCRIPT), "word.txt": "two"}, "seen")
    assert agreed_state(second, make_trace()) == played.live | {"word": "two"}
