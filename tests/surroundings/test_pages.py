"""Pages as people write them: in other encodings, without a head, and under a policy of their own."""

import base64
import hashlib

import pytest

from support.projects import agreed_state, make_trace, page

TELL = "<script>parent.seen[location.pathname.slice(1, -5)] = [%s, document.compatMode, Date.now()]</script>"
ENCODED = {
    "sjis": ('<!doctype html><meta charset="shift_jis">' + TELL % '"表ソ"').encode("shift_jis"),
    "gbk": ('<html><meta http-equiv="Content-Type" content="text/html; charset=gbk">' + TELL % '"合并"').encode("gbk"),
    "latin": ('<!DOCTYPE html>\r\n<!-- <meta charset="utf-8"> --><meta charset=latin1>' + TELL % '"é"').encode(
        "latin-1"
    ),
    "wide": ("<!doctype html>" + TELL % '"é合"').encode("utf-16"),
    "marked": ("<!doctype html>" + TELL % '"é合"').encode("utf-8-sig"),
    "headless": TELL % "document.scripts.length",
    "header": "<!doctype html><header title='a>b'>Top</header>" + TELL % "document.body.firstChild.title",
}


@pytest.fixture
def now():
    return int(make_trace().header.start.timestamp() * 1000)


def test_a_page_keeps_its_encoding_and_its_mode(game, now):
    frames = "".join(f'<iframe src="{name}.html"></iframe>' for name in ENCODED)
    index = ('<meta charset="koi8-r"><script>var seen = {top: "игра"}</script>' + frames).encode("koi8-r")
    project = game({"index.html": index} | {f"{name}.html": text for name, text in ENCODED.items()}, "seen")
    assert agreed_state(project, make_trace(2)) == {
        "top": "игра",
        "sjis": ["表ソ", "CSS1Compat", now],
        "gbk": ["合并", "BackCompat", now],
        "latin": ["é", "CSS1Compat", now],
        "wide": ["é合", "CSS1Compat", now],
        "marked": ["é合", "CSS1Compat", now],
        "headless": [1, "BackCompat", now],
        "header": ["a>b", "CSS1Compat", now],
    }


def test_a_page_keeps_its_own_policy(game):
    allowed = """
      var seen = {ran: "hashed"};
      onkeydown = (event) => event.isTrusted && location.reload();
      try { eval("seen.ran = 'eval'") } catch (error) { seen.eval = error.name }
      fetch("index.html").catch((error) => { seen.fetch = error.name });"""
    digest = base64.b64encode(hashlib.sha256(allowed.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; upgrade-insecure-requests"
    markup = f"""<!doctype html><meta http-equiv="Content-Security-Policy" content="{policy}">
      <script>{allowed}</script><script>seen.ran = "inline"</script>"""
    assert agreed_state(game(markup, "seen"), make_trace(3)) == {
        "ran": "hashed",
        "eval": "EvalError",
        "fetch": "TypeError",
    }


def test_what_only_looks_like_navigation_works_as_it_did(game):
    script = r"""
      const hero = {location: {href: "cave", reload: () => "ammo", replace: (a) => a},
        isTrusted: "ally", import(x) { return x }};
      const { location: place } = hero;
      function rename(location) { return location.replace("a", "o") }
      function shim(window) { window.location = "start"; return window }
      hero.location.href = "town";
      var seen = [hero.location.reload(), place.href, hero.isTrusted, hero.import(1), rename("cat"), shim({}),
        "call location.reload() or import(x)".length, `${"e.isTrusted"} location.href = ${1 / 2}`, /import(s)?/.source,
        new Event("made").isTrusted, Object.keys(hero).length];"""
    assert agreed_state(game(page(script), "seen"), make_trace(2)) == [
        *["ammo", "town", "ally", 1, "cot", {"location": "start"}],
        *[35, "e.isTrusted location.href = 0.5", "import(s)?", False, 3],
    ]
