"""Commits that change Pairs on purpose. Its play still gives a name, misses once, finds each pair and finishes."""

from games.edits import Commits, insert_after, replace
from games.pairs.breaking import with_code
from games.pairs.harmless import GAME, PAGE, PROGRESS, SHEET

TOAST = """byId("toast").textContent = "300 points";
  byId("toast").classList.add("shown");
  setTimeout(() => byId("toast").classList.remove("shown"), 400);"""
REPORT = """export function reportResult(name, score) {
  navigator.sendBeacon("/api/results", JSON.stringify({ name, score }));
}"""
TICKER = 'ticker = setInterval(() => byId("ring").setAttribute("stroke-dashoffset", 2 * ++ticks), 250);'

TWEAKS: Commits = {
    "more-points": [replace(GAME, "300", "500", 3)],
    "quicker-turn-back": [replace(GAME, "}, 500);", "}, 350);")],
    "later-finale": [replace(GAME, "finish, 600", "finish, 900")],
    "blue-table": [replace(SHEET, "#16423c", "#1b2a4e")],
    "other-words": [replace(PAGE, ">Start<", ">Play<"), replace(GAME, "Well done", "Bravo")],
    "quieter-flip": [replace(GAME, '"flip", 0.6', '"flip", 0.4')],
    "other-miss-sound": [replace(GAME, 'playSound("miss"', 'playSound("flip"')],
    "start-restyled-and-lower": [replace(SHEET, "top: 170px;", "top: 230px;\n  border-radius: 18px;")],
    "wider-gaps": [replace(SHEET, "gap: 12px", "gap: 18px")],
    "split-with-longer-toast": [
        replace(GAME, TOAST, "showToast();"),
        with_code(f"function showToast() {{ {TOAST.replace('400', '550')} }}"),
    ],
    "inlined-with-moves-shown": [
        replace(PROGRESS, REPORT, ""),
        replace(GAME, "{ reportResult, saveResult }", "{ saveResult }"),
        replace(
            GAME, "reportResult(name, score);", 'navigator.sendBeacon("/api/results", JSON.stringify({ name, score }));'
        ),
        replace(GAME, "${name}!", "${name}! ${moves} moves."),
    ],
    "renamed-with-dimmer-pairs": [
        replace(GAME, "keepPair", "onMatch", 2),
        replace(GAME, "turnBack", "onMiss", 2),
        replace(SHEET, "opacity: 0.5;", "opacity: 0.3;"),
    ],
    "pairs-left-label": [
        insert_after(PAGE, "Moves 0</span>", '<span id="left" style="left: 12px; top: 40px">3 left</span>'),
        insert_after(GAME, "score += 300;", 'byId("left").textContent = `${FRUITS.length - score / 300} left`;'),
    ],
    "tilted-cards": [
        insert_after(GAME, 'card.className = "card";', "card.style.rotate = `${Math.random() * 6 - 3}deg`;")
    ],
    "no-toast": [replace(GAME, TOAST, "")],
    "no-clock": [replace(GAME, TICKER, ""), replace(SHEET, "#clock {", "#clock {\n  display: none;")],
}
