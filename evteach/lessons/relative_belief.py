"""What do the data support? The relative belief ratio, its strength and the plausible region."""

from dataclasses import dataclass, replace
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
from evteach.lessons.kit.common_controls import PRIOR_VARIANCE, PRIOR_WEIGHT
from evteach.lessons.kit.sheet import plausible_columns, ratio_columns
from evteach.plots import marks
from evteach.plots.belief import inference
from evteach.words import number, percent

VIEWS = {
    "proportion": "Proportion",
    "proportion-growth": "Proportion by n",
    "mean": "Normal mean",
    "mean-growth": "Mean by n",
}
COIN, NORMAL = {"show": ["proportion", "proportion-growth"]}, {"show": ["mean", "mean-growth"]}
SIZES = np.unique(np.geomspace(1, 10_000, 60).round())
STEPS = (20, 40, 60, 100, 200, 400, 1000, 2000, 4000, 10_000)
LIMITS = {"proportion": (0, 1), "mean": (-2, 2)}
HEIGHTS, DECADES = (0.01, 1000), (1, 100, 10_000)


@dataclass(frozen=True)
class View:
    """The evidence on the hypothesis from this sample and, if it is shown, from other sizes."""

    found: ev.Assessment
    growth: ev.Growth | None


def compute(
    show: Annotated[str, Tabs("Model and plots", VIEWS)] = "proportion",
    n: Annotated[int, LogSlider("Sample size n", 1, 10_000, play=STEPS)] = 20,
    share: Annotated[float, Slider("Success share", 0, 1, 0.01, when=COIN)] = 0.7,
    mean: Annotated[float, Slider("Sample mean", -1.5, 1.5, 0.01, when=NORMAL)] = 0.5,
    prior_weight: Annotated[float, replace(PRIOR_WEIGHT, when=COIN)] = 1,
    prior_variance: Annotated[float, replace(PRIOR_VARIANCE, when=NORMAL)] = 1,
    theta: Annotated[float, Slider("Hypothesis θ₀", 0, 1, 0.01, group="model", when=COIN)] = 0.5,
    mu: Annotated[float, Slider("Hypothesis μ₀", -1.5, 1.5, 0.01, group="model", when=NORMAL)] = 0,
    delta: Annotated[float, Slider("Give or take δ", 0, 0.25, 0.01, group="model")] = 0,
) -> View:
    if show.startswith("proportion"):
        coin = ev.Proportion(a=prior_weight, b=prior_weight)
        belief, value = ev.infer(coin, coin.summary(n=n, successes=round(n * share))), theta
    else:
        normal = ev.NormalMean(prior_mean=0, prior_variance=prior_variance, sigma=1)
        belief, value = ev.infer(normal, normal.summary(n=n, mean=mean)), mu
    within = delta or None
    found = belief.assess(value, delta=within)
    if not show.endswith("growth"):
        return View(found, None)
    observed = share if show.startswith("proportion") else mean
    growth = ev.evidence_growth(belief.model, value, mean=observed, n=SIZES, delta=within)
    return View(found, growth)


def draw(view: View, left: Axes, right: Axes) -> None:
    found, belief = view.found, view.found.belief
    if view.growth is None:
        limits = LIMITS[belief.model.parameter]
        inference.draw_beliefs(belief, left, limits)
        inference.shade_strength(found, left, limits)
        left.set(title="Belief before and after", yticks=[])
        inference.draw_ratio(belief, right, limits, found, heights=HEIGHTS)
        right.set_title("After divided by before")
        return
    # A count is whole, so at a small n the data have only roughly the share that the curves hold.
    curve, point = ("This share exactly", "Nearest count") if belief.model.discrete else ("", "")
    inference.draw_growth(view.growth, left, label=curve)
    left.set(ylim=HEIGHTS, xticks=DECADES, title="The ratio of the hypothesis")
    inference.mark_ratio(left, belief.summary.n, found.log_ratio, label=point)
    inference.draw_growth(view.growth, right, "strength", label=curve)
    marks.dot(right, belief.summary.n, found.strength, label=point)
    right.set(yticks=[0, 0.5, 1], xticks=DECADES, title="Its strength")


def explain(view: View) -> str:
    found, belief = view.found, view.found.belief
    sentence = (
        f"The data, {belief.model.describe(belief.summary)}, are {found.phrase} "
        f"{found.hypothesis}: the ratio is {found.ratio_text} and its strength "
        f"{percent(found.strength, possible=True)}."
    )
    if not found.plausible:
        return f"{sentence} They favor no value{_leeway(found)}."
    return (
        f"{sentence} They favor the values from {found.plausible.text(beside=found.value)}"
        f"{_leeway(found)}, with posterior probability {percent(belief.content(found.plausible))}."
    )


def _leeway(found: ev.Assessment) -> str:
    return f" (give or take {number(found.delta)})" if found.delta else ""


def table(view: View) -> list[Block]:
    found, belief, growth = view.found, view.found.belief, view.growth
    name = belief.model.parameter
    point = {"n": belief.summary.n, name: found.value, **ratio_columns(found)}
    rest = [marked(point), plausible_columns(found)]
    if growth:
        return [{"n": growth.n, **ratio_columns(growth)}, *rest]
    values = inference.grid(belief, LIMITS[name])
    ratios = belief.ratio(values, delta=found.delta)
    return [{name: values, **inference.densities(belief, values), "ratio": ratios}, *rest]


def guess(view: View) -> Guess:
    belief = view.found.belief
    return Guess(
        f"You see {belief.model.describe(belief.summary)}. The plausible region holds the values"
        f"{_leeway(view.found)} that these data make more probable than before. What percentage of "
        "your posterior belief lies in it?",
        belief.content(view.found.plausible),
        percent=True,
        plot=None,
    )


def questions() -> list[Question]:
    coin = ev.Proportion(a=1, b=1)
    fourteen, twelve, many = (
        ev.infer(coin, coin.summary(n=n, successes=k))
        for n, k in ((20, 14), (20, 12), (10_000, 5200))
    )
    return [
        Question(
            f"After 14 heads in 20 tosses the ratio at 0.5 is {number(fourteen.ratio(0.5), 2)}. "
            "What does that say?",
            right="It is evidence against a fair coin",
            why="The ratio compares belief after with belief before. Below 1, it has gone down.",
            wrong={
                f"The coin is fair with probability {percent(fourteen.ratio(0.5))}": "A ratio is "
                "not a probability. It measures a change in belief, and can be far above 1.",
                "Nothing, since 14 of 20 is not significant at 5%": "Evidence has a direction "
                "however weak it is. No significance level enters.",
            },
        ),
        Question(
            f"After 12 heads in 20 the ratio at 0.5 is {number(twelve.ratio(0.5), 2)}, with "
            f"strength {percent(twelve.strength(0.5))}. How good is the case for a fair coin?",
            right="The evidence is in favor, but it is not strong",
            why=f"The posterior probability is {percent(1 - twelve.strength(0.5))} that the true "
            "value has a larger ratio than 0.5 does.",
            wrong={
                "It is settled, since the ratio is above 1": "Every value from "
                f"{twelve.plausible} has a ratio above 1, and only one of them is true.",
                "The evidence is against, since the strength is under 50%": "The ratio alone gives "
                "the direction. The strength says how far to trust it.",
            },
        ),
        Question(
            "In 10,000 tosses 52% are heads. A bias of under 0.05 would not matter to you. What do "
            "you report?",
            right=f"Evidence for 0.5 ± 0.05, with ratio {number(many.ratio(0.5, delta=0.05))}",
            why="Ask about the hypothesis that you care about. Nearly all the posterior lies in "
            "it.",
            wrong={
                f"Evidence against fairness, with ratio {number(many.ratio(0.5), 2)}": "That is "
                "about exactly 0.5. Enough data refute any exact value, however small its error.",
                "Whichever δ gives the clearer answer": "δ comes from the subject, and is stated "
                "before the data are seen.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "What is the relative belief ratio of the hypothesis?",
            lambda view: view.found.ratio,
            settings={
                "n": range(21, 60),
                "share": between(0.55, 0.7, 0.01),
                "theta": between(0.42, 0.58, 0.01),
            },
            why="Above 1 the data have raised belief in the hypothesis, and below 1 lowered it.",
            mistakes=[
                Mistake(
                    "That is the strength, which says how the ratio compares with other values'.",
                    lambda view: view.found.strength,
                ),
                Mistake(
                    "That is prior over posterior. The ratio is the other way up.",
                    lambda view: 1 / view.found.ratio,
                ),
            ],
        ),
        Numeric(
            "What is the strength of the evidence, in percent?",
            lambda view: view.found.strength,
            preset="A normal mean",
            settings={
                "n": range(10, 40),
                "mean": between(0.15, 0.45, 0.01),
                "prior_variance": range(2, 9),
            },
            percent=True,
            why="It is the posterior probability that the truth is no better supported than the "
            "hypothesis.",
            mistakes=[
                Mistake(
                    "That is the posterior probability of the plausible region.",
                    lambda view: view.found.belief.content(view.found.plausible),
                ),
                Mistake(
                    "That is the ratio, which gives the direction of the evidence.",
                    lambda view: view.found.ratio,
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    presets={
        "12 of 20": {"share": 0.6},
        "A firm prior": {"prior_weight": 50},
        "Nearly fair": {"n": 10_000, "share": 0.52, "show": "proportion-growth"},
        "Fair enough": {"n": 10_000, "share": 0.52, "delta": 0.05, "show": "proportion-growth"},
        "A normal mean": {"show": "mean"},
    },
    plan=(
        (4, "Ask whether 14 heads in 20 count against a fair coin. Find where the curves cross."),
        (3, "Drag the hypothesis across the plausible region. Read the ratio and the orange area."),
        (3, "Click “12 of 20”: evidence in favor, yet most of the posterior is better supported."),
        (3, "Click “A firm prior”. Ask why the two plots now peak in different places."),
        (3, "Press Reset, then Play. The region narrows while its probability grows."),
        (4, "Click “Nearly fair”, ask whether 52% matters, and click “Fair enough”."),
        (4, "Do the exercises together."),
    ),
)
