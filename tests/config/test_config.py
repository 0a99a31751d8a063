import pytest

from ghostplay import BadInput
from ghostplay.config.checks import TextGoal
from ghostplay.config.file import load_config
from support.projects import assert_matched, make_trace, observe, page, save_trace

GAME = '[game]\ndir = "dist"\n'


def load(folder, text):
    (folder / "playwright.config").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_config(folder)


def test_two_lines_are_a_whole_config_with_paths_beside_it(tmp_path):
    config = load(tmp_path, GAME)
    assert {name: row.engine for name, row in config.rows.items()} == {n: n for n in ["chromium", "firefox", "webkit"]}
    assert (config.game.dir, config.paths.recordings) == (tmp_path / "dist", tmp_path / "recordings")
    (tmp_path / "deep/er").mkdir(parents=True)
    assert load_config(tmp_path / "deep/er") == config


def test_crlf_a_bom_and_blank_lines_read_like_a_clean_file(tmp_path):
    text = f'{GAME}state = """({{\n岛}})"""\n[rows."我 的"]\nengine = "webkit"\n'
    assert load(tmp_path, "\ufeff\r\n\r\n" + text.replace("\n", "\r\n") + "\r\n") == load(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("", 1, "empty.*ghostplay init"),
        (f'{GAME}state = "({{sco', 3, "Mend the TOML"),
        ("[game]\n", 1, "exactly one of `dir`"),
        ("# only a comment\n", 1, "`game`"),
        (f"{GAME}<<<<<<< HEAD\nfps = 30\n=======\nfps = 60\n>>>>>>> main\n", 3, "conflict markers.*Keep one side"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\n", 1, "git lfs pull"),
        (f"{GAME}\n[telepathy]\non = true\n", 4, "unknown key `telepathy`.*upgrade"),
        (f"{GAME}veiwport = [1, 2]\n", 3, "Did you mean `viewport`"),
        (f"{GAME}[rows.webkit]\nscale = 2\n[rows.firefox]\nscale = 'big'\n", 6, "Expected `float.*rows.firefox.scale"),
        (f"{GAME}[rows.webkit]\n[rows.phone]\nscale = 2\n", 4, "`engine`.*rows.phone"),
        (f"{GAME}[rows.a]\nengine = 'safari'\n", 4, "'safari'.*chromium, firefox, webkit"),
        (f"{GAME}[rows.a]\ndevice = 'Pixle 7'\n", 4, "Did you mean `Pixel 7`"),
        (f"{GAME}[[known]]\nrow = 'a'\nreason = 'b'\n[[known]]\nrow = 'a'\n", 6, "`reason`"),
        (f"{GAME}[compare]\nmasks = [[0, 0, -4, 4]]\n", 4, ">= 1"),
        (f"{GAME}[compare]\ngoals = ['won']\n", 4, r"unknown key `goals`.*put it in \[recordings.NAME]"),
        (f"{GAME}[recordings.a]\n[recordings.b]\ngoals = [{{ text = ' ' }}]\n", 5, "not blank in `recordings.b.goals"),
        (f"{GAME}[recordings.a]\ngoals = [{{ txt = 'Won' }}]\n", 4, "Did you mean `text`"),
        (f"{GAME}[recordings.a]\ntags = 'smoke'\n", 4, "Expected `array`.*recordings.a.tags"),
        (f"{GAME}viewport = [8000, 8000]\n", 1, "past the limit of 40,000,000 pixels"),
        (GAME.encode() + "state = '岛'".encode("gbk"), 3, "Save it as UTF-8"),
    ],
)
def test_a_bad_config_is_refused_with_file_line_and_hint(tmp_path, text, line, told):
    with pytest.raises(BadInput, match=f"playwright.config, line {line}: .*{told}") as refusal:
        load(tmp_path, text)
    assert refusal.value.exit_status == 2


def test_a_recordings_table_starts_from_compare(tmp_path):
    config = load(tmp_path, f"{GAME}[compare]\ntolerance = 9\n[recordings.boss]\nmasks = [[1, 2, 3, 4]]\n")
    assert (config.compare_for("boss").tolerance, config.compare_for("boss").masks) == (9, [(1, 2, 3, 4)])
    assert (config.compare_for("other").tolerance, config.compare_for("other").masks) == (9, [])


def test_a_goal_is_an_expression_or_a_text(tmp_path):
    config = load(tmp_path, f"{GAME}[recordings.boss]\ngoals = ['boss.dead', {{ text = 'You win' }}]\n")
    assert (config.goals_for("boss"), config.goals_for("other")) == (["boss.dead", TextGoal("You win")], [])


def test_a_mask_hides_a_change_from_its_recording_alone(game):
    project = game(page("", "<p>text</p>"), config="[rows.chromium]\n[recordings.masked]\nmasks = [[9, 9, 5, 5]]")
    for name in ["masked", "plain"]:
        save_trace(project, name, make_trace(1))
    assert_matched(project.update())
    dot = '<i style="position: absolute; left: 9px; top: 9px; width: 5px; height: 5px; background: red"></i>'
    (project.config.game.dir / "index.html").write_text(page("", f"<p>text</p>{dot}"))
    assert [result.outcome for result in project.replay()] == ["matched", "diverged"]


def test_a_trace_past_the_image_limit_is_refused_before_it_opens(game):
    project = game(page(""), config="[rows.chromium]")
    save_trace(project, "huge", make_trace(1, viewport=(8000, 8000), scale=4))
    (result,) = project.update()
    assert result.outcome == "error"
    assert "32000×32000 is past the limit" in result.message


def test_rows_set_the_device_scale_locale_and_display_rate(game):
    rows = "[rows.phone]\ndevice = 'Pixel 7'\nscale = 2\n"
    rows += "[rows.fast]\nengine = 'chromium'\nlocale = 'de-DE'\ndisplay_rate = 120"
    seen = "[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, /Android/.test(navigator.userAgent), "
    seen += "1.5.toLocaleString(), paints]"
    project = game(page("let paints = 0; (function f() { requestAnimationFrame(() => f(paints++)) })()"), seen, rows)
    assert project.config.rows["phone"].engine == "chromium"
    assert {row: run.final_state for row, run in observe(project, make_trace(10)).items()} == {
        "phone": [412, 2, True, True, "1.5", 10],
        "fast": [480, 1, False, False, "1,5", 20],
    }
