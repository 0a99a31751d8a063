"""Shows profiles in the terminal, and writes their page."""

from pathlib import Path

from ghostplay.compare.result import Suspect
from ghostplay.profile.result import Profile, profile_status
from ghostplay.reports.console import Output
from ghostplay.reports.formatting import suspect_lines
from ghostplay.reports.pages import size, write_page

_COLOURS = {"steady": "green", "error": "bold yellow"}


class ProfileTerminal(Output):
    def expect(self, profiles: int) -> None:
        self._begin_task("Profiling", profiles)

    def hear(self, profile: Profile) -> None:
        self._advance_task()
        self.say(
            f"{profile.recording} on {profile.browser}: {profile.outcome}", _COLOURS.get(profile.outcome, "bold red")
        )
        for line in [profile.message, *profile.notes]:
            self.say(f"  {line}")
        lines = [[f"  {name}", *values] for name, *values in _figures(profile)] if profile.new else []
        self.show_table(["", *profile.sides], lines, right=(1, 2))
        for title, suspects in _places(profile):
            self.say(f"  {title}:")
            self.say("\n".join(f"    {line}" for suspect in suspects for line in suspect_lines(suspect)))
        self.say("")

    def finish(self, profiles: list[Profile], folder: Path) -> int:
        """Returns the exit status."""
        self._end_task()
        self.say(f"Report: {write_page(folder, 'profile', profiles=profiles, figures=_figures, places=_places)}", "dim")
        return profile_status(profiles)


def _figures(profile: Profile) -> list[list[str]]:
    sides = profile.sides.values()
    return [
        ["time for a usual frame", *(f"{side.ms_per_frame:.3f} ms" for side in sides)],
        [f"time for all, from {profile.runs} runs", *(f"{side.total_ms:,.0f} ms" for side in sides)],
        ["the worst frames", *(", ".join(f"{at}: {ms:.1f} ms" for at, ms in side.worst_frames) for side in sides)],
        ["drawing calls in a frame", *(f"{side.calls_per_frame:,.1f}" for side in sides)],
        ["memory at the end", *(size(side.memory[-1]) for side in sides)],
        ["growth in a frame", *(size(side.bytes_per_frame) for side in sides)],
    ]


def _places(profile: Profile) -> list[tuple[str, list[Suspect]]]:
    slow = "What has become slower" if profile.old else "What takes the longest"
    return [(title, found) for title, found in [(slow, profile.functions), ("What grows", profile.growing)] if found]
