"""How many do I need? The sample size by both biases, by evidential design and by power."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from matplotlib.axes import Axes

import evteach as ev
from evteach.lessons.kit import (
    Block,
    Choice,
    Guess,
    Lesson,
    LogSlider,
    Mistake,
    Numeric,
    Question,
    Slider,
    State,
    Tabs,
    between,
)
from evteach.lessons.kit.common_controls import PRIOR_VARIANCE
from evteach.planning.designs import moved
from evteach.planning.plan import METHODS, MOST_N
from evteach.plots import marks
from evteach.plots.planning import LOOKS, SIZES, TITLES, Curves, curves, draw_plan
from evteach.steps import Steps
from evteach.words import percent, stated, stated_percent, up_to

DESIGNS = {
    "two-proportions": "Two proportions",
    "two-means": "Two means",
    "one-proportion": "One proportion",
    "one-mean": "One mean",
}
SHARES = {"design": ["two-proportions", "one-proportion"]}
MEANS = {"design": ["two-means", "one-mean"]}
TWO = {"design": ["two-proportions", "two-means"]}
WEIGHT = Slider("Prior size", 0, 50, 1, group="model", when=SHARES)
VARIANCE = replace(PRIOR_VARIANCE, label="Prior variance v", when=MEANS)
ALLOCATION = LogSlider("Second per first", 0.1, 10, group="more", when=TWO)
FACTOR = Slider("σ within a factor of", 1.1, 4, 0.1, group="more", when=MEANS)
WAYS = {"either": "Either way", "up": "A rise", "down": "A fall"}


@dataclass(frozen=True)
class Direction(Choice):
    """A way for the proportion to move, of those that δ leaves possible."""

    def offered(self, state: State) -> dict[str, str]:
        ways = self.options.items()
        return {way: name for way, name in ways if moved(state["baseline"], state["delta"], way)}

    def follow(self, value: str, state: State) -> str:
        return value if value in self.offered(state) else "either"


@dataclass(frozen=True)
class View:
    """The three sizes, and the biases of the size that the user has in mind."""

    plan: ev.StudyPlan
    bias: ev.HypothesisBias

    def curves(self, method: str) -> Curves:
        """A method's chances at many sizes, of which the user's is one."""
        bias = self.bias
        if method != "biases":
            return curves(self.plan, method, np.union1d(SIZES, bias.n))
        tried, chances = curves(self.plan, method)
        mine = {"Against": bias.against, "In favor": bias.in_favor}
        sizes, order = np.unique(np.r_[tried, bias.n], return_index=True)
        return sizes, {name: np.r_[chances[name], mine[name]][order] for name in chances}


def compute(
    design: Annotated[str, Tabs("Design", DESIGNS)] = "two-proportions",
    delta: Annotated[float, Slider("Difference δ", 0.01, 0.5, 0.01, when=SHARES)] = 0.2,
    baseline: Annotated[float, Slider("Baseline p₀", 0.01, 0.99, 0.01, when=SHARES)] = 0.4,
    difference: Annotated[float, LogSlider("Difference δ", 0.001, 10_000, when=MEANS)] = 5,
    sigma: Annotated[float, LogSlider("Your guess of σ", 0.001, 10_000, when=MEANS)] = 10,
    n: Annotated[int, LogSlider("A size to try, n", 2, 10_000)] = 50,
    prior_size: Annotated[float, WEIGHT] = 0,
    prior_variance: Annotated[float, VARIANCE] = 1,
    target: Annotated[float, Slider("Target for biases", 0.01, 0.3, 0.01, group="view")] = 0.05,
    allocation: Annotated[float, ALLOCATION] = 1,
    power: Annotated[float, Slider("Target for power", 0.5, 0.99, 0.01, group="more")] = 0.8,
    alpha: Annotated[float, Slider("Error rate α", 0.001, 0.2, 0.005, group="more")] = 0.05,
    threshold: Annotated[float, Slider("Strong ΔSIC from", 2, 15, 0.5, group="more")] = 7,
    direction: Annotated[str, Direction("Direction", WAYS, group="more", when=SHARES)] = "either",
    factor: Annotated[float, FACTOR] = 1.5,
) -> Steps[View]:
    model: Any
    asked: Any = {"against": target, "in_favor": target, "power": power, "alpha": alpha}
    a, b = 1 + prior_size * baseline, 1 + prior_size * (1 - baseline)
    if design == "two-proportions":
        model, value = ev.TwoProportions(a, b, allocation=allocation), 0.0
        asked |= {"baseline": baseline, "direction": direction}
    elif design == "one-proportion":
        model, value = ev.Proportion(a, b), baseline
        asked |= {"direction": direction}
    else:
        known = ev.NormalMeanVariance.elicit(-1, 1, sigma_low=1 / factor, sigma_high=factor)
        prior = 0, prior_variance, known.shape, known.rate * sigma**2
        two = design == "two-means"
        model = ev.TwoMeans(*prior, allocation=allocation) if two else ev.NormalMeanVariance(*prior)
        value, delta = 0, difference
        asked |= {"sigma": sigma}
    bias = ev.hypothesis_bias(model, value, n=n, delta=delta)
    for done, plan in ev.plan_study.steps(model, value, delta=delta, threshold=threshold, **asked):
        yield done, View(plan, bias)


def draw(view: View, *axes: Axes) -> None:
    n = view.bias.n
    for method, ax in zip(TITLES, axes, strict=True):
        sizes, chances = view.curves(method)
        unfinished = method == "biases" and view.plan.searching  # no curve reaches the dots yet
        draw_plan(view.plan, ax, method, shown=None if unfinished else (sizes, chances))
        for name, chance in chances.items():
            marks.dots(ax, n, chance[sizes == n], LOOKS[name]["color"], ms=10, mec="white")
        ax.set_ylabel("Probability" if ax is axes[0] else "")


def explain(view: View) -> str:
    plan, bias = view.plan, view.bias
    sizes = [f"{n:,}" if n else f"over {MOST_N:,}" for n in _sizes(plan)]
    by_biases = "…" if plan.searching else sizes[0]
    which = ""
    if plan.design.two_groups:
        times = plan.design.model.allocation
        which = f" in the first group (and {stated(times)} times as many in the second)"
        which = " in each group" if times == 1 else which
    return (
        f"You need {by_biases}{which} by both biases, {sizes[1]} by evidential design and "
        f"{sizes[2]} by classical power. With {bias.n:,} (the dots), a true difference of "
        f"{stated(bias.delta)} or more gives evidence for “no difference” "
        f"{up_to(percent(bias.in_favor))} of the time."
    )


def notes(view: View) -> list[str]:
    plan, found = view.plan, view.plan.frequencies
    caveat = "are exact if σ is as you guess" if plan.design.exact else "are approximate"
    if found.by_evidence.counted and found.by_power.counted:
        caveat = "have approximate curves, but their sizes are checked by counting outcomes"
    most, least = map(stated_percent, (plan.biases.targets[0], found.power))
    return [
        f"The promises: neither bias is over {most}; a difference of δ gives evidence of "
        f"{stated(found.threshold)} or more at least {least} of the time; it gives "
        f"p < {stated(found.alpha)} as often. The last two {caveat}."
    ]


def paragraph(view: View) -> str:
    return f"{view.plan} {view.plan.reading(view.bias.n)}"


def table(view: View) -> list[Block]:
    blocks: list[Block] = [{"method": METHODS, "n needed": _sizes(view.plan)}]
    for method, name in zip(TITLES, METHODS, strict=True):
        n, chances = view.curves(method)
        columns = {kind.lower(): chance for kind, chance in chances.items()}
        blocks.append({"method": name, "n": n.astype(int), **columns, "marked": n == view.bias.n})
    return blocks


def guess(view: View) -> Guess:
    bias = view.bias
    return Guess(
        f"You plan a sample of {bias.model.sample_text(bias.n)} to assess "
        f"{bias.model.hypothesis(bias.value)}. The truth is off by {stated(bias.delta)} or more. "
        "At worst, what percentage of such studies still find evidence in favor of the hypothesis?",
        bias.in_favor,
        percent=True,
    )


def _sizes(plan: ev.StudyPlan) -> list[int | None]:
    return [plan.by_biases, plan.by_evidence, plan.by_power]


def questions() -> list[Question]:
    small = ev.hypothesis_bias(ev.TwoProportions(), 0, n=20, delta=0.2)
    equal, half, unequal = (
        LESSON.run(design="two-means", **changes).plan
        for changes in ({}, {"difference": 2.5}, {"allocation": 3})
    )
    first = unequal.by_power or 0
    return [
        Question(
            "A trial with 20 in each arm finds evidence in favor of “no difference”. A difference "
            "of 0.2 in the share cured would matter. What can you conclude?",
            right="Very little: the trial was too small to tell",
            why=f"With a true difference of 0.2, such a trial gives that evidence "
            f"{percent(small.in_favor)} of the time. You could have known this before it began.",
            wrong={
                "The treatments are equally good": "Evidence in favor counts for little when the "
                "bias in favor is large. This design gives it to a false hypothesis half the time.",
                "It depends on the power, computed from the observed difference": "That figure "
                "only restates the p-value. A study is planned for the difference that matters.",
            },
        ),
        Question(
            f"For two means, the methods ask for {equal.by_biases}, {equal.by_evidence} and "
            f"{equal.by_power} in each group. Why do they differ?",
            right="Each makes a different promise",
            why="Power promises a significant result if the difference is δ. Evidential design "
            "promises strong evidence, which is more. The biases promise the right "
            "direction of evidence, both when the hypothesis is true and when it is false.",
            wrong={
                "The smallest comes from the most efficient method": "It promises least. Ask the "
                "test for a power of 95%, and it needs about as many as the biases do.",
                "Two of them are only approximations to the third": "For means all three are "
                "computed closely. They answer different questions.",
            },
        ),
        Question(
            f"Power needs {equal.by_power} in each group for a difference of 5, and "
            f"{half.by_power} for 2.5, which is what matters. You can afford 70. What do you do?",
            right="Seek more, or say what 70 can and cannot show",
            why="Half the difference takes about four times the sample. A small study may be worth "
            "doing, but its protocol should give its real power and biases.",
            wrong={
                "State that the difference that matters is 5": "δ comes from the subject, not from "
                "the budget. The study would still miss a difference of 2.5 most of the time.",
                "Start with 70, and add more until p < 0.05": "Every promise here is for one "
                "analysis. Looking again and again makes a false alarm far more likely than 5%.",
            },
        ),
        Question(
            f"Equal groups need {equal.by_power} each for power. Controls are cheap, so you take "
            "three for each patient treated. What happens?",
            right=f"You treat {first}, and need {4 * first} people in all",
            why="Precision is limited by the smaller group. Extra controls spare some of the "
            "treated, but can never spare more than half of them.",
            wrong={
                "The total stays the same": "For a fixed total, equal groups are the most "
                "precise. Any other split needs more people in all.",
                "You treat a third as many": "Even endless controls would only halve the number "
                "treated, since that group's own error remains.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "How many are needed in each group to hold both biases to the target?",
            lambda view: view.plan.by_biases,
            settings={
                "design": ["two-means"],
                "difference": between(3, 6, 0.1),
                "sigma": range(11, 17),
            },
            decimals=0,
            why="This size also protects a finding of no difference, which power does not.",
            mistakes=[
                Mistake(
                    "That is the size by classical power, which makes another promise.",
                    lambda view: view.plan.by_power,
                ),
                Mistake(
                    "That is the size by evidential design.", lambda view: view.plan.by_evidence
                ),
            ],
        ),
        Numeric(
            "With the size that you try, how often at worst does a difference that matters give "
            "evidence for “no difference”, in percent?",
            lambda view: view.bias.in_favor,
            settings={
                "design": ["two-means"],
                "difference": between(4, 7, 0.1),
                "n": range(10, 45),
            },
            percent=True,
            why="From so small a study, evidence for no difference means little.",
            mistakes=[
                Mistake(
                    "That is the target. A study that is too small does not meet it.",
                    lambda view: view.plan.biases.targets[1],
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    widths=(1, 1, 1),
    paragraph=paragraph,
    presets={
        "20 in each arm": {"n": 20},
        "Half the difference": {"delta": 0.1},
        "A rare event": {"delta": 0.05, "baseline": 0.1, "direction": "down", "prior_size": 10},
        "Like for like": {"design": "two-means", "power": 0.95},
        "Three controls each": {"design": "two-means", "allocation": 3},
    },
    plan=(
        (4, "Click “20 in each arm” with “Guess first” on. Ask how often a real 0.2 is missed."),
        (4, "Press Reset. Ask why the three sizes differ, and read each promise from its plot."),
        (3, "Ask what half the difference will cost, and click “Half the difference”."),
        (4, "Open “Two means”, then click “Like for like” and “Three controls each”."),
        (5, "Have each student plan a study of their own, and read its paragraph to a neighbor."),
        (4, "Do the exercises together."),
    ),
)
