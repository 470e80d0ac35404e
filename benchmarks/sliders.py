"""Every lesson in Chromium, from a key press or click to the new picture, beside ``interact``."""

import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import Browser, Error, Locator, Page, sync_playwright

from benchmarks.harness import Row
from evteach.lessons.kit import BUNDLED, Slider
from tools.drive import LIVE, Server, Tab, chromium, launcher

# Logs when the user acts, and when each new picture has been decoded.
STOPWATCH = """() => {
  window.acted = 0; window.frames_ = [];
  for (const event of ["keydown", "pointerup", "change"])
    addEventListener(event, () => { acted ||= performance.now(); }, true);
  document.addEventListener("load", ({ target }) => {
    target.decode?.().then(() => frames_.push(performance.now()), () => {});
  }, true);
  new MutationObserver((changes) => {  // a refusal is an answer too
    if (changes.some(({ target }) => target.matches(".evteach-problem")))
      frames_.push(performance.now());
  }).observe(document, { subtree: true, attributeFilter: ["class"] });
}"""

# A step goes to the slider's next stop, which is made ready in advance. A jump, of five, is not.
KEYS = {"a step": ("ArrowRight", "ArrowLeft"), "a jump": ("PageUp", "PageDown")}

# The same computation and drawing, the usual way: pyplot under interact, on stock Voila.
PEER = """
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from evteach.lessons.kit import BUNDLED
from evteach.plots.style import STYLE

def peer(page, name):
    lesson = BUNDLED.lesson(page)
    stops = lesson.controls[name].values(lesson.defaults)
    start = min(range(len(stops)), key=lambda k: abs(stops[k] - lesson.defaults[name]))

    @interact(at=IntSlider(start, max=len(stops) - 1))
    def show(at):
        result = lesson.run(**{name: stops[at]})
        widths = lesson.columns(result)
        with plt.rc_context(STYLE):
            figure, (axes,) = plt.subplots(
                1, len(widths), figsize=(9.68, 4.24), width_ratios=widths, squeeze=False
            )
            lesson.draw(result, *axes)
            for ax in axes:
                if ax.get_legend_handles_labels()[1]:
                    ax.legend(loc="upper right")
            plt.show()
"""


def run() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = chromium(playwright)
        theirs = peer_times(browser)
        with launcher() as server:
            server.wait_until_quiet()
            ratios: dict[str, list[float]] = {kind: [] for kind in KEYS}
            for name in BUNDLED.lessons:
                ours = yield from lesson_rows(browser, server, name)
                for kind, taken in ours.items():
                    ratios[kind].append(theirs[name] / taken)
                    what = f"{kind} beside interact ({taken:.0f} against {theirs[name]:.0f} ms)"
                    yield Row(f"{name}: {what}", ratios[kind][-1], "x")
            for kind, found in ratios.items():
                what = f"Median over lessons: {kind} beside interact"
                yield Row(what, median(found), "x", at_least=8)
            yield from drag_rows(Tab(browser, server).open("10-bias"))
            yield from heavy_rows(Tab(browser, server).open("03-convergence"))


def main_slider(name: str) -> str | None:
    lesson = BUNDLED.lesson(name)
    shown = {k: c for k, c in lesson.controls.items() if c.applies(lesson.defaults)}
    sliders = (k for k, c in shown.items() if isinstance(c, Slider) and c.group != "more")
    return next((k for k in sliders if type(shown[k]).__name__.endswith("Slider")), None)


def latency(page: Page, act: Callable[[], object]) -> float:
    """Milliseconds from the action to the next picture. Returns once the page is at rest again."""
    page.evaluate("() => { acted = 0; frames_ = []; }")
    act()
    page.wait_for_timeout(150)  # polling meanwhile would compete with what is being timed
    page.wait_for_function("frames_.length > 0", polling=100)
    taken = page.evaluate("frames_[0] - acted")
    page.wait_for_function(
        "!document.querySelector('.evteach-progress:not(.evteach-idle)')"
        " && performance.now() - frames_.at(-1) > 450",
        polling=100,
        timeout=120_000,
    )
    return taken


def presses(page: Page, slider: Locator, count: int, kind: str = "a step") -> list[float]:
    """The times of so many moves away from the nearer end, and of as many back."""
    slider.focus()
    now, low, high = (float(slider.get_attribute(f"aria-value{k}")) for k in ("now", "min", "max"))
    keys = KEYS[kind] if high - now >= now - low else KEYS[kind][::-1]
    return [latency(page, partial(page.keyboard.press, key)) for key in keys for _ in range(count)]


def lesson_rows(browser: Browser, server: Server, name: str) -> Iterator[Row]:
    """Report the first picture and the slowest control and preset; return the main slider's."""
    tab, lesson = Tab(browser, server), BUNDLED.lesson(name)
    page = tab.page
    page.goto(server.page(name), wait_until="commit")
    yield Row(f"{name}: live controls, with an empty browser cache", tab.when(LIVE), "s", at_most=2)
    server.wait_until_quiet()
    page.evaluate(STOPWATCH)
    if tab.button("More").is_visible():
        tab.button("More").click()

    times, main = {}, {}
    for setting in lesson.controls:
        field = tab.control(setting)
        if not field.is_visible():
            continue
        if field.locator("[role=slider]").count():
            slider = field.locator("[role=slider]")
            steps = presses(page, slider, 6 if setting == main_slider(name) else 1)
            times[setting] = max(steps)
            if setting == main_slider(name):
                jumps = presses(page, slider, 2, "a jump") + presses(page, slider, 2, "a jump")
                main = {"a step": median(steps), "a jump": median(jumps)}
                times[setting] = max(steps + jumps)
            continue
        if field.locator("select:not([multiple]) option").count() > 1:
            other = field.locator("option:not(:checked)").first.get_attribute("value")
            times[setting] = latency(
                page, partial(field.locator("select").first.select_option, other)
            )
        elif (others := field.locator("button:not(.mod-active):visible, [type=checkbox]")).count():
            times[setting] = latency(page, others.first.click)
        else:
            continue
        latency(page, tab.button("Reset").click)
    presets = {preset: latency(page, tab.button(preset).click) for preset in lesson.presets}
    for kind, found in (("control", times), ("preset", presets)):
        worst = max(found, key=found.__getitem__)
        what = f"{name}: slowest {kind}, {worst} (median {median(found.values()):.0f} ms)"
        yield Row(what, found[worst], "ms", at_most=100)
    memory = server.kernel(tab.kernel).memory_full_info().pss / 2**20
    yield Row(f"{name}: kernel memory, PSS", memory, "MiB", at_most=120 if name < "14" else None)
    tab.close()
    return main


def drag_rows(tab: Tab) -> Iterator[Row]:
    page = tab.page
    tab.server.wait_until_quiet()
    page.evaluate(STOPWATCH)
    page.evaluate("""() => {
      window.sizes = [];
      document.addEventListener("load", ({ target }) => sizes.push(0.75 * target.src.length), true);
    }""")
    box = tab.control("n").locator("[role=slider]").bounding_box()
    x, y = box["x"] + 10, box["y"] + 10
    page.mouse.move(x, y)
    page.mouse.down()
    for end in (200, 0, 200, 0):
        page.mouse.move(x + end, y, steps=60)
    frames, sizes = page.evaluate("[frames_, sizes]")
    page.mouse.up()
    rate = 1000 * (len(frames) - 1) / (frames[-1] - frames[0])
    yield Row("10-bias: frames a second in a drag", rate, "/s", at_least=30)
    yield Row("10-bias: largest frame in a drag", max(sizes) / 1000, "kB", at_most=30)
    tab.close()


def heavy_rows(tab: Tab) -> Iterator[Row]:
    page, box = tab.page, tab.control("n").locator("input")
    tab.server.wait_until_quiet()
    page.evaluate(STOPWATCH)
    box.fill("20000")
    yield Row(
        "03-convergence: first frame at n = 20,000",
        latency(page, partial(box.press, "Enter")),
        "ms",
        at_most=150,
    )
    full = page.evaluate("frames_.at(-2) - acted") / 1000  # the very last frame is the sharp one
    yield Row("03-convergence: full picture at n = 20,000", full, "s", at_most=10)
    tab.button("New studies").click()
    page.wait_for_timeout(700)
    cancel = tab.button("Tiny study")
    page.evaluate("() => { acted = 0; }")
    cancel.click()
    shown = "document.querySelector('.evteach-summary').innerText.includes('n = 20, ')"
    taken = page.wait_for_function(f"{shown} && performance.now() - acted", polling=5).json_value()
    yield Row("03-convergence: a move during a heavy setting", taken, "ms", at_most=150)
    tab.close()


def peer_times(browser: Browser) -> dict[str, float]:
    """The key-press time of each lesson's main slider under ``interact``."""
    sliders = {name: slider for name in BUNDLED.lessons if (slider := main_slider(name))}
    cells = [PEER, *(f"peer({name!r}, {slider!r})" for name, slider in sliders.items())]
    with stock_voila(cells) as url:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.route("https://**", lambda route: route.abort())  # its stylesheets from outside
        for _ in range(20):  # until the server is up; and a page with Output widgets can hang
            with suppress(Error):
                page.goto(url, timeout=90_000)
                page.locator(".widget-interact img").nth(len(sliders) - 1).wait_for()
                break
            time.sleep(1)
        page.unroute_all()
        page.evaluate(STOPWATCH)
        handles = page.locator("[role=slider]")
        times = {name: median(presses(page, handles.nth(k), 4)) for k, name in enumerate(sliders)}
        page.close()
    return times


@contextmanager
def stock_voila(cells: list[str]) -> Iterator[str]:
    with TemporaryDirectory() as folder:
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "", "language": "python"}
        nbformat.write(notebook, Path(folder, "peer.ipynb"))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [sys.executable, "-m", "voila", "peer.ipynb", "--no-browser", f"--port={port}"]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
            try:
                yield f"http://localhost:{port}/"
            finally:
                process.terminate()
