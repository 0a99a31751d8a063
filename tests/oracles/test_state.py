"""The canonical form of a state, and its digest."""

import json
import random

import pytest

from ghostplay import CouldNotRun
from support.projects import ENGINES, agreed_state, make_trace, observe, page, save_trace, write_files

FORMS = {
    "-0": 0,
    "NaN": {"$number": "NaN"},
    "-1 / 0": {"$number": "-Infinity"},
    "10n ** 20n": {"$bigint": str(10**20)},
    "new Set([2, 1])": {"$set": [1, 2]},
    'new Map([["b", 1], ["a", 2]])': {"$map": [["a", 2], ["b", 1]]},
    "new Float32Array([0.5, 1])": [0.5, 1],
    "new Date(5)": {"$date": "5"},
    "(a => (a.self = a))({})": {"self": {"$cycle": 1}},
    "(a => [a, a])({x: 1})": [{"x": 1}, {"x": 1}],
    "new (class { x = 1; go = () => 2 })": {"x": 1},
    "new (class { #x = 1; toJSON() { return [this.#x] } })": [1],
    "({a: 1, toJSON() { return this }})": {"a": 1},
    "document.body": {"$host": "HTMLBodyElement"},
    r'"\ud800"': "\ufffd",
}
SAME = [
    ("({a: 1, b: 2})", "({b: 2, a: 1})"),
    ("0", "-0"),
    ("0 / 0", "new Float64Array(new Uint32Array([1, 0xfff80000]).buffer)[0]"),
    ("new Set([1, 2])", "new Set([2, 1])"),
    ("new Map([[1, 2], [3, 4]])", "new Map([[3, 4], [1, 2]])"),
]
DIFFERENT = [
    ("[1, 2]", "[2, 1]"),
    ("[[1], 2]", "[1, [2]]"),
    ("({a: 1, b: 2})", "({a: 2, b: 1})"),
    ("1", '"1"'),
    ("[null]", "[undefined]"),
    ("[1, [1]]", "[2, [2]]"),
    ("5", "false"),
    ("[]", "({})"),
    ("0.1 + 0.2", "0.3"),
    ("new Map([[1, 2]])", "new Map([[2, 1]])"),
    ("new Set([1])", "new Set([1, 0])"),
]


def digests_of(game, expressions):
    """Each expression is the state of one frame."""
    values = ",".join(f"() => {expression}" for expression in expressions)
    script = f"const all = [{values}]; let n = -2; (function tick() {{ n++; requestAnimationFrame(tick); }})()"
    runs = observe(game(page(script), "[all[n]()]"), make_trace(len(expressions)))
    assert len({run.states.tobytes() for run in runs.values()}) == 1
    return list(runs["chromium"].states)


def test_each_kind_of_value_has_one_form(game):
    assert agreed_state(game(page(""), f"[{', '.join(FORMS)}]"), make_trace(1)) == list(FORMS.values())


def test_the_digest_ignores_only_what_the_form_does(game):
    digests = digests_of(game, [side for pair in SAME + DIFFERENT for side in pair])
    alike = [pair for at, pair in enumerate(SAME + DIFFERENT) if digests[2 * at] == digests[2 * at + 1]]
    assert alike == SAME


def any_value(chance, depth=0):
    kind = chance.randrange(7 if depth < 3 else 5)
    if kind < 5:
        return [None, chance.random() < 0.5, chance.randint(-3, 3), chance.random(), chance.choice("ab岛")][kind]
    items = [any_value(chance, depth + 1) for _ in range(chance.randrange(4))]
    return items if kind == 5 else dict(zip(chance.sample("abcdef", len(items)), items, strict=True))


def test_digests_are_equal_exactly_when_seeded_values_are(game):
    chance = random.Random(7)
    values = [any_value(chance) for _ in range(1500)]
    spellings = [f"({json.dumps(value, sort_keys=order)})" for value in values for order in (False, True)]
    forms = [json.dumps(value, sort_keys=True) for value in values for _ in range(2)]
    digests = digests_of(game, spellings)
    assert len(set(forms)) == len(set(digests)) == len(set(zip(forms, digests, strict=True))) > 500


def test_a_state_may_throw_until_the_game_starts(game):
    project = game(page("setTimeout(() => (window.world = {level: 1}), 100)"), "world.level")
    assert agreed_state(project, make_trace(10)) == 1


@pytest.mark.parametrize(
    ("state", "complaint"),
    [
        ("world.level", "gave no value in any frame: ReferenceError"),
        ("Promise.resolve(1)", "it gives a promise"),
        ("({a: 1", "is not a JavaScript expression"),
        ("new Uint8Array(2e6)", "too large: it holds more than 1000000 values"),
        ("'x'.repeat(2e7)", "too large"),
        ("Array(200).fill().reduce((inner) => [inner], [])", "too large: it is nested more than 100 deep"),
        ("Array(60).fill().reduce((inner) => [inner, inner], [])", "too large: it holds more"),
    ],
)
def test_a_state_that_cannot_be_read_is_an_error(game, state, complaint):
    with pytest.raises(CouldNotRun, match=complaint):
        observe(game(page(""), state), make_trace(3), rows=ENGINES[:1])


COUNTER = """
class Game { #score = 0; add(points) { this.#score += points; } %s }
const world = new Game(), plain = { score: 0 };
(function tick() { world.add(%d); plain.score++; requestAnimationFrame(tick); })();
"""
TO_JSON = "toJSON() { return { score: this.#score }; }"


def test_private_fields_count_through_to_json(game):
    project = game(page(COUNTER % (TO_JSON, 10), "<p>text"), "world")
    save_trace(project, "r", make_trace(5))
    assert [(r.outcome, r.final_state, r.notes) for r in project.update()] == [("matched", {"score": 60}, [])] * 3
    write_files(project.config.game.dir, {"index.html": page(COUNTER % (TO_JSON, -1), "<p>text")})
    assert {(r.outcome, r.first_bad_frame, r.diagnosis.cause) for r in project.replay()} == {
        ("diverged", 1, "regression")
    }


@pytest.mark.parametrize(
    ("state", "outcome", "told"),
    [
        ("world", "error", "`state` holds nothing in any frame: it is an empty object"),
        ("({s: plain.scoer, b: document.body})", "error", "b is only HTMLBodyElement, s is only undefined"),
        ("({level: 1})", "matched", "`state` never changes"),
        ("({s: plain.score, typo: [plain.scoer]})", "matched", "holds nothing in this recording: typo[0] is only"),
    ],
)
def test_a_state_that_sees_little_or_nothing_is_told(game, state, outcome, told):
    project = game(page(COUNTER % ("", 1), "<p>text"), state)
    save_trace(project, "r", make_trace(5))
    (result,) = project.update(rows=ENGINES[:1])
    assert (result.outcome, result.wrote_goldens) == (outcome, outcome == "matched")
    assert told in " ".join([result.message, *result.notes])
