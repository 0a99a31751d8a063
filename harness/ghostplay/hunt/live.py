"""A trace has answers only for the requests that were played. A retry or a new move needs the server itself."""

import re
from dataclasses import replace as changed
from functools import partial

from ghostplay.config.schema import Config
from ghostplay.hunt.hunter import Hunter
from ghostplay.hunt.trial import Trial
from ghostplay.replay.recordings import Recording
from ghostplay.server.network import page_rules
from ghostplay.trace.gestures import without
from ghostplay.trace.schema import Event, Trace

Baselines = dict[tuple[Recording, str], Trial]


def with_live_server(hunter: Hunter, baselines: Baselines) -> Baselines:
    """Drop the answers of a WSGI app, which is new in every run, where the recording plays the same without them."""
    lives = dict(baselines)
    for (recording, row), recorded in baselines.items():
        if answers := _apps_answers(hunter.config, recorded.trace):
            work = partial(hunter.probe(recording.name, row).look, trace=without(recorded.trace, answers))
            live = hunter.collect(row, hunter.submit(row, work), counts=False)
            if live and live.run.states == recorded.run.states and live.run.drawings == recorded.run.drawings:
                lives[recording, row] = changed(recorded, trace=live.trace)
        for url in sorted({str(event.url) for event in _answers(lives[recording, row].trace)}):
            hunter.note(f"{url} is answered from the trace, so a retry or a new request fails. See `[network] live`.")
    return lives


def _answers(trace: Trace) -> list[Event]:
    return [event for event in trace.events if event.type == "response" and event.status is not None]


def _apps_answers(config: Config, trace: Trace) -> list[Event]:
    """With their requests. But not those that the config lists, nor those that took a second, as a long poll does."""
    requests = [event for event in trace.events if event.type == "request"]
    answered = {(event.method, event.url, event.nth): event.frame for event in _answers(trace)}
    slow = {
        event.url
        for event in requests
        if answered.get((event.method, event.url, event.nth), trace.frames) - event.frame > trace.header.fps
    }
    listed = page_rules(config.network).record
    return [
        event
        for event in [*requests, *_answers(trace)]
        if config.game.wsgi and (url := event.url or "").startswith("/") and url not in slow
        if not any(re.match(pattern, url) for pattern in listed)
    ]
