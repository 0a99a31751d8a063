"""Seeded trees of timers, against a model of HTML's rules."""

import heapq
import itertools
import json
import random

import pytest

from support.projects import agreed_state, make_trace, page


def planned_timers(dice, depth):
    """A list of [name, delay, repeats, the name of a timer to clear, the timers to set]."""
    return [
        [
            dice.getrandbits(7),
            dice.choice([0, 0, 0, 1, 2.5, 4, 16, 17, 40]),
            dice.random() < 0.1,
            dice.getrandbits(7),
            planned_timers(dice, depth - 1),
        ]
        for _ in range(dice.choice([1, 1, 1, 2]) if depth else 0)
    ]


def html_order(plan, end):
    """By due time, then in the order set. From the seventh in a chain on, a timer takes at least 4 ms."""
    queue, order, latest, cleared, log = [], itertools.count(), {}, set(), []

    def arm(timer, handle, now, level):
        delay = max(int(timer[1]), 4 if level > 5 else 0)
        heapq.heappush(queue, (now + delay, next(order), level + 1, handle, timer))

    def start(timers, now, level):
        for timer in timers:
            latest[timer[0]] = handle = object()
            arm(timer, handle, now, level)

    start(plan, 0, 0)
    started = set()
    while queue and queue[0][0] <= end:
        now, _, level, handle, timer = heapq.heappop(queue)
        if handle in cleared:
            continue
        name, _, repeats, victim, children = timer
        log.append([name, now])
        cleared.add(latest.get(victim))
        if handle not in started:
            start(children, now, level)
        started.add(handle)
        if repeats and handle not in cleared:
            arm(timer, handle, now, level)
    return log


@pytest.mark.parametrize("seed", [1, 2])
def test_timers_run_in_the_order_that_html_gives(game, seed):
    dice = random.Random(seed)
    plan = [timer for _ in range(12) for timer in planned_timers(dice, 9)]
    script = f"""
      var log = [], latest = {{}};
      function start(timers) {{
        for (const [name, delay, repeats, victim, children] of timers) {{
          let waiting = children;
          latest[name] = (repeats ? setInterval : setTimeout)(() => {{
            log.push([name, performance.now()]);
            clearTimeout(latest[victim]);
            start(waiting);
            waiting = [];
          }}, delay);
        }}
      }}
      start({json.dumps(plan)});"""
    expected = html_order(plan, 200)
    assert len(expected) > 200
    assert agreed_state(game(page(script), "log"), make_trace(12)) == expected
