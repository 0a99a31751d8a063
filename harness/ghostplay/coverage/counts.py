"""What `coverage` gives, and how it is counted from the tallies of sites."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

from ghostplay.protocol.inspection import Site
from ghostplay.source.files import SourceFile
from ghostplay.trace.secrets import OutgoingMasks


class FunctionCoverage(Struct, frozen=True):
    name: str
    line: int
    count: int


class FileCoverage(Struct, frozen=True):
    file: str
    """Its path from the config's folder, if it is found there."""
    lines: dict[int, int]
    """How often each line of code ran, by its number."""
    functions: list[FunctionCoverage]
    source: list[str]

    @property
    def lines_run(self) -> int:
        return sum(map(bool, self.lines.values()))

    @property
    def functions_run(self) -> int:
        return sum(bool(function.count) for function in self.functions)

    @property
    def missed(self) -> list[tuple[int, int]]:
        """The first and last line of each stretch that never ran."""
        spans: list[tuple[int, int]] = []
        has_run = True
        for line, count in self.lines.items():
            spans += [] if count else [(line if has_run else spans.pop()[0], line)]
            has_run = bool(count)
        return spans


class RecordingCoverage(Struct, frozen=True):
    name: str
    lines_run: int
    lines_alone: int
    """Those that no other recording runs."""
    adds_nothing: bool
    """All recordings that have this can go together, and the rest still run every statement and branch."""


class Coverage(Struct, frozen=True):
    rows: list[str]
    files: list[FileCoverage]
    recordings: list[RecordingCoverage]
    not_measured: dict[str, str]
    """The reason for each file."""
    troubles: list[str]
    """Replays that could not be finished. They count for nothing."""

    @property
    def lines(self) -> int:
        return sum(len(file.lines) for file in self.files)

    @property
    def lines_run(self) -> int:
        return sum(file.lines_run for file in self.files)

    @property
    def functions(self) -> int:
        return sum(len(file.functions) for file in self.files)

    @property
    def functions_run(self) -> int:
        return sum(file.functions_run for file in self.files)

    def lcov(self) -> str:
        """The text of a tracefile, as `genhtml` and coverage services read it."""
        return "".join(f"{line}\n" for file in self.files for line in _record(file))


def count_files(sites: Mapping[int, Site], counts: Mapping[int, int]) -> list[FileCoverage]:
    lines: defaultdict[SourceFile, Counter[int]] = defaultdict(Counter)
    functions = defaultdict(list)
    for key, site in sorted(sites.items(), key=lambda item: item[1].position[1:]):
        for position in site.lines:
            lines[position.file][position.line] += counts.get(key, 0)
        if site.kind == "function":
            inside = f" in {site.function}" * bool(site.function)
            name = f"(anonymous{inside})" if site.is_anonymous else site.function
            functions[site.position.file].append(FunctionCoverage(name, site.position.line, counts.get(key, 0)))
    masks = OutgoingMasks(())
    return [
        FileCoverage(file.name, dict(sorted(lines[file].items())), functions[file], [*map(masks.text, file.lines)])
        for file in sorted(lines.keys() | functions.keys(), key=lambda file: file.name)
    ]


def count_recordings(sites: Mapping[int, Site], reached: Mapping[str, set[int]]) -> list[RecordingCoverage]:
    """Of recordings that stand in for each other, the one that runs the most is kept, or else the first."""
    lines = {name: {line for key in keys for line in sites[key].lines} for name, keys in reached.items()}
    runners = Counter(line for own in lines.values() for line in own)
    kept, spare = Counter(key for keys in reached.values() for key in keys), set[str]()
    for name in sorted(reached, key=lambda name: -len(reached[name]))[::-1]:
        if len(spare) + 1 < len(reached) and all(kept[key] > 1 for key in reached[name]):
            kept.subtract(reached[name])
            spare.add(name)
    return [
        RecordingCoverage(name, len(own), sum(runners[line] == 1 for line in own), name in spare)
        for name, own in lines.items()
    ]


def _record(file: FileCoverage) -> Iterable[str]:
    """A name in lcov must be the only one of its file, and have no comma."""
    seen: Counter[str] = Counter()
    names = []
    for function in file.functions:
        seen[function.name] += 1
        names.append(function.name + f"_{seen[function.name]}" * (seen[function.name] > 1))
    named = list(zip(names, file.functions, strict=True))
    yield from ("TN:", "SF:" + " ".join(file.file.splitlines()))
    yield from (f"FN:{function.line},{name}" for name, function in named)
    yield from (f"FNDA:{function.count},{name}" for name, function in named)
    yield from (f"FNF:{len(named)}", f"FNH:{file.functions_run}")
    yield from (f"DA:{line},{count}" for line, count in file.lines.items())
    yield from (f"LF:{len(file.lines)}", f"LH:{file.lines_run}", "end_of_record")
