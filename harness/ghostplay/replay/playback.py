"""A replay that is open in a browser, and moves forward when told to."""

from typing import Any

from PIL.Image import Image

from ghostplay.browsers.driver import Driver
from ghostplay.errors import BadInput, CouldNotRun
from ghostplay.goldens.images import decode
from ghostplay.protocol.batch import Batch, Pause
from ghostplay.protocol.commands import Command, Evaluate, GoOn, Run
from ghostplay.protocol.observation import Observation
from ghostplay.server.session import Session

# Sending the digests of fewer frames takes less time than one more round trip.
_LONG_STRETCH = 1000


class Playback:
    def __init__(self, session: Session, driver: Driver) -> None:
        self._session, self._driver = session, driver
        self._pause: Pause | None = None
        self._is_lagging = False

    @property
    def frame(self) -> int:
        """The last frame that has run; 0 before the first."""
        return self._pause.frame if self._pause else 0

    @property
    def frames(self) -> int:
        """The length of the trace."""
        return self._session.trace.frames

    @property
    def observation(self) -> Observation:
        return self._session.observation

    @property
    def state(self) -> Any:
        """The value of the config's `state` now, or None while it has none."""
        return self._run(self.frame).state

    def run_to(self, frame: int | None = None) -> "Playback":
        """Run up to the end of `frame`, or of the trace. Past the trace's end the game goes on without input."""
        frame = self.frames if frame is None else frame
        if frame < self.frame:
            raise BadInput(f"A replay cannot go back from frame {self.frame} to {frame}. Open it again.")
        self._run(frame)
        return self

    def suspect_hang_after(self, seconds: float) -> None:
        """Give up on a silent page sooner than the config's timeout does."""
        self._session.timeout = min(seconds, self._session.timeout)

    def evaluate(self, expression: str) -> Any:
        """The value of a JavaScript expression in the page's global scope, in the canonical form of a state."""
        evaluated = self._ask(Evaluate(expression)).evaluated
        assert evaluated
        if evaluated.thrown is not None:
            raise BadInput(f"`{expression}` threw {evaluated.thrown}")
        return evaluated.value

    def screenshot(self, frame: int | None = None) -> bytes:
        """A PNG of the page now, or after running to `frame`."""
        if (png := self.try_screenshot(self.frame if frame is None else frame)) is None:
            raise CouldNotRun(f"{self._driver.build} cannot take screenshots.")
        return png

    def image(self) -> Image:
        """The screenshot as an RGB image, in device pixels."""
        return decode(self.screenshot())

    def pixel(self, x: float, y: float) -> tuple[int, ...]:
        """The red, green and blue now at a position in CSS pixels."""
        image, scale = self.image(), self._session.options.scale or self._session.trace.header.scale
        if not (0 <= x * scale < image.width and 0 <= y * scale < image.height):
            raise BadInput(f"({x}, {y}) lies outside the page of {image.width / scale:g}×{image.height / scale:g}.")
        return tuple(image.crop((left := int(x * scale), top := int(y * scale), left + 1, top + 1)).tobytes())

    def try_screenshot(self, frame: int, may_lag: bool = False) -> bytes | None:
        """With `may_lag`, the observation is whole only after `finish`."""
        early = may_lag and frame - self.frame > _LONG_STRETCH
        self.observation.painted[frame] = self._run(frame, screenshot=True, early=early).painted
        return self._driver.screenshot()

    def finish(self) -> Observation:
        is_whole = self.frame >= self.frames and not self._is_lagging
        pause = self._pause if self._pause and is_whole else self._run(max(self.frame, self.frames))
        config = self._session.config
        if config.game.state and "state" not in self.observation.traits:
            raise CouldNotRun(
                f"`state` gave no value in any frame: {pause.complaint}. It is read in the page's global scope. "
                f"Mend it in {config.path.name}, or leave it out.{self._first_trouble()}"
            )
        self.observation.final_state = pause.state
        return self.observation

    def _first_trouble(self) -> str:
        if "webgl-refused" in self.observation.traits and "webgl" not in self.observation.traits:
            return " The game asked for WebGL, which this row lacks."
        if self.observation.blocked:
            return (
                f" The game asked {', '.join(sorted(self.observation.blocked))}, which `[network] allow` does not list."
            )
        errors = self.observation.errors
        return f" The page threw {errors[0].name}: {errors[0].message}" if errors else ""

    def _run(self, frame: int, screenshot: bool = False, early: bool = False) -> Pause:
        present = self._driver.from_window if screenshot else "nothing"
        return self._reach(Run(frame, screenshot, present, early))

    def _reach(self, run: Run) -> Pause:
        self._pause, self._is_lagging = self._ask(run).reached, run.early
        assert self._pause
        return self._pause

    def _ask(self, command: Command) -> Batch:
        """On the way to its answer, the page may need the driver."""
        while True:
            self._session.send(command)
            batch = self._session.wait(self._driver.alive)
            if batch.resize:
                self._driver.resize(*batch.resize)
            elif batch.gesture:
                self._driver.perform(batch.gesture)
            else:
                return batch
            command = GoOn()
