"""Joins the runtime's modules into one classic script, which alone can run before the page's own scripts do.

The modules keep to a small part of the language: `import {…} from` and `export` before a declaration, and no cycles.
An `export let` becomes one variable of the whole script, so that its importers see it change.
Every module in a folder `oracles` beside the main one is included, although nothing imports it.
"""

import json
import re
from functools import cache
from pathlib import Path

RUNTIME = Path(__file__).parent.parent / "runtime"
RUNTIME_PATH = "/__ghostplay/runtime.js"
_IMPORT = re.compile(r'^import \{([^}]*)\} from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function\*? |const |class )(\w+)", re.MULTILINE)
# A game may give these names to things of its own, as in `class Map`. The runtime replaces none of them.
_BROWSERS_OWN = (
    "Animation, Array, Boolean, CSS, CSSStyleSheet, DOMPoint, DOMRect, Element, Error, Event, EventTarget, Function, "
    "Headers, Image, ImageData, JSON, Map, MessageEvent, Navigator, Node, Number, Object, Promise, Proxy, Reflect, "
    "Set, String, Symbol, URL, WeakMap, WeakSet, history, navigator, self"
)
_VARIABLE = re.compile(r"^export let (\w+)", re.MULTILINE)


@cache
def bundle(main: Path = RUNTIME / "main.js") -> bytes:
    done: dict[Path, str] = {}
    variables: list[str] = []

    def include(path: Path, importers: tuple[Path, ...]) -> str:
        if path in importers:
            raise ValueError(f"Import cycle: {' -> '.join(step.name for step in (*importers, path))}")
        if path not in done:

            def link(found: re.Match[str]) -> str:
                module = include((path.parent / found[2]).resolve(), (*importers, path))
                names = ",".join(name for name in found[1].split(",") if name.strip() not in variables)
                return f"const {{{names.replace(' as ', ': ')}}} = {module};"

            source = _IMPORT.sub(link, path.read_text(encoding="utf-8"))
            exports = ", ".join(found[2] for found in _EXPORT.finditer(source))
            variables.extend(_VARIABLE.findall(source))
            body = _VARIABLE.sub(r"\1", _EXPORT.sub(r"\1\2", source))
            done[path] = f"(() => {{\n{body}\nreturn {{{exports}}};\n}})();"
        return _name(path)

    for path in [*sorted(main.parent.glob("oracles/*.js")), main]:
        include(path.resolve(), ())
    modules = "\n".join(f"{_name(path)} = {code}" for path, code in done.items())
    # A frame of the game's own shares its parent's runtime, and with it the clock, the random stream and the oracles.
    return (
        '(() => {\n"use strict";\n'
        f"const {{{_BROWSERS_OWN}}} = globalThis;\n"
        "if (self.frameElement && parent.__ghostplayTame) {\n"
        "  document.currentScript.remove();\n  return parent.__ghostplayTame(self);\n}\n"
        f"let {', '.join([*variables, 'modules = {}'])};\n{modules}\n}})();\n"
    ).encode()


def worker_script(kind: str, *urls: str) -> str:
    """What a `classic` or `module` worker starts with, so that the runtime comes before the game's script."""
    quoted = list(map(json.dumps, urls))
    return "".join(f"import {url};" for url in quoted) if kind == "module" else f"importScripts({','.join(quoted)});"


def _name(path: Path) -> str:
    return f"modules[{json.dumps(f'{path.parent.name}/{path.name}')}]"
