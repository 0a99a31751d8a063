"""The sound oracle fails when a player would hear something else, and only then."""

import base64
import io
import json
import wave

import pytest

from ghostplay.compare.difference import Rules
from ghostplay.compare.expected import Expected
from ghostplay.compare.oracles import sound
from ghostplay.config.schema import Compare
from ghostplay.protocol.observation import Fact, Observation
from support.projects import ENGINES, make_trace, observe, page


def wav(level):
    """A tenth of a second, which is six frames."""
    with wave.open(out := io.BytesIO(), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes([128 + level, 128 - level]) * 400)
    return out.getvalue()


def tagged(file):
    body = file[8:] + b"LIST\x04\0\0\0INFO"
    return b"RIFF" + len(body).to_bytes(4, "little") + body


FILES = {
    "tagged.wav": tagged(wav(50)),
    "hit.wav": wav(50),
    "renamed.wav": wav(50),
    "miss.wav": wav(90),
    "sfx/boom.wav": wav(20),
}
FIRST, SPAN = 10, 16
# Each snippet has SPAN frames to itself. What it leaves playing is stopped in the last of them.
SCRIPT = """
const ctx = new AudioContext(), out = ctx.destination, buffers = {}, later = new Map(), playing = [];
var frame = 0, blob;
for (const name of ["hit", "miss"])
  fetch(name + ".wav").then((r) => r.arrayBuffer()).then((b) => ctx.decodeAudioData(b)).then((b) => buffers[name] = b);
const xhr = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
xhr.onload = () => ctx.decodeAudioData(xhr.response, (b) => buffers.boom = b);
xhr.open("GET", "sfx/boom.wav"); xhr.send();
fetch("miss.wav").then((r) => r.blob()).then((b) => blob = b);
const after = (frames, act) => later.set(frame + frames, act), now = () => ctx.currentTime;
const gain = (gain) => new GainNode(ctx, { gain });
const wire = (...nodes) => (nodes.reduce((from, to) => from.connect(to)), nodes[0]);
const begin = (node, ...args) => (node.start(...args), playing.push(() => node.stop()), node);
const source = (name, settings) => new AudioBufferSourceNode(ctx, { buffer: buffers[name] ?? name, ...settings });
const play = (name, settings, ...nodes) => begin(wire(source(name, settings), ...nodes, out));
const tone = (settings, ...nodes) => begin(wire(new OscillatorNode(ctx, settings), ...nodes, out));
const made = (size, to) => { const b = ctx.createBuffer(1, size, 8000); b.getChannelData(0).fill(to); return b };
const fade = (to, seconds) => { const g = gain(1); g.gain.linearRampToValueAtTime(to, now() + seconds); return g };
const click = (top) => {
  const g = gain(0);
  g.gain.linearRampToValueAtTime(top, now() + 0.004).linearRampToValueAtTime(0, now() + 0.01);
  return g;
};
function audio(url, settings) {
  const element = Object.assign(new Audio(url), settings);
  element.play(); playing.push(() => element.pause());
  return element;
}
(function tick() {
  later.get(frame)?.();
  const at = (frame - FIRST) / SPAN;
  if ((frame - FIRST + 1) % SPAN === 0) for (const stop of playing.splice(0)) stop();
  if (SNIPPETS[at]) eval(`{ ${SNIPPETS[at]} }`);
  requestAnimationFrame(() => tick(frame++));
})();
"""
HIT, LOOP, ELEMENT = "play('hit')", "play('hit', {loop: true})", "audio('hit.wav')"
DATA_URL = f"data:audio/wav;base64,{base64.b64encode(FILES['hit.wav']).decode()}"
ROUTED = "wire(ctx.createMediaElementSource(audio('hit.wav')), {})"
# Before, after, the first difference, and how many frames after the snippet it comes.
CASES = [
    (HIT, "", "hit.wav no longer plays", 0),
    ("", "play('boom')", "sfx/boom.wav now plays", 0),
    (HIT, "play('miss')", "hit.wav -> miss.wav", 0),
    (HIT, f"{HIT}; {HIT}", "hit.wav now plays", 0),
    ("play('hit', {}, gain(0.5))", HIT, "hit.wav: volume 0.5 -> 1", 0),
    (HIT, "play('hit', {detune: 1200})", "hit.wav: rate 1 -> 2", 0),
    (HIT, "begin(wire(source('hit'), out), 0, 0.05)", "hit.wav: position 0 -> 0.05", 0),
    (HIT, "begin(wire(source('hit'), out), 0, 0, 0.04)", "hit.wav now stops", 3),
    ("", "begin(wire(source('hit'), out), now() + 0.05)", "hit.wav now plays", 3),
    (f"{HIT}.stop(now() + 0.05)", HIT, "hit.wav no longer stops", 3),
    (HIT, LOOP, "hit.wav: loop 0 -> 0 s to the end", 7),
    (HIT, f"const s = {HIT}; after(2, () => s.disconnect())", "hit.wav now stops", 2),
    (HIT, f"{HIT}; after(2, () => ctx.suspend()); after(4, () => ctx.resume())", "hit.wav now stops", 2),
    (HIT, "const g = gain(1); play('hit', {}, g); after(2, () => g.gain.value = 0.2)", "hit.wav: volume 1 -> 0.2", 2),
    (
        "tone(); tone({frequency: 880})",
        "tone().frequency.setValueAtTime(880, now() + 0.05); tone({frequency: 880})",
        "a sine tone: frequency 440 -> 880",
        3,
    ),
    ("tone({}, fade(0, 0.1))", "tone({}, fade(0, 0.2))", "a sine tone: volume 0.833 -> 0.917", 1),
    ("tone({}, click(0.5))", "tone({}, click(1))", "a sine tone: volume 0.5 -> 1", 0),
    ("tone()", "tone({type: 'square'})", "a sine tone -> a square tone", 0),
    ("tone()", "tone().frequency.setValueAtTime(880, now() + 0.05)", "a sine tone: frequency 440 -> 880", 3),
    ("tone()", "begin(wire(new OscillatorNode(ctx), gain(9), tone().detune))", "a sine tone now plays", 0),
    (HIT, "play('hit', {}, new StereoPannerNode(ctx, {pan: -1}))", "hit.wav: pan 0 -> -1", 0),
    (HIT, "play('hit', {}, new PannerNode(ctx, {positionX: 2}))", "hit.wav: volume 1 -> 0.5, pan 0 -> 1", 0),
    (HIT, "play('hit', {}, new BiquadFilterNode(ctx, {Q: 0}))", "hit.wav: lowpass frequency 0 -> 350", 0),
    ("play(made(800, 0.5))", "play(made(800, 0.6))", "a generated sound of 0.1 s sounds different", 0),
    (ELEMENT, "", "hit.wav no longer plays", 0),
    (ELEMENT, "audio('hit.wav', {volume: 0.5, playbackRate: 2})", "hit.wav: volume 1 -> 0.5, rate 1 -> 2", 0),
    (ELEMENT, f"const a = {ELEMENT}; after(2, () => a.pause())", "hit.wav now stops", 2),
    (ELEMENT, f"const a = {ELEMENT}; after(2, () => a.muted = true)", "hit.wav now stops", 2),
    (ELEMENT, f"const a = {ELEMENT}; after(3, () => a.currentTime = 0)", "hit.wav now plays", 3),
    (ELEMENT, "audio(URL.createObjectURL(blob))", "hit.wav -> miss.wav", 0),
    (ELEMENT, ROUTED.format("gain(0.5), out"), "hit.wav: volume 1 -> 0.5", 0),
    (ELEMENT, "audio('renamed.wav')", None, 0),
    (ELEMENT, "audio('tagged.wav')", None, 0),
    (ELEMENT, f"audio('{DATA_URL}')", None, 0),
    (ELEMENT, HIT, None, 0),
    (HIT, "play('hit', {}, gain(1), ctx.createStereoPanner(), ctx.createPanner())", None, 0),
    (HIT, "begin(wire(source('hit'), out), 0, 0, buffers.hit.duration)", None, 0),
    ("play('hit', {}, gain(0.03))", "play('hit', {}, gain(0.1), gain(0.3))", None, 0),
    (f"{HIT}; play('miss')", f"play('miss'); {HIT}", None, 0),
    ("", f"begin(source('hit')); play('hit', {{}}, gain(0)); {HIT}.stop()", None, 0),
    ("", "play(made(1, 1)); play(made(800, 0))", None, 0),
    ("", f"audio('hit.wav', {{muted: true}}); {ROUTED.format('gain(1)')}", None, 0),
    ("", "const c = new OfflineAudioContext(1, 800, 8000); wire(c.createOscillator(), c.destination).start()", None, 0),
]
SNIPPETS = list(dict.fromkeys(snippet for case in CASES for snippet in case[:2]))


def found(old, new, ignore=()):
    expected, run = Expected(facts={"sound": old}), Observation(facts={"sound": new})
    return [(d.message, d.frame) for d in sound.differences(expected, run, Rules(Compare(ignore=list(ignore))))]


@pytest.fixture(scope="module")
def heard(shared_game):
    script = f"const SNIPPETS = {json.dumps(SNIPPETS)}, FIRST = {FIRST}, SPAN = {SPAN}; {SCRIPT}"
    runs = observe(shared_game({"index.html": page(script)} | FILES), make_trace(FIRST + SPAN * len(SNIPPETS)))
    assert [run.errors for run in runs.values()] == [[]] * len(runs)
    return {row: run.facts["sound"] for row, run in runs.items()}


def test_engines_hear_the_same(heard):
    for engine in ENGINES:
        assert heard[engine] == heard["chromium"], engine


def test_a_change_is_told_exactly_when_it_can_be_heard(heard):
    def facts(snippet):
        first = FIRST + SPAN * SNIPPETS.index(snippet)
        own = (fact for fact in heard["chromium"] if first <= fact.frame < first + SPAN)
        return [Fact("sound", fact.frame - first, fact.subject, fact.value) for fact in own]

    told = {(old, new): found(facts(old), facts(new))[:1] for old, new, *_ in CASES}
    right = {(old, new): [(message, frame)] if message else [] for old, new, message, frame in CASES}
    assert {case: first for case, first in told.items() if first != right[case]} == {}


def start(name, content):
    return [Fact("sound", 3, name, json.dumps(["start", content, 0, {"volume": 1}]))]


def test_other_content_under_the_same_name_differs():
    assert found(start("hit.wav", "a"), start("hit.wav", "b")) == [("hit.wav sounds different", 3)]


@pytest.mark.parametrize("pattern", ["hit.wav", "sfx/*", "/sfx/hit.wav"])
def test_an_ignored_sound_is_left_out(pattern):
    assert found(start("sfx/hit.wav", "a") + start("b.wav", "b"), [], [pattern]) == [("b.wav no longer plays", 3)]


def test_an_older_golden_is_not_held_to_sound():
    run = Observation(facts={"sound": start("hit.wav", "a")})
    assert list(sound.differences(Expected(facts={}), run, Rules(Compare()))) == []
