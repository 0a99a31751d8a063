"""Every link, command, flag and piece of help that the manual quotes is real."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from msgspec import inspect

from ghostplay.cli import main
from ghostplay.config.schema import Config
from support.docs import PAGES, all_blocks, blocks, tokens
from support.projects import ROOT
from support.suites import cli

each_doc = pytest.mark.parametrize("doc", PAGES, ids=lambda doc: doc.stem)
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
COMMAND = re.compile(r"(?:^|\$ |run: |&& |bin/|xvfb-run )(ghostplay|pytest|make|python3?) +([^#|&;\n]*)", re.MULTILINE)


def anchors(doc):
    found = list(tokens(doc))
    titles = [found[index + 1].content for index, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def is_dead(doc, link):
    parts = urlsplit(link)
    target = doc.parent / unquote(parts.path) if parts.path else doc
    return not parts.scheme and (not target.exists() or bool(parts.fragment and parts.fragment not in anchors(target)))


def flags_of(command):
    return {"--help"} | {flag for parameter in command.params for flag in [*parameter.opts, *parameter.secondary_opts]}


def is_pytests(config, flag):
    return config.getoption(flag, default=...) is not ...


def is_real(config, program, rest):
    first, flags = [*rest.split(), ""][0], set(FLAG.findall(rest))
    if program == "ghostplay":
        command = main if first.startswith("-") or first.isupper() else main.commands.get(first)
        return bool(command) and flags <= flags_of(command)
    if program == "pytest":
        return all(is_pytests(config, flag) for flag in flags)
    if program == "make":
        return f"\n{first}:" in (ROOT / "Makefile").read_text(encoding="utf-8")
    if not first.startswith(("benchmarks/", "tests/")):
        return True
    return (ROOT / first).is_file() and all(flag in (ROOT / first).read_text(encoding="utf-8") for flag in flags)


@each_doc
def test_links_resolve(doc):
    links = [
        token.attrs.get("href") or token.attrs["src"] for token in tokens(doc) if token.type in ("link_open", "image")
    ]
    assert [link for link in links if is_dead(doc, link)] == []


@each_doc
def test_commands_and_flags_exist(doc, pytestconfig):
    spans = [token.content for token in tokens(doc) if token.type == "code_inline"]
    quoted = "\n".join([*spans, *blocks(doc, "sh", "console", "yaml").values()]).replace("\\\n", "")
    assert [words for words in COMMAND.findall(quoted) if not is_real(pytestconfig, *words)] == []

    ours = set().union(*map(flags_of, [main, *main.commands.values()]))
    benchmarks = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("benchmarks/*.py"))
    alone = {flag for span in spans if span.startswith("--") for flag in FLAG.findall(span)}
    assert {
        flag for flag in alone - ours if not is_pytests(pytestconfig, flag) and f'"{flag}"' not in benchmarks
    } == set()


def test_the_checks_can_fail(pytestconfig):
    wrong = (
        "ghostplay replya\n$ ghostplay init --watch\n- run: pytest --ghostplay-updte\nmake tea\npython benchmarks/no.py"
    )
    assert [is_real(pytestconfig, *words) for words in COMMAND.findall(wrong)] == [False] * 5
    links = ["cli.md#shards", "cli.md#shardz", "no.md"]
    assert [is_dead(ROOT / "docs/ci.md", link) for link in links] == [False, True, True]


def test_quoted_help_is_current():
    found = (
        re.fullmatch(r"\$ ghostplay (.*?--help)\n(.*)", text, re.DOTALL) for text in all_blocks("console").values()
    )
    quoted = dict(match.groups() for match in found if match)
    assert quoted and quoted == {arguments: cli(ROOT, *arguments.split()).output for arguments in quoted}


def test_every_command_and_pytest_option_is_in_the_manual():
    listed = (ROOT / "docs/cli.md").read_text(encoding="utf-8")
    assert [name for name in main.commands if f"`ghostplay {name}" not in listed] == []
    plugin, doc = ROOT / "harness/ghostplay/pytest_plugin/__init__.py", ROOT / "docs/pytest.md"
    options, told = (set(FLAG.findall(path.read_text(encoding="utf-8"))) for path in (plugin, doc))
    assert options and options <= told


def test_pages_that_the_source_names_exist():
    sources = [path for path in (ROOT / "harness").rglob("*") if path.suffix in (".py", ".js", ".html")]
    named = {name for path in sources for name in re.findall(r"docs/[\w-]+\.md", path.read_text(encoding="utf-8"))}
    assert {name for name in named if not (ROOT / name).is_file()} == set()


def keys_of(kind):
    if isinstance(kind, inspect.StructType):
        for field in kind.fields:
            yield field.encode_name
            yield from keys_of(field.type)
    for inner in [*getattr(kind, "types", ()), *(getattr(kind, name, None) for name in ["item_type", "value_type"])]:
        yield from keys_of(inner) if inner else ()


def test_every_config_key_is_in_the_manual():
    manual = (ROOT / "docs/config.md").read_text(encoding="utf-8")
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
    assert set(keys_of(inspect.type_info(Config))) - {"path", "flags"} - quoted == set()
