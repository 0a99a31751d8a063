"""Runs the pages' `check` cases without Ghostplay, to show that they expect what browsers do by themselves.

It runs in real time, so it is no part of the suite. From `tests/`: python -m sources.bare [PAGE...]
"""

import json
import queue
import sys
from contextlib import closing

from flask import request

from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.launching import launch
from ghostplay.server.listener import Listener
from sources.cases import CASES
from sources.site import create_quick_app
from support.projects import ENGINES

app, reports = create_quick_app(), queue.SimpleQueue()
app.post("/outcomes")(lambda: reports.put(json.loads(request.get_data())) or "")

with closing(Listener(app)) as listener:
    for engine in ENGINES:
        with closing(launch(Launch(engine))) as driver:
            for page in sys.argv[1:] or CASES:
                driver.open(f"{listener.origin}/run/{page}", Screen(480, 320, 1, False))
                cases = reports.get(timeout=120)
                wrong = {name: case["got"] for name, case in cases.items() if case["got"] != case["expected"]}
                print(f"{engine}, {page}: {len(cases) - len(wrong)} of {len(cases)} hold", wrong or "")
