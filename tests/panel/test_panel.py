"""The widgets without a browser."""

import io
from base64 import b64decode
from dataclasses import replace

from PIL import Image

import evteach as ev
from evteach.lessons import seven_steps
from evteach.lessons.bias import LESSON
from evteach.panel import Panel


def test_its_text_form_is_its_whole_sentence():
    assert Panel(LESSON, n=6)._repr_mimebundle_()["text/plain"] == LESSON.explain(LESSON.run(n=6))


def test_a_veiled_panel_holds_no_answer():
    panel = Panel(LESSON)
    panel.visit.open_link({"guess": "1"})
    assert panel.summary.text == "" and not panel._image.value
    panel.visit.commit("5")
    assert panel.summary.text == repr(panel) and panel._image.value


def test_a_table_from_python_joins_the_list():
    panel = Panel(seven_steps.LESSON, data=ev.dataset("nile"))
    panel.visit.change("data", lambda: ev.dataset("engel"))
    assert "235 observations" in panel.summary.text and not panel.problem.text


def test_it_follows_its_visit_and_shows_a_problem_as_text():
    panel = Panel(LESSON)
    panel.visit.open_link({"n": "6", "delta": "<b>"})
    assert panel.summary.text == LESSON.explain(LESSON.run(n=6))
    assert "<b>" in panel.problem.text and "<b>" not in panel.problem.children[0].value


def test_a_paragraph_is_copied_and_then_follows_the_settings(monkeypatch):
    panel, copied = Panel(replace(LESSON, paragraph=lambda view: f"Take {view.bias.n}.")), []
    monkeypatch.setattr(panel._browser, "copy", copied.append)
    panel._exports.buttons[0].click()
    panel.visit.open_link({"n": "6"})
    assert (copied, panel._exports.drawer.text) == (["Take 20."], "Take 6.")


def test_under_the_veil_the_drawer_shows_a_copied_link_until_the_view_changes_but_no_code():
    panel = Panel(LESSON)
    (copy, show_code, *_), drawer = panel._exports.buttons, panel._exports.drawer
    show_code.click()
    assert "def compute" in drawer.text
    panel.visit.set_mode("guess", True)
    assert drawer.text == ""
    copy.click()
    assert drawer.text == "?guess=1"
    panel.visit.change("n", lambda: 6)
    assert drawer.text == ""


def test_a_saved_notebook_gets_the_picture_as_an_output_of_its_own(monkeypatch):
    shown = []
    monkeypatch.setattr("evteach.panel.panel.display", lambda forms, raw: shown.append(forms))
    Panel(LESSON, n=6)._ipython_display_()
    live, saved = shown
    assert "a study of 6 " in live["text/plain"] and [*saved] == ["image/png"]
    picture = Image.open(io.BytesIO(b64decode(saved["image/png"])))
    assert (picture.format, picture.size) == ("PNG", (968, 424))
