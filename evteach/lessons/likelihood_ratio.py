"""Evidence for what, against what? Two hypotheses about a coin, and the ratio of their heights."""

from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

import evteach as ev
from evteach.lessons.kit import (
    Block,
    Guess,
    Lesson,
    LogSlider,
    Mistake,
    Numeric,
    Question,
    Slider,
    Tabs,
    between,
    marked,
)
from evteach.plots import marks
from evteach.plots.likelihood import draw_likelihood
from evteach.plots.style import BLUE, FAINT, GREY, RED, RULE, log_axis
from evteach.words import TINY, counted, number

SCALES = {"plain": "Ordinary scale", "log": "Logarithmic scale"}
CHANCES = np.linspace(0, 1, 401)
REACH = 40_000  # of the gauge

View = tuple[ev.LikelihoodRatio, str]


def compute(
    tosses: Annotated[int, Slider("Tosses n", 1, 100)] = 20,
    heads: Annotated[int, Slider("Heads", 0, 100, at_most="tosses")] = 14,
    a: Annotated[float, Slider("Hypothesis A", 0.01, 0.99, 0.01, group="model")] = 0.7,
    b: Annotated[float, Slider("Hypothesis B", 0.01, 0.99, 0.01, group="model")] = 0.5,
    threshold: Annotated[float, LogSlider("Threshold k", 2, 100, group="view")] = 8,
    scale: Annotated[str, Tabs("Scale", SCALES)] = "plain",
) -> View:
    pair = ev.BernoulliPair(a, b)
    return ev.likelihood_ratio(pair, total=heads, n=tosses, threshold=threshold), scale


def draw(view: View, left: Axes, right: Axes) -> None:
    evidence, scale = view
    draw_likelihood(evidence, left, at=CHANCES)
    left.set(xlim=(0, 1), xlabel="Chance of heads θ", title="How well each predicted the data")
    if scale == "log":
        log_axis(left, "y")
        left.set(yticks=10.0 ** -np.arange(6), ylim=(TINY / 2, 2))
    _draw_gauge(right, evidence)


def _draw_gauge(ax: Axes, evidence: ev.LikelihoodRatio) -> None:
    """A bar from 1 to the ratio, over the band in which evidence is weak."""
    k, ratio, for_a = evidence.threshold, evidence.ratio, evidence.log_ratio >= 0
    color = BLUE if for_a else RED
    ax.axhspan(1 / k, k, color=FAINT, zorder=0)
    marks.bars(ax, [0.14], [ratio], floor=1, width=0.2, color=color)
    ax.plot([0, 0.28], [1, 1], **RULE)
    reading = _factor(evidence)
    if not for_a and reading != "1":
        reading = f"1/{reading}" if ratio > TINY else number(ratio)
    marks.dot(ax, 0.14, ratio, color, "", tag=reading)
    log_axis(ax, "y")
    ax.set_yticks(
        [REACH, 1000, 100, 10, 1, 0.1, 0.01, 0.001, 1 / REACH],
        ["For A", "1,000", "100", "10", "1", "1/10", "1/100", "1/1,000", "For B"],
    )
    ax.set(xlim=(0, 1), xticks=[], ylim=(1 / REACH, REACH), title="Ratio of A to B")
    ax.set_xlabel("Grey band: weak", color=GREY)


def _factor(evidence: ev.LikelihoodRatio) -> str:
    """How many times the winner's likelihood is the loser's, on its own side of the threshold."""
    return number(max(evidence.ratio, 1 / evidence.ratio), apart_from=[evidence.threshold])


def _data(evidence: ev.LikelihoodRatio) -> str:
    return f"{counted(int(evidence.total), 'head')} in {counted(evidence.n, 'toss', 'tosses')}"


def explain(view: View) -> str:
    evidence, _ = view
    rivals = [("A", evidence.pair.first), ("B", evidence.pair.second)]
    (winner, better), (loser, worse) = rivals if evidence.log_ratio >= 0 else rivals[::-1]
    if (factor := _factor(evidence)) == "1":
        return (
            f"Getting {_data(evidence)} is as probable if the chance of heads is {number(better)} "
            f"({winner}) as if it is {number(worse)} ({loser}). The data favor neither."
        )
    text = (
        f"Getting {_data(evidence)} is {factor} times as probable if the chance of heads is "
        f"{number(better)} ({winner}) as if it is {number(worse)} ({loser}): "
        f"{'strong' if evidence.strong else 'weak'} evidence for {winner} over {loser}."
    )
    if (lead := 1 / float(evidence.likelihood(better))) >= 2:
        text += f" Yet {number(evidence.estimate)} beats {winner} by a factor of {number(lead, 2)}."
    return text


def table(view: View) -> list[Block]:
    evidence, _ = view
    first, second = evidence.pair.first, evidence.pair.second
    one, other, curve = (
        {"hypothesis": name, "chance of heads": chance, "likelihood": evidence.likelihood(chance)}
        for name, chance in (("A", first), ("B", second), ("", CHANCES))
    )
    return [marked(one | {"ratio of A to B": evidence.ratio}), marked(other), curve]


def guess(view: View) -> Guess:
    evidence, _ = view
    return Guess(
        f"A bent coin gives {_data(evidence)}. A says that its chance of heads is "
        f"{number(evidence.pair.first)}, and B says {number(evidence.pair.second)}. How many times "
        "as probable is this result under A as under B? (Below 1 if it favors B.)",
        evidence.ratio,
        plot=1,
        above=0,
    )


def questions() -> list[Question]:
    usual, lopsided = compute()[0].ratio, compute(heads=19)[0].ratio
    rival = compute(heads=19, a=0.95, b=0.7)[0].ratio
    few, more = compute(tosses=4, heads=3)[0].ratio, compute(tosses=40, heads=28)[0].ratio
    return [
        Question(
            f"After 14 heads in 20 tosses, the ratio of 0.7 to 0.5 is {number(usual, 2)}. What "
            "does that say?",
            right=f"0.7 makes this result {number(usual, 2)} times as probable as 0.5 does",
            why="The ratio compares two probabilities of the data. It needs no prior.",
            wrong={
                f"Given this result, 0.7 is {number(usual, 2)} times as probable as 0.5 is": "A "
                "ratio is not a probability of a hypothesis. It multiplies whatever odds you began "
                "with, and for a coin from your pocket those were heavily on 0.5.",
                f"There is 1 chance in {number(usual, 2)} that the result is a fluke": "The ratio "
                "is neither a p-value nor an error rate. It weighs one hypothesis against another.",
            },
        ),
        Question(
            f"After 19 heads in 20, the ratio of 0.7 to 0.5 is {number(lopsided)}. What may you "
            "conclude?",
            right="Only that 0.7 is far better supported than 0.5",
            why=f"Evidence is relative. The same data favor 0.95 over 0.7 by {number(rival, 2)}.",
            wrong={
                "The chance of heads is about 0.7": "The winner need not be true, or even good. "
                f"It loses to 0.95 by a factor of {number(rival, 2)}.",
                "The data are strong evidence for 0.7 against any rival": "Each rival has its own "
                "ratio. Move B to 0.95 and the evidence changes sides.",
            },
        ),
        Question(
            f"After 3 heads in 4 tosses, the ratio of 0.7 to 0.5 is only {number(few, 2)}. A "
            "colleague writes that the coin was found to be fair. Is that right?",
            right="No: the data can hardly tell the two apart",
            why="Weak evidence is a result of its own, and the remedy is more tosses.",
            wrong={
                "Yes: the evidence against 0.5 fell short of the threshold": "Weak evidence does "
                "not support the null. Evidence for 0.5 would be a ratio below 1.",
                "No: the ratio exceeds 1, so the coin was found to be bent": "It leans that way, "
                "but a fair coin gives three or more heads in 5 of its 16 possible outcomes.",
            },
        ),
        Question(
            f"One run of 14 heads in 20 gives a ratio of {number(usual, 2)}. A second run gives "
            "the same. What is the ratio from all 40 tosses?",
            right=number(more, 2),
            why="Probabilities of independent results multiply, and so their ratios do too.",
            wrong={
                number(2 * usual, 2): "Ratios multiply. It is their logarithms that add.",
                number(usual, 2): "The share of heads is the same, but twice the data at that "
                "share are stronger evidence.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "How many times as probable is the result under A as under B?",
            lambda view: view[0].ratio,
            settings={
                "tosses": range(21, 27),
                "heads": range(16, 20),
                "a": between(0.6, 0.69, 0.01),
                "b": between(0.4, 0.48, 0.01),
            },
            why="It compares two probabilities of the data, and says nothing of other values.",
            mistakes=[
                Mistake(
                    "That is B over A. Say which hypothesis is on top.",
                    lambda view: 1 / view[0].ratio,
                ),
                Mistake(
                    "That would be the probability of A, from even odds. A ratio is not a "
                    "probability.",
                    lambda view: view[0].ratio / (1 + view[0].ratio),
                ),
            ],
        ),
        Numeric(
            "A wins. By what factor does the best supported chance of heads beat A in turn?",
            lambda view: 1 / float(view[0].likelihood(view[0].pair.first)),
            settings={
                "tosses": range(34, 41),
                "heads": range(30, 33),
                "a": between(0.56, 0.62, 0.01),
                "b": between(0.44, 0.49, 0.01),
            },
            digits=2,
            why="The winner of one comparison need not be true, or even good.",
            mistakes=[
                Mistake(
                    "That is A over B. The best supported value is a third hypothesis.",
                    lambda view: view[0].ratio,
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    presets={
        "19 heads in 20": {"heads": 19},
        "Look closer": {"heads": 19, "scale": "log"},
        "A better rival": {"heads": 19, "b": 0.95, "scale": "log"},
        "Four tosses": {"tosses": 4, "heads": 3},
        "A hundred tosses": {"tosses": 100, "heads": 70},
    },
    plan=(
        (3, "Turn on “Guess first”. Collect guesses for 14 heads in 20, then reveal."),
        (4, "Drag the heads down to 8. Ask where the evidence changes sides."),
        (5, "Click “19 heads in 20”, then “Look closer”. Ask whether the room now believes 0.7."),
        (3, "Click “A better rival”. The data are the same, and A has lost."),
        (5, "Click “Four tosses” and “A hundred tosses”. Then do the exercises together."),
    ),
    widths=(2.1, 1),
)
