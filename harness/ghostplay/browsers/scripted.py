"""A sync Playwright page, for a script that plays the game."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from playwright.sync_api import BrowserType, Error, Page, sync_playwright

from ghostplay.browsers import playwright_options as options
from ghostplay.browsers.discovery import NAMES, find
from ghostplay.browsers.driver import Launch, Screen
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.errors import CouldNotRun


@contextmanager
def scripted_page(launch: Launch, screen: Screen, process_group: ProcessGroup) -> Iterator[tuple[Page, str]]:
    """A blank page and the name of its build. Use it on a thread that has no other Playwright and no event loop.

    Any thread can end the browser by clearing `process_group`.
    """
    build, name = find(launch), NAMES[launch.engine]
    if build.protocol != "playwright":
        raise CouldNotRun(
            f"A script plays through Playwright, which cannot drive this {name} ({build.source}). "
            f"Record on a Chromium row, or get Playwright's build with `playwright install {launch.engine}`."
        )
    with ExitStack() as stack:
        kind: BrowserType = getattr(stack.enter_context(sync_playwright()), launch.engine)
        stack.callback(process_group.clear)
        try:
            if launch.remote:
                browser = kind.connect(launch.remote, **options.connect_options(launch))
            else:
                browser = kind.launch(**options.launch_options(launch, build, process_group))
                options.adopt_browser(process_group)
            page = browser.new_context(**options.context_options(screen)).new_page()
        except Error as error:
            raise CouldNotRun(f"{name} could not start: {options.explain(error)}") from error
        page.set_default_timeout(launch.timeout * 1000)
        yield page, options.describe(launch, build, browser.version)
