"""The wheel, built by way of the source archive and installed outside the checkout."""

import ast
import re
import sys
import sysconfig
import tarfile
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from support.projects import ENGINES, ROOT
from support.suites import clean_environment, read_cells, run


def must(*command, cwd):
    environment = {name: value for name, value in clean_environment().items() if name != "PYTHONPATH"}
    done = run(list(map(str, command)), cwd=cwd, env=environment)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    must(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", out, cwd=ROOT)
    with tarfile.open(next(out.glob("*.tar.gz"))) as archive:
        archive.extractall(out / "source", filter="data")
    must(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", out, cwd=next((out / "source").iterdir()))
    return next(out.glob("*.whl"))


def files_below(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in found}


def test_it_holds_both_packages_and_the_demo_and_no_more(wheel):
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    demo = {"playwright.config", *(f"recordings/{name}" for name in files_below(ROOT / "recordings"))}
    assert held == files_below(ROOT / "harness") | files_below(ROOT / "web") | {f"ghostplay/demo/{n}" for n in demo}


def test_every_library_that_is_imported_is_declared():
    imported = set()
    for path in [*(ROOT / "harness").rglob("*.py"), *(ROOT / "web").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                imported |= {name.partition(".")[0] for name in names}
    lines = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    declared = {re.match(r"[\w-]+", line)[0] for line in lines}
    owners = packages_distributions()
    libraries = imported - sys.stdlib_module_names - {"ghostplay", "merge_island", "_typeshed"}
    assert {owners[name][0].lower() for name in libraries} - declared == set()


@pytest.mark.browser
def test_the_installed_demo_passes_on_three_engines(wheel, tmp_path):
    """The libraries are this environment's, so that the test needs no registry."""
    home = tmp_path / "我的 env"
    venv.create(home, symlinks=sys.platform != "win32")
    scripts, packages = (Path(sysconfig.get_path(name, "venv", {"base": home})) for name in ("scripts", "purelib"))
    python = scripts / "python"
    must(sys.executable, "-m", "uv", "pip", "install", "--offline", "--no-deps", "-p", python, wheel, cwd=tmp_path)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = "import ghostplay, merge_island; print(ghostplay.__file__, merge_island.__file__)"
    assert must(python, "-X", "utf8", "-c", where, cwd=tmp_path).count(str(packages)) == 2

    installed = files_below(packages)
    # One of each game. The rest are the checkout's own files, which the plugin replays.
    names = ["tap-merges", "dash-coins"]
    must(scripts / "ghostplay", "demo", *names, "--json", "demo.json", cwd=tmp_path)
    outcomes = {cell: result["outcome"] for cell, result in read_cells(tmp_path / "demo.json").items()}
    assert outcomes == {(name, engine): "matched" for name in names for engine in ENGINES}
    assert files_below(packages) == installed
