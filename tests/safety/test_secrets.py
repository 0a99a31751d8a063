"""Credentials are masked before they reach a trace, and the game's own data is not."""

import base64
import json

import pytest
from werkzeug import Request, Response

from ghostplay.server.cookies import CookieJar
from ghostplay.trace.schema import Event
from ghostplay.trace.secrets import Scrubber
from support.projects import assert_matched, page, write_files
from support.recorded_pages import frames, record, until

CLAIMS = "eyJhbGciOiJIUzI1NiJ9.eyJuYW1lIjoiQWRhIn0."


def scrubbed(known=(), **fields):
    scrubber, event = Scrubber(), Event(1, "response", **fields)
    scrubber.learn(known)
    scrubber.scrub([event])
    return event


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ('{"accessToken": "abcdef12", "again": "abcdef12"}', '{"accessToken": "********", "again": "********"}'),
        ('{"password":"abc"}', '{"password":"***"}'),
        ('{"body":"{\\"api_key\\":\\"abcdef\\"}"}', '{"body":"{\\"api_key\\":\\"******\\"}"}'),
        ("a=1&session_id=abcdef&b=2", "a=1&session_id=******&b=2"),
        (f'{{"token": "{CLAIMS}c2lnbg"}}', f'{{"token": "{CLAIMS}******"}}'),
        ("l%C3%A9+mot! l%C3%A9%20mot! l\\u00e9 mot!", "l%C3%A9+mot! ******* *******"),
        ('{"token": "X", "secret": "crane", "tokens": 12345678}',) * 2,
    ],
)
def test_an_answer_is_masked(text, kept):
    assert scrubbed(["lé mot!"], data=text).data == kept


def test_headers_cookies_paths_and_bytes_are_masked():
    event = scrubbed(
        url="/api/abcdef12/save",
        headers={"x-auth-token": "Bearer abcdef12", "x-left": "123456789"},
        cookies=("sid=ab; Path=/", "visits=3"),
        base64=base64.b64encode(b"\xffabcdef12").decode(),
    )
    assert event.url == "/api/********/save"
    assert event.headers == {"x-auth-token": "Bearer ********", "x-left": "123456789"}
    assert event.cookies == ("sid=**; Path=/", "visits=3")
    assert base64.b64decode(event.base64) == b"\xff********"


@pytest.mark.parametrize("field", ["data", "value", "url", "related", "key", "target"])
def test_a_secret_is_removed_from_what_was_stored_before_it_was_known(field):
    scrubber, event = Scrubber(), Event(1, "socket", **{field: "#to-plainword"})
    assert not scrubber.scrub([event])
    scrubber.learn_named([("Authorization", "Bearer plainword"), ("Accept", "to-plain")])
    assert scrubber.scrub([event])
    assert getattr(event, field) == "#to-*********"
    assert not scrubber.scrub([event])


def test_a_typed_number_is_masked_only_where_it_is_whole_and_json_stays_valid():
    text = '{"echo": 4821, "said": "4821", "score": 148210, "x": 0.4821, "id": "a4821"}'
    assert json.loads(scrubbed(["4821"], data=text).data) == json.loads(text) | {"echo": 1000, "said": "****"}


def test_bytes_keep_their_count():
    event = scrubbed(["lé mot!"], base64=base64.b64encode("\x08lé mot!\x0fada@example.org".encode() + b"\xff").decode())
    assert base64.b64decode(event.base64) == b"\x08********\x0fxxx@xxxxxxx.xxx\xff"


@pytest.mark.parametrize(
    ("attributes", "is_kept"),
    [
        ("; Path=/; HttpOnly", True),
        ("; Max-Age=060; Expires=Thu, 01 Jan 1970 00:00:00 GMT", True),
        ("; expires=Fri, 01 Jan 2100 00:00:00 GMT", True),
        ("; Expires=Thu, 01-Jan-70 00:00:01 GMT", False),
        (";max-age = 0", False),
        ("; Secure; Max-Age=-1", False),
    ],
)
def test_a_cookie_goes_back_as_it_came_and_is_a_secret_in_its_plain_form_too(attributes, is_kept):
    jar, request = CookieJar({"sid": "old"}), Request.from_values()
    jar.take(Response(headers={"Set-Cookie": f'sid="ab\\054cdef"{attributes}'}))
    jar.attach(request)
    assert request.environ.get("HTTP_COOKIE") == ('sid="ab\\054cdef"' if is_kept else None)
    assert "ab,cdef" in jar.credentials


def typing(*values):
    """The events of a field that holds each of these values in turn."""
    for before, value in zip(("", *values), values, strict=False):
        letter = value[-1] if len(value) > len(before) else None
        key = {"key": letter or "Backspace", "code": f"Key{letter}", "target": "#f"}
        yield Event(1, "keydown", **key)
        yield Event(1, "input", "#f", data=letter, value=value)
        yield Event(1, "keyup", **key)


def test_an_address_cannot_be_pieced_together_from_its_keystrokes():
    text = "hi bo@de.fr ok"
    values = [text[:end] for end in range(1, len(text) + 1)]
    scrubber, events = Scrubber(), list(typing(*values[:5], "hi boq", *values[4:], "y", "y*", "y"))
    for event in events:
        scrubber.scrub([event])
    scrubber.scrub(events)
    assert (
        "".join(event.key for event in events if event.type == "keyup") == "hi ***Backspace@**.** okBackspace*Backspace"
    )
    assert "".join(event.data or "" for event in events) == "hi xx*@xx.xx ok*"
    assert [event.value for event in events if event.value][-4:] == ["hi xx@xx.xx ok", "y", "y*", "y"]


def test_keys_that_spell_a_secret_outside_any_field_are_masked():
    scrubber, events = Scrubber(), [Event(1, "keydown", key=key, code=key) for key in "wdswordfishw"]
    scrubber.learn(["swordfish"])
    scrubber.scrub(events)
    assert "".join(event.key for event in events) == "wd*********w"
    assert "".join(event.code for event in events) == "wdw"


FORM = """<form action="done.html"><input id="word" name="w" type="password"></form>
  <div id="show" style="height: 20px" onclick="word.type = 'text'; seen.pin = prompt('Your PIN?').length"></div>"""


def log_in(page):
    page.on("dialog", lambda dialog: dialog.accept("90210777"))
    page.type("#word", "open")
    page.click("#show")
    page.click("#word")
    page.keyboard.press("End")
    page.keyboard.insert_text(" sesame")
    page.keyboard.press("Enter")
    until(page, "seen.sent")
    page.reload()
    until(page, "seen.sent")


@pytest.mark.parametrize("keep", [False, True])
def test_a_password_is_masked_unless_the_config_keeps_it(game, keep):
    done = page("var seen = {sent: new URLSearchParams(location.search).get('w').length}")
    project = game(
        {"index.html": page("var seen = {}", FORM), "done.html": done}, "seen", f"keep_secrets = {keep}".lower()
    )
    played = record(project, log_in, rows=["chromium"])
    assert_matched(played.results)
    assert played.results[0].final_state == {"sent": 11}
    assert [part in played.trace_text for part in ("open", "sesame", "90210777", '"KeyP"')] == [keep] * 4


SWITCHES = """
var seen = {}, fields = {};
const made = (type) => Object.assign(document.createElement("input"), { type });
const shown = (field) => Object.assign(field, { type: "text" });
const add = (field, parent = document.body) => parent.appendChild(field);
fields.property = shown(add(made("password")));
(fields.attribute = add(made("password"))).setAttribute("type", "text");
(fields.removed = add(made("password"))).removeAttribute("type");
(fields.node = add(made("password"))).getAttributeNode("type").value = "text";
fields.parsed = shown(parsed);
fields.detached = add(shown(made("password")));
fields.cloned = add(shown(made("password")).cloneNode());
const root = host.attachShadow({ mode: "closed" });
root.innerHTML = "<input type=password>";
fields.shadow = shown(root.firstChild);
fields.framed = shown(add(made("password"), add(document.createElement("iframe")).contentDocument.body));
box.innerHTML = "<input id=same><input name=alike>";
[fields.id, fields.name] = box.children;
add(made("password")).replaceWith((fields.replaced = made("text")));
fields.copied = add(made("text"));
fields.property.oninput = () => (fields.copied.value = fields.property.value);
fields.mirrored = add(made("text"));
const unseen = add(made("password"));
fields.mirrored.oninput = () => (unseen.value = fields.mirrored.value);
fields.ordinary = add(made("text"));
const context = document.createElement("canvas").getContext("2d");
fields.parsed.oninput = () => context.measureText(fields.parsed.value);
onclick = () => Object.entries(fields).forEach(([name, field]) => (seen[name] = field.value));
"""
SWITCHED = """<input id=parsed type=password><p id=host></p>
  <p id=box><input id=same type=password><input name=alike type=password></p>"""


def test_a_field_that_has_ever_been_a_password_s_stays_secret(game):
    def play(page):
        for name in page.evaluate("Object.keys(fields)"):
            page.evaluate("name => fields[name].focus()", name)
            frames(page)
            page.keyboard.type("ok" if name == "ordinary" else "QZ")
        page.mouse.click(470, 5)

    played = record(game(page(SWITCHES, SWITCHED), "Object.values(seen).map(text => text.length)"), play)
    assert_matched(played.results)
    assert played.live == dict.fromkeys(played.live, "QZ") | {"copied": "QZQZ", "ordinary": "ok"}
    assert [line for line in played.trace_text.splitlines()[1:] if "Q" in line or "Z" in line] == []
    assert [event.value for event in played.trace.events if event.type == "input"][-2:] == ["o", "ok"]
    assert [event.key[-3:] for event in played.trace.events if event.type == "reading"] == ["c *", " **"]


LOGIN = """
var seen = {};
const KEY = "built-in-7f3a9c1e", context = document.createElement("canvas").getContext("2d");
const post = async (url, headers) => (await fetch(url, { method: "POST", headers })).json();
form.onsubmit = async (event) => {
  event.preventDefault();
  const { session_id, players } = await post(`/api/${KEY}/login`, { "X-Api-Key": KEY });
  const texts = [KEY, "help@one.test", mail.value, ...players.map(({ email }) => email)];
  seen.widths = texts.map((text) => context.measureText(text).width);
  seen.scores = [];
  for (const { email } of players) seen.scores.push(await post(`/api/${session_id + 0}/${encodeURIComponent(email)}`));
  seen.done = typeof session_id;
};
"""
SERVER = """
import random, flask
app = flask.Flask(__name__)
app.get("/index.html", endpoint="page")(lambda: PAGE)
answer = {"session_id": 736251409988, "help": "help@one.test"}
answer |= {"players": [{"email": "ili@one.test"}, {"email": "wow@two.test"}]}
app.post("/api/<key>/<who>")(lambda key, who: answer if who == "login" else [random.random()])
"""


def test_a_masked_login_replays_as_it_was_played(tmp_path, open_project):
    def play(page):
        page.type("#mail", "wow@two.test\n")
        until(page, "seen.done")

    html = page(LOGIN, "<form id=form><input id=mail type=email></form>")
    config = '[game]\nwsgi = "masked_login:app"\nentry = "index.html"\nstate = "seen"'
    write_files(tmp_path, {"masked_login.py": f"PAGE = {html!r}{SERVER}", "playwright.config": config})
    played = record(open_project(tmp_path), play)
    assert_matched(played.results)
    assert played.saw("done") == "number"
    assert len(set(played.saw("widths"))) == 4
    assert [
        part for part in ("7f3a9c1e", "736251409988", "wow", "ili@", "ili%", "KeyW") if part in played.trace_text
    ] == []
