"""Pages follow the folder, whatever is dropped, renumbered or added."""

import random
import re
import shutil
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from evteach.lessons.kit import BUNDLED, Course, following
from evteach.lessons.kit.course import NotebookCell


@pytest.fixture
def course(tmp_path):
    return Course(shutil.copytree(BUNDLED.folder, tmp_path / "mine"))


def add(course, page, text):
    cells = [new_markdown_cell(text), new_code_cell("Panel(LESSON)")]
    nbformat.write(new_notebook(cells=cells), course.notebook(page))


def rename(course, old, new):
    course.notebook(old).rename(course.notebook(new))


def prose(course, page):
    return "".join(cell.source for cell in following.cells(course, page) if cell.kind == "markdown")


def cards(course):
    found = re.findall(r"\| \*\*\[.*?\]\((.*?)\.ipynb\)\*\* \|", prose(course, course.start))
    return [*map(unquote, found)]


def test_the_bundled_notebooks_need_no_mending():
    for page in BUNDLED.pages:
        saved, shown = BUNDLED.cells(page), following.cells(BUNDLED, page)
        assert [cell.source.strip() for cell in shown] == [cell.source.strip() for cell in saved]


@pytest.mark.parametrize("seed", range(4))
def test_any_rearrangement_is_listed_in_order_and_leaves_no_dead_link(course, seed):
    rng, pages = random.Random(seed), course.pages[1:]
    for page, number in zip(pages, rng.sample(range(30, 99), len(pages)), strict=True):
        if rng.random() < 0.4:
            course.notebook(page).unlink()
        elif rng.random() < 0.3 * seed:
            rename(course, page, f"{number}{page[2:]}")
    add(course, f"{rng.randrange(1, 25)}b My own", "# Mine | ours\n\nWhy?")
    pages = course.pages
    assert cards(course) == pages[1:]
    for page in pages:
        text = prose(course, page)
        assert {*map(unquote, re.findall(r"\]\(([^()]*)\.ipynb", text))} <= {*pages}
        assert all(map(course.file, following.files(following.cells(course, page))))
        assert "|---|---|---|\n\n" not in text


def test_a_renumbered_lesson_takes_its_title_its_links_and_its_place_on_routes(course):
    course.notebook("01-likelihood-ratio").unlink()
    rename(course, "10-bias", "01-bias")
    add(
        course, "30-last", "# Last\n\nSee [lesson 10](10-bias.ipynb?n=5) and [that](01-gone.ipynb)."
    )
    assert course.title("01-bias") == "1. Bias" and prose(course, "01-bias").startswith("# 1. Bias")
    assert "See [lesson 1](01-bias.ipynb?n=5) and that." in prose(course, "30-last")
    assert following.lost_pages(course, "30-last") == ["01-gone.ipynb"]
    start = prose(course, "00-start")
    assert "[One lecture](03-convergence.ipynb?route=3-4-9-1)" in start
    assert "[Study on your own](01-bias.ipynb?guess=1)" in start
    assert start.index("thumbnails/10-bias.png") < start.index("## Relative belief")
    assert start.index("## More lessons") < start.index("30-last") < start.index("## Glossary")


def test_a_section_goes_with_its_last_lesson(course):
    for page in "14-compare-your-models", "15-seven-steps":
        course.notebook(page).unlink()
    assert "## Your own data" in prose(BUNDLED, "00-start")
    assert "## Your own data" not in prose(course, "00-start")


def test_a_folder_with_no_start_page_gets_one(tmp_path):
    course = Course(tmp_path)
    for page in "10-late", "9-early", "09b-between", "solutions", "2026-exam":
        add(course, page, f"# {page}")
    assert course.pages == ["00-start", "9-early", "09b-between", "10-late"]
    assert cards(course) == course.lessons == course.pages[1:]
    assert course.left_out == ["2026-exam.ipynb", "solutions.ipynb"]


def test_files_are_found_in_links_and_pictures_but_not_in_code_or_formulas():
    text = (
        "[a](<my data.csv>) ![b](b.png 'B') <img src='c%20d.png'> `[e](e.csv)` $E[X](t)$ [f](#try)"
    )
    assert [*following.files([NotebookCell("markdown", text)])] == [
        "my data.csv",
        "b.png",
        "c d.png",
    ]
