from contextlib import closing

import pytest

from ghostplay.browsers import firefox_prefs, playwright_options
from ghostplay.browsers.driver import Launch
from ghostplay.browsers.launching import launch

pytestmark = pytest.mark.browser

HOSTS = {"api.test": "reached", "eu.cdn.test": "reached", "other.test": "refused", "notcdn.test": "refused"}


# WebKitGTK is left out, since it cannot be told to resolve a name to loopback.
@pytest.mark.parametrize("engine", ["chromium", "firefox"])
def test_only_the_named_hosts_pass_the_network_block(engine, probe, monkeypatch):
    monkeypatch.setattr(playwright_options, "_host_rules", lambda _: ["MAP *.test 127.0.0.1"])
    monkeypatch.setitem(firefox_prefs._PAGE, "network.dns.localDomains", ",".join(HOSTS))
    with closing(launch(Launch(engine, reachable=("api.test", "*.cdn.test")))) as driver:
        probe.show(driver)
        attempt = "fetch('http://{}:{}/', {{ mode: 'no-cors' }}).then(() => 'reached', () => 'refused')"
        assert {host: probe.ask(attempt.format(host, probe.server_port)) for host in HOSTS} == HOSTS
