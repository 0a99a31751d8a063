"""The app that runs is the one beside the config."""

import importlib
import sys

import pytest

from ghostplay.config.file import load_config
from ghostplay.errors import BadInput
from ghostplay.server import games
from support.projects import write_files

LAYOUTS = {
    "module": ("twin", {"twin.py": "import twin_rules\ndef create(): return twin_rules.WHO"}, "twin_rules.py"),
    "package": ("twin", {"twin/__init__.py": "def create():\n from .rules import WHO\n return WHO"}, "twin/rules.py"),
    "no __init__": ("twin.app", {"twin/app.py": "from .rules import WHO\ndef create(): return WHO"}, "twin/rules.py"),
}


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    app = "def create(): return 'installed'"
    write_files(tmp_path / "installed", {"twin/__init__.py": app, "twin/app.py": app})
    monkeypatch.syspath_prepend(tmp_path / "installed")
    yield
    for name in [name for name in sys.modules if name.startswith("twin")]:
        del sys.modules[name]


def config_of(folder, line, files=()):
    write_files(folder, {"playwright.config": f"[game]\n{line}", **dict(files)})
    return load_config(folder)


def project(folder, layout):
    module, files, rules = LAYOUTS[layout]
    return config_of(folder, f'wsgi = "{module}:create"', files | {rules: f"WHO = {folder.name!r}"})


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("is_imported", [False, True])
def test_each_project_gets_its_own_app(tmp_path, layout, is_imported):
    if is_imported:
        importlib.import_module("twin.app")
    configs = [project(tmp_path / name, layout) for name in ("one", "two")]
    configs.append(config_of(tmp_path / "bare", 'wsgi = "twin:create"', {"twin/logo.svg": ""}))
    factories = [games.game_factory(config) for config in configs]
    assert [make() for make in factories * 2] == ["one", "two", "installed"] * 2


def test_a_module_that_is_already_the_right_one_is_kept(tmp_path):
    config = project(tmp_path / "one", "package")
    games.game_factory(config)()
    sys.modules["twin.rules"].WHO = "patched"
    assert games.game_factory(config)() == "patched"


def test_the_folder_does_not_replace_python_s_own_modules(tmp_path):
    with pytest.raises(BadInput, match="Rename the game's module"):
        games.game_factory(config_of(tmp_path / "one", 'wsgi = "random:random"', {"random.py": ""}))
    assert sys.path[0] == str(tmp_path / "installed")


def test_a_game_is_described_by_what_really_runs(tmp_path):
    configs = [
        project(tmp_path / "one", "package"),
        config_of(tmp_path / "bare", 'wsgi = "twin.app:create"'),
        config_of(tmp_path / "folder", 'dir = "../one"'),
        config_of(tmp_path / "server", 'url = "http://me:secret@localhost:5173/play/"'),
    ]
    assert list(map(games.describe_game, configs)) == [
        f"twin:create from {tmp_path / 'one/twin/__init__.py'}",
        f"twin.app:create from {tmp_path / 'installed/twin/app.py'}",
        str(tmp_path / "one"),
        "http://localhost:5173/play/",
    ]


def test_an_import_on_another_thread_misses_no_entry_of_the_path(tmp_path):
    """Such an import walks the very list that it found when it began."""
    app = "import sys\nwalked = sys.path\nbefore = list(walked)\ndef create(): return walked, before"
    make = games.game_factory(config_of(tmp_path / "game", 'wsgi = "twin:create"', {"twin.py": app}))
    walked, before = make()
    assert walked == before
