"""Both sides are held to one definition of what they say."""

import json
import re
from pathlib import Path

import msgspec
import pytest
from werkzeug import Response
from werkzeug.test import Client

from ghostplay.config.schema import Config, Game
from ghostplay.errors import CouldNotRun
from ghostplay.protocol.options import Options
from ghostplay.protocol.typescript import DECLARATIONS, declarations
from ghostplay.server.app import create_app
from ghostplay.server.bare import BareSite
from ghostplay.server.session import Session
from ghostplay.trace.kinds import KINDS
from ghostplay.trace.schema import Event, Header, Storage, Trace

CONFIG = Config(game=Game(dir=Path()))
HEADER = {"entry": "index.html", "seed": 1, "start": "2030-01-01T00:00:00Z", "viewport": [80, 60]}


def post(batch):
    session = Session(CONFIG, Response(), Trace(msgspec.convert(HEADER, Header), [], 1), Options(), {})
    answer = Client(create_app(lambda: session)).post(f"/__ghostplay/{session.address}/batches", json=[batch])
    return session, answer


def bare_site():
    site = BareSite(Response(), CONFIG, Storage(), [], calls_out=False)
    client = Client(site.around(Response(status=404)))
    return site, client, client.get("/__ghostplay/bare.js").text


def test_the_pages_types_are_up_to_date():
    assert DECLARATIONS.read_text(encoding="utf-8") == declarations(), "Run `python -m ghostplay.protocol.typescript`."


def test_a_batch_is_kept_and_answered_with_a_command():
    session, answer = post({"number": 0, "states": [7], "traits": ["webgl"]})
    assert answer.json == {"do": "wait"}
    assert (list(session.observation.states), session.observation.traits) == ([7], {"webgl"})


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"drawigns": [1]}, "unknown field `drawigns`"),
        ({"failed_loads": [{"frame": 1, "path": "/a.js", "improted": True}]}, "unknown field `improted`"),
        ({"evaluated": {"throne": "x"}}, "unknown field `throne`"),
        ({"traits": ["web-gl"]}, "'web-gl'"),
    ],
)
def test_what_a_batch_may_not_hold_ends_the_run_and_is_named(fields, named):
    session, answer = post({"number": 0, "states": [7], **fields})
    assert (answer.status_code, session.observation.frames) == (400, 0)
    with pytest.raises(CouldNotRun, match=named):
        session.poll(0)


def test_the_bare_load_listens_where_its_page_reports():
    site, client, script = bare_site()
    [path] = re.findall(r"/__ghostplay/\w+", script)
    client.post(path, json={"frames": 3})
    assert site.reports.get_nowait().frames == 3


def test_the_bare_load_brings_nothing_that_needs_boot_data():
    *_, script = bare_site()
    assert set(re.findall(r'modules\["(kernel/.*?)"\]', script)) == {"kernel/failures.js", "kernel/real.js"}


def test_the_kinds_use_every_field_of_an_event_and_share_no_type():
    used = {field for kind in KINDS.values() for field in (*kind.required, *kind.optional)}
    assert used | {"frame", "type"} == set(Event.__struct_fields__)
    types = [name for kind in KINDS.values() for name in kind.types]
    assert len(types) == len(set(types))


def test_recorded_lines_have_the_fields_of_their_kind():
    kinds = {name: kind for kind in KINDS.values() for name in kind.types}
    traces = list((Path(__file__).parents[2] / "recordings").glob("*/trace.jsonl"))
    assert traces
    for trace in traces:
        for line in map(json.loads, trace.read_text(encoding="utf-8").splitlines()[1:-1]):
            kind = kinds[line["type"]]
            assert {*kind.required} <= line.keys() <= {"frame", "type", *kind.required, *kind.optional}, line


def test_a_line_with_a_field_of_another_kind_still_opens():
    assert msgspec.convert({"frame": 1, "type": "keydown", "x": 3}, Event) == Event(1, "keydown", x=3)
