"""A worker's calls to an API are recorded, replayed and compared as the page's own are."""

import itertools
from contextlib import closing

from flask import Flask, request

from ghostplay.server.listener import Listener
from support.projects import assert_matched, page, write_files

WORKER = """
  onmessage = async () => {
    const answer = await fetch("/api/score", { method: "POST", body: JSON.stringify({ points: POINTS }) });
    postMessage([answer.status, await answer.json()]);
  };"""
SCRIPT = 'var seen = [], w = new Worker("worker.js"); w.onmessage = (e) => seen.push(e.data); w.postMessage(0)'


def test_the_answer_comes_from_the_trace_and_a_changed_call_fails(open_project, tmp_path):
    app, numbers, points = Flask(__name__), itertools.count(1), ["7"]
    app.add_url_rule("/", "index", lambda: page(SCRIPT))
    app.add_url_rule(
        "/worker.js", "worker", lambda: (WORKER.replace("POINTS", points[0]), {"Content-Type": "text/javascript"})
    )
    app.add_url_rule(
        "/api/score", "score", lambda: ({"place": next(numbers), **request.get_json(True)}, 201), methods=["POST"]
    )
    with closing(Listener(app)) as listener:
        write_files(tmp_path, {"playwright.config": f'[game]\nurl = "{listener.origin}"\nstate = "seen"\n'})
        project = open_project(tmp_path)
        with project.author("play") as game:
            game.run_until("seen.length").run(2)
        assert_matched(game.results)
        assert [result.final_state for result in game.results] == [[[201, {"place": 1, "points": 7}]]] * 3
        assert next(numbers) == 2
        points[0] = "8"
        (result,) = project.replay(rows=["chromium"])
    assert (result.outcome, result.oracle) == ("diverged", "requests")
    assert "points: 7 -> 8" in result.message
