import pytest

from ghostplay.trace.file import write_trace
from support.projects import make_trace, write_game
from support.suites import cli

CONFIG = """
[recordings.boss]
description = "Beats the boss"
tags = ["combat", "slow"]
[recordings.menu]
tags = ["smoke"]
[recordings.deleted]
tags = ["gone"]
"""


@pytest.fixture
def tagged(tmp_path):
    for name in ["boss", "menu", "plain"]:
        write_trace(tmp_path / "recordings" / name / "trace.jsonl", make_trace())
    return write_game(tmp_path, "", config=CONFIG)


def test_goldens_lists_those_with_any_of_the_tags(tagged):
    assert cli(tagged, "goldens", "--tag", "slow", "--tag", "smoke").output.splitlines() == [
        "boss  no goldens",
        "  Beats the boss",
        "  tags: combat, slow",
        "menu  no goldens",
        "  tags: smoke",
    ]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("replay --tag smoke --tag combt", "No recording has the tag 'combt'. Did you mean `combat`?"),
        ("fuzz --tag gone", "The tags are combat, slow, smoke."),
        ("devices plain --tag smoke", "None of the named recordings has the tag 'smoke'."),
    ],
)
def test_a_tag_that_selects_nothing_is_refused(tagged, words, told):
    done = cli(tagged, *words.split())
    assert (done.exit_code, told in done.output) == (2, True)
