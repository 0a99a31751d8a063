"""The manual's configs load, and its Python runs, in a copy of the shipped project with one row."""

import json
import re
import shutil
import tomllib
from xml.etree import ElementTree

import pytest

from ghostplay.config.file import load_config
from support.docs import all_blocks
from support.projects import ROOT, write_files
from support.suites import run_pytest

PYTHON = all_blocks("python")


def each(examples):
    return pytest.mark.parametrize("text", examples.values(), ids=list(examples))


@each(all_blocks("toml"))
def test_a_config_loads(tmp_path, text):
    """An example may be only a part of one."""
    tables = tomllib.loads(text)
    if not tables.get("game", tables).keys() & {"dir", "url", "wsgi"}:
        text = text.replace("[game]", '[game]\ndir = "."', 1) if "[game]" in text else f'dir = "."\n{text}'
    write_files(tmp_path, {"playwright.config": text if "[game]" in text else f"[game]\n{text}"})
    assert load_config(tmp_path).rows


@each(all_blocks("json"))
def test_json_is_well_formed(text):
    """A trace has a value on each line."""
    assert json.loads("[" + text.replace("}\n{", "},{") + "]")


def files_for(module, text):
    if text.startswith("# conftest.py"):
        test = "def test_it(replay):\n    assert replay('tap-merges', 60).state\n"
        return {f"{module}/conftest.py": text, f"{module}/test_{module}.py": test}
    if re.search("^def test_", text, re.MULTILINE):
        return {f"test_{module}.py": text}
    return {f"{module}.py": text, f"test_{module}.py": f"def test_it():\n    import {module}\n"}


def module_of(place):
    return "example_" + re.sub(r"\W", "_", place) + "_"


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(ROOT / "recordings", folder / "recordings", ignore=shutil.ignore_patterns("five-minutes"))
    config = (ROOT / "playwright.config").read_text(encoding="utf-8")
    files = {"playwright.config": re.sub(r"\[rows\.(firefox|webkit)\]\n", "", config)}
    # Those with a conftest come last, since a session's fixture outlives its folder.
    for place, text in sorted(PYTHON.items(), key=lambda example: example[1].startswith("# conftest.py")):
        files |= files_for(module_of(place), text)
    write_files(folder, files)
    done = run_pytest(folder, *(name for name in files if "test_example" in name), "--junitxml", "junit.xml")
    assert done.returncode in (0, 1), done.stdout
    return list(ElementTree.parse(folder / "junit.xml").iter("testcase"))


@pytest.mark.browser
@pytest.mark.parametrize("place", PYTHON)
def test_python_runs(cases, place):
    own = [case for case in cases if module_of(place) in case.get("classname")]
    assert own and [end.text for case in own for end in case] == []
