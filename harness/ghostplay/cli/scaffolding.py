"""What `init` finds out about a Node project in the current folder, and the CI workflow that it writes."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from ghostplay import files, limits
from ghostplay.errors import BadInput

# For each bundler: its own command to build, and how its config or flags name the folder of the result.
_BUNDLERS = {
    "vite": ("vite build", r"""outDir["']?\s*[:= ]\s*["']?([\w./-]+)"""),
    "webpack": ("webpack --mode production", r"""path\s*:\s*(?:path\.)?(?:resolve|join)\([^,]+,\s*["']([\w./-]+)"""),
    "parcel": ("parcel build", r"--dist-dir[ =]([\w./-]+)"),
}
# By their lock files: the program, and how it installs in CI.
_MANAGERS = {
    "pnpm-lock.yaml": ("pnpm", "corepack enable && pnpm install --frozen-lockfile"),
    "yarn.lock": ("yarn", "corepack enable && yarn install --frozen-lockfile"),
    "package-lock.json": ("npm", "npm ci"),
    "package.json": ("npm", "npm install"),
}
_WORKFLOW = """\
name: Ghostplay
on: pull_request
permissions:
  contents: read

jobs:
  replay:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: {folder}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
{packages}      - run: pipx install {source}
      - run: ghostplay install
      # A pull request is checked out as a merge, whose first parent is the branch that it goes into.
      - run: ghostplay replay --base HEAD^ --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v5
        if: ${{{{ !cancelled() }}}}
        with:
          name: report
          path: {results}
"""


class _Package(msgspec.Struct, rename="camel"):
    scripts: dict[str, str] = {}
    dependencies: dict[str, str] = {}
    dev_dependencies: dict[str, str] = {}


def bundler_keys() -> dict[str, str] | None:
    if not (path := Path("package.json")).is_file():
        return None
    try:
        package = msgspec.json.decode(_text_of(path), type=_Package)
    except msgspec.MsgspecError as error:
        raise BadInput(f"{path.absolute()}: {error}. Mend it, or give the built game's folder.") from error
    if not (
        name := next((name for name in _BUNDLERS if name in package.dependencies | package.dev_dependencies), None)
    ):
        return None
    command, output = _BUNDLERS[name]
    settings = [package.scripts.get("build", ""), *map(_text_of, sorted(Path().glob(f"{name}.config.*")))]
    found = re.search(output, "\n".join(settings))
    build = f"{_manager()[0]} run build" if "build" in package.scripts else f"npx --no {command}"
    return {"dir": found[1] if found else "dist", "build": build}


def workflow_file() -> tuple[Path, str]:
    """Where it belongs in the repository, and its text."""
    here = Path.cwd()
    root = next((folder for folder in [here, *here.parents] if (folder / ".git").exists()), here)
    folder = here.relative_to(root)
    text = _WORKFLOW.format(
        folder=json.dumps(folder.as_posix()),
        packages=f"      - run: {_manager()[1]}\n" if Path("package.json").is_file() else "",
        source=_own_source(),
        results=json.dumps((folder / "ghostplay-results").as_posix()),
    )
    return root / ".github/workflows/ghostplay.yml", text


def _manager() -> tuple[str, str]:
    return next(manager for name, manager in _MANAGERS.items() if Path(name).exists())


def _own_source() -> str:
    """The git URL and commit that this Ghostplay was installed from, without any login."""
    origin = json.loads(distribution("ghostplay").read_text("direct_url.json") or "{}")
    if "vcs_info" not in origin:
        return "git+GHOSTPLAY_URL"
    parts = urlsplit(origin["url"])
    url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl() if parts.scheme != "ssh" else origin["url"]
    return f"git+{url}@{origin['vcs_info']['commit_id']}"


def _text_of(path: Path) -> str:
    return files.read_text(path, limits.CONFIG_BYTES, "Give the built game's folder.")
