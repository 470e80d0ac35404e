"""A frame that was made ahead must be the very one that the move would have made."""

import asyncio
import gc
import random
import time
import weakref
from functools import partial
from types import SimpleNamespace
from typing import Annotated

import pytest
from IPython.core.events import EventManager, available_events

import evteach as ev
from evteach.lessons.kit import Guess, Lesson, Slider, ahead
from evteach.lessons.kit.visit import Visit
from evteach.panel import Panel, panel

computed, scale = [], [1]


def compute(
    n: Annotated[int, Slider("Height", 0, 20)] = 5,
    k: Annotated[int, Slider("Start", 0, 20, at_most="n")] = 5,
):
    computed.append(n)
    if n == 12:
        raise ev.InputError("Not twelve.")
    return k, scale[0] * n


def draw(heights, ax):
    ax.plot([0, 1], heights)
    ax.set(xlim=(0, 1), ylim=(0, 20))


LESSON = Lesson(compute, draw, str, guess=lambda heights: Guess("How high?", heights[1]))


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setattr(ahead, "SHOWING", 0)
    monkeypatch.setattr(ahead, "QUICK", 60)  # however busy the machine
    scale[0] = 1


async def move(visit, name, value):
    """Make a move, and wait for its result and for the work ahead."""
    visit.change(name, lambda: value)
    while not (visit.final or visit.stale) or getattr(visit.ahead._runner._job, "gi_frame", None):
        await asyncio.sleep(0.001)


def test_a_step_either_way_shows_at_once_and_no_stop_is_computed_twice():
    async def lecture():
        visit = Visit(LESSON, k=0)
        computed.clear()
        await move(visit, "n", 7)
        assert computed == [7, 8, 6]
        for n in 8, 9, 8:
            visit.change("n", lambda n=n: n)
            assert (visit.frame.sentence, visit.final) == (f"(0, {n})", True)
            await move(visit, "n", n)
        assert computed == [7, 8, 6, 9, 10, 7]

    asyncio.run(lecture())


def test_frames_that_are_left_behind_are_freed_without_the_collector():
    async def lecture():
        visit, shown = Visit(LESSON, k=0), []
        for n in range(1, 9):
            await move(visit, "n", n)
            shown.append(weakref.ref(visit.picture.painting.pixels))
        return [each() is not None for each in shown]

    gc.disable()
    try:
        assert asyncio.run(lecture()) == [False] * 6 + [True] * 2
    finally:
        gc.enable()


def test_a_failure_ahead_shows_only_if_the_move_is_made():
    async def lecture():
        visit = Visit(LESSON)
        await move(visit, "n", 11)
        assert computed[-1] == 12 and not visit.problem
        await move(visit, "n", 12)
        assert visit.problem == "Not twelve."

    asyncio.run(lecture())


def test_slow_work_is_not_done_unasked(monkeypatch):
    monkeypatch.setattr(ahead, "QUICK", 1e-6)

    async def lecture():
        visit = Visit(LESSON)
        computed.clear()
        await move(visit, "n", 7)
        assert computed == [7]

    asyncio.run(lecture())


def test_a_slow_result_made_ahead_in_part_is_finished():
    def slowly(n: Annotated[int, Slider("Height", 0, 20)] = 5):
        for step in range(3):
            time.sleep(ahead.FIRST_FRAME)
            yield (step + 1) / 3, (step, n)

    async def lecture():
        visit = Visit(Lesson(slowly, draw, str))
        await move(visit, "n", 7)
        visit.change("n", lambda: 8)
        assert (visit.frame.sentence, visit.final) == ("(0, 8)", False)
        await move(visit, "n", 8)
        assert (visit.frame.sentence, visit.final) == ("(2, 8)", True)

    asyncio.run(lecture())


def test_running_a_cell_drops_what_was_made_ahead(monkeypatch):
    shell = SimpleNamespace(events=EventManager(None, available_events))
    monkeypatch.setattr(panel, "get_ipython", lambda: shell)

    async def lecture():
        visit = Panel(LESSON).visit
        await move(visit, "n", 7)
        shell.events.trigger("pre_run_cell", None)
        scale[0] = 2
        await move(visit, "n", 8)
        assert visit.frame.sentence == "(5, 16)"

    asyncio.run(lecture())


def test_any_run_of_moves_gives_the_frames_of_a_visit_that_never_works_ahead():
    plain, chance = Visit(LESSON), random.Random(1)

    async def lecture():
        visit = Visit(LESSON)
        for _ in range(40):
            name = chance.choice("nnnk")
            value = min(max(visit.state[name] + chance.choice([-1, 1]), 0), visit.state["n"] + 1)
            other = chance.choice(
                [
                    Visit.toggle_pin,
                    partial(Visit.fit, screen={"width": chance.choice([400, 968])}),
                    partial(Visit.set_mode, name="guess", on=chance.random() < 0.7),
                    partial(Visit.commit, text="3"),
                    partial(Visit.reveal, guesses=[1, 2]),
                ]
            )
            for each in visit, plain:
                other(each)
                await move(each, name, value)
            assert visit.picture.painting.image == plain.picture.painting.image
            assert (visit.state, visit.frame[1:]) == (plain.state, plain.frame[1:])

    asyncio.run(lecture())
