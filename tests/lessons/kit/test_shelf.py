"""Each call here stands for another kernel: they know of each other only through the folder."""

import os
import time
from dataclasses import replace
from typing import Annotated

import pandas as pd
import pytest

from evteach.lessons.kit import BUNDLED, Guess, Lesson, Slider, Tabs, shelf, visit
from evteach.panel import Panel, served
from evteach.steps import finish


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "shelf", shelf.Shelf(tmp_path / "shelf", "first"))
    monkeypatch.setattr(shelf, "WORTHWHILE", 0)
    monkeypatch.setattr(shelf, "POLL", 0)
    return tmp_path / "shelf"


def counting(make=lambda n, step: 10 * n + step):
    """A lesson of four steps, and the list of the steps that anyone has worked on."""
    worked = []

    def compute(n: Annotated[int, Slider("n", 1, 99)] = 1):
        for step in range(1, 5):
            worked.append(step)
            yield step / 4, make(n, step)

    parts = {
        "table": list,
        "guess": lambda n: Guess("?", 1),
        "questions": lambda: worked.append(0) or ["?"],
    }
    return Lesson(compute, lambda *_: None, str, **parts), worked


def result(lesson, **settings):
    return finish(shelf.steps(lesson, lesson.settle(settings)))


def test_work_is_done_once_for_each_lesson_setting_and_edition():
    (lesson, worked), (other, _) = counting(), counting(lambda n, step: -n)
    assert [result(lesson), result(lesson), result(lesson, n=2), result(other)] == [14, 14, 24, -1]
    assert shelf.questions(lesson) == shelf.questions(lesson) == ["?"]
    assert worked == [1, 2, 3, 4, 1, 2, 3, 4, 0]
    shelf.shelf = replace(shelf.shelf, edition="second")
    assert (result(lesson), len(worked)) == (14, 13)


def test_thirty_who_ask_together_see_a_first_step_and_wait_for_one_of_them():
    lesson, worked = counting()
    first, *others = [shelf.steps(lesson, lesson.defaults) for _ in range(30)]
    assert [next(first), next(first)] == [(0.25, 11), (0.5, 12)]
    assert {(next(each), next(each)) for each in others} == {((0.25, 11), (0.5, 11))}
    assert {finish(each) for each in (first, *others)} == {14}
    assert sorted(worked) == [1] * 30 + [2, 3, 4]


@pytest.mark.parametrize("how", ["moves on", "dies"])
def test_another_takes_up_the_work_of_one_who(how, folder):
    lesson, _ = counting()
    first = shelf.steps(lesson, lesson.defaults)
    next(first)
    if how == "moves on":
        del first
    else:
        os.utime(*folder.iterdir(), (0, time.time() - shelf.ABANDONED - 1))
    assert result(lesson) == 14


def test_nobody_waits_for_a_humble_kernel():
    lesson, _ = counting()
    shelf.shelf.humble = True
    next(behind := shelf.steps(lesson, lesson.defaults))
    shelf.shelf.humble = False
    assert result(lesson) == finish(behind) == 14


def test_a_result_that_cannot_be_shared_is_made_by_each_without_waiting():
    lesson, _ = counting(lambda n, step: lambda: step)
    assert result(lesson)() == 4
    next(first := shelf.steps(lesson, lesson.defaults))
    assert result(lesson)() == finish(first)() == 4


def test_the_shelf_is_private_and_bounded_and_keeps_what_is_used(folder, monkeypatch):
    monkeypatch.setattr(shelf, "ROOM", 1_000_000)
    monkeypatch.setattr(shelf, "LARGEST", 500_000)
    lesson, worked = counting(lambda n, step: bytes(300_000 if n < 99 else 600_000))
    for n in (1, 2, 1, 3, 1, 4, 1, 5, 1, 99):
        result(lesson, n=n)
        time.sleep(0.005)  # the clock of files is coarse
    assert len(worked) == 4 * 6
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 1_000_000
    assert folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("page", ["14-compare-your-models", "15-seven-steps"])
def test_nothing_from_an_upload_is_shared(page, folder):
    lesson = BUNDLED.lesson(page)
    own = pd.DataFrame({"x": range(30), "y": [k * k % 17 for k in range(30)]})
    theirs = visit.Visit(lesson, data=own)
    theirs.change("show", lambda: [*lesson.controls["show"].options][1])
    assert theirs.final and not theirs.problem
    assert not folder.exists()
    result(lesson)
    assert len([*folder.iterdir()]) == 1


@pytest.mark.parametrize("page", BUNDLED.lessons)
def test_every_lesson_can_be_shared(page, folder):
    lesson = BUNDLED.lesson(page)
    assert lesson.explain(result(lesson)) == lesson.explain(result(lesson))
    assert [path.stat().st_size > 0 for path in folder.iterdir()] == [True]


@pytest.mark.parametrize("page", ["10-bias", "15-seven-steps"])
def test_a_prepared_click_paints_nothing_and_shows_what_painting_would(page, monkeypatch):
    lesson = BUNDLED.lesson(page)
    few = replace(lesson, presets=dict([*lesson.presets.items()][-1:]))
    monkeypatch.setattr(served, "_shown", {"panel": (panel := Panel(few))})
    monkeypatch.setattr(served, "DataSource", Tabs)  # which would take seconds more
    served.prepare_clicks()
    lesson, prepared = panel.visit.lesson, shelf.shelf
    (preset,), tab = lesson.presets.values(), [*lesson.controls["show"].options][-1]
    moves = [
        lambda each: each.change("show", lambda: tab),
        lambda each: each.preset(preset),
        lambda each: each.set_mode("projector", True),
        lambda each: each.preset({}),
        visit.Visit.toggle_pin,
        lambda each: each.preset(preset),
    ]

    def frames(own_shelf):
        shelf.shelf = own_shelf
        student, painted = visit.Visit(lesson), []
        student.on_change = lambda: painted.append("pixels" in vars(student.picture.painting))
        for move in moves:
            painted.clear()
            move(student)
            yield student.picture.painting.image, student.frame.image, all(painted)

    *shared, painted = zip(*frames(prepared), strict=True)
    assert painted == (False, False, True, False, True, True)
    assert shared == [*zip(*frames(None), strict=True)][:2]


def test_a_busy_machine_paints_no_more_frames(monkeypatch):
    """Each step takes no work to speak of, and by the clock it takes a second."""
    lesson, _ = counting()
    seen, seconds = visit.Visit(replace(lesson, widths=(1,))), iter(range(1000))
    frames = []
    seen.on_change = lambda: frames.append((seen.frame.done, seen.frame.sentence))
    monkeypatch.setattr(visit.time, "perf_counter", lambda: next(seconds))
    seen.change("n", lambda: 2)
    assert frames[:4] == [(0.25, "21"), (0.5, "21"), (0.75, "21"), (1, "24")]
