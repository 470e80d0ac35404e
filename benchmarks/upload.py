"""An upload to lesson 14, from the choice of the file to the last frame, beside Python.

Playwright copies every websocket frame, so sending 50 MB takes twice as long as it does for a user.
"""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, sync_playwright

import evteach as ev
from benchmarks.harness import Row
from tools.drive import Server, Tab, chromium, launcher

_SHOWS = """text => document.querySelector('.evteach-summary').textContent.includes(text)
    && document.querySelector('.evteach-progress.evteach-idle')"""


def run() -> Iterator[Row]:
    rng, most = np.random.default_rng(1), 1_000_000
    data = pd.DataFrame({name: rng.normal(50, 10, most).round(5) for name in "abcde"})
    data["site"] = rng.choice(["north", "süd", "east"], most)
    with tempfile.TemporaryDirectory() as folder, launcher() as server, sync_playwright() as driver:
        browser, path = chromium(driver), Path(folder, "table.csv")
        for n in 300, 50_000, most:
            data[:n].to_csv(path, index=False)
            times = [[*_in_python(path), *_on_page(browser, server, path, n)] for _ in range(3)]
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


def _on_page(browser: Browser, server: Server, path: Path, n: int) -> tuple[float, float]:
    """The same for a page and its kernel."""
    tab = Tab(browser, server).open("14-compare-your-models")
    server.wait_until_quiet()
    kernel = server.kernel(tab.kernel)
    start, used = time.perf_counter(), sum(kernel.cpu_times()[:2])
    tab.page.locator("input[type=file]").set_input_files(path)
    tab.page.wait_for_function(_SHOWS, arg=f"Of {n:,} observations", timeout=120_000)
    took = time.perf_counter() - start, sum(kernel.cpu_times()[:2]) - used
    tab.close()
    return took
