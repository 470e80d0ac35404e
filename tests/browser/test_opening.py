"""What a page shows before its scripts have come, and how it then comes alive."""

import base64
import gzip
import io
import re
import urllib.request

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from evteach.lessons.kit import BUNDLED
from evteach.lessons.kit.visit import Visit
from tools.drive import Tab
from tools.line import slow_line

BIAS = BUNDLED.lesson("10-bias")


def pixels(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("L"), dtype=float)


def test_with_no_script_a_link_shows_its_own_picture_sentence_and_chapter(browser, server):
    tab = Tab(browser, server, java_script_enabled=False)
    tab.page.goto(server.page("10-bias?n=54&colour=<b>"))
    expect(tab.summary).to_have_text(BIAS.explain(BIAS.run(n=54)))
    expect(tab.problem).to_contain_text("There is no setting 'colour'")
    expect(tab.picture).to_be_visible()
    shown = pixels(base64.b64decode(tab.picture.get_attribute("src").partition(",")[2]))
    own, usual = (pixels(Visit(BIAS, n=n).frame.image.data) for n in (54, 20))
    assert np.mean(abs(shown - own) > 90) < 0.001 < np.mean(abs(shown - usual) > 90) / 5
    expect(tab.page.get_by_role("heading", name="What to take away")).to_be_visible()
    expect(tab.page.locator("math").first).to_be_visible()
    assert "$" not in tab.page.locator("main").inner_text()
    tab.close()


def test_under_guess_first_no_answer_is_in_the_page_before_or_after_it_is_alive(visit, server):
    answer = BIAS.explain(BIAS.run(n=54))[:60]
    assert answer in urllib.request.urlopen(server.page("10-bias?n=54")).read().decode()
    early = urllib.request.urlopen(server.page("10-bias?n=54&guess=1")).read().decode()
    assert BIAS.guess(BIAS.run(n=54)).prompt[:40] in early
    assert answer[:20] not in early and "data:image" not in early
    tab = visit("10-bias?n=54&guess=1")
    assert answer not in tab.page.content()
    assert tab.picture.evaluate("(image) => image.naturalWidth") == 0


@pytest.mark.parametrize("where", ["04-secure-evidence?show=many", "15-seven-steps?guess=1"])
def test_on_a_phone_nothing_jumps_and_the_reader_keeps_their_place(visit, where):
    tab = visit(where, size=(390, 844), held=True)
    tab.page.evaluate("scrollTo(0, 300)")
    assert tab.jump() <= 1
    assert tab.page.evaluate("scrollY") == pytest.approx(300, abs=1)


def test_a_browser_that_is_busy_as_the_widgets_come_still_shows_them(visit):
    """ipywidgets looks for a model for two seconds by the clock, and not once more after that."""
    tab = visit("10-bias", held=True)
    tab.page.evaluate("""() => {
      const later = setTimeout;
      window.setTimeout = (job, wait, ...rest) => later(job, wait === 100 ? 2500 : wait, ...rest);
    }""")
    assert tab.jump() <= 1


@pytest.mark.parametrize("fault", ["no AbortSignal.any", "no anywidget"])
def test_the_picture_and_the_sliders_need_no_glue(browser, server, fault):
    tab = Tab(browser, server)
    if fault == "no anywidget":  # it loads our code from a blob, and gives up after a while
        tab.page.add_init_script("""const make = URL.createObjectURL;
          URL.createObjectURL = (blob) => /script/.test(blob.type) ? "blob:none" : make(blob);""")
    else:
        tab.page.add_init_script("delete AbortSignal.any")
    tab.open("10-bias?n=10").page.locator("[role=slider]").first.press("ArrowRight")
    expect(tab.summary).to_contain_text("a study of 11 ")
    expect(tab.picture).to_be_visible()
    assert bool(tab.faults) == (fault == "no anywidget")
    tab.close()


def test_a_first_visit_is_small_and_the_next_loads_no_script(visit, server):
    with slow_line(server) as line:
        tab = visit("03-convergence", on=line.server).settle()
        first = line.carried["down"]
        assert first <= 1_700_000
        tab.open("04-secure-evidence").settle().close()
        assert line.carried["down"] - first <= 300_000


def test_scripts_are_compressed_only_for_those_who_can_read_that(server):
    page = urllib.request.urlopen(server.page("10-bias")).read().decode()
    address = server.url + re.findall(r'src="/(evteach/\w+/voila.js)"', page)[0]
    asking = urllib.request.Request(address, headers={"Accept-Encoding": "gzip"})
    plain, small = (urllib.request.urlopen(each).read() for each in (address, asking))
    assert gzip.decompress(small) == plain


def test_a_browser_that_stalls_as_the_widgets_start_still_comes_alive(visit):
    tab = visit("10-bias", held=True)
    tab.page.evaluate("""() => {
      const address = URL.createObjectURL;  // which anywidget calls to load a script
      URL.createObjectURL = (blob) => {
        URL.createObjectURL = address;
        for (const end = Date.now() + 2100; Date.now() < end; );
        return address(blob);
      };
    }""")
    tab.let_in().type("n", 54)
    tab.page.wait_for_url("**?n=54")
    assert tab.download("CSV")
