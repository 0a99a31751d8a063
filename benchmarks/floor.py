"""Times the floor of a replay: the bare load, the game's callbacks with no painting or hashing, and one screenshot."""

import queue
import re
import time
from collections.abc import Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from werkzeug import Request, Response

from ghostplay import Project
from ghostplay.replay.recordings import Recording
from ghostplay.server.hash_check import decoded

SCRIPT = Path(__file__).with_name("floor.js")
DOCTYPE = re.compile(rb"\A(\s*<!doctype[^>]*>)?", re.IGNORECASE)


def floor_seconds(project: Project, recording: Recording, row: str) -> tuple[float, int]:
    """Also gives how many random numbers the game drew, by which to tell that it was the same play."""
    done: queue.SimpleQueue[int] = queue.SimpleQueue()
    script = b"self.floorTrace = %b;\n%b" % (msgspec.json.encode(recording.trace), SCRIPT.read_bytes())
    with project.pool.worker(row) as worker:
        driver, game = worker.driver(), worker.make_game()

        def site(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
            request, response = Request(environ), Response(script, mimetype="text/javascript")
            if request.path.startswith("/__ghostplay/"):
                return worker.app(environ, start)
            if request.path == "/floor-done":
                done.put(int(request.args["draws"]))
            elif request.path != "/floor.js":
                response = Response.from_app(game, environ)
            if response.mimetype == "text/html":
                response.set_data(DOCTYPE.sub(rb'\g<0><script src="/floor.js"></script>', decoded(response)))
                del response.headers["Content-Encoding"]
            return response(environ, start)

        began = time.perf_counter()
        with worker.visit(site, recording.trace.header):
            draws = done.get(timeout=project.config.replay.timeout)
            driver.screenshot()
            return time.perf_counter() - began, draws
