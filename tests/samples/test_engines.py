"""Games on Phaser, PixiJS, three.js and Matter.js record, and match on three engines."""

import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from support.projects import assert_matched

SAMPLES = Path(__file__).parent


@pytest.fixture(scope="module")
def built():
    subprocess.run(["node", SAMPLES / "build.mjs"], check=True)


@pytest.mark.parametrize("name", ["phaser", "pixi", "three", "matter"])
def test_records_and_matches(built, open_project, tmp_path, monkeypatch, name):
    monkeypatch.setenv("PLAY_SECONDS", "1.5")
    shutil.copytree(SAMPLES / name, tmp_path, dirs_exist_ok=True)
    project = open_project(tmp_path)
    assert_matched(project.record("play", runpy.run_path(tmp_path / "play.py")["play"]))
    results = project.replay()
    assert_matched(results)
    assert len({result.state_digest for result in results}) == 1
    assert [result.errors for result in results] == [[]] * 3
    with project.play("play") as playback:
        # On a busy machine the play has few frames.
        assert playback.run_to(min(20, playback.frames // 2)).state != results[0].final_state
