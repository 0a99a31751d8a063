"""From rows to browsers. It imports little, so that a command can start them before it imports the rest."""

from collections.abc import Sequence

from ghostplay.browsers.driver import Launch, Screen
from ghostplay.config.schema import Config, Row
from ghostplay.errors import BadInput
from ghostplay.server.network import allowed_hosts
from ghostplay.suggestions import did_you_mean
from ghostplay.trace.schema import Header

# A browser has its own reasons to be slow, such as starting on a busy machine.
_LEAST_BROWSER_TIMEOUT = 30


def screen_of(row: Row, header: Header) -> Screen:
    touch = header.touch if row.touch is None else row.touch
    return Screen(*(row.viewport or header.viewport), row.scale or header.scale, touch)


def launch_of(config: Config, row: Row, headed: bool) -> Launch:
    return Launch(
        row.engine,
        row.channel,
        str(row.executable) if row.executable else None,
        row.remote,
        headed,
        tuple(host.partition(":")[0] for host in allowed_hosts(config.network)),
        max(config.replay.timeout, _LEAST_BROWSER_TIMEOUT),
    )


def choose_rows(config: Config, names: Sequence[str] = ()) -> list[str]:
    for name in names:
        if name not in config.rows:
            advice = did_you_mean(name, config.rows, f"The rows are {', '.join(config.rows)}.")
            raise BadInput(f"{config.path} has no row {name!r}. {advice}")
    return list(dict.fromkeys(names or config.rows))
