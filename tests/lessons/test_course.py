"""What must hold of every lesson, at its presets, its controls' ends and random settings."""

import re
import subprocess
import sys
from functools import cache

import nbformat
import pytest

from evteach.lessons.kit import BUNDLED, Seed, Tabs
from evteach.lessons.kit.inspection import faults, presets
from evteach.lessons.kit.promises import PROMISES

pytestmark = pytest.mark.parametrize("page", BUNDLED.lessons)


@pytest.fixture
def course():
    return BUNDLED


def test_every_setting_gives_a_true_picture_on_every_screen(course, page):
    assert faults(course.lesson(page)) == []


@pytest.mark.parametrize("promise", PROMISES, ids=lambda promise: promise.__name__)
def test_it_keeps_what_the_panel_counts_on(course, page, promise):
    assert [*promise(course.lesson(page))] == []


def test_it_has_what_teaching_needs(course, page):
    lesson = course.lesson(page)
    assert len(lesson.presets) >= 3
    assert 15 <= sum(minutes for minutes, _ in lesson.plan) <= 25
    for state in presets(lesson):
        shown = [c for c in lesson.controls.values() if c.applies(state) and c.group != "more"]
        assert sum(not isinstance(c, Tabs | Seed) for c in shown) <= 5
    questions = lesson.questions()
    assert len(questions) >= 3
    for question in questions:
        assert len(set(question.options)) == len(question.options) >= 3
        assert all(len(reason) > 20 for reason in (question.why, *question.wrong.values()))


def test_its_notebook_is_a_chapter(course, page):
    cells = nbformat.read(course.notebook(page), as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    code = [cell for cell in cells if cell.cell_type == "code"]
    for heading in ("The idea", "The formula", "What to try", "What to take away", "Exercises"):
        assert f"## {heading}" in prose
    at = course.pages.index(page)
    assert all(f"]({other}.ipynb)" in prose for other in course.pages[at - 1 : at + 2 : 2])
    assert cells[1].source.endswith("Panel(LESSON)")
    assert any(cell.metadata.get("tags") == ["skip-execution"] for cell in code)
    assert not any(re.search(r"^\s*(def|class) ", cell.source, re.M) for cell in code)
    assert cells[1].outputs and all(cell.execution_count for cell in code)


def test_its_kernel_stays_lean(course, page):
    heavy = {"scipy.stats", "matplotlib.pyplot"}
    if "data" not in course.lesson(page).controls:
        heavy |= {"pandas", "formulaic"}
    assert heavy & set(loaded(course)[page]) == set()


@cache
def loaded(course):
    """The modules that a process has after each lesson, with those on tables last."""
    pages = sorted(course.lessons, key=lambda page: "data" in course.lesson(page).controls)
    code = f"""
import sys, pathlib
from evteach import panel
from evteach.lessons.kit import Course
for lesson in map(Course(pathlib.Path({str(course.folder)!r})).lesson, {pages!r}):
    panel.Panel(lesson), panel.Exercises(lesson)
    print(*sys.modules)
"""
    lines = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    return dict(zip(pages, map(str.split, lines), strict=True))
