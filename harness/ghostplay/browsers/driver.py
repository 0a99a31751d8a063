"""What the rest of Ghostplay asks of a browser. A driver opens a page, sizes it and takes screenshots."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

Engine = Literal["chromium", "firefox", "webkit"]


@dataclass(frozen=True)
class Launch:
    """Which browser to start, and how."""

    engine: Engine
    channel: str | None = None
    executable: str | None = None
    remote: str | None = None
    """A Playwright server (ws://) or a WebDriver server (http://)."""
    headed: bool = False
    reachable: tuple[str, ...] = ()
    """Host names beyond loopback that the browser may contact; `*.example.com` covers subdomains."""
    timeout: float = 30
    """Seconds after which any call to the browser gives up."""


@dataclass(frozen=True)
class Screen:
    """The page's size in CSS pixels, and the device that it is shown on."""

    width: int
    height: int
    scale: float = 1
    touch: bool = False


class InputAction(Struct, frozen=True, forbid_unknown_fields=True):
    """One step of trusted input. Positions are in the game's viewport; `key` and `code` are the DOM's."""

    kind: Literal["move", "down", "up", "wheel", "keydown", "keyup", "touchstart", "touchmove", "touchend"]
    x: float = 0
    y: float = 0
    button: int = 0
    finger: int = 0
    delta: tuple[float, float] = (0, 0)
    key: str = ""
    code: str = ""


class Driver(ABC):
    """One browser with one page, used by one thread at a time. Every failure is raised as `CouldNotRun`."""

    build: str
    """What really runs, such as "Firefox 153.9 (system)"."""
    from_window: Literal["nothing", "webgl", "everything"] = "nothing"
    """What a screenshot shows as it last reached the window. The page must first see such drawing get there."""

    @abstractmethod
    def open(self, url: str, screen: Screen) -> None:
        """Start to show `url` at exactly that size, in place of the last page. It need not wait for the load."""

    def fill_window(self, url: str) -> None:
        """Show a person a page that needs no particular size."""
        self.open(url, Screen(1280, 800))

    @abstractmethod
    def resize(self, width: int, height: int) -> None:
        """Change the viewport of the open page."""

    @abstractmethod
    def screenshot(self) -> bytes | None:
        """A PNG of the viewport, or None from a browser that cannot give one."""

    @abstractmethod
    def perform(self, gesture: InputAction) -> None:
        """Send trusted input to the page."""

    def heap_size(self) -> int | None:
        """The bytes that the page's scripts hold after collecting garbage, or None where the browser cannot say."""
        return None

    @abstractmethod
    def alive(self) -> bool:
        """False once the window was closed, the tab crashed or the browser died. A busy page is alive."""

    @abstractmethod
    def close(self) -> None:
        """End the browser and remove all that it left, even when it hangs. Any thread may call this, and twice."""
