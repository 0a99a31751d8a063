import pkgutil

from ghostplay.browsers import launching
from ghostplay.browsers.driver import Launch


def test_a_driver_is_imported_while_no_other_thread_parses_and_starts_beside_others(monkeypatch):
    def resolve(_):
        was_locked = launching.PARSING.locked()
        return lambda *_: {"importing": was_locked, "starting": launching.PARSING.locked()}

    monkeypatch.setattr(pkgutil, "resolve_name", resolve)
    assert launching.launch(Launch("chromium")) == {"importing": True, "starting": False}
