"""Reading a chapter with its panel in view, and finding one's place in the course."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_pages import serious_faults

SCREENS = {"beside": (1280, 720), "above": (390, 664)}


def step(tab, name):
    return tab.page.locator(".evteach-prose").get_by_role("link", name=name, exact=True)


@pytest.mark.parametrize("place", SCREENS)
def test_the_picture_stays_in_view_and_each_step_sets_it(visit, place):
    tab = visit("10-bias?route=4-10-11", size=SCREENS[place], held=True)
    page = tab.page

    def in_view_with(link):
        for part in tab.picture, tab.summary, link:
            expect(part).to_be_in_viewport(ratio=0.98)
        picture, sentence, text = (x.bounding_box() for x in (tab.picture, tab.summary, link))
        assert picture["width"] > 1.9 * picture["height"] > 300
        if place == "beside":
            assert text["x"] + text["width"] < picture["x"]
        else:
            assert sentence["y"] + sentence["height"] < text["y"]

    expect(page.locator("[rel=next]").first).to_be_in_viewport()
    page.locator(".evteach-down").click()
    in_view_with(page.get_by_role("heading", name="The idea"))
    step(tab, "Enough data").click()  # before the kernel is live
    tab.let_in()
    expect(tab.summary).to_contain_text("a study of 54")
    page.wait_for_url("**/10-bias.ipynb?n=54&route=4-10-11")
    step(tab, "Vague prior").click()
    page.wait_for_url("**?prior_variance=10000&pin=1&route=4-10-11")
    in_view_with(step(tab, "Vague prior"))
    assert serious_faults(page) == []

    tab.page.get_by_label("Guess first").check()
    step(tab, "Tight prior").click()
    page.wait_for_url("**?prior_variance=0.01&guess=1&route=4-10-11")
    expect(page.locator(".evteach-veil .evteach-prompt")).to_be_in_viewport(ratio=0.98)
    expect(tab.picture).to_be_hidden()
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("[data-docked]")).to_have_count(0)


def test_a_projector_holds_a_wordy_panel_whole_and_the_way_along_the_route(visit):
    page = visit("19-plan-a-study?projector=1&route=7-19-8").page
    expect(page.locator(".evteach-panel")).to_be_in_viewport(ratio=1)
    for name in "Back", "All lessons", "Next: 8. Relative belief":
        expect(page.get_by_role("link", name=name)).to_be_in_viewport(ratio=1)


def test_the_picture_gives_way_to_long_notes(visit):
    tab = visit("15-seven-steps")
    tab.button("Two groups").click()
    expect(tab.summary).to_contain_text("Chinstrap")
    expect(tab.page.locator(".evteach-panel")).to_be_in_viewport(ratio=1)


def test_a_term_opens_the_glossary_and_the_start_page_shows_progress(visit):
    tab = visit("10-bias")
    with tab.context.expect_page() as opened:
        step(tab, "relative belief ratio").click()
    start = opened.value
    expect(start.get_by_text("Posterior belief divided by prior belief")).to_be_in_viewport()
    card = start.locator("tr", has_text="10. Bias")
    expect(card).to_contain_text("Started: 0 of")
    expect(start.get_by_text("You have finished 0 of")).to_contain_text("Go on with 10. Bias.")
    tab.page.locator(".evteach-student input").fill("s1")
    for exercise in tab.page.locator(".evteach-exercise").all():
        if exercise.get_by_role("radio").count():
            exercise.get_by_role("radio").first.check()
        else:
            exercise.get_by_role("textbox").fill("1")
    expect(card).to_contain_text("Finished")
    expect(start.get_by_text("You have finished 1 of")).to_contain_text("11. Bias in estimation")
    assert serious_faults(start) == []
