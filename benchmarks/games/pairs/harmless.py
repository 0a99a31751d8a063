"""Commits to Pairs that nobody could notice."""

import re
from pathlib import Path

from games.edits import Commits, copy, insert_after, move, repack_images, replace, tag_sounds

PAGE, SHEET, GAME, PROGRESS = "site/index.html", "site/style.css", "site/game.js", "site/progress.js"
LINK = '<link rel="stylesheet" href="style.css" />'
SCORE = '<span id="score">Score 0</span>'


def inline_minified_sheet(folder: Path) -> None:
    rules = re.sub(r"\s*([{};])\s*", r"\1", (folder / SHEET).read_text(encoding="utf-8"))
    replace(PAGE, LINK, f"<style>{rules}</style>")(folder)


HARMLESS: Commits = {
    "rename-function": [replace(GAME, "playSound", "startSound", 5)],
    "rename-script": [move(GAME, "site/main.js"), replace(PAGE, "game.js", "main.js")],
    "rename-css-class": [replace(SHEET, ".open", ".face-up"), replace(GAME, '"open"', '"face-up"', 3)],
    "rename-id": [
        replace(PAGE, 'id="toast"', 'id="popup"'),
        replace(SHEET, "#toast", "#popup", 3),
        replace(GAME, '"toast"', '"popup"', 3),
    ],
    "class-to-attribute": [
        replace(SHEET, ".card.found", ".card[data-found]"),
        replace(GAME, 'card.classList.add("found")', 'card.toggleAttribute("data-found")'),
    ],
    "rename-images": [
        move("site/images/back.png", "site/images/cover.png"),
        replace(SHEET, "back.png", "cover.png"),
        move("site/images/plum.png", "site/images/damson.png"),
        replace(GAME, '"plum"', '"damson"'),
    ],
    "rename-sound": [move("site/sounds/miss.wav", "site/sounds/oops.wav"), replace(PAGE, "miss.wav", "oops.wav")],
    "repack-images": [repack_images],
    "tag-sounds": [tag_sounds],
    "preload-one-more": [
        copy("site/images/logo.png", "site/images/trophy.png"),
        insert_after(GAME, "let ticker;", 'new Image().src = "images/trophy.png";'),
    ],
    "inline-minified-sheet": [inline_minified_sheet],
    "rewrite-css": [
        replace(SHEET, "background: #ffd166;", "--gold: rgb(255 209 102); background-color: var(--gold);"),
        replace(SHEET, "outline: 3px solid #ff5a5f;", "outline: #ff5a5f solid 3px;"),
        replace(SHEET, "transform 0.15s ease-out", "transform 150ms cubic-bezier(0, 0, 0.58, 1)"),
    ],
    "unused-css-rule": [replace(SHEET, "#logo {", ".shop { color: red; }\n#logo {")],
    "higher-z-index": [replace(SHEET, "z-index: 2;", "z-index: 20;")],
    "hidden-markup": [insert_after(PAGE, "<body>", "<dialog><p>Leave the game?</p></dialog><p hidden>Offline</p>")],
    "wrapper-element": [
        replace(PAGE, '<section id="menu">', '<main><section id="menu">'),
        replace(PAGE, '<p id="result"', '</main><p id="result"'),
    ],
    "test-attributes": [insert_after(GAME, 'card.className = "card";', "card.dataset.testid = `card-${fruit}`;")],
    "reorder-labels": [replace(PAGE, SCORE, ""), insert_after(PAGE, "Moves 0</span>", SCORE)],
    "other-tag": [replace(PAGE, SCORE, SCORE.replace("span", "div"))],
    "text-while-invisible": [replace(PAGE, '<div id="toast"></div>', '<div id="toast">0 points</div>')],
    "rewrite-svg-path": [replace(PAGE, "M4 4L20 20M20 4L4 20", "m4,4 l16,16 m0,-16 l-16,16")],
    "hide-by-style": [replace(GAME, 'byId("menu").hidden = true;', 'byId("menu").style.display = "none";')],
    "report-before-saving": [
        replace(GAME, "  reportResult(name, score);\n", ""),
        replace(GAME, "  saveResult(", "  reportResult(name, score);\n  saveResult("),
    ],
    "last-random-draw": [insert_after(GAME, "reportResult(name, score);", "window.nextSeed = Math.random();")],
}
