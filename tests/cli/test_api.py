import unicodedata

import pytest

from ghostplay import BadInput
from ghostplay.replay.recordings import new_recording
from support.projects import assert_matched
from support.suites import NAMES


def test_one_name_may_stand_for_a_list(original, open_project):
    heard = []
    results = open_project(original).replay("第二关", "chromium", on_result=heard.append)
    assert_matched(results)
    assert heard == results and [result.final_state for result in results] == [{"score": 2}]


@pytest.mark.parametrize(("row", "size"), [("chromium", (480, 320)), ("big 屏", (960, 640))])
def test_a_recording_can_be_stepped_through(original, open_project, row, size):
    with open_project(original).play("第二关", row) as game:
        assert (game.run_to(4).state, game.pixel(0, 0)) == ({"score": 0}, (0, 0, 255))
        assert (game.run_to(5).state, game.pixel(18, 90), game.pixel(22, 90)) == (
            {"score": 1},
            (255, 0, 0),
            (0, 0, 255),
        )
        assert game.image().size == size
        assert game.run_to().evaluate("score * 10") == 20
        with pytest.raises(BadInput, match="outside the page of 480×320"):
            game.pixel(480, 0)
        with pytest.raises(BadInput, match="cannot go back"):
            game.run_to(3)


def test_a_name_is_found_however_its_accents_are_spelt(folder, open_project):
    (folder / "recordings/build").rename(folder / "recordings" / unicodedata.normalize("NFD", "café"))
    assert [recording.trace.frames for recording in open_project(folder).recordings("café")] == [10]


def test_stray_files_are_no_recordings(folder, open_project):
    (folder / "recordings/notes.txt").touch()
    (folder / "recordings/empty").mkdir()
    (folder / "recordings/build").rename(folder / "recordings/.build")
    assert [recording.name for recording in open_project(folder).recordings()] == NAMES[1:]


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden", "-x", "what?", "end.", "NUL", "aux.1", "长" * 70])
def test_a_name_that_some_file_system_refuses_is_refused(original, open_project, name):
    with pytest.raises(BadInput, match="cannot name a recording"):
        new_recording(open_project(original).config, name)
