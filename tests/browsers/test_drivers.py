from contextlib import closing

import pytest

from browsers.probe import DESKTOP, Probe, painted
from ghostplay.browsers import network_block
from ghostplay.browsers.driver import InputAction, Launch, Screen
from ghostplay.browsers.launching import launch
from ghostplay.errors import CouldNotRun
from support.processes import eventually
from support.projects import ENGINES

pytestmark = pytest.mark.browser

SIZE = "[innerWidth, innerHeight, document.documentElement.clientWidth]"


@pytest.fixture(scope="module", params=ENGINES)
def driver(request):
    with closing(launch(Launch(request.param))) as driver:
        yield driver


def is_gtk(driver):
    return driver.build.startswith("WebKitGTK")


def assert_fills(image, size):
    assert image.size == size
    assert image.getpixel((size[0] - 2, size[1] - 2)) == (0, 0, 0)
    assert image.getpixel((size[0] - 2, size[1] // 3)) == (255, 255, 255)


def test_a_screenshot_shows_the_latest_drawing(driver, probe):
    probe.show(driver)
    for colour in [(255, 0, 0), (0, 128, 0), (10, 20, 250), (200, 200, 8)]:
        assert probe.ask(f"paint{colour}") is None
        first, second = probe.shoot(driver), probe.shoot(driver)
        assert painted(first) == [colour] * 3
        assert first.tobytes() == second.tobytes()
    assert probe.ask("clockCalls") == 0


@pytest.mark.parametrize("suffix", ["", "?level=1#start"])
def test_the_same_url_loads_afresh(driver, probe, suffix):
    pictures = set()
    for _ in range(3):
        probe.show(driver, suffix=suffix)
        assert probe.ask("[window.seen ?? 0, scrollY, location.search + location.hash]") == [0, 0, suffix]
        pictures.add(probe.shoot(driver).tobytes())
        probe.ask("window.seen = 1; scrollTo(0, 50); onbeforeunload = (event) => event.preventDefault(); 0")
    assert len(pictures) == 1


def test_resize(driver, probe):
    probe.show(driver)
    driver.resize(700, 300)
    assert probe.ask(SIZE) == [700, 300, 700]
    assert_fills(probe.shoot(driver), (700, 300))
    assert probe.ask("clockCalls") == 0
    if is_gtk(driver):
        with pytest.raises(CouldNotRun, match="cannot shrink to 200×300"):
            driver.resize(200, 300)
    probe.show(driver)
    assert probe.ask(SIZE) == [640, 480, 640]
    assert probe.ask("top === self")


def test_a_narrow_page_takes_any_size(driver, probe):
    probe.show(driver, Screen(320, 568), "?a=1&b=%2F#c")
    assert probe.ask("location.search + location.hash") == "?a=1&b=%2F#c"
    for width, height in [(900, 400), (200, 300)]:
        driver.resize(width, height)
        assert probe.ask(SIZE) == [width, height, width]
        assert_fills(probe.shoot(driver), (width, height))


def test_audio_needs_no_device_and_no_gesture(driver, probe):
    probe.show(driver)
    decode = """
        const wave = new Uint32Array(11 + 2205);
        wave.set([0x46464952, 8856, 0x45564157, 0x20746d66, 16, 0x10001, 44100, 88200, 0x100002, 0x61746164, 8820]);
        new AudioContext({ sampleRate: 44100 }).decodeAudioData(wave.buffer).then((sound) => sound.length)
    """
    assert probe.ask(decode) == 4410


def test_outside_hosts_die_at_the_network_block(driver, probe, monkeypatch):
    requests = []

    def refuse(connection):
        with connection:
            connection.settimeout(5)
            requests.append(connection.recv(200))

    probe.show(driver)
    monkeypatch.setattr(network_block, "refuse", refuse)
    attempt = "fetch('{}', {{ mode: 'no-cors' }}).then(() => 'reached', () => 'refused')"
    assert probe.ask(attempt.format("http://plain.test/")) == "refused"
    assert probe.ask(attempt.format("https://secure.invalid/")) == "refused"
    assert probe.ask(attempt.format(f"http://localhost:{probe.server_port}/")) == "reached"
    for host in (b"plain.test", b"secure.invalid"):
        assert any(host in request for request in requests)


def seen(probe, kinds, fields):
    return probe.ask(f"events.filter((e) => e.isTrusted && /{kinds}/.test(e.type)).map((e) => [e.type, {fields}])")


def test_mouse_and_wheel(driver, probe):
    probe.show(driver)
    for gesture in [InputAction("down", 30, 50), InputAction("move", 70, 90), InputAction("up", 70, 90)]:
        driver.perform(gesture)
    assert seen(probe, "pointer", "e.clientX, e.clientY, e.buttons") == [
        ["pointermove", 30, 50, 0],
        ["pointerdown", 30, 50, 1],
        ["pointermove", 70, 90, 1],
        ["pointerup", 70, 90, 0],
    ]
    driver.perform(InputAction("wheel", 70, 90, delta=(0, 120)))
    assert eventually(lambda: seen(probe, "wheel", "e.clientX, Math.sign(e.deltaY)") == [["wheel", 70, 1]])


def test_the_right_button(driver, probe):
    probe.show(driver)
    if is_gtk(driver):
        with pytest.raises(CouldNotRun, match="only the left mouse button"):
            driver.perform(InputAction("down", 70, 90, button=2))
        return
    driver.perform(InputAction("down", 70, 90, button=2))
    driver.perform(InputAction("up", 70, 90, button=2))
    assert seen(probe, "pointer(down|up)", "e.button, e.buttons") == [["pointerdown", 2, 2], ["pointerup", 2, 0]]


@pytest.mark.parametrize("screen", [DESKTOP, Screen(320, 568)], ids=["top", "narrow"])
def test_keys(driver, probe, screen):
    probe.show(driver, screen)
    keys = [("a", "KeyA"), (" ", "Space"), ("ArrowLeft", "ArrowLeft"), ("Enter", "Enter"), ("Shift", "ShiftLeft")]
    for key, code in keys:
        driver.perform(InputAction("keydown", key=key, code=code))
        driver.perform(InputAction("keyup", key=key, code=code))
    assert seen(probe, "key", "e.key, e.code") == [[kind, *key] for key in keys for kind in ("keydown", "keyup")]


def test_the_next_page_has_nothing_held_and_nothing_hovered(driver, probe):
    probe.show(driver)
    driver.perform(InputAction("keydown", key="Shift", code="ShiftLeft"))
    driver.perform(InputAction("down", 100, 20))
    probe.show(driver)
    probe.shoot(driver)
    assert probe.ask("[events.length, document.querySelectorAll(':hover').length]") == [0, 0]
    driver.perform(InputAction("move", 5, 5))
    assert seen(probe, "pointer", "e.buttons, e.shiftKey") == [["pointermove", 0, False]]


def test_two_fingers(driver, probe):
    probe.show(driver, Screen(640, 480, touch=True))
    if driver.build.startswith("WebKit"):
        with pytest.raises(CouldNotRun, match="trusted touch"):
            driver.perform(InputAction("touchstart", 10, 10))
        return
    steps = [("touchstart", 10, 0), ("touchstart", 200, 1), ("touchmove", 60, 0), ("touchend", 60, 0)]
    for kind, x, finger in [*steps, ("touchend", 200, 1)]:
        driver.perform(InputAction(kind, x, 100, finger=finger))
    assert seen(probe, "pointer(down|up)", "e.pointerType, e.clientX") == [
        ["pointerdown", "touch", 10],
        ["pointerdown", "touch", 200],
        ["pointerup", "touch", 60],
        ["pointerup", "touch", 200],
    ]


@pytest.mark.parametrize(
    ("screen", "pixels"),
    [
        (Screen(320, 568, 2, touch=True), (640, 1136)),
        (Screen(501, 401, 1.5), (752, 602)),
        (Screen(2000, 1200), (2000, 1200)),
    ],
)
def test_size_and_scale_are_exact(driver, probe, screen, pixels):
    probe.show(driver, screen)
    assert probe.ask(SIZE) == [screen.width, screen.height, screen.width]
    assert probe.ask("devicePixelRatio") == (2 if is_gtk(driver) and screen.scale == 1.5 else screen.scale)
    probe.ask("paint(0, 0, 255)")
    image = probe.shoot(driver)
    assert_fills(image, pixels)
    assert painted(image, screen.scale) == [(0, 0, 255)] * 3
    assert probe.ask("document.querySelectorAll(':hover').length") == 0


def test_a_second_browser_does_not_disturb_the_first(driver, probe, request):
    probe.show(driver)
    probe.ask("onblur = onfocus = document.onvisibilitychange = (event) => events.push(event); 0")
    with closing(launch(Launch(request.node.callspec.params["driver"]))) as other, closing(Probe()) as other_probe:
        other_probe.show(other, Screen(900, 700))
        other_probe.ask("paint(0, 255, 0)")
        probe.ask("paint(255, 0, 0)")
        assert painted(probe.shoot(driver)) == [(255, 0, 0)] * 3
        assert painted(other_probe.shoot(other)) == [(0, 255, 0)] * 3
        for page in (probe, other_probe):
            assert page.ask("[document.visibilityState, events.length]") == ["visible", 0]
            assert page.ask("document.hasFocus()") is not is_gtk(driver)
