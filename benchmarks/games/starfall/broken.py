"""Commits that break or remove a feature which Starfall's play uses. None throws."""

from games.edits import Commits, replace
from games.starfall.breaking import START, button_at, splash
from games.starfall.harmless import MENU, ROUND

DEAD_BUTTON = replace(MENU, '"pointerup"', '"pointerUp"')
NO_CATCH = replace(ROUND, 'touches && kind === "star"', 'touches && kind === "stars"')
NO_FINISH = replace(ROUND, "() => this.finish()", "() => this.finish")

BROKEN: Commits = {
    "dead-button": [DEAD_BUTTON],
    "button-only-chimes": [replace(MENU, START, "")],
    "left-key-dead": [replace(ROUND, "right.isDown - left.isDown", "right.isDown - !!left.isdown")],
    "ship-cannot-move": [replace(ROUND, "this.ship.x = Phaser", "this.x = Phaser")],
    "stars-cannot-be-caught": [NO_CATCH],
    "nothing-falls": [replace(ROUND, "() => this.dropItem()", "() => this.dropItem")],
    "round-never-ends": [NO_FINISH],
    "moved-button-is-dead": [button_at(200, 260), DEAD_BUTTON],
    "splash-and-no-catch": [*splash(740), NO_CATCH],
    "moved-button-and-no-end": [button_at(310, 150), NO_FINISH],
}
