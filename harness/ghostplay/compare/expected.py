"""What a run is held to: a golden, or another run."""

from array import array
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ghostplay.browsers.driver import Screen
from ghostplay.goldens.schema import Drawn, unpack_facts, unpack_json, unpack_words
from ghostplay.goldens.store import Goldens
from ghostplay.protocol.observation import PICTURE_SERIES, Checkpoint, Fact, Observation, PageError


@dataclass(frozen=True, kw_only=True)
class Expected:
    """An oracle whose part is missing is not asked."""

    is_golden: bool = False
    states: "array[int] | None" = None
    random_calls: "array[int] | None" = None
    has_state: bool = True
    """Without the config's `state`, the state digests stand for the count of random numbers alone."""
    drawings: "array[int] | None" = None
    calls: "array[int] | None" = None
    series: "Mapping[str, array[int]]" = field(default_factory=dict)
    assets: set[str] | None = None
    errors: list[PageError] | None = None
    exact: bool = False
    """Whether rejections are held to their frames."""
    facts: dict[str, list[Fact]] | None = None
    """By oracle. A golden lacks the oracles that are newer than it is."""
    screenshots: dict[int, bytes] = field(default_factory=dict)
    screenshot_frames: Sequence[int] = ()
    """The frames for which there should be a screenshot."""
    equal_pngs: Container[str] = ()
    checkpoints: Callable[[], dict[int, Checkpoint]] = dict
    """Only a failure pays for unpacking them."""

    @property
    def has_pictures(self) -> bool:
        return all(name in self.series for name in PICTURE_SERIES)

    @classmethod
    def from_run(cls, run: Observation) -> "Expected":
        return cls(
            states=run.states,
            random_calls=run.random_calls,
            has_state=run.has_state,
            drawings=run.drawings,
            calls=run.calls,
            series=run.digests,
            errors=run.errors,
            facts=run.facts,
            screenshots=run.screenshots,
            checkpoints=lambda: run.checkpoints,
        )

    @classmethod
    def from_play(cls, run: Observation, with_drawing: bool) -> "Expected":
        """What any engine must repeat of a run."""
        drawings = run.drawings if with_drawing else None
        return replace(cls.from_run(run), drawings=drawings, series={}, errors=None, facts=None, screenshots={})

    @classmethod
    def from_goldens(cls, goldens: Goldens, row: str, screen: Screen, fonts: str | None = None) -> "Expected":
        golden = goldens.golden
        look = golden.visual_for(row, screen, fonts)

        def checkpoints() -> dict[int, Checkpoint]:
            drawn = unpack_json(look.drawing.checkpoints, dict[int, Drawn]) if look.drawing else {}
            return {
                frame: Checkpoint(frame, state, (point := drawn.get(frame, Drawn([], ""))).calls, point.text)
                for frame, state in unpack_json(golden.checkpoints, dict[int, object]).items()
            }

        return cls(
            is_golden=True,
            series={name: unpack_words(packed) for name, packed in golden.series_for(row, screen, fonts).items()},
            assets=set(golden.assets) if any(entry.series for entry in golden.row_goldens(row)) else None,
            states=unpack_words(golden.states),
            random_calls=unpack_words(golden.random_calls),
            has_state=golden.state is not None,
            drawings=unpack_words(look.drawing.digests) if look.drawing else None,
            calls=unpack_words(look.drawing.counts) if look.drawing else None,
            errors=look.errors,
            exact=True,
            facts={oracle: unpack_facts(oracle, packed) for oracle, packed in look.facts.items()},
            screenshots={frame: goldens.images[name] for frame, name in look.screenshots.items()},
            screenshot_frames=golden.screenshot_frames,
            equal_pngs={twin for own in golden.row_goldens(row) for twin in own.equal_pngs},
            checkpoints=checkpoints,
        )

    def up_to(self, frame: int) -> "Expected":
        """For a replay that has got no further, and that may have heard its rejections late."""
        states, drawings = (digests and digests[:frame] for digests in (self.states, self.drawings))
        facts = self.facts and {
            oracle: [fact for fact in seen if fact.frame <= frame] for oracle, seen in self.facts.items()
        }
        series = {name: digests[:frame] for name, digests in self.series.items()}
        return replace(self, states=states, drawings=drawings, series=series, facts=facts, exact=False)
