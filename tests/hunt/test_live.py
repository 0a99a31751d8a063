"""Which recorded answers give way to the game's own app while hunting."""

from ghostplay.config.file import load_config
from ghostplay.hunt.live import _apps_answers
from support.projects import ROOT, make_trace


def test_only_a_long_poll_stays_in_the_trace():
    lines = [(1, "request", "/save"), (1, "request", "/poll"), (3, "response", "/save"), (90, "response", "/poll")]
    events = [
        {"frame": frame, "type": kind, "url": url, "method": "PUT", "nth": 0, "status": 200}
        for frame, kind, url in lines
    ]
    dropped = _apps_answers(load_config(ROOT), make_trace(100, events))
    assert [(event.type, event.url) for event in dropped] == [("request", "/save"), ("response", "/save")]
