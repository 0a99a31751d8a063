import pytest

from ghostplay.browsers.display import start_xvfb
from ghostplay.browsers.process_group import ProcessGroup


@pytest.fixture
def desktop(monkeypatch):
    """A display of the test's own, so that its pointer hovers over no other test's window."""
    process_group = ProcessGroup(gently=True)
    try:
        for name, value in (start_xvfb(process_group, 30) | {"DBUS_SESSION_BUS_ADDRESS": "disabled:"}).items():
            monkeypatch.setenv(name, value)
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
    finally:
        process_group.clear()
