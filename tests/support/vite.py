"""A real Vite, for a project in a folder."""

import re
import subprocess
from contextlib import contextmanager

from support.projects import ROOT

VITE = ["node", ROOT / "tests/node_modules/vite/bin/vite.js"]


@contextmanager
def dev_server(folder):
    """Gives its URL."""
    command = [*VITE, "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        try:
            plain = (re.sub(r"\x1b\[\d+m", "", line) for line in server.stdout)
            yield next(found[0] for line in plain if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


def build(folder, sourcemap="true"):
    """Minifies it into `dist`."""
    subprocess.run([*VITE, "build", "--sourcemap", sourcemap], cwd=folder, check=True, capture_output=True)
