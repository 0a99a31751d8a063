"""`record` in a real window. Its proof holds each row to the live run's digests, so `matched` says that they agree."""

import _thread
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from support.desktop import SKETCH, STOP_RED, Person, await_frames
from support.processes import TIMEOUT, eventually
from support.projects import ENGINES, assert_matched, write_files

pytestmark = pytest.mark.usefixtures("desktop")
ISLAND = '[game]\nwsgi = "merge_island:create_app"\nstate = "game.state()"\nviewport = [800, 600]\n'


def record_person(project, play, **settings):
    path = project.config.paths.recordings / "played" / "trace.jsonl"
    person, saved = Person(path), threading.Event()

    def sit_and_play():
        try:
            person.sit_down()
            play(person, path)
            assert saved.wait(TIMEOUT)
        except BaseException:
            # A person's recording has no timeout.
            _thread.interrupt_main()
            raise

    with ThreadPoolExecutor() as pool:
        played = pool.submit(sit_and_play)
        try:
            results = project.record("played", on_saved=lambda _: saved.set(), **settings)
        finally:
            played.result()
    return results, person, path


def test_merge_island_replays_as_it_was_played(tmp_path, open_project):
    write_files(tmp_path, {"playwright.config": ISLAND})

    def play(person, path):
        person.drag((348, 186), (246, 186))
        person.press("Screenshot")
        person.drag((552, 186), (450, 186))
        person.do("key", "F8")
        person.drag((450, 186), (246, 186))
        await_frames(path, 5)
        person.press("Stop")

    results, person, path = record_person(open_project(tmp_path), play)
    assert_matched(results)
    assert [result.browser for result in results] == ENGINES
    assert len({result.state_digest for result in results}) == 1
    # Which slots are empty depends on how long the play took, as new tiles wash up.
    assert (results[0].final_state["board"][0], results[0].final_state["merges"]) == (3, 3)
    assert len(person.events("screenshot")) == 2
    assert len(person.events("pointerdown")) == len(person.events("pointerup")) == 1 + 3
    assert not any(word in path.read_text() for word in ("ghostplay", "F8", "F9"))
    goldens = [Image.open(io.BytesIO(file.read_bytes())).convert("RGB") for file in path.parent.glob("*.png")]
    assert goldens
    assert all(STOP_RED not in {colour for _, colour in image.getcolors(1 << 20)} for image in goldens)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_person_answers_a_dialog_and_closes_the_window(game, engine):
    def play(person, path):
        before = person.button("Stop")
        person.press("Move")
        assert eventually(lambda: person.button("Stop")[1] > before[1] + 200)
        # A drag that ends on a button is the game's.
        person.drag((100, 100), person.button("Stop"))
        person.move(100, 100)
        person.do("keydown", "a")
        person.do("keyup", "a")
        person.answer_yes(lambda: person.do("key", "c"))
        await_frames(path, 5)
        person.do("key", "ctrl+w")

    notes = []
    results, _, _ = record_person(game(SKETCH, "state"), play, on=engine, on_note=notes.append)
    assert [note for note in notes if "was cut" in note] == []
    assert_matched(results)
    state = results[0].final_state
    assert state["answer"] is True
    assert state["heard"][:10] == [*["pointerdown", "pointerup", "click"] * 2, "a", "a", "c", "c"]
