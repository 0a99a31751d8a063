from contextlib import ExitStack, closing

import pytest

from ghostplay.interactive.viewer import open_viewer


@pytest.fixture
def view(tab):
    """view(project, name, frame) opens the viewer in `tab`, and waits until it stands at that frame."""
    with ExitStack() as stack:

        def show(project, name, frame, by_itself=False, force=False):
            server = open_viewer(project, str(name), lambda _: None, None if by_itself else frame, force=force)
            viewer = stack.enter_context(closing(server))
            stack.callback(tab.goto, "about:blank")
            tab.goto(viewer.url)
            tab.wait_for_selector(f'body[data-mode="paused"][data-frame="{frame}"]')
            return viewer

        yield show
