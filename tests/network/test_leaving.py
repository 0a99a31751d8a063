from contextlib import closing

from flask import Flask, request

from ghostplay.server.listener import Listener
from ghostplay.server.session import Session
from support.projects import make_trace, page, write_files

SCRIPT = """
  var seen = 0;
  const save = (why) => fetch(`/api/${why}`, { method: "PUT", keepalive: true });
  onpagehide = () => save("leaving");
  setTimeout(() => save("playing").then(() => seen++), 50);"""


def test_what_a_page_sends_as_it_gives_way_to_the_next_run_does_not_reach_that_runs_server(
    open_project, tmp_path, monkeypatch
):
    app, calls = Flask(__name__), []
    app.add_url_rule("/index.html", "index", lambda: page(SCRIPT))
    app.add_url_rule(
        "/api/<why>", "save", lambda why: calls.append((why, *request.headers.keys())) or "", methods=["PUT"]
    )
    with closing(Listener(app)) as listener, monkeypatch.context() as patched:
        write_files(tmp_path, {"playwright.config": f'[game]\nurl = "{listener.origin}"\nstate = "seen"\n'})
        with open_project(tmp_path).pool.worker("chromium") as worker:
            # As on a busy machine, the page has not heard that its run is over when the next one opens.
            patched.setattr(Session, "stop", lambda _: None)
            with worker.play(make_trace(100)) as abandoned:
                abandoned.run_to(1)
            patched.undo()
            assert worker.observe(make_trace(10)).final_state == 1
    assert [why for why, *_ in calls] == ["playing"]
    assert not [name for name in calls[0] if "ghostplay" in name.lower()]
