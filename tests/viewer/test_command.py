import re
import signal
import subprocess
import sys

import urllib3

from support.projects import make_trace, page, save_trace


def test_view_prints_a_secret_url_on_loopback_and_ends_at_ctrl_c(game):
    project = game(page(""))
    save_trace(project, "level", make_trace())
    command = [sys.executable, "-m", "ghostplay", "view", "recordings/level", "--no-open"]
    with subprocess.Popen(command, cwd=project.config.path.parent, stdout=subprocess.PIPE, text=True) as harness:
        try:
            found = re.search(r"(http://127\.0\.0\.1:\d+/)\S+", harness.stdout.readline())
            with urllib3.PoolManager() as client:
                assert [client.request("GET", url).status for url in found.group(0, 1)] == [200, 403]
        finally:
            harness.send_signal(signal.SIGINT)
    assert harness.returncode == 0
