"""Firefox with no window and no network, on a file."""

import json
import os
import shutil
import subprocess

import pytest

PREFERENCES = {
    "browser.dom.window.dump.enabled": True,  # a script's dump() writes to standard output
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.network.url": "",
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
}


def open_in_firefox(page):
    """What the page's scripts dumped. Its screenshot is left beside it."""
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    if not firefox:
        pytest.skip("firefox is not on PATH")
    profile = page.with_suffix(".profile")
    profile.mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    options = ["--headless", "--no-remote", "--offline", "--profile", profile, "--window-size=1280"]
    return subprocess.run(
        [firefox, *options, "--screenshot", page.with_suffix(".png"), page.as_uri()],
        env=os.environ | {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
        capture_output=True,
        check=True,
        text=True,
        timeout=120,
    ).stdout
