"""The room's guesses on a lesson's picture."""

from typing import Annotated

import pytest

from evteach.lessons.kit import Guess, Lesson, Seed, Slider, Tabs
from evteach.lessons.kit.visit import Visit
from evteach.plots.dots import Dots
from evteach.plots.frames.canvas import Canvas


def compute(
    n: Annotated[int, Slider("n", 1, 9)] = 1,
    seat: Annotated[int, Seed(personal=True)] = 1,
    show: Annotated[str, Tabs("Show", {"a": "A", "b": "B"})] = "a",
):
    return n


def asking(guess, **link):
    def draw(n, ax):
        ax.plot([0, 1], [0, 1])
        ax.set(xlim=(0, 1), ylim=(0, 1))

    visit = Visit(Lesson(compute, draw, str, guess=lambda n: guess))
    visit.open_link({"guess": "1", **link})
    return visit


def revealed(guess, guesses):
    visit = asking(guess)
    visit.reveal(guesses)
    assert not (visit.veiled or visit.problem)
    drawing, layout, widths = visit.picture.painting.drawing
    return visit, layout.figure(drawing, widths).axes


def dots(ax):
    return next(line for line in ax.lines if isinstance(line, Dots)).get_xydata()


def test_a_question_is_the_same_at_every_seat_and_tab_but_not_at_other_settings():
    guess = Guess("How high?", 0.5)
    assert asking(guess).question == asking(guess, seat="7", show="b").question
    assert asking(guess).question != asking(guess, n="2").question
    assert asking(guess).question != asking(Guess("How low?", 0.5)).question


def test_each_guess_has_a_dot_of_its_own_and_none_moves_the_scale():
    visit, [ax] = revealed(Guess("?", 0.5, along="x"), [0.2] * 60 + [-3, 1e300])
    assert sorted(dots(ax)[:, 0]) == [-3, *[0.2] * 60, 1e300] and ax.get_xlim() == (0, 1)
    assert len({*map(tuple, dots(ax))}) == 62 and dots(ax)[:, 1].max() < 1
    visit.change("n", lambda: 2)
    assert visit.picture.crowd is None


def test_a_complement_is_drawn_where_the_axis_has_it():
    _, [ax] = revealed(Guess("?", 0.9, percent=True, complement=True), [0.75])
    assert dots(ax)[:, 1] == [0.25]


@pytest.mark.parametrize("guesses", [[], [0], [2, 3, 5000], [-1e300, 1e300]])
def test_a_number_with_no_axis_gets_a_plot(guesses):
    _, [_, ax] = revealed(Guess("?", 4, plot=None), guesses)
    assert ax.get_ylim()[0] < 4 < ax.get_ylim()[1]
    assert not guesses or [*dots(ax)[:, 1]] == guesses


def test_options_are_cast_by_their_place_and_drawn_as_bars():
    guess = Guess("?", "No", options=["Yes", "No", "Maybe"])
    (student := asking(guess)).commit("Maybe")
    visit, [_, ax] = revealed(guess, [student.cast.guess, 1, 2])
    assert [bar.get_width() for bar in ax.patches] == [0, 1, 2]
    assert visit.picture.crowd.outcome(True) == "The answer is “No”. 1 of 3 picked it."
    fresh = Canvas().paint(*visit.picture.painting.drawing)  # whose figure has not been widened
    assert visit.picture.painting.pixels.tobytes() == fresh.tobytes()
