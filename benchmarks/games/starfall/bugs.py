"""Bugs in Starfall that its play meets. Most show in neither of its screenshots."""

from games.edits import Commits, copy, insert_after, replace
from games.starfall.harmless import MENU, PROGRESS, ROUND

HIT_SOUND = 'this.sound.play("hit", { volume: 0.5 });'

BUGS: Commits = {
    "wrong-sprite": [replace(ROUND, '"ship-hurt"', '"ship-fire"')],
    "overwritten-image": [copy("public/images/ship-fire.png", "public/images/ship-hurt.png")],
    "longer-flash": [replace(ROUND, "delayedCall(120,", "delayedCall(160,")],
    "spark-behind-ship": [replace(ROUND, "setDepth(3)", "setDepth(1)")],
    "spark-half-faded": [replace(ROUND, "setDepth(3)", "setDepth(3).setAlpha(0.5)")],
    "spark-two-pixels-up": [replace(ROUND, "SHIP_Y - 6", "SHIP_Y - 8")],
    "wrong-tint-while-pressed": [replace(MENU, "0x88ff88", "0xff8888")],
    "typo-in-message": [replace(ROUND, "Get ready!", "Get raedy!")],
    "missing-sound": [replace(ROUND, HIT_SOUND, "")],
    "overwritten-sound": [copy("public/sounds/start.wav", "public/sounds/hit.wav")],
    "wrong-volume": [replace(ROUND, "volume: 0.4", "volume: 1")],
    "wrong-rate": [replace(ROUND, "1 + this.score / 2000", "1")],
    "all-muted": [insert_after(MENU, "create() {", "this.sound.mute = true;")],
    "music-plays-once": [replace(ROUND, "loop: true, volume", "loop: false, volume")],
    "music-never-stops": [replace(ROUND, "this.music.stop();", "")],
    "wrong-score-sent": [replace(ROUND, "sendScore(this.score, this.lives)", "sendScore(this.lives, this.score)")],
    "wrong-board-in-query": [replace(PROGRESS, "board=daily", "board=test")],
    "score-never-sent": [replace(ROUND, "await sendScore(this.score, this.lives)", "await { rank: 12 }")],
    "wrong-save": [replace(PROGRESS, "Math.max(best, score)", "Math.min(best, score)")],
    "save-removed": [replace(ROUND, "saveProgress(this.score);", "")],
    "preload-not-found": [replace(MENU, '"spark"]', '"spark", "boss"]')],
    "console-error": [insert_after(ROUND, HIT_SOUND, 'console.error("No animation is named shake.");')],
    "covered-canvas": [
        insert_after("index.html", "<body>", '<div style="position: fixed; inset: 0; z-index: 1"></div>')
    ],
}
