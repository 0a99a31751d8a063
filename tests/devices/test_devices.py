"""`devices` on loopback."""

import json
import re
import subprocess
import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from ghostplay.browsers import playwright_options
from ghostplay.browsers.discovery import find
from ghostplay.browsers.display import browser_environment
from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.firefox_prefs import preferences, proxy_preferences
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.browsers.scripted import scripted_page
from ghostplay.interactive.devices import Matrix, open_devices
from ghostplay.server import addresses
from ghostplay.trace.file import read_trace
from support.desktop import await_frames
from support.projects import assert_matched, make_trace, page, save_trace

expect.set_options(timeout=30_000)
# In Firefox, a key changes what the game does.
GAME = page(
    """
    var state = { luck: 0, taps: [], file: null }, shade = 0;
    const context = document.querySelector("canvas").getContext("2d");
    fetch("index.html", { credentials: "omit" }).then((answer) => { state.file = answer.status; });
    addEventListener("touchstart", ({ touches }) => state.taps.push([touches[0].clientX, touches[0].clientY]));
    addEventListener("keydown", ({ key }) => {
      if (!navigator.userAgent.includes("Firefox")) return;
      if (key === "s") state.wrong = true;
      else shade = 1;
    });
    (function draw() {
      state.luck = Math.random();
      context.fillStyle = "#246";
      context.fillRect(Math.floor(state.luck * 100) + shade, 0, 50, 50);
      requestAnimationFrame(draw);
    })();
    """,
    "<canvas></canvas>",
)


def open_in_plain_firefox(url, process_group):
    """As its owner would start it: no driver, and no remote protocol."""
    launch = Launch("firefox", channel="system")
    prefs = preferences(launch) | proxy_preferences(launch)
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in prefs.items()]
    (process_group.folder / "user.js").write_text("".join(lines))
    command = [find(launch).executable, "--headless", "--no-remote", "--profile", str(process_group.folder), url]
    process_group.start(command, browser_environment(launch, process_group.folder, wants_x=False))


def test_a_browser_with_no_driver_joins_the_matrix(game, tmp_path):
    project = game(GAME, "state", "[rows.chromium]")
    save_trace(project, "same", make_trace(90, [{"frame": 9, "type": "resize", "values": [500, 400]}]))
    for name in ("state", "drawing"):
        save_trace(project, name, make_trace(30, [{"frame": 12, "type": "keydown", "key": name[0]}]))
    assert_matched(project.update())
    arguments = ["devices", "--host", "127.0.0.1", "--count", "1", "--json", str(tmp_path / "out.json")]
    command, process_group = [sys.executable, "-m", "ghostplay", *arguments], ProcessGroup()
    with subprocess.Popen(command, cwd=project.config.path.parent, stdout=subprocess.PIPE, encoding="utf-8") as harness:
        try:
            open_in_plain_firefox(next(line.strip() for line in harness.stdout if "http://" in line), process_group)
            harness.wait(120)
            said = harness.stdout.read()
        finally:
            harness.kill()
            process_group.clear()
    assert harness.returncode == 1, said
    assert len([line for line in said.splitlines() if "█" in line]) > 15
    results = json.loads((tmp_path / "out.json").read_text())["results"]
    (row,) = {result["browser"] for result in results} - {"chromium"}
    assert re.fullmatch(r"Linux Firefox \d+", row)
    assert [result["outcome"] for result in results if result["browser"] == "chromium"] == ["matched"] * 3
    cells = {result["recording"]: result for result in results if result["browser"] == row}
    assert {name: (cell["outcome"], cell["oracle"], cell["first_bad_frame"]) for name, cell in cells.items()} == {
        "same": ("matched", None, None),
        "state": ("diverged", "state", 12),
        "drawing": ("diverged", "drawing", 12),
    }
    assert len(cells["same"]["frame_ms"]) == 3
    assert re.search(rf"same on {row}: matched, [\d.]+ ms a frame", said)


@pytest.fixture
def phone(monkeypatch):
    """A touch screen that knows this machine as desk.test, which is no secure context. All stays on loopback."""
    monkeypatch.setattr(playwright_options, "_host_rules", lambda _: ["MAP desk.test 127.0.0.1"])
    monkeypatch.setattr(addresses, "EVERYWHERE", addresses.LOOPBACK)
    launch, screen = Launch("chromium", reachable=("desk.test",)), Screen(360, 640, 3, touch=True)
    with scripted_page(launch, screen, ProcessGroup()) as (tab, _):
        yield tab


def test_a_phone_records_and_replays_outside_a_secure_context(game, phone):
    project = game(GAME, "state", "[rows.chromium]")
    matrix, said = Matrix(project.config), []
    with closing(open_devices(project, matrix, said.append, "desk.test")) as server:
        phone.goto(server.url)
        assert phone.evaluate("isSecureContext") is False
        expect(phone.locator("#summary")).to_have_text("There are no recordings yet.")
        phone.locator("#new-name").fill("<b>")
        phone.locator("#record").tap()
        expect(phone.locator("#refusal")).to_contain_text("'<b>' cannot name a recording: it has one of")
        phone.locator("#new-name").fill("a &amp; b")
        phone.locator("#record").tap()
        phone.frame_locator("iframe").locator("ghostplay-controls").wait_for(state="attached")
        assert "enter" not in phone.frames[1].evaluate("document.referrer")
        phone.touchscreen.tap(100, 300)
        stop_button = 330, 24
        phone.touchscreen.tap(*stop_button)
        expect(phone.locator("#notice")).to_contain_text("proven on chromium")
        expect(phone.locator("#notice")).to_be_in_viewport()
        expect(phone.locator("#summary")).to_have_text("1 of 1 matched.")
        expect(phone.locator("#cells")).to_contain_text("a &amp; b")

        second_tab = phone.context.new_page()
        second_tab.goto(server.url)
        expect(phone.locator("#gone")).to_contain_text("another tab")
        expect(second_tab.locator("#summary")).to_have_text("1 of 1 matched.")
        second_tab.locator("#new-name").fill("cut short")
        second_tab.locator("#record").tap()
        await_frames(project.config.paths.recordings / "cut short" / "trace.jsonl")
    assert "replay --update 'cut short'" in said[-1]
    trace = read_trace(project.config.paths.recordings / "a &amp; b" / "trace.jsonl")
    assert (trace.header.viewport, trace.header.scale, trace.header.touch) == ((360, 640), 2, True)
    # A headless Chromium has a mouse of its own in the corner.
    assert {(event.x, event.y) for event in trace.events if event.x} == {(100, 300)}
    (result,) = matrix.results()
    assert (result.outcome, result.final_state["taps"], result.final_state["file"]) == ("matched", [[100, 300]], 200)
