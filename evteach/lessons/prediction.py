"""What comes next? The best supported future, beside the most probable one."""

from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

import evteach as ev
from evteach.lessons.kit import Block, Guess, Lesson, Mistake, Numeric, Question, Slider
from evteach.plots import marks
from evteach.plots.style import BLUE, GUIDE, INK, ORANGE, RED, snap
from evteach.words import counted, number, percent

PALE = "#B8C2CC"


def compute(
    n: Annotated[int, Slider("Trials so far n", 1, 100)] = 20,
    successes: Annotated[int, Slider("Successes s", 0, 100, at_most="n")] = 6,
    n_future: Annotated[int, Slider("Trials to come f", 1, 100, group="view")] = 20,
) -> ev.Prediction:
    model = ev.Proportion(a=1, b=1)
    return ev.predict(model, model.summary(n=n, successes=successes), n_future=n_future)


def draw(future: ev.Prediction, left: Axes, right: Axes) -> None:
    counts, ratio = future.counts, future.ratio
    plausible = np.isin(counts, future.plausible)
    for these, color, label in (plausible, BLUE, "Plausible"), (~plausible, PALE, "Not plausible"):
        marks.bars(left, counts[these], ratio[these], edge=0.5, color=color, label=label)
    left.axhline(1, **{**GUIDE, "color": INK})
    _draw_pick(left, ratio, top=max(4, snap(1.25 * ratio.max(), (1.5, 4, 7))))
    left.set(ylabel="Relative belief ratio", title="The best supported future")

    each = future.sequence_probability / future.sequence_probability.max()
    marks.bars(right, counts, each, edge=0.5, color=RED, label="One sequence with that count")
    _draw_pick(right, each, top=1.25)
    right.set(yticks=[0, 0.5, 1], ylabel="Relative probability")
    right.set_title("The most probable future (MAP)")


def _draw_pick(ax: Axes, heights: np.ndarray, top: float) -> None:
    """Mark the tallest bar, on an axis that grows in steps and greys out what cannot occur."""
    counts, height, most = _tallest(heights), heights.max() + top / 25, len(heights) - 1
    last = max(5, snap(most, (1, 2, 3, 5, 7)))
    edge = 0.5 + last / 50
    if last > most:
        ax.axvspan(most + 0.5, last + edge, color="#F3F6F9", zorder=0)
    marks.dots(ax, counts, height, ORANGE, "v", ms=13, mec=INK)
    at = np.mean(counts), height
    marks.note(ax, f"Predicts {_either(counts)}", at, (0, 9), size=15, weight="bold")
    marks.whole_ticks(ax.xaxis, 6)
    ax.set(xlim=(-edge, last + edge), ylim=(0, top), xlabel="Successes to come")


def _tallest(heights: np.ndarray) -> list[int]:
    """The count with the tallest bar, or the two that tie."""
    return np.flatnonzero(np.isclose(heights, heights.max(), rtol=1e-9, atol=0)).tolist()


def _either(counts: list[int]) -> str:
    return " or ".join(map(str, counts))


def explain(future: ev.Prediction) -> str:
    plausible, sequence = future.plausible, future.sequence_probability[future.map_count]
    text = (
        f"After {future.model.describe(future.summary)}, relative belief predicts "
        f"{_either(_tallest(future.ratio))} in the next {future.n_future}. "
    )
    if plausible:
        ends = " to ".join(map(str, sorted({plausible[0], plausible[-1]})))
        text += f"It finds {ends} plausible (probability {percent(future.plausible_content)})."
    else:
        text += "But no count gains belief."
    if len(_tallest(future.sequence_probability)) > 1:
        return f"{text} Two sequences tie as the most probable: all failures and all successes."
    outcome = "successes" if future.map_count else "failures"
    return f"{text} The most probable single sequence, at {percent(sequence)}, is all {outcome}."


def table(future: ev.Prediction) -> list[Block]:
    best, likeliest = _tallest(future.ratio), _tallest(future.sequence_probability)
    return [
        {
            "successes to come": future.counts,
            "prior probability": future.prior,
            "posterior probability": future.posterior,
            "ratio": future.ratio,
            "posterior probability of one sequence": future.sequence_probability,
            "plausible": np.isin(future.counts, future.plausible),
            "marked as best supported": np.isin(future.counts, best),
            "marked as most probable": np.isin(future.counts, likeliest),
        }
    ]


def guess(future: ev.Prediction) -> Guess:
    return Guess(
        f"You have seen {future.model.describe(future.summary)}, and began with a uniform prior. "
        "Consider every sequence of successes and failures in "
        f"{counted(future.n_future, 'more trial')}. How many successes does the most probable "
        "one have? (If two tie, take the smaller number.)",
        future.map_count,
        plot=1,
        along="x",
        at_least=0,
        at_most=future.n_future,
    )


def questions() -> list[Question]:
    future, none = compute(), compute(successes=0)
    each, counts = future.sequence_probability, future.posterior
    return [
        Question(
            "After 6 successes in 20 trials, which of these sequences is the most probable for the "
            "next 20?",
            right="Twenty failures",
            why=f"Its probability is {percent(each[0])}. Each failure is more probable than a "
            "success, and makes the next failure more probable still.",
            wrong={
                "The first 20 over again": "Its probability is "
                f"{percent(each[6])}. Six is the likeliest count because "
                f"{number(counts[6] / each[6])} sequences share it.",
                "All sequences are equally probable": "That holds for a coin known to be fair. "
                "These data say that failures are the more common.",
            },
        ),
        Question(
            "Why does relative belief predict 6 successes, whether you ask it for a sequence or "
            "for a count?",
            right="The number of sequences cancels from the ratio",
            why="It multiplies the prior and the posterior probability alike. So the evidence does "
            "not depend on how finely you describe the future.",
            wrong={
                "It picks whatever is the most probable": "It picks what gained the most. Twenty "
                f"failures are the most probable sequence, yet they fell from "
                f"{percent(future.prior[0])} to {percent(counts[0])}.",
                "It takes the chance of success to be exactly 0.3": "It averages over the whole "
                "posterior. Fixing the chance would make the plausible range too narrow.",
            },
        ),
        Question(
            "All 20 trials so far have failed. What does the evidence say about the next 20?",
            right=f"It favors 0 to {none.plausible[-1]} successes",
            why=f"That range has posterior probability {percent(none.plausible_content)}. Twenty "
            "trials cannot tell a small chance from none.",
            wrong={
                "It shows that there will be none": "That is the best prediction, but it need "
                f"not come true. Its probability is {percent(none.posterior[0])}.",
                "A success is overdue": "Trials have no memory. Each failure is evidence that the "
                "chance of success is low.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "How many successes does relative belief predict? If two counts tie, give the smaller.",
            lambda future: _tallest(future.ratio)[0],
            settings={"n": range(41, 60), "successes": range(4, 21), "n_future": range(50, 101)},
            decimals=0,
            why="It predicts the share that has been seen.",
            mistakes=[
                Mistake(
                    "That is the most probable single sequence, which is nothing like the data.",
                    lambda future: future.map_count,
                ),
            ],
        ),
        Numeric(
            "What is the probability of the most probable single sequence, in percent?",
            lambda future: future.sequence_probability[future.map_count],
            settings={"n": range(25, 60), "successes": range(3, 10), "n_future": range(8, 20)},
            percent=True,
            why="The most probable sequence can be improbable, and unlike the data.",
            mistakes=[
                Mistake(
                    "That is the probability of all the plausible counts together.",
                    lambda future: future.plausible_content,
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    presets={
        "Three more": {"n_future": 3},
        "9 of 20": {"successes": 9},
        "11 of 20": {"successes": 11},
        "None of 20": {"successes": 0},
        "More data": {"n": 100, "successes": 30},
    },
    plan=(
        (4, "Turn on “Guess first”. Collect guesses, then reveal."),
        (4, "Click “Three more”. List the eight sequences and their probabilities."),
        (4, "Click “9 of 20”, then “11 of 20”. Ask which forecaster the room would hire."),
        (3, "Click “More data”, then “None of 20”. Ask what remains uncertain in each."),
        (5, "Do the exercises together."),
    ),
)
