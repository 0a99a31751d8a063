"""Imports the user's WSGI app. What lies beside the config wins over anything else of the same name.

Python has one module for each name, and a process may hold several projects. So each use of an app first makes the
names mean that project's files.
"""

import importlib
import importlib.util
import inspect
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, cast
from wsgiref.types import WSGIApplication

from ghostplay.config.schema import Config
from ghostplay.errors import BadInput

KEPT_MODULES = {"ghostplay", "__main__", *sys.stdlib_module_names}
_lock = threading.RLock()
_projects: set[Path] = set()
# The one project's folder that we keep on the path, for what an app imports only when it answers.
_appended: list[str] = []


def app_factory(config: Config) -> Callable[[], WSGIApplication]:
    with _imported(config) as found:
        if not _is_factory(found):
            return lambda: cast(WSGIApplication, found)

    def make() -> WSGIApplication:
        with _imported(config) as factory:
            return cast(WSGIApplication, factory())

    return make


def app_file(config: Config) -> str | None:
    """The file of the module that `wsgi` names."""
    with _imported(config) as found:
        file = getattr(sys.modules.get(_module_name(config)) or inspect.getmodule(found), "__file__", None)
    return file and str(Path(file).resolve())


def app_places(config: Config) -> list[Path]:
    """Where the app's package or module is."""
    top = _module_name(config).partition(".")[0]
    spec = _beside(config) or (importlib.util.find_spec(top) if top.isidentifier() else None)
    places = (spec.submodule_search_locations or filter(None, [spec.origin])) if spec else ()
    return [Path(place).resolve() for place in places]


def _module_name(config: Config) -> str:
    return (config.game.wsgi or "").partition(":")[0]


def _is_factory(found: Any) -> bool:
    signature = inspect.signature(found)
    try:
        signature.bind(None, None)
    except TypeError:
        return True
    return all(parameter.default is not parameter.empty for parameter in signature.parameters.values())


@contextmanager
def _imported(config: Config) -> Iterator[Any]:
    """The folder is first on the path only meanwhile, so that its files cannot stand in for Ghostplay's libraries."""
    name, folder = config.game.wsgi or "", config.path.parent.resolve()
    with _lock:
        _append_to_path(str(folder))
        # Another thread may be importing, and would skip an entry if the list that it walks grew shorter.
        sys.path = [str(folder), *sys.path]
        try:
            try:
                _make_way(config, folder)
                found = pkgutil.resolve_name(name.removesuffix("()"))
                inspect.signature(found)
            except Exception as error:
                raise BadInput(f'{config.path}: `wsgi = "{name}"` could not be imported: {error!r}.') from error
            yield found
        finally:
            sys.path = _without(sys.path, str(folder))


def _without(path: list[str], folder: str) -> list[str]:
    """A copy that lacks the first such entry."""
    at = path.index(folder) if folder in path else len(path)
    return path[:at] + path[at + 1 :]


def _append_to_path(folder: str) -> None:
    kept = _without(sys.path[::-1], _appended.pop())[::-1] if _appended else sys.path
    sys.path = [*kept, folder]
    _appended.append(folder)


def _make_way(config: Config, folder: Path) -> None:
    """Forget the modules that hold this project's names."""
    importlib.invalidate_caches()
    top, own = _module_name(config).partition(".")[0], _beside(config)
    others = _projects - {folder}
    _projects.add(folder)
    for name in {top, *(module.name for module in pkgutil.iter_modules([str(folder)]))} - KEPT_MODULES:
        home = _home(name)
        if home in others or (name == top and own and home != folder):
            for loaded in [loaded for loaded in list(sys.modules) if loaded.partition(".")[0] == name]:
                del sys.modules[loaded]
    if own and top in KEPT_MODULES and top in sys.modules and _home(top) != folder:
        raise ImportError(f"Python or Ghostplay already uses the name {top}. Rename the game's module")
    # Wherever it is on the path, a package without `__init__.py` would lose to one that has it.
    if own and not own.origin and top not in sys.modules:
        usual = importlib.util.find_spec(top)
        sys.modules[top] = importlib.util.module_from_spec(usual if usual and not usual.origin else own)


def _home(name: str) -> Path | None:
    """The folder from which a top-level module was imported."""
    module = sys.modules.get(name)
    place = next(iter(getattr(module, "__path__", ())), None) or getattr(module, "__file__", None)
    return Path(place).parent.resolve() if place else None


def _beside(config: Config) -> ModuleSpec | None:
    """The app's top-level module, if it lies beside the config. A folder of other files with that name is not it."""
    folder, parts = config.path.parent.resolve(), _module_name(config).split(".")
    spec = PathFinder.find_spec(parts[0], [str(folder)])
    if not spec or spec.origin:
        return spec
    path = folder.joinpath(*parts)
    if not path.with_suffix(".py").is_file() and not (path / "__init__.py").is_file():
        return None
    spec = ModuleSpec(parts[0], None)
    spec.submodule_search_locations = [str(folder / parts[0])]
    return spec
