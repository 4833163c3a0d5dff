"""Start this Python's app on a store, fetch a page and its styles, and stop it.

usage: serves.py STORE
"""

import re
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

SECONDS = 60


def fetch(address: str, kind: str) -> str:
    assert urlsplit(address).hostname == "127.0.0.1", f"{address!r} is not a loopback address"
    with build_opener(ProxyHandler({})).open(address, timeout=SECONDS) as response:
        assert response.headers.get_content_type() == kind, f"{address} is not {kind}"
        return response.read().decode()


histools = Path(sys.executable).with_name("histools")
command = [histools, "serve", "--no-browser", "--port", "0", "--store", sys.argv[1]]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    watchdog = threading.Timer(2 * SECONDS, server.kill)
    watchdog.start()
    try:
        address = server.stdout.readline().strip()
        page = fetch(address, "text/html")
        assert "histools</title>" in page, page
        styles = re.findall(r'<link rel="stylesheet" href="([^"]+)"', page)
        assert styles and all("{" in fetch(urljoin(address, s), "text/css") for s in styles)
    finally:
        server.terminate()
        server.wait()
        watchdog.cancel()
assert server.returncode == 0, f"the app stopped with {server.returncode}"
print(f"The app served a page and {len(styles)} style sheets, and stopped.")
