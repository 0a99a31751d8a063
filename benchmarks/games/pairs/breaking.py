"""Commits after which Pairs still works, but its play needs other timing, another place or its old numbers.

A replay follows an element that only moves, and finds one that is only renamed, so a change of place does both.
"""

from games.edits import Commits, Edit, insert_after, replace
from games.pairs.harmless import GAME, HARMLESS, PAGE, SHEET

LISTEN = 'byId("start").addEventListener("click", start);'
DEAL = "for (const fruit of shuffled([...FRUITS, ...FRUITS])) deal(fruit);"
SHOW_TABLE = 'byId("table").hidden = false;'


def with_code(code: str) -> Edit:
    return insert_after(GAME, "let ticker;", f"\n{code}\n")


def splash(ms: int) -> list[Edit]:
    """The menu is put on the page when the splash has gone."""
    return [
        insert_after(PAGE, "<body>", '<h1 id="splash" style="margin: 120px 0; text-align: center">Orchard Games</h1>'),
        replace(PAGE, '<section id="menu">', '<template id="later"><section id="menu">'),
        replace(PAGE, '<section id="table"', '</template><section id="table"'),
        replace(
            GAME, LISTEN, f'setTimeout(() => {{ byId("splash").replaceWith(byId("later").content); {LISTEN} }}, {ms});'
        ),
    ]


def start_at(left: int, top: int) -> list[Edit]:
    return [
        replace(PAGE, 'id="start"', 'id="play"'),
        replace(GAME, 'byId("start")', 'byId("play")'),
        replace(SHEET, "#start {\n  left: 150px;\n  top: 170px;", f"#play {{\n  left: {left}px;\n  top: {top}px;"),
    ]


PREVIEW = [
    with_code("""function preview() {
      const cards = document.querySelectorAll(".card");
      for (const card of cards) card.classList.add("open");
      setTimeout(() => { for (const card of cards) card.classList.remove("open"); }, 1500);
    }"""),
    insert_after(GAME, DEAL, "preview();"),
]
SLOW_TURN_BACK = replace(GAME, "}, 500);", "}, 1200);")
PAUSE_AFTER_PAIR = [
    with_code("let cheering = false;"),
    insert_after(GAME, "function turn(pick) {", "if (cheering) return;"),
    insert_after(GAME, "score += 300;", "cheering = true; setTimeout(() => { cheering = false; }, 1400);"),
]
NAME_AT_TOP = [
    replace(PAGE, 'id="name"', 'id="player"'),
    replace(GAME, 'byId("name")', 'byId("player")'),
    replace(SHEET, "#name {\n  left: 120px;\n  top: 120px;", "#player {\n  left: 120px;\n  top: 6px;"),
]
BOARD_AT_LEFT = [
    replace(PAGE, 'id="board"', 'id="grid"'),
    replace(GAME, 'byId("board")', 'byId("grid")'),
    replace(SHEET, "#board {\n  left: 80px;", "#grid {\n  left: 8px;"),
]
VISITOR_ID = with_code('sessionStorage.setItem("visitor", Math.random().toString(36).slice(2));')
FIREFLY = [
    insert_after(PAGE, "<body>", '<i id="firefly" style="position: absolute; left: 30px; top: 250px">*</i>'),
    with_code("""function flicker() {
      byId("firefly").style.opacity = 0.5 + Math.random() / 2;
      byId("firefly").style.left = `${28 + Math.random() * 4}px`;
      requestAnimationFrame(flicker);
    }
    flicker();"""),
]
TIP = [
    insert_after(PAGE, "Moves 0</span>", '<small id="tip" style="left: 12px; top: 284px"></small>'),
    with_code('const TIPS = ["Take your time.", "Start at a corner.", "Say each fruit aloud."];'),
    insert_after(GAME, SHOW_TABLE, 'byId("tip").textContent = TIPS[Math.floor(Math.random() * TIPS.length)];'),
]

BREAKING: Commits = {
    # Timing
    "splash": splash(1000),
    "cards-dealt-one-by-one": [
        replace(
            GAME, DEAL, "shuffled([...FRUITS, ...FRUITS]).forEach((fruit, at) => setTimeout(deal, 400 * ++at, fruit));"
        )
    ],
    "preview": PREVIEW,
    "countdown": [
        insert_after(PAGE, "<body>", '<h1 id="count" style="position: absolute; left: 190px; top: 100px"></h1>'),
        with_code("""function countDown(left) {
          byId("menu").hidden = true;
          byId("count").textContent = left || "";
          if (left) setTimeout(countDown, 700, left - 1);
          else start();
        }"""),
        replace(GAME, '"click", start)', '"click", () => countDown(3))'),
    ],
    "slower-turn-back": [SLOW_TURN_BACK],
    "pause-after-each-pair": PAUSE_AFTER_PAIR,
    "longer-finale": [replace(GAME, "finish, 600", "finish, 2500")],
    # Place
    "start-lower": start_at(150, 240),
    "name-at-top": NAME_AT_TOP,
    "board-at-left": BOARD_AT_LEFT,
    "caption-in-board": [
        replace(
            PAGE, '<div id="board">', '<div id="board"><div style="position: absolute; top: -20px">Find the pairs</div>'
        )
    ],
    "help-takes-the-place": [
        *start_at(270, 170),
        insert_after(
            PAGE,
            "Start</button>",
            """<button popovertarget="rules" style="left: 150px; top: 170px; width: 100px; height: 36px">Help</button>
            <p id="rules" popover>Turn two cards that are alike.</p>""",
        ),
    ],
    # Randomness
    "visitor-id": [VISITOR_ID],
    "random-tip": TIP,
    "firefly": FIREFLY,
    # Several at once
    "splash-and-start": [*splash(1500), *start_at(20, 230)],
    "preview-and-tip-renamed": [
        *PREVIEW,
        *TIP,
        replace(GAME, "shuffled", "inRandomOrder", 2),
        *HARMLESS["rename-script"],
    ],
    "board-and-visitor-id": [*BOARD_AT_LEFT, VISITOR_ID, *HARMLESS["rename-css-class"]],
    "slower-all-round": [*splash(1000), SLOW_TURN_BACK, *PAUSE_AFTER_PAIR, *HARMLESS["rename-function"]],
    "new-menu": [*splash(1000), *start_at(150, 240), *NAME_AT_TOP, *FIREFLY, *HARMLESS["inline-minified-sheet"]],
}
