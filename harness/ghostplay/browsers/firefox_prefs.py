"""Firefox's preferences. Its remote agent adds the usual ones for automation by itself."""

from ghostplay.browsers import network_block
from ghostplay.browsers.driver import Launch

Prefs = dict[str, str | float | bool]

_PAGE: Prefs = {
    "browser.sessionhistory.max_total_viewers": 0,
    "dom.disable_beforeunload": True,
    "dom.max_script_run_time": 0,
    "dom.min_background_timeout_value": 4,
    "dom.navigation.navigationRateLimit.count": 0,
    "dom.timeout.enable_budget_timer_throttling": False,
    "general.smoothScroll": False,
    "gfx.color_management.mode": 0,
    # A font kept from the last run would be there at once, where a first run waits for it.
    "gfx.downloadable_fonts.disable_cache": True,
    "layout.testing.overlay-scrollbars.always-visible": False,
    "layout.testing.scrollbars.always-hidden": True,
    "media.autoplay.default": 0,
    # Otherwise `toDataURL` gives other bytes in each session.
    "privacy.baselineFingerprintingProtection": False,
    # For `profile`. The game itself never sees the real clock.
    "privacy.reduceTimerPrecision": False,
    "ui.useOverlayScrollbars": 1,
    "webgl.force-enabled": True,
    # Otherwise a WebGL canvas is blank in a screenshot once its picture has gone to the compositor.
    "webgl.out-of-process.async-present": False,
    "widget.windows.window_occlusion_tracking.enabled": False,
}
_UNWATCHED: Prefs = {
    "gfx.canvas.accelerated": False,
    "media.volume_scale": "0.0",
}
BARE_WINDOW: Prefs = {
    # Only the profile's add-ons, which are none. The built-in ones take a process, and see each request.
    "extensions.enabledScopes": 1,
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
}
BARE_WINDOW_STYLE = "#navigator-toolbox, #statuspanel { display: none !important }"
"""For `userChrome.css`. Even a headless Firefox paints its toolbars, which is a quarter of a short replay's work."""
_LEAN: Prefs = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.aboutwelcome.enabled": False,
    "browser.cache.disk.enable": False,
    "browser.chrome.site_icons": False,
    "browser.ml.enable": False,
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "browser.pagethumbnails.capturing_disabled": True,
    "browser.preonboarding.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.startup.page": 0,
    "browser.topsites.contile.enabled": False,
    "browser.translations.enable": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    # Otherwise each page compiles the runtime again. The game's scripts are still asked for in each run.
    "dom.script_loader.experimental.navigation_cache": True,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "fission.autostart": False,
    "media.gmp-manager.updateEnabled": False,
    "messaging-system.rsexperimentloader.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "places.history.enabled": False,
    "termsofuse.bypassNotification": True,
    "toolkit.telemetry.enabled": False,
}
# Each of these would let some traffic go round the proxy.
_NO_DETOURS: Prefs = {
    "media.peerconnection.ice.proxy_only": True,
    "network.dns.disablePrefetch": True,
    "network.http.speculative-parallel-limit": 0,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.trr.mode": 5,
}


def preferences(launch: Launch) -> Prefs:
    return _PAGE | _LEAN | _NO_DETOURS | ({} if launch.headed else _UNWATCHED)


def proxy_preferences(launch: Launch) -> Prefs:
    return {
        "network.proxy.type": 1,
        "network.proxy.http": network_block.HOST,
        "network.proxy.http_port": network_block.port(),
        "network.proxy.ssl": network_block.HOST,
        "network.proxy.ssl_port": network_block.port(),
        "network.proxy.no_proxies_on": ",".join(network_block.bypass(launch)),
    }
