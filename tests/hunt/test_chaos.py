import pytest
from flask import Flask, request

from ghostplay import BadInput
from ghostplay.hunt import defaults, faults
from support.input_events import (
    ONE_ROW,
    drag,
    key,
    mend,
    only_finding,
    played,
    replays_as_found,
    trace_of,
    typed,
    with_frames,
)
from support.projects import ROOT, assert_matched, make_trace, observe

PLAY = [*typed("abab", start=10, every=9), *drag(50, (10, 10), (50, 50), (90, 90))]
# For each kind of fault: a game that only that kind can break, and a word that the finding must have.
# A doubled or cancelled gesture is plain input, so no fault is listed for it.
PLANTED = {
    "uneven": ("tick = ms => { if (ms && Math.round(ms * 0.06) === 0) ok = false; }", "ms late"),
    "stall": ("tick = ms => { if (ms * 0.5 > 100) ok = false; }", "stalls"),
    "rate": ("let x = 0; tick = () => { if ((x += 1) > performance.now() * 0.06 + 5) ok = false; }", "Hz"),
    "hide": ("let n = 0; tick = () => n++; setInterval(() => { ok &&= n > 0; n = 0; }, 100)", "hidden"),
    "reload": ("ok = !localStorage.open; localStorage.open = 1", "reloaded"),
    "double": ("let at = 0; press = () => { ok &&= last - at > 50; at = last; }", None),
    "cancel": ("let down = 0; press = () => { ok &&= ++down < 2; }; onkeyup = () => down--;", None),
    "storage": ("press = () => { try { localStorage.setItem('best', 1); } catch { ok = false; } }", "storage is"),
    "context": (
        """const gl = document.createElement("canvas").getContext("webgl"), buffer = gl.createBuffer();
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        gl.canvas.addEventListener("webglcontextlost", event => event.preventDefault());
        gl.canvas.addEventListener("webglcontextrestored", () => { ok = gl.isBuffer(buffer); });""",
        "WebGL contexts are lost",
    ),
}
FRAGILE = f'{ONE_ROW}[invariants]\nok = "ok"\n[chaos]\nrecovery = 0.1'


def test_the_commands_offer_every_kind():
    assert set(defaults.FAULTS) == faults.FAULTS.keys() == {*PLANTED, "network"}


@pytest.mark.parametrize("kind", PLANTED)
def test_each_kind_catches_its_bug(game, kind):
    script, word = PLANTED[kind]
    project = played(game(with_frames(f"var ok = true; {script}"), config=FRAGILE), PLAY)
    hunt = project.chaos(faults=[kind], runs=4, shrink_runs=0)
    finding = only_finding(hunt)
    if word:
        assert word in " ".join(finding.faults)
    else:
        assert finding.faults == []
    # The recording is replayed as it is first, and a failure there would have been the one kept.
    assert trace_of(finding).events != project.recordings()[0].trace.events


def test_a_sound_game_survives_all_of_them_on_every_engine(game):
    sound = with_frames("""
      var x = 0;
      tick = ms => { x += Math.min(ms, 50); };
      press = () => { fetch("index.html").catch(() => {}); try { localStorage.x = x; } catch {} };
    """)
    hunt = played(game(sound, "x", '[invariants]\nforwards = "reloaded || state >= previous"'), PLAY).chaos(runs=1)
    hunt.assert_clean()
    assert hunt.runs == 3


def test_faults_strike_alike_on_every_engine(game):
    script = """
      var log = [];
      press = key => {
        const xhr = new XMLHttpRequest(), began = performance.now();
        xhr.onloadend = () => log.push([key, xhr.status, Math.round(performance.now() - began)]);
        xhr.open("GET", "index.html");
        xhr.send();
      };
      const opening = indexedDB.open("saves");
      opening.onupgradeneeded = () => opening.result.createObjectStore("saves");
      onkeyup = ({ key }) => {
        const writing = opening.result.transaction("saves", "readwrite");
        writing.objectStore("saves").put(1, 1);
        writing.onabort = () => log.push([key, "aborted"]);
      };
    """
    injected = {"type": "fault", "method": "GET", "url": "/index.html", "values": [100, 100]}
    events = [*key(10, "a"), injected | {"frame": 20, "key": "answer-lost"}, *key(20, "b"), *key(24, "c")]
    events += [{"frame": 40, "type": "fault", "key": "storage-full"}, *key(40, "d")]
    for run in observe(game(with_frames(script), "log"), make_trace(60, events)).values():
        assert [entry[:2] for entry in run.final_state] == [
            ["a", 200],
            ["c", 200],
            ["b", 0],
            ["d", 200],
            ["d", "aborted"],
        ]
        assert 200 <= run.final_state[2][2] < 240


def test_movement_tied_to_the_frame_rate(game):
    script = "var x = 0, go = false; press = () => go = true; onkeyup = () => go = false; tick = ms => x += go * 3;"
    project = played(game(with_frames(script), "({x})", f"{ONE_ROW}[chaos]\nrecovery = 0.1"), key(12, "d", held=33))
    project.chaos(faults=["rate"], runs=1).assert_clean()
    finding = only_finding(project.chaos(faults=["rate"], runs=1, compare_rates=True))
    assert (finding.failure.kind, finding.faults) == ("frame-rate", ["frame 1: the display runs at 30 Hz"])
    replays_as_found(project, finding)
    mend(project, "go * 3", "go * ms * 0.18")
    project.chaos(faults=["rate"], runs=1, compare_rates=True).assert_clean()


def shop_app():
    """Its page retries a purchase. With `?once` it names each one, so that the server can tell a retry."""
    app, paid = Flask(__name__), []
    script = """
      var wanted = 0;
      const pay = id => fetch(`pay?id=${location.search ? id : ""}`, { method: "POST" }).catch(() => pay(id));
      press = () => pay(++wanted);
    """

    @app.post("/pay")
    def pay():
        if not request.args["id"] or request.args["id"] not in paid:
            paid.append(request.args["id"])
        return ""

    app.add_url_rule("/paid", "paid", lambda: str(len(paid)))
    app.add_url_rule("/index.html", "page", lambda: with_frames(script))
    return app


def test_a_retry_that_pays_twice(tmp_path, open_project):
    (tmp_path / "playwright.config").write_text(f"""
    [game]\nwsgi = "hunt.test_chaos:shop_app"\nstate = "wanted"\n{ONE_ROW}[chaos]\nrecovery = 2
    eventually = {{ "paid once" = "fetch('paid').then(r => r.json()).then(paid => paid === state)" }}""")
    # The trace holds the first answers, as a real recording does. The retries must reach the app all the same.
    answer = {"frame": 3, "type": "response", "method": "POST", "url": "/pay", "status": 200}
    project = played(open_project(tmp_path), [*typed("bbbbbb", every=20), *(answer | {"nth": n} for n in range(6))])
    finding = only_finding(project.chaos(runs=2, drop=0.4, delay=50, jitter=20))
    assert '"paid once" is false' in finding.failure.message
    assert finding.faults == ["frame 1: POST /pay reaches the server, and its answer is lost"]
    assert [event.key for event in trace_of(finding).events if event.type == "keydown"] == ["b"]
    replays_as_found(project, finding)
    for path in (tmp_path / "recordings" / "play", tmp_path / finding.path):
        trace = path / "trace.jsonl"
        trace.write_text(trace.read_text().replace('"index.html"', '"index.html?once"'))
    assert_matched(project.replay([finding.path]))
    project.chaos(runs=2, drop=0.4, delay=50, jitter=20).assert_clean()


@pytest.mark.parametrize(
    ("conditions", "rule", "word"),
    [
        ({"drop": 0.3}, "!closed_ || heard.length === 8", "loses 30%"),
        ({"delay": 60, "jitter": 60}, "heard.every((n, at) => n === at)", "60±60 ms"),
        ({"reorder": 0.3}, "heard.every((n, at) => n === at)", "network"),
        ({"delay": 300}, "!closed_ || heard.length === 8 && heard.every((n, at) => n === at)", None),
    ],
    ids=["loss", "jitter", "reordering", "a steady delay keeps the order"],
)
def test_socket_messages(game, conditions, rule, word):
    script = """
      var heard = [], closed_ = false;
      const feed = new WebSocket("/feed");
      feed.onmessage = ({ data }) => heard.push(+data);
      feed.onclose = () => closed_ = true;
    """
    told = [("open", None), *(("message", str(number)) for number in range(8)), ("close", None)]
    events = [
        {"frame": 2 + at, "type": "socket", "url": "/feed", "key": k, "data": d} for at, (k, d) in enumerate(told)
    ]
    project = played(game(with_frames(script), config=f'{ONE_ROW}[invariants]\nfeed = "{rule}"'), events)
    hunt = project.chaos(runs=2, shrink_runs=0, **conditions)
    if word:
        assert word in only_finding(hunt).faults[0]
    else:
        hunt.assert_clean()


def test_merge_island_keeps_its_last_save_through_loss(open_project, tmp_path):
    project = open_project(ROOT)
    project.config.paths.results = tmp_path
    project.chaos(["save-reload"], ["chromium"], runs=1, drop=0.05, delay=50, jitter=20).assert_clean()
    project.chaos(["drag-merges"], ["chromium"], runs=1, delay=60_000).assert_clean()
    # Without the time for a retry, the same check fails.
    project.config.chaos.recovery = 0.01
    hunt = project.chaos(["drag-merges"], ["chromium"], runs=1, delay=60_000, shrink_runs=0)
    assert only_finding(hunt).failure.name == "the server holds the last save"


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ({"drop": 5}, "shares from 0 to 1"),
        ({"faults": ["fire"]}, "no fault 'fire'"),
        ({"compare_rates": True}, "`state`"),
    ],
)
def test_bad_usage(game, asked, told):
    with pytest.raises(BadInput, match=told):
        played(game(with_frames("")), PLAY).chaos(**asked)
