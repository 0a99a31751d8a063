"""Bugs in Pairs that its play meets. Most show in neither of its screenshots."""

from games.edits import Commits, copy, delete, insert_after, replace
from games.pairs.harmless import GAME, PAGE, PROGRESS, SHEET

MISS_SOUND = 'playSound("miss", 0.5);'

BUGS: Commits = {
    "overwritten-logo": [copy("site/images/apple.png", "site/images/logo.png")],
    "logo-not-found": [delete("site/images/logo.png")],
    "wrong-outline-colour": [replace(SHEET, "solid #ff5a5f", "solid #5aff5f")],
    "mark-on-one-card": [replace(GAME, "of turned) card", "of turned.slice(1)) card")],
    "slower-transition": [replace(SHEET, "transform 0.15s", "transform 0.3s")],
    "toast-behind-cards": [replace(SHEET, "z-index: 2;", "z-index: -1;")],
    "toast-half-faded": [replace(SHEET, "opacity: 1;", "opacity: 0.6;")],
    "toast-moved": [replace(SHEET, "left: 140px;\n  top: 140px;", "left: 146px;\n  top: 140px;")],
    "wrong-generated-text": [replace(SHEET, 'content: "+"', 'content: "-"')],
    "half-a-cross": [replace(PAGE, "M4 4L20 20M20 4L4 20", "M4 4L20 20")],
    "typo-in-placeholder": [replace(PAGE, "Your name", "Yuor name")],
    "name-shown-in-capitals": [insert_after(SHEET, "#name {", "text-transform: uppercase;")],
    "missing-sound": [replace(GAME, MISS_SOUND, "")],
    "wrong-sound": [replace(PAGE, "sounds/miss.wav", "sounds/match.wav")],
    "wrong-volume": [replace(GAME, '"music", 0.3', '"music", 1')],
    "sounds-too-fast": [insert_after(GAME, "sound.volume = volume;", "sound.playbackRate = 1.5;")],
    "muted-sound": [replace(PAGE, '<audio id="flip"', '<audio muted id="flip"')],
    "music-never-stops": [replace(GAME, 'byId("music").pause();', "")],
    "wrong-score-sent": [replace(GAME, "reportResult(name, score);", "reportResult(name, moves);")],
    "beacon-removed": [replace(GAME, "reportResult(name, score);", "")],
    "wrong-save": [replace(PROGRESS, "{ best: score, moves }", "{ moves }")],
    "save-lasts-one-visit": [replace(PROGRESS, "localStorage", "sessionStorage")],
    "wrong-cookie": [replace(PROGRESS, "encodeURIComponent(name)", "encodeURIComponent(score)")],
    "console-error": [insert_after(GAME, MISS_SOUND, 'console.error("The hint could not be shown.");')],
    "covered-button": [
        insert_after(PAGE, "Start</button>", '<div style="left: 0; top: 160px; width: 400px; height: 60px"></div>')
    ],
}
