import http.client
from contextlib import ExitStack, closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from ghostplay.config.file import load_config
from ghostplay.messages.options import Options
from ghostplay.runs.lane import Lane
from kit import make_trace


@pytest.fixture
def serve():
    """serve(folder) opens a run's server without a browser. Its `ask` sends a target exactly as given."""
    with ExitStack() as stack:

        def start(folder):
            config, trace = load_config(folder), make_trace()
            lane = stack.enter_context(closing(Lane(config, "chromium", config.rows["chromium"])))
            session = lane.serve(trace, Options())
            url = urlsplit(lane.url(trace.header))

            def ask(target, headers=(), method="GET", body=None):
                with closing(http.client.HTTPConnection(url.hostname, url.port)) as connection:
                    connection.request(method, target, body, dict(headers))
                    response = connection.getresponse()
                    return SimpleNamespace(status=response.status, headers=response.headers, body=response.read())

            return SimpleNamespace(ask=ask, url=url, lane=lane, session=session)

        yield start
