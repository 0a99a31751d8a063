"""JUnit XML: a suite for each row, and a case for each recording."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ghostplay.compare.result import Result
from ghostplay.reports.formatting import explain
from ghostplay.reports.grouping import matrix, printable


def junit_xml(results: Sequence[Result]) -> bytes:
    root = Element("testsuites", _totals(results), name="ghostplay")
    for row in matrix(results)[0]:
        cells = [result for result in results if result.browser == row]
        suite = SubElement(root, "testsuite", _totals(cells), name=printable(row))
        facts = {name: next(filter(None, (getattr(cell, name) for cell in cells)), "") for name in ("build", "game")}
        if any(facts.values()):
            properties = SubElement(suite, "properties")
            for name in filter(facts.get, facts):
                SubElement(properties, "property", name=name, value=printable(facts[name]))
        suite.extend(map(_case, cells))
    indent(root)
    xml: bytes = tostring(root, "utf-8", xml_declaration=True)
    return xml + b"\n"


def _tag(result: Result) -> str | None:
    return "skipped" if result.known else {"matched": None, "error": "error"}.get(result.outcome, "failure")


def _totals(results: Sequence[Result]) -> dict[str, str]:
    tags = [*map(_tag, results)]
    counts = {"failures": tags.count("failure"), "errors": tags.count("error"), "skipped": tags.count("skipped")}
    seconds = sum(result.seconds for result in results)
    return {
        "tests": str(len(results)),
        **{name: str(count) for name, count in counts.items()},
        "time": f"{seconds:.3f}",
    }


def _case(result: Result) -> Element:
    name, row = printable(result.recording), printable(result.browser)
    case = Element("testcase", name=name, classname=f"ghostplay.{row}", time=f"{result.seconds:.3f}")
    text = printable(explain(result))
    if result.known:
        SubElement(case, "skipped", message=printable(f"A known difference: {result.known}"))
    elif tag := _tag(result):
        SubElement(case, tag, type=result.outcome, message=printable(result.message)).text = text
    elif text:
        SubElement(case, "system-out").text = text
    return case
