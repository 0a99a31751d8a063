import http.client
from contextlib import ExitStack, closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from ghostplay.config.file import load_config
from ghostplay.protocol.options import Options
from ghostplay.replay.worker import BrowserWorker
from support.projects import make_trace


@pytest.fixture
def serve():
    """serve(folder) opens a run's server without a browser. Its `ask` sends a target exactly as given."""
    with ExitStack() as stack:

        def start(folder):
            config, trace = load_config(folder), make_trace()
            worker = stack.enter_context(closing(BrowserWorker(config, "chromium", config.rows["chromium"])))
            session = worker.serve(trace, Options())
            url = urlsplit(worker.url(trace.header))

            def ask(target, headers=(), method="GET", body=None):
                with closing(http.client.HTTPConnection(url.hostname, url.port)) as connection:
                    connection.request(method, target, body, dict(headers))
                    response = connection.getresponse()
                    return SimpleNamespace(status=response.status, headers=response.headers, body=response.read())

            return SimpleNamespace(ask=ask, url=url, worker=worker, session=session)

        yield start
