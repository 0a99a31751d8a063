"""The README and the pages under docs/, taken apart."""

from markdown_it import MarkdownIt

from support.projects import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens(page):
    for token in MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8")):
        yield token
        yield from token.children or ()


def blocks(page, *languages):
    """Fenced blocks, by their line."""
    return {
        token.map[0] + 1: token.content for token in tokens(page) if token.type == "fence" and token.info in languages
    }


def all_blocks(*languages):
    return {f"{page.stem}:{line}": text for page in PAGES for line, text in blocks(page, *languages).items()}
