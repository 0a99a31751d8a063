"""A classic WebDriver session: with a WebKitGTK that is started here, or on somebody's server."""

import math
import re
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.options import ArgOptions
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.remote.webdriver import WebDriver
from urllib3.exceptions import HTTPError, ReadTimeoutError

from ghostplay.browsers import network_block
from ghostplay.browsers.discovery import NAMES, Build
from ghostplay.browsers.display import browser_environment
from ghostplay.browsers.driver import Launch
from ghostplay.browsers.process_group import ProcessGroup
from ghostplay.browsers.webkit_features import feature_flags
from ghostplay.errors import CouldNotRun

_BROWSER_NAMES = {"chromium": "chrome", "firefox": "firefox", "webkit": "MiniBrowser"}
_VENDOR_OPTIONS = {
    "chromium": "goog:chromeOptions",
    "firefox": "moz:firefoxOptions",
    "webkit": "webkitgtk:browserOptions",
}
_MINIBROWSER = [
    "--automation",
    "--autoplay-policy=allow",
    "--enable-2d-canvas-acceleration=false",
    "--enable-page-cache=false",
    "--enable-smooth-scrolling=false",
    "--enable-webgl=true",
    "--media-playback-requires-user-gesture=false",
]
_UNWATCHED = {
    # Xvfb has no graphics card, and painting directly is cheaper than emulating one.
    "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1",
    "GST_PLUGIN_FEATURE_RANK": "fakeaudiosink:MAX",
    # The last tier of the compiler takes a core for longer than a replay gains, unless the code is very hot.
    "JSC_thresholdForFTLOptimizeAfterWarmUp": "1000000",
    "GSETTINGS_BACKEND": "memory",
}


class WebDriverSession:
    """Made in two steps, so that another thread can close one that is still starting."""

    browser: WebDriver

    def __init__(self, launch: Launch, build: Build) -> None:
        self._launch = launch
        self._build = build
        self._connection: RemoteConnection | None = None
        self._process_group = ProcessGroup()
        self._features: list[str] = []

    def start(self, scale: float) -> None:
        launch = self._launch
        url = launch.remote or self._start_server(scale)
        self._config = ClientConfig(
            url.rstrip("/"),
            proxy=Proxy({"proxyType": ProxyType.SYSTEM if launch.remote else ProxyType.DIRECT}),
            timeout=math.ceil(launch.timeout),
            init_args_for_pool_manager={"init_args_for_pool_manager": {"retries": False}},
        )
        self._connection = RemoteConnection(client_config=self._config)
        options = ArgOptions()
        for name, value in self._capabilities().items():
            options.set_capability(name, value)
        try:
            with self.doing("start"):
                self.browser = WebDriver(self._connection, options=options)
                # WebKit times a script with the page's setTimeout, which would take an id from the game's clock.
                self.browser.execute("setTimeouts", {"script": None})
        except CouldNotRun as error:
            raise self._process_group.error_with_output(str(error)) from error

    def url_for(self, url: str) -> str:
        return self._process_group.url_for(url)

    @contextmanager
    def doing(self, what: str) -> Iterator[None]:
        name = NAMES[self._launch.engine]
        try:
            yield
        except ReadTimeoutError:
            raise CouldNotRun(f"{name} did not {what} within {self._launch.timeout:g} s.") from None
        except (HTTPError, OSError) as error:
            problem = f"its WebDriver server ({self._build.source}) does not answer"
            raise CouldNotRun(f"{name} could not {what}: {problem}.") from error
        except WebDriverException as error:
            cause = (error.msg or "").partition("; For documentation")[0] or type(error).__name__
            raise CouldNotRun(f"{name} could not {what}: {cause}") from error

    def close(self) -> None:
        self._process_group.clear()
        connection, self._connection = self._connection, None
        if connection:
            if self._launch.remote and hasattr(self, "browser"):
                self._config.timeout = min(math.ceil(self._launch.timeout), 5)
                with suppress(CouldNotRun), self.doing("close"):
                    self.browser.quit()
            connection.close()  # type: ignore[no-untyped-call]

    def _capabilities(self) -> dict[str, Any]:
        launch = self._launch
        dialogs = "ignore" if launch.headed else "dismiss"
        wishes: dict[str, Any] = {"pageLoadStrategy": "none", "unhandledPromptBehavior": dialogs}
        if launch.remote:
            wishes["browserName"] = launch.channel or _BROWSER_NAMES[launch.engine]
            if launch.executable:
                arguments = _MINIBROWSER if launch.engine == "webkit" else []
                wishes[_VENDOR_OPTIONS[launch.engine]] = {"binary": launch.executable, "args": arguments}
            return wishes
        # WebKitGTK 2.50 now and then crashes on the `noProxy` of WebDriver's own `proxy`, so these are flags.
        port = self._process_group.start_forwarder(is_proxy=True)
        direct = (host for host in network_block.bypass(launch) if not re.fullmatch(r"127[\d./]+", host))
        proxy = [f"--proxy=socks5://{network_block.HOST}:{port}", *(f"--ignore-host={host}" for host in direct)]
        arguments = [*_MINIBROWSER, *self._features, *proxy]
        return wishes | {_VENDOR_OPTIONS["webkit"]: {"binary": self._build.executable, "args": arguments}}

    def _start_server(self, scale: float) -> str:
        launch, process_group = self._launch, self._process_group
        server = shutil.which("WebKitWebDriver")
        if not server:
            raise CouldNotRun("WebKitGTK needs WebKitWebDriver, which was not found. Run `ghostplay install`.")
        env = browser_environment(launch, process_group.folder, wants_x=True)
        if not (env.get("DISPLAY") or env.get("WAYLAND_DISPLAY")):
            raise CouldNotRun("WebKitGTK needs a display, and Xvfb was not found. Run `ghostplay install`.")
        env |= {"GDK_SCALE": str(math.ceil(scale)), "GDK_DPI_SCALE": "1"} | ({} if launch.headed else _UNWATCHED)
        self._features = feature_flags(str(self._build.executable), env, launch.timeout)
        with socket.socket() as probe:
            probe.bind((network_block.HOST, 0))
            port = probe.getsockname()[1]
        process_group.start([server, f"--host={network_block.HOST}", f"--port={port}"], env)
        process_group.await_ready(server, lambda: _listening(port), launch.timeout)
        return f"http://{network_block.HOST}:{port}"


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((network_block.HOST, port)) == 0
