"""Each release's recordings go on matching, on that release's games. Never make an archive here anew.

An archive is `git archive COMMIT web/merge_island recordings playwright.config | xz`. 0.1.0 is commit 1e938ee.
"""

import json
import shutil
from pathlib import Path

import pytest

from support.projects import ghostplay, snapshot


@pytest.mark.browser
@pytest.mark.parametrize("archive", sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name)
def test_its_recordings_match_without_an_update(tmp_path, archive):
    shutil.unpack_archive(archive, tmp_path, filter="data")
    game = (tmp_path / "web/merge_island").rename(tmp_path / "merge_island")
    before = snapshot(tmp_path / "recordings")
    done = ghostplay("replay", "--json", "out.json", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    results = json.loads((tmp_path / "out.json").read_bytes())["results"]
    assert [result["outcome"] for result in results] == ["matched"] * 27
    assert all(str(game) in result["game"] for result in results)
    assert str(game) in done.stdout
    assert snapshot(tmp_path / "recordings") == before
