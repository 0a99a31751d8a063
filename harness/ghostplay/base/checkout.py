"""A copy of one git revision, outside the work tree and ready to be built."""

import os
import shutil
import subprocess
from pathlib import Path

from ghostplay.errors import BadInput, CouldNotRun
from ghostplay.server.games.commands import run_command

_INSTALLS = {
    "package-lock.json": "npm ci",
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install --frozen-lockfile",
    "package.json": "npm install",
}
# Builds write into these.
_TOOL_CACHES = (".cache", ".tmp", ".vite", ".vite-temp")


def git(folder: Path, *words: str, index: Path | None = None) -> str:
    env = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    try:
        done = subprocess.run(["git", *words], cwd=folder, env=env, capture_output=True, check=False)
    except OSError as error:
        raise CouldNotRun(f"A base needs git, which could not be run: {error.strerror}.") from error
    if done.returncode:
        raise BadInput(f"git {words[0]} failed in {folder}: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).strip()


def commit_of(root: Path, revision: str) -> str:
    try:
        return git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except BadInput as error:
        advice = "In CI, fetch it first, and give a name such as origin/main."
        raise BadInput(f"{root} has no revision {revision!r}. {advice}") from error


def check_out(root: Path, commit: str, tree: Path) -> None:
    """It has an index of its own, so the repository is only read."""
    index = tree.with_name("index")
    git(root, "read-tree", commit, index=index)
    git(root, "checkout-index", "--all", f"--prefix={tree.as_posix()}/", index=index)
    index.unlink()


def add_packages(root: Path, tree: Path, folder: Path) -> None:
    """Node packages, for `folder` and those above it. The work tree's serve if the revision asks for the same."""
    for part in [*reversed(folder.parents), folder]:
        ours, theirs = root / part, tree / part
        if not (ours / "node_modules").is_dir() or not (theirs / "package.json").is_file():
            continue
        if all(_lines(ours / name) == _lines(theirs / name) for name in _INSTALLS):
            ignore = shutil.ignore_patterns(*_TOOL_CACHES)
            shutil.copytree(
                ours / "node_modules",
                theirs / "node_modules",
                symlinks=True,
                ignore=ignore,
                copy_function=_link,
                dirs_exist_ok=True,
            )
        else:
            run_command(next(command for name, command in _INSTALLS.items() if (theirs / name).exists()), theirs)


def _lines(path: Path) -> list[bytes] | None:
    return path.read_bytes().splitlines() if path.is_file() else None


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
