"""Commits that break or remove a feature which Pairs' play uses. None throws."""

from games.edits import Commits, replace
from games.pairs.breaking import splash, start_at
from games.pairs.harmless import GAME, PAGE

DEAD_START = replace(GAME, '"click", start)', '"onclick", start)')
NO_PAIRS = replace(GAME, "turned[0].fruit === pick.fruit", "turned[0].card === pick.card")
NO_FINISH = replace(GAME, "score === 300 * FRUITS.length", "score > 300 * FRUITS.length")

BROKEN: Commits = {
    "dead-start": [DEAD_START],
    "dead-cards": [replace(GAME, "() => turn({ card, fruit })", "() => turn")],
    "nothing-is-a-pair": [NO_PAIRS],
    "cards-never-turn-back": [
        replace(GAME, "of turned.splice(0)) card.classList.remove", "of turned) card.classList.remove")
    ],
    "game-never-ends": [NO_FINISH],
    "name-field-removed": [
        replace(PAGE, '<input id="name" placeholder="Your name" autocomplete="off" />', ""),
        replace(GAME, 'byId("name").value', '"player"'),
    ],
    "moved-start-is-dead": [*start_at(150, 240), DEAD_START],
    "splash-and-no-pairs": [*splash(1000), NO_PAIRS],
    "moved-start-and-no-end": [*start_at(20, 230), NO_FINISH],
}
