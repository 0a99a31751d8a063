"""A cell that cannot end is an `error`, and the cells after it still run. Only the test's own processes are ended."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import pytest
from werkzeug import Request, Response

from ghostplay import Project
from ghostplay.server.listener import Listener
from support.processes import TIMEOUT, all_end, browser_processes, descendants, kill_all, matching
from support.projects import ENGINES, assert_matched, make_trace, page, save_trace, write_files

GAME = page(
    """
    var frame = 0;
    (function tick() {
      if (++frame === 5) fetch("/fault.txt").then((answer) => answer.text()).then((fault) => {
        if (fault === "loop") for (;;);
      });
      requestAnimationFrame(tick);
    })();
    """
)


class Saboteur:
    """The game's server. Each browser's next run meets `fault`, and its runs after that meet none."""

    def __init__(self):
        self.released, self.reached = threading.Event(), threading.Semaphore(0)
        self.plant(None)

    def plant(self, fault, browsers=1):
        """The fault waits until so many browsers have come, as one that loops would slow the others' start."""
        self.fault, self.met, self.gathering = fault, set(), threading.Barrier(browsers, timeout=2 * TIMEOUT)

    @Request.application
    def __call__(self, request):
        if request.path != "/fault.txt":
            return Response(GAME, mimetype="text/html", headers={"ETag": '"1"'})
        browser = request.user_agent.string
        fault = None if browser in self.met else self.fault
        self.met.add(browser)
        if fault:
            self.gathering.wait()
            self.reached.release()
        if callable(fault):
            fault()
        if fault and fault != "loop":
            self.released.wait(2 * TIMEOUT)
        return Response("loop" if fault == "loop" else "", headers={"ETag": f'"{fault}"'})


@pytest.fixture(scope="module")
def arena(tmp_path_factory, browser_cache):
    """Two recordings with goldens, and the saboteur that serves their game."""
    folder, saboteur = tmp_path_factory.mktemp("faults"), Saboteur()
    with closing(Listener(saboteur)) as server:
        config = f'[game]\nurl = "{server.origin}"\nstate = "frame"\n[network]\nrecord = []\n[replay]\njobs = 1\n'
        write_files(folder, {"playwright.config": config})
        with Project(folder, browser_cache=browser_cache) as project:
            for name in ("first", "second"):
                save_trace(project, name, make_trace(frames=20))
            assert_matched(project.update())
        yield folder, saboteur
        saboteur.released.set()


def replay_impatiently(project, saboteur, rows):
    """The timeout is short only while the fault lasts, so that a busy machine fails no healthy cell."""

    def shorten():
        if saboteur.reached.acquire(timeout=TIMEOUT):
            project.config.replay.timeout = 1

    def restore(_):
        project.config.replay.timeout = 30

    threading.Thread(target=shorten, daemon=True).start()
    return project.replay(rows=rows, on_result=restore)


@pytest.mark.parametrize(
    ("fault", "row", "words"),
    [*(("loop", row, "after frame") for row in ENGINES), ("load", "chromium", "waiting for GET /fault.txt")],
)
def test_a_run_that_never_ends(arena, open_project, fault, row, words):
    folder, saboteur = arena
    saboteur.plant(fault)
    first, second = replay_impatiently(open_project(folder), saboteur, [row])
    assert (first.outcome, second.outcome) == ("error", "matched")
    assert "stuck for 1 s" in first.message
    assert words in first.message


@pytest.mark.parametrize(
    ("row", "victim"),
    [("chromium", "--type=renderer"), ("webkit", "WebKitWebDriver")],
    ids=["a tab", "a driver"],
)
def test_a_process_that_dies(arena, row, victim):
    folder, saboteur = arena
    before, started = descendants(), set()

    def kill():
        started.update(browser_processes(before))
        kill_all(matching(started, victim))

    saboteur.plant(kill)
    with Project(folder) as project:
        first, second = project.replay(rows=[row])
    assert saboteur.reached.acquire(blocking=False)
    assert (first.outcome, second.outcome) == ("error", "matched")
    assert "went away" in first.message
    assert all_end(started)


@pytest.mark.parametrize("flags", [[], ["--update"]], ids=["replay", "proof"])
def test_ctrl_c_in_a_hung_replay_leaves_nothing(arena, flags):
    folder, saboteur = arena
    saboteur.plant("loop", len(ENGINES))
    command = [sys.executable, "-m", "ghostplay", "replay", "--jobs", "3", *flags]
    # pytest's own folder has too long a path for the sockets that browsers make in it.
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"TMPDIR": scratch},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as harness,
    ):
        try:
            assert all(saboteur.reached.acquire(timeout=2 * TIMEOUT) for _ in ENGINES)
            processes = descendants(harness.pid)
            assert all(matching(processes, word) for word in ("Xvfb", "MiniBrowser", "firefox", "--type=renderer"))
            os.killpg(harness.pid, signal.SIGINT)
            said, _ = harness.communicate(timeout=TIMEOUT)
        finally:
            harness.kill()
        assert (harness.returncode, "Traceback" in said) == (130, False), said
        assert all_end(processes)
        assert [path for path in Path(scratch).iterdir() if path.suffix != ".lock"] == []
