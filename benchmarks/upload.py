"""An upload to lesson 14, from the choice of the file to the last frame, beside Python.

Playwright copies every websocket frame, which no user's browser does, so Chromium is driven bare.
"""

import json
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import websocket

import evteach as ev
from benchmarks.harness import Row
from tools.drive import LIVE, Server, eventually, launcher

Call = Callable[..., dict[str, Any]]

_SHOWS = """document.querySelector('.evteach-summary').textContent.includes('Of {:,} observations')
    && !!document.querySelector('.evteach-progress.evteach-idle')"""


def run() -> Iterator[Row]:
    rng, most = np.random.default_rng(1), 1_000_000
    data = pd.DataFrame({name: rng.normal(50, 10, most).round(5) for name in "abcde"})
    data["site"] = rng.choice(["north", "süd", "east"], most)
    with tempfile.TemporaryDirectory() as folder, launcher() as server, _bare_chromium() as call:
        path = Path(folder, "table.csv")
        for n in 300, 50_000, most:
            data[:n].to_csv(path, index=False)
            server.wait_until_quiet()
            times = [[*_in_python(path), *_on_page(call, server, path, n)] for _ in range(5)]
            script, script_work, page, kernel_work = np.median(times, axis=0)
            goal = 1.3 if n == most else None  # a small table takes less time than its picture
            yield Row(f"upload {n:,} rows to lesson 14, until the last frame", page, "s")
            yield Row("  over the time to print compare_models", page / script, "x", at_most=goal)
            yield Row("  the same in CPU time", kernel_work / script_work, "x", at_most=goal)


def _in_python(path: Path) -> tuple[float, float]:
    """The seconds on the clock, and those of the processor."""
    start, used = time.perf_counter(), time.process_time()
    str(ev.compare_models(path, "e ~ a + b", "e ~ a"))
    return time.perf_counter() - start, time.process_time() - used


def _on_page(call: Call, server: Server, path: Path, n: int) -> tuple[float, float]:
    """The same for a page and its kernel."""

    def js(expression: str) -> dict[str, Any]:
        return call("Runtime.evaluate", expression=expression)["result"]

    call("Page.navigate", url=server.page("14-compare-your-models"))
    eventually(lambda: js(LIVE).get("value"))
    server.wait_until_quiet()
    config = js("document.getElementById('jupyter-config-data').textContent")["value"]
    kernel = server.kernel(json.loads(config)["kernelId"])
    field = js("document.querySelector('input[type=file]')")["objectId"]
    start, used = time.perf_counter(), sum(kernel.cpu_times()[:2])
    call("DOM.setFileInputFiles", files=[str(path)], objectId=field)
    while not js(_SHOWS.format(n))["value"]:
        time.sleep(0.02)
    return time.perf_counter() - start, sum(kernel.cpu_times()[:2]) - used


@contextmanager
def _bare_chromium() -> Iterator[Call]:
    """A function that calls a method of the DevTools protocol on one tab."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["headless", "no-sandbox", "disable-background-networking"]
        options += ["window-size=1280,720", "remote-debugging-port=0", f"user-data-dir={profile}"]
        command = ["chromium", *(f"--{option}" for option in options), "about:blank"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
            try:
                eventually((told := Path(profile, "DevToolsActivePort")).exists)
                address = f"http://127.0.0.1:{told.read_text().split()[0]}/json/new"
                tab = json.load(
                    urllib.request.urlopen(urllib.request.Request(address, method="PUT"))
                )
                line = websocket.create_connection(
                    tab["webSocketDebuggerUrl"], suppress_origin=True
                )

                def call(method: str, **params: Any) -> dict[str, Any]:
                    line.send(json.dumps({"id": 1, "method": method, "params": params}))
                    return json.loads(line.recv())["result"]  # no events were asked for

                with closing(line):
                    yield call
            finally:
                browser.terminate()
