from contextlib import closing
from itertools import permutations

import pytest

from ghostplay.server.listener import Listener
from merge_island import create_app
from merge_island.app import CORE
from merge_island.saves import MAX_BODY_BYTES, MAX_PLAYERS, SaveStore, Upload

URL = "/api/saves/0123456789abcdef"


@pytest.fixture
def client():
    return create_app().test_client()


def test_the_page_inlines_the_core_and_its_config(client):
    page = client.get("/").text
    assert CORE.read_text(encoding="utf-8") in page
    assert '"seed": 20261012' in page


def test_the_newest_save_wins_in_any_order_with_repeats():
    for order in set(permutations([1, 2, 3, 3])):
        client = create_app().test_client()
        assert client.get(URL).status_code == 404
        for count, revision in enumerate(order, 1):
            reply = client.put(URL, json={"revision": revision, "save": f"save {revision}"})
            newest = max(order[:count])
            assert (reply.status_code, reply.json) == (200 if revision == newest else 409, {"revision": newest})
        assert client.get(URL).json == {"revision": 3, "save": "save 3"}


def test_a_revision_cannot_be_rewritten(client):
    client.put(URL, json={"revision": 1, "save": "first"})
    assert client.put(URL, json={"revision": 1, "save": "second"}).status_code == 409
    assert client.get(URL).json["save"] == "first"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "truncated"),
        (b"[]", 400, "Expected `object`"),
        (b'{"revision": 1}', 400, "`save`"),
        (b'{"revision": 0, "save": "x"}', 400, "$.revision"),
        (b'{"revision": true, "save": "x"}', 400, "$.revision"),
        (b'{"revision": 9007199254740992, "save": "x"}', 400, "$.revision"),
        (b'{"revision": 1, "save": ""}', 400, "$.save"),
        (b'{"revision": 1, "save": "\xff"}', 400, "not an upload"),
        (b'{"revision": 1, "save": "x", "more": 1}', 400, "`more`"),
        pytest.param(b" " * (MAX_BODY_BYTES + 1), 413, "limit", id="too-long"),
    ],
)
def test_a_bad_upload_is_refused_with_its_cause(client, body, status, cause):
    reply = client.put(URL, data=body)
    assert reply.status_code == status
    assert cause in reply.json["error"]
    assert client.get(URL).status_code == 404


def test_a_full_store_forgets_whoever_saved_longest_ago():
    store = SaveStore()
    for player in [*range(MAX_PLAYERS), 0, MAX_PLAYERS]:
        store.put(str(player), Upload(1, "save"))
    assert [player for player in range(MAX_PLAYERS + 1) if store.get(str(player)) is None] == [1]


@pytest.mark.parametrize("size", [(800, 600), (390, 664), (844, 390)])
def test_the_island_links_to_block_dash_beside_its_controls(tab, size):
    with closing(Listener(create_app())) as listener:
        tab.set_viewport_size({"width": size[0], "height": size[1]})
        tab.goto(listener.origin)
        box = tab.get_by_role("link", name="Block Dash").bounding_box()
        assert min(box["width"], box["height"]) >= 36
        tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        tab.wait_for_url("**/dash")
        tab.goto("about:blank")
