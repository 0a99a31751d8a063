"""Turns the config's `[network]` into what the page and the browser enforce."""

import re
from urllib.parse import urlsplit

from ghostplay.config.schema import Network
from ghostplay.protocol.boot import NetworkRules


def allowed_hosts(network: Network) -> list[str]:
    """A pattern that names a host allows that host."""
    named = [urlsplit(pattern).netloc for pattern in [*network.record, *network.live] if "://" in pattern]
    return [host for host in [*network.allow, *named] if re.fullmatch(r"[\w.:*-]+", host)]


def page_rules(network: Network) -> NetworkRules:
    """Each list as JavaScript regular expressions. `*` stands for anything."""
    hosts = [re.sub(r":(80|443)$", "", host.lower()) for host in allowed_hosts(network)]
    return NetworkRules(allow=_regexes(hosts), record=_regexes(network.record), live=_regexes(network.live))


def _regexes(patterns: list[str]) -> list[str]:
    return ["^" + ".*".join(map(re.escape, pattern.split("*"))) + "$" for pattern in patterns]


def policy(network: Network, own_host: str) -> str:
    """A Content-Security-Policy that blocks outside hosts. Its last source marks a violation as ours."""
    hosts = [own_host, *allowed_hosts(network)]
    sources = " ".join(f"{scheme}://{host}" for host in hosts for scheme in ("http", "https", "ws", "wss"))
    return (
        f"form-action 'self' javascript: {sources}; "
        f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: {sources} http://{own_host}/__ghostplay_outside"
    )
