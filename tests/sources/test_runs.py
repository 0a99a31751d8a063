"""What taming adds up to: live runs that replay, and verdicts that name their cause."""

import pytest

from ghostplay import Project
from ghostplay.browsers import firefox_prefs
from ghostplay.errors import CouldNotRun
from ghostplay.goldens.images import decode
from sources.cases import CASES, SURROUNDINGS, write_site
from sources.site import MADE
from support.projects import ENGINES, agreed_state, assert_matched, make_trace, observe, page, save_trace
from support.recorded_pages import until


def test_a_live_run_of_every_page_replays_to_its_digests(open_project, tmp_path):
    def play(page):
        page.mouse.click(5, 5)
        page.wait_for_function("outcomes.done", polling=100, timeout=90_000)

    entry = f"run/{','.join(CASES)}?together"
    results = open_project(write_site(tmp_path)).record("all", play, entry=entry, **SURROUNDINGS)
    assert_matched(results)
    assert len(results[0].final_state["cases"]) == sum(map(len, CASES.values()))


@pytest.mark.parametrize("wait", [0, 0.4])
def test_a_load_lands_on_the_same_frame_however_slow_it_is(open_project, tmp_path, wait):
    project = open_project(write_site(tmp_path, "create_quick_app", "landed"))
    landed = agreed_state(project, make_trace(entry=f"loader.html?wait={wait}"))
    assert landed == dict.fromkeys(["image", "sound", "font", "fetch", "wasm", "import", "worker"], 5)


@pytest.mark.parametrize("schedule", ["setTimeout", "requestAnimationFrame"])
def test_a_runaway_loop_is_an_error_that_says_where_it_was_scheduled(game, schedule):
    source = f"// A loop that doubles.\nfunction spawn() {{ {schedule}(spawn); {schedule}(spawn); }}\nspawn();"
    project = game({"index.html": '<script src="loop.js"></script>', "loop.js": source})
    with pytest.raises(CouldNotRun, match=r"runaway loop .* in frame \d+\. .*\n.*spawn.*/loop\.js:2:"):
        observe(project, make_trace(30), rows=["chromium"])


def test_a_screenshot_shows_animations_where_the_clock_has_them(game):
    body = """
      <style>
        div { width: 10px; height: 10px; background: black; position: relative }
        @keyframes slide { to { transform: translateX(200px) } }
      </style>
      <div style="animation: slide 200ms linear"></div>
      <div style="animation: slide 200ms linear" id="held"></div>
      <div style="transition: transform 200ms linear" id="eased"></div>"""
    script = """
      onload = () => { eased.style.transform = "translateX(200px)"; };
      setTimeout(() => { held.style.animationPlayState = "paused"; }, 55);"""
    for row, run in observe(game(page(script, body)), make_trace(6), screenshots=[6]).items():
        image = decode(run.screenshots[6])
        lefts = [next(x for x in range(300) if image.getpixel((x, y))[0] < 128) for y in (5, 15, 25)]
        assert (row, lefts) == (row, [100, 50, 100])


def test_a_screenshot_waits_for_slow_backgrounds(open_project, tmp_path):
    project = open_project(write_site(tmp_path, "create_quick_app", "0"))
    for row, run in observe(project, make_trace(3, entry="backgrounds.html"), screenshots=[3]).items():
        image = decode(run.screenshots[3])
        assert (row, image.getpixel((5, 5)), image.getpixel((5, 15))) == (row, (255, 0, 0), (255, 0, 0))


def test_a_video_plays_on_the_clock_and_lets_a_screenshot_be_taken(game):
    body = '<video id="clip" src="half.wav" autoplay muted></video><video src="nothing.webm" autoplay></video>'
    project = game(
        {"index.html": page("", body), "half.wav": MADE["half.wav"][1]}, "Math.round(clip.currentTime * 100)"
    )
    runs = observe(project, make_trace(12), screenshots=[6])
    seen = {(run.final_state, *run.screenshots, *run.untamed) for run in runs.values()}
    assert seen == {(20, 6, "the picture of a video")}


def test_native_mode_tells_from_which_frame_players_browsers_would_differ(game):
    script = """
      var deck = [...Array(52).keys()], count = 0;
      (function tick() {
        if (count++ === 7 && location.search) deck.sort(() => Math.random() - 0.5);
        requestAnimationFrame(tick);
      })();"""
    project = game(page(script), "deck")
    save_trace(project, "shuffles", make_trace(entry="index.html?shuffle"))
    save_trace(project, "steady", make_trace())
    assert_matched(project.update())
    results = project.replay(native=True)
    assert_matched([result for result in results if result.recording == "steady"])
    assert {(r.outcome, r.first_bad_frame) for r in results if r.outcome != "matched"} == {("diverged", 7)}


UNTAMED = {
    "WeakRef": "new WeakRef({})",
    "SubtleCrypto.generateKey()": "crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, true, ['encrypt'])",
    "FinalizationRegistry": "new Worker('collects.js')",
    "the <marquee> element": "document.body.append(document.createElement('marquee'))",
}


def test_what_is_untamed_is_noticed_when_it_is_used(game):
    files = {"collects.js": "new FinalizationRegistry(() => {})"}
    runs = observe(game({"index.html": page(";".join(UNTAMED.values()))} | files), make_trace(3))
    assert {row: (run.untamed, run.errors) for row, run in runs.items()} == dict.fromkeys(runs, (set(UNTAMED), []))


def test_threads_that_block_on_shared_memory_still_run(game):
    script = """
      var heard = [];
      const cells = new Int32Array(new SharedArrayBuffer(4)), worker = new Worker("thread.js");
      worker.onmessage = ({ data }) => {
        heard.push(data);
        Atomics.store(cells, 0, 7);
        Atomics.notify(cells, 0);
      };
      worker.postMessage(cells);"""
    thread = """onmessage = ({ data }) => {
      postMessage("waiting");
      Atomics.wait(data, 0, 0);
      postMessage(data[0]);
      Atomics.wait(data, 0, 7);
    }"""
    project = game({"index.html": page(script), "thread.js": thread}, "heard", "isolated = true")
    save_trace(project, "threads", make_trace(1))
    # WebKitGTK has no shared memory.
    for row in ("chromium", "firefox"):
        with project.play("threads", row) as playback:
            while len(playback.run_to(playback.frame + 5).state) < 2 and playback.frame < 20_000:
                pass
            assert (playback.state, playback.observation.untamed) == (["waiting", 7], {"threads that share memory"})


def test_an_unrepeatable_result_names_the_untamed_source(game):
    script = """
      var key = [];
      crypto.subtle.generateKey({ name: "AES-GCM", length: 128 }, true, ["encrypt"])
        .then((made) => crypto.subtle.exportKey("raw", made)).then((bytes) => { key = bytes; });"""
    project = game(page(script), "key")
    save_trace(project, "secret", make_trace())
    (result,) = project.update(rows=["chromium"])
    assert (result.outcome, result.first_bad_frame) == ("unrepeatable", 1)
    assert "SubtleCrypto.generateKey()" in result.message


def test_a_handler_that_came_before_ours_hears_only_the_virtual_event(game):
    """On a target that is not a node, Chromium calls listeners in the order added, capturing or not."""
    script = """const heard = {}, count = (name) => () => (heard[name] = (heard[name] ?? 0) + 1);
        const context = new AudioContext(), sound = context.createOscillator();
        sound.onended = count("onended");
        sound.addEventListener("ended", count("ended"));
        sound.connect(context.destination); sound.start(); sound.stop(0.05);
        const offline = new OfflineAudioContext(1, 128, 48000);
        offline.oncomplete = count("oncomplete");
        offline.startRendering();
        const animation = new Animation(new KeyframeEffect(document.body, {opacity: [0, 1]}, 50));
        animation.onfinish = count("onfinish");
        animation.play();"""

    def play(page):
        until(page, "Object.keys(heard).length == 4")
        # The browser's own events must have time to come too.
        page.wait_for_timeout(600)

    results = game(page(script), "heard").record("play", play)
    assert_matched(results)
    assert results[0].final_state == dict.fromkeys(["onended", "ended", "oncomplete", "onfinish"], 1)


@pytest.mark.parametrize("row", ENGINES)
@pytest.mark.browser
def test_brief_animations_wait_for_the_clock_while_the_first_paint_is_held_back(tmp_path, monkeypatch, row):
    # Until then Firefox moves animations, but calls `requestAnimationFrame` only once a second.
    monkeypatch.setitem(firefox_prefs._PAGE, "nglayout.initialpaint.delay", 60_000)
    with Project(write_site(tmp_path, "create_quick_app", "ended")) as project:
        run = observe(project, make_trace(entry="brief.html"), rows=[row])[row]
    assert run.final_state == {"plain": 2, "delayed": 3, "glides": 2}


def test_a_font_is_loaded_from_its_second_file_when_the_first_is_missing(game):
    sources = {"Found": "url(gone.woff), url(face.ttf)", "Lost": "url(gone.woff), url(gone.ttf)"}
    body = "".join(f"<style>@font-face {{ font-family: {name}; src: {src} }}</style>" for name, src in sources.items())
    files = {"index.html": page("", body), "face.ttf": MADE["face.ttf"][1]}
    project = game(files, "[...document.fonts].map((face) => face.status)")
    assert agreed_state(project, make_trace(3)) == ["loaded", "error"]


def test_webkit_preloads_a_sound_while_the_page_loads_and_media_controls_are_named(game):
    script = 'var early = Object.assign(new Audio(), { controls: true, src: "half.wav" })'
    project = game({"index.html": page(script), "half.wav": MADE["half.wav"][1]}, "[early.preload === 'none']")
    runs = observe(project, make_trace(2))
    assert [run.final_state for run in runs.values()] == [[True], [True], [False]]
    assert all(run.untamed == {"the browser's own controls of a sound or a video"} for run in runs.values())
