"""`compat` on three engines. `benchmarks/compat.py` has more planted differences."""

import json
import tomllib
from pathlib import Path

import pytest

from ghostplay import BadInput, Project
from ghostplay.compat.result import compat_status
from ghostplay.protocol.options import Options
from sources.site import MADE
from support.projects import (
    add_to_config,
    agreed_state,
    assert_matched,
    ghostplay,
    make_trace,
    observe,
    page,
    save_trace,
    write_game,
)
from support.recorded_pages import frames

BODY = (
    '<canvas id="c" width="480" height="200"><p>No canvas</p></canvas><p style="font: 30px cursive">Lives '
    '<i style="font-variant: small-caps">and a long way</i></p><button>Menu</button>'
)
GAME = """const pen = c.getContext("2d"), audio = new AudioContext(), look = { words: "Press space", beeps: true };
const isFirefox = navigator.userAgent.includes("Firefox");
CHANGE
let frame = 0;
(function draw() {
  pen.fillStyle = "#246"; pen.fillRect(0, 0, 480, 200);
  pen.fillStyle = "#fff"; pen.textBaseline = "top"; pen.font = "bold 50px serif"; pen.fillText(look.words, 10, 10);
  pen.fillStyle = "#e55"; pen.beginPath(); pen.arc(100, 140, 30, 0, 7); pen.fill();
  if (frame === 33) look.flash?.();
  if (++frame === 20 && look.beeps) {
    const tone = audio.createOscillator(); tone.connect(audio.destination); tone.start();
  }
  requestAnimationFrame(draw);
})();"""


def written(change=""):
    return page(GAME.replace("CHANGE", change), BODY)


def compared(game, change="", config=""):
    project = game(written(change), config=config)
    save_trace(project, "play", make_trace(80))
    return {result.browser: result for result in project.compat()}


def test_fonts_and_smoothing_pass_and_a_row_with_another_screen_is_not_compared(game):
    rows = '[rows.chromium]\n[rows.firefox]\n[rows.webkit]\n[rows.small]\nengine = "chromium"\nviewport = [300, 300]'
    results = compared(game, config=rows).values()
    assert [result.outcome for result in results] == ["alike", "alike", "alike", "not compared"]
    assert compat_status(results) == 0


def test_a_filter_that_one_engine_lacks_is_seen_in_its_only_frame(game):
    flash = 'pen.filter = "invert(1)"; pen.fillRect(200, 100, 50, 50); pen.filter = "none";'
    # Firefox stands in for an engine that lacks it, whatever this machine's WebKit has.
    lacking = "if (isFirefox) delete CanvasRenderingContext2D.prototype.filter;"
    results = compared(game, f"{lacking} look.flash = () => {{ {flash} }};", "[rows.chromium]\n[rows.firefox]")
    (contrast,) = (odd := results["firefox"]).differences
    assert (contrast.kind, contrast.frame, contrast.box) == ("colour", 33, (200, 100, 50, 50))
    assert odd.causes[0] == "The game needs the canvas setting `filter`, which firefox lacks."
    assert [Path(path).is_file() for path in contrast.pictures.values()] == [True, True]


@pytest.mark.browser
def test_the_command_shows_other_words_and_silence_with_the_branch_behind_them(tmp_path):
    change = 'if (isFirefox) Object.assign(look, { words: "Tap <b>here", beeps: false });'
    write_game(tmp_path, written(change))
    with Project(tmp_path) as project:
        save_trace(project, "play", make_trace(80))
    done = ghostplay("compat", "--json", "out.json", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    assert 'Frame 10: It shows "Tap <b>here", and chromium shows "Press space".' in done.stdout
    assert "Frame 19: It is silent where chromium plays a sine tone." in done.stdout
    assert "since it reads navigator.userAgent" in done.stdout and "game/index.html:2" in done.stdout, done.stdout
    results = json.loads((tmp_path / "out.json").read_bytes())["results"]
    assert [result["outcome"] for result in results] == ["alike", "differs", "alike"]
    shown = (tmp_path / "ghostplay-results/compat.html").read_text(encoding="utf-8")
    assert shown.count("data:image/jpeg") == 2 and "Tap &lt;b&gt;here" in shown


def test_one_row_is_refused(game):
    with pytest.raises(BadInput, match="firefox alone is not enough"):
        game(written()).compat(rows=["firefox"])


def test_a_new_recording_keeps_the_goldens_of_the_rows_that_agree(game, open_project):
    project = game(written('if (isFirefox) look.flash = () => { look.words = "Oops"; };'), "look.words")
    results = project.record("play", lambda tab: frames(tab, 40))
    assert [(r.outcome, r.wrote_goldens) for r in results] == [
        ("matched", True),
        ("diverged", False),
        ("matched", True),
    ]
    assert [result.outcome for result in project.replay()] == ["matched", "diverged", "matched"]
    (table,) = (note[note.index("[[known]]") :] for note in results[1].notes if "[[known]]" in note)
    assert tomllib.loads(table)["known"][0]["row"] == "firefox"
    add_to_config(project.config.path.parent, table)
    assert_matched(open_project(project.config.path).replay())


def test_a_filter_without_effect_does_not_part_the_engines(game):
    idle = 'look.flash = () => { pen.filter = "blur(undefinedpx)"; pen.filter = "none"; };'
    project = game(written(idle))
    save_trace(project, "play", make_trace(40))
    assert_matched(project.update())


def test_a_proof_names_the_size_by_which_a_row_plays_differently(game):
    wider = 'if (isFirefox) c.style.width = "400px"; var width = c.clientWidth;'
    project = game(written(wider), "width", "[rows.chromium]\n[rows.firefox]")
    click = {"frame": 2, "type": "click", "target": "body/p", "x": 5, "y": 240, "box": [0, 234, 480, 35]}
    save_trace(project, "play", make_trace(5, [click]))
    assert [note for result in project.update() for note in result.notes if note.startswith("The game ")] == [
        "The game reads `canvas#c.clientWidth`, which is 400 on firefox and 480 on chromium.",
        "The game may branch on the browser, since it reads navigator.userAgent.",
    ]


def test_where_engines_break_lines_and_how_they_set_bullets_and_control_characters_passes(game):
    body = f"<ul style='width: 200px'>{'<li>Press P to pause/continue-again' * 8}</ul><h1>Start</h1>"
    body = f"<h1>\x90\x8d\x81 Left</h1>{body}"
    project = game(page("", body))
    save_trace(project, "play", make_trace(8))
    assert [result.outcome for result in project.compat()] == ["alike"] * 3


def test_the_fonts_of_svg_images_pass_and_are_back_in_the_next_replay(game):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" height="70"><text y="50" font-size="60">Island</text></svg>'
    script = f"""const svg = {json.dumps(svg)}, blob = new Blob([svg], {{ type: "image/svg+xml" }});
      const data = [`,${{encodeURIComponent(svg)}}`, `;base64,${{btoa(svg)}}`].map((end) => "data:image/svg+xml" + end);
      for (const src of [...data, URL.createObjectURL(blob)])
        document.body.append(Object.assign(new Image(), {{ src }}));"""
    project = game({"index.html": page(script, '<style>img { display: block }</style><img src="a.svg">'), "a.svg": svg})
    save_trace(project, "play", make_trace(2))
    assert_matched(project.update())
    assert [result.outcome for result in project.compat()] == ["alike"] * 3
    assert_matched(project.replay())


def test_a_font_that_the_game_reads_back_does_not_part_the_engines(game):
    script = """const pen = c.getContext("2d"), fonts = [];
      pen.font = `bold 12px "Fixedsys", Lucida Console, "8bit", serif`;
      fonts.push(pen.font = pen.font);"""
    project = game(page(script, BODY), "fonts")
    assert agreed_state(project, make_trace(1)) == ['bold 12px Fixedsys, "Lucida Console", "8bit", serif']


def test_the_sizes_of_images_are_told_apart_by_their_files(game):
    files = {f"{side}.svg": f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="5"/>' for side in (9, 32)}
    script = "onload = () => [...document.images].map((image) => image.naturalWidth)"
    project = game(files | {"index.html": page(script, '<img src="9.svg"><img src="32.svg">')})
    (run,) = observe(project, make_trace(1), Options(compat=True), rows=["chromium"]).values()
    assert dict(run.sizes).items() >= {("img[/9.svg].naturalWidth", 9), ("img[/32.svg].naturalWidth", 32)}


def test_a_sound_that_one_engine_cannot_decode_replays_everywhere_and_is_named_as_silent(game):
    script = """const audio = new AudioContext();
      fetch("hit.wav").then((answer) => answer.arrayBuffer()).then((bytes) => audio.decodeAudioData(bytes))
        .then((buffer) => {
          const source = new AudioBufferSourceNode(audio, { buffer });
          source.connect(audio.destination); source.start();
        });"""
    project = game({"index.html": page(script), "hit.wav": MADE["half.wav"][1] + bytes(2)})
    with project.author("play", rows=["chromium"]) as play:
        play.run(20)
    runs = observe(project, project.recording("play").trace)
    assert runs["webkit"].facts["sound"] == runs["chromium"].facts["sound"] != []
    (result,) = (result for result in project.compat() if result.outcome == "differs")
    assert (result.browser, [seen.kind for seen in result.differences]) == ("webkit", ["silent"])
    assert "a codec" in result.causes[0]


def test_what_differs_only_in_the_plain_font_passes(game):
    script = """const isPlain = getComputedStyle(box).fontFamily.includes("Mono");
      if (isPlain && navigator.userAgent.includes("Firefox")) box.style.marginLeft = "90px";"""
    project = game(page(script, '<div id="box" style="width: 40px; height: 40px; background: red"></div>'))
    save_trace(project, "play", make_trace(2))
    assert [result.outcome for result in project.compat()] == ["alike"] * 3
