"""Shows how the rows differ in the terminal, and writes their page."""

import io
from base64 import b64encode
from pathlib import Path

from PIL import Image

from ghostplay.compat.result import Compatibility, compat_status
from ghostplay.reports.console import Output
from ghostplay.reports.formatting import suspect_lines
from ghostplay.reports.pages import write_page

_LARGEST = (1000, 1000)


class CompatTerminal(Output):
    def expect(self, recordings: int) -> None:
        self._begin_task("Comparing the rows", recordings)

    def hear(self, results: list[Compatibility]) -> None:
        """Those of one recording."""
        self._advance_task()
        alike = [result.browser for result in results if result.outcome == "alike"]
        if len(alike) > 1:
            self.say(f"{results[0].recording} looks and sounds alike on {', '.join(alike)}.", "green")
        for result in results:
            if result.outcome == "differs":
                self.say(f"{result.recording}: {result.message}", "bold red")
                self._explain(result)
            elif result.outcome != "alike":
                self.say(f"{result.recording} on {result.browser}: {result.outcome}. {result.message}", "yellow")

    def _explain(self, result: Compatibility) -> None:
        for contrast in result.differences:
            self.say(f"  Frame {contrast.frame}: {contrast.message}.")
        for cause in result.causes:
            self.say(f"  Likely cause: {cause}")
        for line in (line for suspect in result.suspects for line in suspect_lines(suspect)):
            self.say(f"  {line}")

    def finish(self, results: list[Compatibility], folder: Path) -> int:
        """Returns the exit status."""
        self._end_task()
        self.say(f"Side by side: {write_page(folder, 'compat', results=results, embedded=_embedded)}", "dim")
        return compat_status(results)


def _embedded(path: str) -> str:
    with Image.open(path) as picture:
        picture.thumbnail(_LARGEST)
        picture.convert("RGB").save(out := io.BytesIO(), "JPEG", quality=85)
    return f"data:image/jpeg;base64,{b64encode(out.getvalue()).decode()}"
