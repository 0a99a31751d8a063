"""The pictures that one cell leaves in the results folder."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ghostplay import files
from ghostplay.compare.difference import Difference
from ghostplay.compare.result import Pictures, Shot
from ghostplay.goldens.images import thumbnail

_FILM_LENGTH = 8


@dataclass(frozen=True)
class Artifacts:
    folder: Path

    def clear(self) -> None:
        """Images from an earlier failure would mislead. The folder stays, since another run may be writing there."""
        with suppress(OSError):
            for path in self.folder.glob("f*-*"):
                path.unlink(missing_ok=True)

    def keep_pictures(self, differences: Iterable[Difference]) -> list[Pictures]:
        kept: dict[int, Pictures] = {}
        for difference in differences:
            if (mismatch := difference.mismatch) and difference.frame not in kept:
                images = {"expected": mismatch.expected, "actual": mismatch.actual, "diff": mismatch.diff()}
                paths = [self._keep(f"frame-{difference.frame}-{kind}.png", png) for kind, png in images.items()]
                kept[difference.frame] = Pictures(difference.frame, *paths)
        return [kept[frame] for frame in sorted(kept)]

    def keep_film(self, screenshots: Mapping[int, bytes], bad_frame: int) -> list[Shot]:
        nearest = sorted(sorted(screenshots, key=lambda frame: abs(frame - bad_frame))[:_FILM_LENGTH])
        return [Shot(frame, self._keep(f"film-{frame}.jpg", thumbnail(screenshots[frame]))) for frame in nearest]

    def _keep(self, name: str, image: bytes) -> str:
        files.replace(self.folder / name, image)
        return str(self.folder / name)
