"""One side of `against_release.py`. It runs with either checkout's package, so it uses only the documented API.

Each line of input is a JSON list of an action, a recording and a row. Each answer is a line of JSON.
"""

import json
import sys

from ghostplay import Project

if __name__ == "__main__":
    with Project(sys.argv[1]) as project:
        for line in sys.stdin:
            action, recording, row = json.loads(line)
            (result,) = getattr(project, action)([recording], [row])
            print(json.dumps([result.outcome, result.message, result.seconds]), flush=True)
