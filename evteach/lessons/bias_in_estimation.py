"""Does the plausible region cover? Its biases, its confidence, and Evans's three theorems."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

import evteach as ev
from evteach.lessons.kit import (
    Block,
    Choice,
    Guess,
    Lesson,
    Mistake,
    Numeric,
    Question,
    Slider,
    Tabs,
    between,
    marked,
)
from evteach.lessons.kit.common_controls import PRIOR_VARIANCE, PRIOR_WEIGHT
from evteach.plots import marks
from evteach.plots.belief import axes
from evteach.plots.belief.bias import draw_covering
from evteach.plots.style import BLUE, FIRST, GUIDE, RED, SECOND, THIRD, snap
from evteach.words import number, percent

VIEWS = {"biases": "The two biases", "coverage": "The theorems"}
MODELS = {"proportion": "Proportion", "normal": "Normal mean"}
COIN, NORMAL = {"family": ["proportion"]}, {"family": ["normal"]}
RULES = {"equal tails": "The usual interval", "one tail": "A one-sided bound"}
BIASES, COVERAGE = {"show": ["biases"]}, {"show": ["coverage"]}
HALVES = (0, 0.5, 1)
AVERAGE: dict = GUIDE | {"linewidth": 2.2, "label": "Average"}


@dataclass(frozen=True)
class Biases:
    """The estimation biases, and both curves over the values on the axis."""

    bias: ev.EstimationBias
    values: np.ndarray
    against: np.ndarray
    in_favor: np.ndarray


def compute(
    show: Annotated[str, Tabs("Plots", VIEWS)] = "biases",
    family: Annotated[str, Choice("The unknown", MODELS, group="model")] = "normal",
    n: Annotated[int, Slider("Sample size n", 1, 200)] = 20,
    prior_weight: Annotated[float, replace(PRIOR_WEIGHT, when=COIN)] = 1,
    prior_variance: Annotated[float, replace(PRIOR_VARIANCE, when=NORMAL)] = 1,
    delta: Annotated[
        float, Slider("Difference δ", 0.1, 2, 0.05, group="model", when=BIASES | NORMAL)
    ] = 0.5,
    share_delta: Annotated[
        float, Slider("Difference δ", 0.02, 0.5, 0.01, group="model", when=BIASES | COIN)
    ] = 0.2,
    rule: Annotated[str, Choice("Other rule", RULES, group="view", when=COVERAGE)] = "equal tails",
) -> Biases | ev.Coverage:
    model: ev.Conjugate = ev.NormalMean(prior_mean=0, prior_variance=prior_variance, sigma=1)
    values = max(3, snap(2.6 * prior_variance**0.5, (1, 2, 3, 5))) * np.linspace(-1, 1, 601)
    if family == "proportion":
        model, values = ev.Proportion(a=prior_weight, b=prior_weight), np.linspace(0, 1, 600)
        delta = share_delta
    if show == "coverage":
        return ev.compare_coverage(model, n=n, rule=rule)
    bias = ev.estimation_bias(model, n=n, delta=delta)
    if values[0] < bias.worst_value < values[-1]:  # for counts it may be one lone value
        values = np.union1d(values, bias.worst_value)
    against = ev.bias_against(model, values, n=n)
    return Biases(bias, values, against, ev.bias_in_favor(model, values, n=n, delta=delta))


def draw(view: Biases | ev.Coverage, left: Axes, right: Axes) -> None:
    if isinstance(view, ev.Coverage):
        return _draw_coverage(view, left, right)
    bias = view.bias
    width = 1.8 if bias.model.discrete else None
    left.plot(view.values, view.against, color=BLUE, linewidth=width)
    right.plot(view.values, view.in_favor, color=RED, linewidth=width)
    for ax, mean in ((left, bias.against), (right, bias.in_favor)):
        ax.axhline(mean, **AVERAGE)
        axes.parameter_axis(ax, bias.model, (view.values[0], view.values[-1]))
        ax.set_xticks(HALVES if bias.model.discrete else [view.values[0], 0, view.values[-1]])
    marks.dot(left, bias.worst_value, bias.worst_against, BLUE, label="Worst case")
    axes.probability_axis(left, "Bias against")
    axes.probability_axis(right, "Bias in favor")
    top = snap(max(bias.worst_against, 0.2))
    left.set(ylim=(0, top), yticks=[0, top / 2, top], title="A true value is left out")
    right.set(yticks=HALVES, title="A false value is let in")


def _draw_coverage(found: ev.Coverage, left: Axes, right: Axes) -> None:
    true, (false, other) = found.true_curves[0], found.false_curves
    own = (true, THIRD, "If it is true"), (false, FIRST, "If it is false")
    rivals = (false, FIRST, "Plausible"), (other, SECOND, "Other rule")
    for ax, curves in (left, own), (right, rivals):
        draw_covering(ax, found, curves, linewidth=1.8 if found.model.discrete else None)
    left.axhline(found.true[0], **AVERAGE)
    left.set(yticks=HALVES, title="In the plausible region")
    right.set(yticks=HALVES, title="Covering a false value")


def explain(view: Biases | ev.Coverage) -> str:
    if isinstance(view, ev.Coverage):
        true, false = ([*map(_tenths, pair)] for pair in (view.true, view.false))
        return (
            f"Averaged over the prior{view.model.assuming}, the plausible region covers the true "
            f"value {true[0]} of the time and a false one {false[0]}. {RULES[view.rule]}, set to "
            f"cover every true value at least as often ({true[1]} in all), covers a false one "
            f"{false[1]} of the time."
        )
    bias = view.bias
    return (
        f"The plausible region covers the truth {bias.coverage_text} of the time on average "
        f"over the prior{bias.model.assuming}, and at least {bias.confidence_text} of the time "
        f"whatever the truth. The bias in favor of values that are off by {number(bias.delta)} or "
        f"more averages {percent(bias.in_favor)}."
    )


def _tenths(share: float) -> str:
    """A percentage to one decimal place, unless that would make it 0% or 100%."""
    return f"{share:.1%}" if 0.001 <= share <= 0.999 else percent(share)


def table(view: Biases | ev.Coverage) -> list[Block]:
    if isinstance(view, Biases):
        bias = view.bias
        return [
            {"value": view.values, "bias against": view.against, "bias in favor": view.in_favor},
            marked({"value": bias.worst_value, "bias against": bias.worst_against}),
            marked(
                {"value": "average", "bias against": bias.against, "bias in favor": bias.in_favor}
            ),
        ]
    names, rules = ("rule", "covered if true", "covered if false"), ("plausible region", view.rule)
    curves = zip(rules, view.true_curves, view.false_curves, strict=True)
    averages = dict(zip(names, (rules, view.true, view.false), strict=True))
    return [
        *({"value": view.values, **dict(zip(names, each, strict=True))} for each in curves),
        marked({"value": "average", **averages}),
    ]


def guess(view: Biases | ev.Coverage) -> Guess:
    if isinstance(view, Biases):
        n, coverage = view.bias.n, view.bias.coverage
    else:
        n, coverage = view.n, view.true[0]
    return Guess(
        f"Draw a true value from the prior, then a sample of {n}. Nobody has set a confidence "
        "level. What percentage of the time will the plausible region contain the true value?",
        coverage,
        percent=True,
        complement=isinstance(view, Biases),
    )


def questions() -> list[Question]:
    usual = ev.estimation_bias(ev.NormalMean(), n=20, delta=0.5)
    larger = ev.estimation_bias(ev.NormalMean(), n=100, delta=0.5)
    vague = ev.estimation_bias(ev.NormalMean(prior_variance=100), n=20, delta=0.5)
    return [
        Question(
            f"The bias against is {percent(usual.against)} on average and "
            f"{percent(usual.worst_against)} at worst. What can you promise a colleague who "
            "rejects your prior?",
            right=f"Coverage of at least {usual.confidence_text}",
            why="The worst case holds for every true value, so no belief in the prior is needed.",
            wrong={
                f"Coverage of at least {percent(usual.coverage)}": "That is an average "
                "over the prior, which your colleague does not accept.",
                "Nothing, since the region is Bayesian": "Any rule for making regions has a "
                "coverage, however it was derived.",
            },
        ),
        Question(
            f"A prior variance of 100 raises that confidence to {vague.confidence_text}. What "
            "does it cost?",
            right=f"The bias in favor rises from {percent(usual.in_favor)} to "
            f"{percent(vague.in_favor)}",
            why="The region covers more often because it is wider, so it keeps false values too.",
            wrong={
                "Nothing: a diffuse prior lets the data speak": "The region is where the posterior "
                "beats the prior, and a flat prior is easy to beat.",
                "The estimate becomes biased": "The estimate is the sample mean under either "
                "prior. These biases are chances of misleading evidence.",
            },
        ),
        Question(
            "You raise n from 20 to 100. What happens to the coverage of the plausible region?",
            right=f"It rises from {percent(usual.coverage)} to {percent(larger.coverage)}",
            why=f"And the bias in favor falls to {percent(larger.in_favor)}. More data improve "
            "both.",
            wrong={
                "It stays the same, as a confidence level does": "No level was fixed. The "
                "principle of evidence sets the region, and its coverage follows from the design.",
                "It falls, because the region gets narrower": "The region narrows more slowly than "
                "the error of the estimate does.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "What is the average bias in favor of values that are off by δ or more, in percent?",
            lambda view: view.bias.in_favor,
            settings={
                "n": range(21, 60),
                "prior_variance": range(2, 9),
                "delta": between(0.4, 0.7, 0.05),
            },
            percent=True,
            why="So often does the plausible region hold a value that is wrong enough to matter.",
            mistakes=[
                Mistake(
                    "That is the bias against, which is about missing the true value.",
                    lambda view: 1 - view.bias.coverage,
                ),
            ],
        ),
        Numeric(
            "Averaged over the prior, how often does the plausible region cover a false value, in "
            "percent?",
            lambda view: view.false[0],
            preset="Another rule",
            settings={"n": range(6, 60), "prior_variance": between(0.3, 1.5, 0.1)},
            percent=True,
            decimals=1,
            why="No rule that covers each true value as often covers false ones less.",
            mistakes=[
                Mistake("That is the other rule's figure.", lambda view: view.false[1]),
                Mistake(
                    "To miss the true value is one thing, and to cover a false one another.",
                    lambda view: 1 - view.true[0],
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    presets={
        "Small study": {"n": 5},
        "Tight prior": {"n": 5, "prior_variance": 0.01},
        "A proportion": {"family": "proportion"},
        "Another rule": {"show": "coverage", "n": 5, "prior_variance": 0.25},
    },
    plan=(
        (4, "Turn on “Guess first”. Ask for the coverage of a region with no level, then reveal."),
        (4, "Read the dotted line as Bayesian coverage and the dot as frequentist confidence."),
        (4, "Click “Small study”, pin it, and click “Tight prior”. The worst case moves aside."),
        (3, "Click “A proportion” and drag n. Each tooth is one count changing sides."),
        (4, "Click “Another rule”. Dare the class to get the dashed curve under the solid one."),
        (4, "Do the exercises together."),
    ),
)
