"""Do the groups differ by enough to matter? Relative belief for two means or two proportions."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

import evteach as ev
from evteach.belief.checks.model_check import LEVEL
from evteach.belief.models.two_groups import TwoGroups
from evteach.data.reading import bundled_columns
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
)
from evteach.lessons.kit.common_controls import PRIOR_VARIANCE, PRIOR_WEIGHT
from evteach.lessons.kit.sheet import marked, plausible_columns, ratio_columns
from evteach.numerics.arrays import Array
from evteach.plots import marks
from evteach.plots.belief import axes, inference
from evteach.plots.simulation.groups import jitter
from evteach.plots.style import INK, PURPLE, SKY, snap
from evteach.words import number, percent, probability

VIEWS = {"proportions": "Two proportions", "means": "Two means"}
TRIAL, BIRDS = {"show": ["proportions"]}, {"show": ["means"]}
SPECIES, ARMS = ("Chinstrap", "Adelie"), ("treated", "control")
WEIGHT = replace(PRIOR_WEIGHT, low=1, when=TRIAL)
VARIANCE = replace(PRIOR_VARIANCE, label="Prior variance v", when=BIRDS)
HEIGHTS = (0.01, 100)
MOST_DOTS = 200


@dataclass(frozen=True)
class View:
    """The two `groups`, and the evidence on no difference between them."""

    model: TwoGroups
    groups: tuple[Array, Array]
    found: ev.Assessment

    @property
    def unit(self) -> str:
        return "" if self.model.discrete else " g"

    @property
    def hypothesis(self) -> str:
        if self.found.delta:
            return f"a difference within {number(self.found.delta)}{self.unit} of 0"
        return "“no difference”"

    @property
    def test(self) -> tuple[str, float]:
        """The usual test of exactly no difference, and its p-value."""
        return self.model.p_value(self.found.belief.summary, 0)


def compute(
    show: Annotated[str, Tabs("Kind of data", VIEWS)] = "proportions",
    n: Annotated[int, LogSlider("Number treated", 1, 2000, when=TRIAL)] = 20,
    treated: Annotated[float, Slider("Share cured, treated", 0, 1, 0.01, when=TRIAL)] = 0.7,
    control: Annotated[float, Slider("Share cured, control", 0, 1, 0.01, when=TRIAL)] = 0.35,
    chinstraps: Annotated[int, LogSlider("Chinstraps", 3, 10_000, when=BIRDS)] = 68,
    adelies: Annotated[int, LogSlider("Adelies", 3, 10_000, when=BIRDS)] = 151,
    extra: Annotated[float, Slider("Add to Chinstraps, g", -400, 400, 10, when=BIRDS)] = 0,
    prior_weight: Annotated[float, WEIGHT] = 1,
    prior_variance: Annotated[float, VARIANCE] = 1,
    delta: Annotated[float, Slider("Give or take δ", 0, 0.3, 0.01, group="model", when=TRIAL)] = 0,
    grams: Annotated[float, Slider("Give or take δ, g", 0, 300, 10, group="model", when=BIRDS)] = 0,
    allocation: Annotated[
        float, LogSlider("Controls per treated", 0.1, 10, group="more", when=TRIAL)
    ] = 1,
) -> View:
    model: TwoGroups
    if show == "proportions":
        model = ev.TwoProportions(prior_weight, prior_weight, allocation=allocation, groups=ARMS)
        groups = outcomes(n, treated), outcomes(model.sizes(n)[1], control)
    else:
        model = ev.TwoMeans(0, prior_variance, shape=2, rate=400_000, groups=SPECIES)
        groups, delta = (masses("Chinstrap", chinstraps) + extra, masses("Adelie", adelies)), grams
    found = ev.infer(model, groups).assess(0, delta=delta or None)
    return View(model.like(groups), groups, found)


def outcomes(n: int, share: float) -> Array:
    """A 1 for each of `n` patients who is cured, and a 0 for the others."""
    return (np.arange(n) < round(n * share)).astype(float)


def masses(species: str, n: int) -> Array:
    """The real birds' masses in grams, or `n` made-up ones with the same mean, spread and shape."""
    real = _weighed(species)
    made = real[((np.arange(n) + 0.5) / n * len(real)).astype(int)]
    return real.mean() + (made - made.mean()) * (real.std(ddof=1) / made.std(ddof=1))


@cache
def _weighed(species: str) -> Array:
    birds = bundled_columns("penguins")
    grams = birds["body_mass_g"][birds["species"] == species]
    return np.sort(grams[~np.isnan(grams)])


def draw(view: View, left: Axes, middle: Axes, right: Axes) -> None:
    found, limits, (first, second) = view.found, _limits(view), view.model.groups
    _draw_groups(view, left)
    inference.draw_beliefs(found.belief, middle, limits)
    inference.shade_strength(found, middle, limits)
    middle.set(title="Belief", yticks=[], ylabel="")
    inference.draw_ratio(found.belief, right, limits, heights=HEIGHTS, found=found)
    right.set(title="After ÷ before", ylabel="")
    for ax in middle, right:
        ax.set_xlabel(f"{first.capitalize()} − {second}{view.unit and ','}{view.unit}")


def _draw_groups(view: View, ax: Axes) -> None:
    means, colors = [group.mean() for group in view.groups], [SKY, PURPLE]
    if view.model.discrete:
        marks.bars(ax, [0, 1], means, color=colors, width=0.7)
        for place, group in enumerate(view.groups):
            count = f"{group.sum():,.0f}\nof {len(group):,}"
            ax.text(place, means[place] + 0.02, count, ha="center", size=11)
        axes.probability_axis(ax, "Cured")
        ax.set(ylim=(0, 1.2), yticks=[0, 0.5, 1])
    else:
        for place, group in enumerate(view.groups):
            shown = group[np.linspace(0, len(group) - 1, min(len(group), MOST_DOTS)).astype(int)]
            ax.plot(place + 0.6 * jitter(len(shown)), shown, "o", color=colors[place], markersize=4)
            ax.text(place, 1750, f"{len(group):,}\nbirds", ha="center", size=11)
        ax.hlines(means, [-0.42, 0.58], [0.42, 1.42], color=INK, linewidth=2.5)
        ax.set(ylim=(1700, 5500), yticks=[2000, 3000, 4000, 5000], ylabel="Body mass, g")
    ax.set_xticks([0, 1], map(str.capitalize, view.model.groups))
    ax.set(xlim=(-0.55, 1.55), title="The groups")


def _limits(view: View) -> tuple[float, float]:
    """Round limits that are even about 0, and hold the posterior and the hypothesis."""
    bulk = view.found.belief.posterior.ppf(np.array([0.001, 0.999]))
    reach = snap(max(*abs(bulk), 2 * (view.found.delta or 0)))
    reach = min(max(reach, 0.2), 1) if view.model.discrete else max(reach, 100)
    return -reach, reach


def explain(view: View) -> str:
    found, (first, second) = view.found, view.groups
    favored = f"differences from {found.plausible.text(beside=0)}{view.unit}"
    return (
        f"The {'share cured' if view.model.discrete else 'mean mass'}, {view.model.subtraction}, "
        f"is {number(round(first.mean() - second.mean(), 9))}{view.unit}. The data are "
        f"{found.phrase} {view.hypothesis}: the ratio is {found.ratio_text} and its strength "
        f"{percent(found.strength)}. They favor "
        f"{favored if found.plausible else 'none'}{', give or take δ' if found.delta else ''}."
    )


def notes(view: View) -> list[str]:
    model, found, summary = view.model, view.found, view.found.belief.summary
    (test, p), against = view.test, ev.bias_against(model, 0, n=summary.n)
    biases = f"the bias against is {percent(against)}"
    if found.delta:
        in_favor = ev.bias_in_favor(model, 0, n=summary.n, delta=found.delta)
        biases = f"the biases are {percent(against)} against and {percent(in_favor)} in favor"
    notes = [f"For exactly 0, p is {probability(p, apart_from=[LEVEL])} ({test}) and {biases}."]
    if not model.discrete:
        real = all(map(np.array_equal, map(np.round, view.groups), map(_weighed, SPECIES)))
        notes.append("These are the real birds." if real else "These birds are made up.")
    if ev.prior_conflict(model, summary).probability <= LEVEL:
        notes.append("The data conflict with the prior, on which the ratio rests.")
    return [" ".join(notes)]


def table(view: View) -> list[Block]:
    found, belief, name = view.found, view.found.belief, view.model.subtraction
    values = inference.grid(belief, _limits(view))
    ratios = belief.ratio(values, delta=found.delta)
    return [
        {name: values, **inference.densities(belief, values), "ratio": ratios},
        marked({name: 0, **ratio_columns(found), "p-value": view.test[1]}),
        plausible_columns(found),
        {
            "group": view.model.groups,
            "n": [len(group) for group in view.groups],
            "mean": [group.mean() for group in view.groups],
        },
    ]


def guess(view: View) -> Guess:
    found = view.found
    options = {"in favor": "In favor of it", "against": "Against it", "neither": "Neither"}
    return Guess(
        f"You see {view.model.describe(found.belief.summary)}. The p-value is "
        f"{probability(view.test[1], apart_from=[LEVEL])}. Are these data evidence in favor of "
        f"{view.hypothesis}, or against it?",
        options[found.direction],
        options=[*options.values()],
    )


def questions() -> list[Question]:
    real, few, huge, within = (
        LESSON.run(**LESSON.presets[name])
        for name in ("Penguins", "Three of each", "Huge samples", "Too small to matter")
    )
    return [
        Question(
            f"The real penguins give p = {probability(real.test[1])}, and three birds of each "
            f"species give p = {probability(few.test[1])}. Which is better evidence of no "
            "difference in mean mass?",
            right="The real penguins, with the smaller p-value",
            why=f"Their ratio is {number(real.found.ratio, 2)}, against "
            f"{number(few.found.ratio, 2)}. They rule out the large differences that the prior "
            "allowed, and six birds cannot.",
            wrong={
                "The three of each, with the larger p-value": "A p-value is large when the groups "
                "are alike, and also when the data are too few to tell. It cannot say which.",
                "Neither: no data can support no difference": "No p-value can. But data can raise "
                "belief in a difference of 0, and that is evidence in its favor.",
            },
        ),
        Question(
            f"With 5,000 birds of each species, the same gap of 32 g (Chinstrap minus Adelie) has "
            f"p = {probability(huge.test[1])}. You said beforehand that under 150 g would not "
            "matter. What do you report?",
            right="Evidence that the difference is too small to matter",
            why=f"The ratio for 0 give or take 150 g is {number(within.found.ratio, 2)}, with "
            f"strength {percent(within.found.strength)}. The difference is real, and it is small.",
            wrong={
                "A highly significant difference, so an important one": "A small p-value says that "
                "the difference is not exactly 0. It says nothing of its size.",
                "A new δ of 20 g, since that one is exceeded": "δ comes from the subject, and is "
                "stated before the data are seen. Chosen afterwards, it can give any answer.",
            },
        ),
        Question(
            "You weigh 30 birds before the winter, and the same 30 after it. How do you assess "
            "the change?",
            right="As one column: each bird's mass after, minus its mass before",
            why="The two weighings of a bird go together, so they are not independent groups. The "
            "30 differences are independent, and the model for one mean fits them.",
            wrong={
                "As two groups of 30": "That counts the differences between birds as noise in the "
                "change, and so it can find evidence of no change where every bird lost mass.",
                "As two groups, unless the variances differ": "Equal variances do not make the "
                "groups independent. Pairing is a fact about how the data were gathered.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "What is the relative belief ratio of no difference?",
            lambda view: view.found.ratio,
            settings={
                "n": range(21, 60),
                "treated": between(0.5, 0.68, 0.01),
                "control": between(0.36, 0.49, 0.01),
            },
            why="Above 1 it is evidence in favor of no difference, which no p-value can give.",
            mistakes=[
                Mistake(
                    "That is the p-value, which is not a measure of support.",
                    lambda view: view.test[1],
                ),
                Mistake("That is the strength of the evidence.", lambda view: view.found.strength),
            ],
        ),
        Numeric(
            "What is the relative belief ratio of a difference that is too small to matter?",
            lambda view: view.found.ratio,
            preset="Penguins",
            settings={"extra": range(20, 200, 10), "grams": range(50, 160, 10)},
            why="The hypothesis is a range of differences, which was chosen before the data.",
            mistakes=[
                Mistake(
                    "That is the p-value, which is about exactly no difference.",
                    lambda view: view.test[1],
                ),
                Mistake("That is the strength of the evidence.", lambda view: view.found.strength),
            ],
        ),
    ]


HUGE = {"show": "means", "chinstraps": 5000, "adelies": 5000}
LESSON = Lesson.of(
    compute,
    widths=(4, 4, 5),
    presets={
        "Penguins": {"show": "means"},
        "Three of each": {"show": "means", "chinstraps": 3, "adelies": 3},
        "Huge samples": HUGE,
        "Too small to matter": HUGE | {"grams": 150},
        "No one cured": {"treated": 0, "control": 0},
    },
    plan=(
        (4, "Ask whether 14 of 20 against 7 of 20 shows a difference. Set p beside the ratio."),
        (4, "Click “Penguins”. Ask what p = 0.61 allows one to say, and then read the ratio."),
        (3, "Click “Three of each”. The p-value rises, and the evidence in favor fades."),
        (4, "Click “Huge samples”, ask whether 32 g matters, and click “Too small to matter”."),
        (3, "Click “No one cured”, then raise the prior weight to 2, and read the notes."),
        (4, "Do the exercises together."),
    ),
)
