"""Cuts, losses and pages that leave. The long waits begin first, behind the other tests."""

import os
import re
import shutil
import sys
import time

import pytest
from playwright.sync_api import expect

from evteach.lessons.kit import BUNDLED
from tools.drive import LIVE, Tab, eventually
from tools.firefox import firefox
from tools.line import slow_line

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the fork server's kernels")
STAGE = """window.eval(`[document.title, document.documentElement.dataset.kernel,
  window.jupyterapp?.widgetManager?.restoredStatus, document.querySelectorAll(".lm-Widget").length
].join()`)"""


def news(tab):
    return tab.page.locator("#evteach-news p")


def says(tab, n):
    expect(tab.summary).to_contain_text(f"a study of {n} ")


@pytest.fixture(scope="module", autouse=True)
def vanished(browser, server):
    """The kernel of a page that went without a goodbye."""
    with slow_line(server) as line:
        tab = Tab(browser, line.server).open("10-bias")
        line.cut(600)
        tab.context.close()
    return server.kernel(tab.kernel)


@pytest.fixture(scope="module", autouse=True)
def minute(browser, server):
    """A page whose line is cut for a minute, and the time at which that ends."""
    with slow_line(server) as line:
        tab = Tab(browser, line.server).open("10-bias")
        tab.page.evaluate("window.sameDocument = true")
        line.cut(60)
        end = time.monotonic() + 60
        tab.type("n", 77)
        yield tab, end
        tab.close()


def test_short_cuts_lose_no_move_and_no_piece_of_an_upload(visit, server, tmp_path):
    with slow_line(server, round_trip=0.1) as line:
        tab = visit("10-bias", on=line.server)
        slider = tab.page.get_by_role("slider", name="Sample size")
        for n, wait in (22, 0), (25, 60):  # the move is under way, and then its answer
            slider.press("ArrowRight")
            tab.page.wait_for_timeout(wait)
            line.cut(0.2)
            says(tab, n)
        tab.page.locator(".evteach-exercises").scroll_into_view_if_needed()
        line.cut(5)
        expect(news(tab)).to_contain_text("The connection is cut")
        expect(news(tab)).to_be_in_viewport(ratio=1)
        slider.press("ArrowRight")
        says(tab, 28)
        expect(news(tab)).to_have_count(0)

        rows = "".join(f"{'remark ' * 150},{k % 7}\n" for k in range(3000))
        (table := tmp_path / "large.csv").write_text(f"remark,value\n{rows}")
        tab.open("15-seven-steps")
        before = line.carried["up"]
        tab.page.locator("input[type=file]").set_input_files(table)
        eventually(lambda: line.carried["up"] > before + 3000)
        line.cut(0.2)
        expect(tab.control("data")).to_contain_text("3,000 rows")
        tab.close()
        tab.faults.clear()  # the browser logs each attempt to reconnect


def test_silence_is_reported_whether_of_the_line_or_of_the_kernel(visit, server):
    with slow_line(server) as line:
        stalled, stuck = visit("10-bias", on=line.server), visit("10-bias")
        line.stall(600)
        (kernel := server.kernel(stuck.kernel)).suspend()
        try:
            for tab in stalled, stuck:
                tab.type("n", 54)
            expect(news(stalled)).to_contain_text("The connection is cut")
            expect(news(stuck)).to_contain_text("has not answered")
        finally:
            line.stall(0)
            kernel.resume()
        for tab in stalled, stuck:
            says(tab, 54)
            expect(news(tab)).to_have_count(0)
        stalled.close()
        stalled.faults.clear()


def test_a_cut_while_the_scripts_load_mends_itself(browser, server):
    with slow_line(server, rate=4e6) as line:
        tab = Tab(browser, line.server)
        tab.page.goto(line.server.page("10-bias?n=54"), wait_until="commit")
        eventually(lambda: line.carried["down"] > 300_000)
        line.cut(0.5)
        line.rate = 1e9
        tab.wait().type("n", 55)
        says(tab, 55)
        tab.close()


def test_a_dead_kernel_is_reported_in_sight_and_a_reload_brings_the_settings_back(visit, server):
    tab = visit("10-bias")
    tab.type("n", 77)
    expect(tab.page).to_have_url(re.compile("n=77"))
    tab.page.locator(".evteach-exercises").scroll_into_view_if_needed()
    server.kernel(tab.kernel).kill()
    expect(news(tab)).to_contain_text("is lost")
    expect(news(tab)).to_be_in_viewport(ratio=1)
    with tab.page.expect_navigation():
        tab.button("Reload").click()
    says(tab.wait(), 77)


def test_a_kernel_lost_while_the_page_loads_is_reported_and_the_veil_stays(browser, server):
    tab, held = Tab(browser, server), []
    tab.page.route("**/voila.js", lambda route: held.append(route))
    tab.page.goto(server.page("10-bias?guess=1"), wait_until="domcontentloaded")
    server.kernel(re.findall(r'"kernelId": "([\w-]+)"', tab.page.content())[0]).kill()
    expect(news(tab)).to_contain_text("is lost")
    with tab.page.expect_event("load"):
        held[0].continue_()
    expect(tab.page.locator(".evteach-veil")).to_be_visible()
    lesson = BUNDLED.lesson("10-bias")
    assert lesson.explain(lesson.run())[:30] not in tab.page.content()
    tab.close()


def test_every_page_works_in_firefox(server):
    if not shutil.which("firefox-esr"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("firefox-esr is not on the PATH")
    with firefox() as fox:

        def sentence():
            return fox.evaluate("document.querySelector('.evteach-summary')?.textContent")

        for page in BUNDLED.pages:
            fox.ask("WebDriver:Navigate", url=server.page(page))
            assert fox.evaluate("document.querySelector('h1').innerText") == BUNDLED.title(page)
            if page in BUNDLED.lessons:
                eventually(lambda: fox.evaluate(LIVE), lambda: fox.evaluate(STAGE))
                before = sentence()
                fox.click(".evteach-presets > button:last-of-type")
                eventually(lambda before=before: sentence() != before)
                picture = "document.querySelector('.evteach-figure img')"
                eventually(lambda p=picture: fox.evaluate(f"{p}.naturalWidth * {p}.clientWidth"))
                eventually(lambda: fox.evaluate("!!document.querySelector('mjx-container')"))
            assert fox.evaluate("document.querySelectorAll('.evteach-problem').length") == 0
            assert fox.evaluate("window.scrollMaxX") == 0
        fox.ask("WebDriver:Navigate", url="about:blank")


def test_a_cut_of_a_minute_mends_itself(minute):
    tab, end = minute
    time.sleep(max(end - time.monotonic(), 0))
    says(tab, 77)
    tab.type("n", 78)
    says(tab, 78)
    expect(news(tab)).to_have_count(0)
    assert tab.page.evaluate("window.sameDocument")


def test_a_kernel_ends_with_its_tab_even_without_a_goodbye(visit, server, vanished):
    tab = visit("10-bias")
    kernel = server.kernel(tab.kernel)
    tab.close()
    kernel.wait(20)
    eventually(lambda: not vanished.is_running())
