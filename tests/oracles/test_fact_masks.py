"""Facts that plainly hold no secret are not searched, which must never let one through."""

import json

import pytest

from ghostplay.config.file import load_config
from ghostplay.protocol.observation import Fact
from ghostplay.server.cookies import CookieJar
from ghostplay.server.fact_masks import FactMasks
from support.projects import write_game

SECRET = "xq7Zk93hw2"


def saved(subject, value):
    return Fact("storage", 1, subject, json.dumps([value], separators=(",", ":")))


@pytest.mark.parametrize(
    ("facts", "cookies"),
    [
        ([saved("save", {"user": {"password": SECRET}})], {}),
        ([saved("save", {"name": "accessToken", "value": SECRET})], {}),
        ([saved("save", f"Bearer {SECRET}")], {}),
        ([saved("save", {f"Bearer {SECRET}": 1})], {}),
        ([saved("save", {"my password": SECRET})], {}),
        ([saved("save", f"token={SECRET}")], {}),
        ([saved("accessToken", SECRET)], {}),
        ([saved("cookie.session", SECRET)], {}),
        ([saved(f"save?token={SECRET}&level", 1)], {}),
        ([saved("accessToken", SECRET), saved("save", {"note": SECRET})], {}),
        ([saved("save", {"note": SECRET})], {"session": SECRET}),
    ],
)
def test_a_secret_in_a_plain_save_is_masked(tmp_path, facts, cookies):
    plain = saved("save", {"level": 3, "hero": "knight"})
    masked = FactMasks(load_config(write_game(tmp_path, "")), CookieJar(cookies)).mask([plain, *facts])
    assert masked[0] == plain
    assert SECRET not in repr(masked)
