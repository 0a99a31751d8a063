import av
import pytest

from ghostplay import BadInput
from support.projects import make_trace, page, save_trace, write_files

GAME = "onkeydown = () => { document.body.style.background = 'COLOUR' }"
EVENTS = [
    {"frame": 4, "type": "pointerdown", "x": 100, "y": 100, "buttons": 1},
    {"frame": 4, "type": "pointerup", "x": 100, "y": 100},
    {"frame": 9, "type": "keydown", "key": "a", "code": "KeyA"},
]


@pytest.fixture(scope="module")
def project(shared_game):
    project = shared_game(page(GAME.replace("COLOUR", "#00f")))
    save_trace(project, "play", make_trace(12, EVENTS, viewport=(301, 201)))
    return project


def pictures_in(path):
    with av.open(path) as container:
        return [frame.to_image() for frame in container.decode(video=0)]


def near(colour):
    return pytest.approx(colour, abs=40)


@pytest.mark.parametrize(("suffix", "row"), [(".mp4", "chromium"), (".webm", "firefox"), (".GIF", "webkit")])
def test_it_shows_the_game_and_a_press_that_fell_between_two_pictures(project, tmp_path, suffix, row):
    project.video("play", path := tmp_path / f"play{suffix}", row)
    pictures = pictures_in(path)
    assert len(pictures) == 7 and pictures[0].size == (302, 226)
    assert [picture.getpixel((100, 100)) for picture in pictures[1:4]] == [
        near((255,) * 3),
        near((255, 45, 111)),
        near((255,) * 3),
    ]
    assert pictures[-1].getpixel((20, 20)) == near((0, 0, 255))


def test_a_range_of_an_old_build_beside_the_new(project, tmp_path):
    write_files(tmp_path, {"old/index.html": page(GAME.replace("COLOUR", "#0f0"))})
    project.video("play", tmp_path / "both.mp4", from_frame=9, to_frame=11, against=tmp_path / "old")
    first, _ = pictures_in(tmp_path / "both.mp4")
    assert [first.getpixel((x, 20)) for x in (20, 400)] == [near((0, 255, 0)), near((0, 0, 255))]


@pytest.mark.parametrize(("name", "to", "words"), [("a.avi", 5, "must end in one of"), ("a.mp4", 13, "frames 1 to 12")])
def test_bad_usage_writes_nothing(project, tmp_path, name, to, words):
    with pytest.raises(BadInput, match=words):
        project.video("play", tmp_path / name, to_frame=to)
    assert list(tmp_path.iterdir()) == []
