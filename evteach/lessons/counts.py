"""Is it the effect, or the scatter? The same counts, read as Poisson and as negative binomial."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

import evteach as ev
from evteach.data.reading import bundled_columns
from evteach.evidence.families.choice import COUNTS, FAMILIES
from evteach.lessons.kit import (
    Block,
    Choice,
    Guess,
    Lesson,
    LogSlider,
    Mistake,
    Numeric,
    Question,
    Seed,
    Slider,
    Tabs,
    between,
    marked,
)
from evteach.numerics.arrays import Array
from evteach.plots import style
from evteach.plots.evidence.readings import draw_readings
from evteach.plots.simulation.counts import draw_counts
from evteach.simulation.counts import TwoPlaces
from evteach.steps import Steps
from evteach.words import number, percent

VIEWS = {"simulated": "Simulated", "salamanders": "Salamanders", "trout": "Trout"}
NAMES = {family: FAMILIES[family].capitalize() for family in COUNTS}
SIMULATED = {"show": ["simulated"]}
MODELS = ev.Regression("y", ["place"]), ev.Regression("y")


@dataclass(frozen=True)
class Readings:
    """The evidence under each family that the counts of an `animal` differ between the sections."""

    animal: str
    first: TwoPlaces
    results: dict[str, ev.Comparison]


@dataclass(frozen=True)
class View:
    """What was `found`, and the `family` whose fit is shown."""

    found: ev.CountStudies | Readings
    family: str


def compute(
    show: Annotated[str, Tabs("Data", VIEWS)] = "simulated",
    n: Annotated[int, LogSlider("Number of counts n", 10, 2000, when=SIMULATED)] = 100,
    dispersion: Annotated[float, LogSlider("Variance / mean φ", 1, 20, when=SIMULATED)] = 10,
    ratio: Annotated[float, Slider("True rate ratio", 1, 3, 0.05, when=SIMULATED)] = 1,
    seed: Annotated[int, Seed(button="New study", when=SIMULATED)] = 9,
    family: Annotated[str, Choice("Family to fit", NAMES, group="model")] = "poisson",
) -> Steps[View]:
    if show == "simulated":
        studies = ev.count_studies(n=n, mean=10, ratio=ratio, dispersion=dispersion, rng=seed)
        yield 1, View(studies, family)
        return
    data = columns(show)
    counts = TwoPlaces.of(data["y"], data["place"])
    results: dict[str, ev.Comparison] = {}
    for each in COUNTS:
        for done, result in ev.compare.steps(data, *MODELS, family=each, independent=True, rng=1):
            results = results | {each: result}
            if len(results) == 2:
                yield done, View(Readings(show, counts, results), family)


def columns(animal: str) -> dict[str, Array]:
    """Its counts in Mack Creek, with a place of 0 for the clear-cut section and 1 for the other."""
    creek = bundled_columns("creek")
    return {"y": creek[animal], "place": (creek["section"] == "OG").astype(int)}


def draw(view: View, left: Axes, right: Axes) -> None:
    found = view.found
    if isinstance(found, Readings):
        draw_counts(found.first, left, view.family, ("Clear-cut", "Old growth"))
        left.set_xlabel(f"{found.animal.capitalize()} in one reach and year")
        draw_readings({NAMES[family]: each for family, each in found.results.items()}, right)
    else:
        draw_counts(found.first, left, view.family, ("Place A", "Place B"))
        left.set_xlabel("Count, in this study")
        style.draw(found, right)


def explain(view: View) -> str:
    found = view.found
    if isinstance(found, Readings):
        poisson, scattered = found.results.values()
        return (
            f"As Poisson counts, the {found.animal} give evidence of {poisson.printed[0]} for a "
            f"difference between the two sections. As negative binomial they give "
            f"{scattered.printed[0]}. The rate ratio, old growth over clear-cut, is "
            f"{poisson.parameters[1].printed[0]} in both."
        )
    first, second = map(number, found.evidence[:, 0])
    return (
        f"This study's evidence for a difference is {first} as Poisson, and {second} as negative "
        f"binomial. {found}"
    )


def notes(view: View) -> list[str]:
    one_each = "There is one section of each kind, so any difference is between two places."
    return [one_each] if isinstance(view.found, Readings) else []


def table(view: View) -> list[Block]:
    found = view.found
    first, second = found.first.tallies[0]
    counts = {"count": np.arange(len(first)), "first place": first, "second place": second}
    counts |= {f"expected as {FAMILIES[each]}": found.first.expected(each) for each in COUNTS}
    if isinstance(found, Readings):
        ends = ((NAMES[f], each.evidence, *each.interval) for f, each in found.results.items())
        names = "family", "evidence", "low", "high"
        return [counts, *(marked(dict(zip(names, row, strict=True))) for row in ends)]
    mine = np.arange(found.evidence.shape[1]) == 0
    return [
        counts,
        *(
            {"family": name, "evidence": values, "marked": mine}
            for name, values in zip(NAMES.values(), found.evidence, strict=True)
        ),
    ]


def guess(view: View) -> Guess:
    found = view.found
    if isinstance(found, Readings):
        poisson, scattered = found.results.values()
        return Guess(
            f"As Poisson, {poisson.n} counts of {found.animal} give evidence of "
            f"{poisson.printed[0]} that two sections of a creek differ. What do they give as "
            "negative binomial?",
            scattered.evidence,
            plot=1,
            along="x",
        )
    truth = f"a rate ratio of {number(found.ratio)}" if found.ratio != 1 else "the same rate"
    return Guess(
        f"Two places have {truth}, and the variance of the counts is {number(found.dispersion)} "
        f"times their mean. What share of studies of {found.n:,} counts find strong evidence for "
        f"a difference, as {FAMILIES[view.family]}?",
        found.strong[view.family],
        percent=True,
        plot=None,
    )


def questions() -> list[Question]:
    few, many = (
        round(ev.count_studies(n=n, dispersion=10, rng=1).strong["poisson"], 2) for n in (100, 2000)
    )
    poisson, scattered = (
        number(ev.delta_sic(columns("salamanders"), *MODELS, family=each), 2) for each in COUNTS
    )
    return [
        Question(
            f"The salamanders give evidence of {poisson} as Poisson, and {scattered} as negative "
            "binomial. What should you report?",
            right="The evidence on a difference is weak",
            why="The counts vary about 18 times as much as Poisson's do, and that family credits "
            "the excess to the sections. The negative binomial fits far better.",
            wrong={
                f"Evidence of {poisson}, since counts are Poisson": "Counts are Poisson if animals "
                "turn up independently, at one rate. Good years and good reaches spoil that.",
                "The sections are the same": "Weak evidence supports neither model. The rate "
                "ratio's interval still reaches a third more in the old growth.",
                "Logging has cost the creek its salamanders": "Even strong evidence would only "
                "tell two stretches of one creek apart. Logging was not replicated.",
            },
        ),
        Question(
            "Two places have the same rate, and a variance 10 times the mean. As Poisson, "
            f"{percent(few)} of studies of 100 counts find strong evidence for a difference. What "
            "about 2,000 counts?",
            right=f"About {percent(many)}",
            why="The false evidence is 10 times too large at any n. Only the penalty grows, and "
            "ln n grows slowly.",
            wrong={
                "Under 1%": "More data cure noise. They do not cure a model that mistakes how "
                "large the noise is.",
                "Nearly all": "The two means do draw together as n grows, about as fast as the "
                "test of them sharpens.",
            },
        ),
        Question(
            "Your counts really are Poisson, and you fit the negative binomial. What do you lose?",
            right="Almost nothing",
            why="Its θ goes toward infinity, where it is Poisson. Both models pay for the extra "
            "parameter, so the penalty cancels.",
            wrong={
                "Most of the evidence, since it always shrinks": "It shrinks by about the scatter "
                "that it finds. With none, it stays.",
                "The estimate of the rate ratio, which becomes biased": "Both families give each "
                "place its own average, so the ratio is the same.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "The two places have the same rate. Read as Poisson, what percentage of studies find "
            "strong evidence for a difference?",
            lambda view: view.found.strong["poisson"],
            settings={"n": range(40, 200, 2), "dispersion": between(2.5, 16, 0.5)},
            percent=True,
            why="A Poisson model takes the extra scatter for an effect.",
            mistakes=[
                Mistake(
                    "That is the negative binomial, which allows for the scatter.",
                    lambda view: view.found.strong["negative_binomial"],
                ),
            ],
        ),
        Numeric(
            "What is this study's evidence for a difference, once the scatter is allowed for?",
            lambda view: view.found.evidence[1, 0],
            preset="A real effect",
            settings={"n": range(100, 300, 10), "seed": range(10, 1000)},
            why="The negative binomial still finds a real effect, without inflating it.",
            mistakes=[
                Mistake(
                    "That is the evidence as Poisson, which the scatter inflates.",
                    lambda view: view.found.evidence[0, 0],
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    presets={
        "Truly Poisson": {"dispersion": 1},
        "Allow for scatter": {"family": "negative_binomial"},
        "More data": {"n": 2000},
        "A real effect": {"ratio": 2, "n": 200, "family": "negative_binomial"},
        "Mack Creek": {"show": "salamanders"},
    },
    plan=(
        (3, "Click “Truly Poisson”. The curve fits the bars, and hardly any study misleads."),
        (5, "Turn on “Guess first” and press Reset. Then click “Allow for scatter”."),
        (4, "Click “More data”, then “A real effect”: the negative binomial does find one."),
        (6, "Click “Mack Creek”, and have the room guess. Switch the family, then open “Trout”."),
        (4, "Do the exercises together."),
    ),
)
