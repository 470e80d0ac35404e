"""Is a vague prior safe? The Jeffreys-Lindley paradox, with Evans's strength and two p-values."""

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
from evteach.lessons.kit.common_controls import PRIOR_VARIANCE
from evteach.plots import marks, style
from evteach.plots.belief.examples import draw_lindley
from evteach.plots.belief.inference import densities, mark_ratio
from evteach.plots.style import BLUE, GREEN, GREY, INK, RED, SECOND, SKY, THIRD, log_axis, snap
from evteach.words import number, percent, probability

VIEWS = {"strength": "Strength and p", "densities": "Prior and posterior"}
VARIANCES = np.geomspace(0.01, 100_000, 141)
TOUR = (0.1, 1, 10, 100, 1000, 10_000)
ACROSS = {"xlim": (0.01, 100_000), "xticks": (0.01, 1, 100, 10_000), "xlabel": "Prior variance τ²"}
VERDICTS = {
    "in favor": "evidence in favor of 0",
    "against": "evidence against 0",
    "neither": "no evidence either way",
}


@dataclass(frozen=True)
class View:
    """The evidence on a mean of 0 under this prior, and the same data under every prior."""

    here: ev.Assessment
    variance: float
    cutoff: float
    curves: ev.Lindley
    show: str

    @property
    def color(self) -> str:
        return BLUE if self.here.direction == "in favor" else RED


def compute(
    n: Annotated[int, LogSlider("Sample size n", 1, 1000)] = 20,
    z: Annotated[float, Slider("Test statistic z", 0, 3.5, 0.02)] = 2.5,
    prior_variance: Annotated[float, replace(PRIOR_VARIANCE, high=10_000, play=TOUR)] = 1,
    show: Annotated[str, Tabs("Second plot", VIEWS)] = "strength",
) -> View:
    model = ev.NormalMean(prior_mean=0, prior_variance=prior_variance, sigma=1)
    here = ev.infer(model, model.summary(n=n, mean=z / n**0.5)).assess(0)
    cutoff = ev.jeffreys_lindley(z=z, n=n, prior_variance=prior_variance).second_p_value
    curves = ev.jeffreys_lindley(z=z, n=n, prior_variance=VARIANCES)
    return View(here, prior_variance, cutoff, curves, show)


def draw(view: View, left: Axes, right: Axes) -> None:
    _draw_ratio(left, view)
    (_draw_densities if view.show == "densities" else _draw_strength)(right, view)


def _draw_ratio(ax: Axes, view: View) -> None:
    draw_lindley(view.curves, ax, heights=(0.003, 5000))
    mark_ratio(ax, view.variance, view.here.log_ratio, tagged=True, color=view.color, ms=14)
    ax.set(**ACROSS, yticks=[0.01, 0.1, 1, 10, 100, 1000], title="Same data, every prior")


def _draw_strength(ax: Axes, view: View) -> None:
    curves = view.curves
    ax.axvline(view.variance, color=GREY, linewidth=1, zorder=1)
    ax.plot(VARIANCES, curves.strength, color=SKY, linewidth=6, label="Strength")
    ax.plot(VARIANCES[[0, -1]], [curves.p_value] * 2, **{**SECOND, "color": INK}, label="p-value")
    ax.plot(VARIANCES, curves.second_p_value, **THIRD, label="Cutoff")
    for height, color, marker in (view.cutoff, GREEN, "D"), (view.here.strength, BLUE, "o"):
        marks.dot(ax, view.variance, height, color, marker, says=probability(height))
    log_axis(ax)
    log_axis(ax, "y")
    ax.set(**ACROSS, ylim=(1e-4, 1.3), yticks=[1e-4, 0.001, 0.01, 0.05, 1])
    ax.set(ylabel="Probability", title="Against 0 while p < cutoff")


def _draw_densities(ax: Axes, view: View) -> None:
    """On a logarithmic scale, the ratio is the step from the prior to the posterior at 0."""
    means, prior, posterior = _densities(view)
    ax.axvline(0, **style.GUIDE)
    ax.plot(means, prior, **{**SECOND, "color": GREY}, label="Prior")
    ax.plot(means, posterior, color=INK, label="Posterior")
    step = [*prior[means == 0], *posterior[means == 0]]
    ax.plot([0, 0], step, color=view.color, linewidth=5)
    marks.dots(ax, 0, step, view.color, mec="white")
    log_axis(ax, "y")
    ax.set(xlim=means[[0, -1]], ylim=(3e-4, 30), yticks=[0.001, 0.01, 0.1, 1, 10])
    ax.set(xlabel="Mean μ", ylabel="Density", title="Did belief in 0 rise or fall?")


def _densities(view: View) -> tuple[np.ndarray, ...]:
    means = snap(7 / view.curves.n**0.5) * np.arange(-100, 201) / 200
    return means, *densities(view.here.belief, means).values()


def explain(view: View) -> str:
    here = view.here
    text = (
        f"The p-value is {number(view.curves.p_value, 2)} under any prior (assuming σ = 1). With "
        f"prior variance {number(view.variance)} the ratio is {here.ratio_text}: "
        f"{VERDICTS[here.direction]}. Its strength is {probability(here.strength)}"
    )
    if view.curves.z == 0:
        return f"{text}: no other mean is better supported."
    return (
        f"{text}: the true mean is better supported than 0 with posterior probability "
        f"{percent(1 - here.strength)}."
    )


def table(view: View) -> list[Block]:
    curves, here = view.curves, view.here
    names = "prior variance", "ratio", "strength", "p-value", "cutoff"
    lines = VARIANCES, curves.ratio, curves.strength, curves.p_value, curves.second_p_value
    point = view.variance, here.ratio, here.strength, curves.p_value, view.cutoff
    blocks = [dict(zip(names, lines, strict=True)), marked(dict(zip(names, point, strict=True)))]
    if view.show == "densities":
        blocks.append(dict(zip(("mean", "prior", "posterior"), _densities(view), strict=True)))
    return blocks


def guess(view: View) -> Guess:
    curves = view.curves
    return Guess(
        f"A sample of {curves.n:,} with σ = 1 gives z = {number(curves.z)} and p = "
        f"{number(curves.p_value, 2)} for a mean of 0. The prior is centered on 0 with variance "
        f"{number(view.variance)}. What is the relative belief ratio at 0? (Above 1 is evidence "
        "in favor of 0, and below 1 is evidence against.)",
        view.here.ratio,
        above=0,
    )


def questions() -> list[Question]:
    usual, vague = compute(), compute(prior_variance=10_000)
    small, large = (compute(n=n, z=1.96).here.ratio for n in (10, 100))
    return [
        Question(
            f"With n = 20 and z = 2.5, a prior variance of 1 gives a ratio at 0 of "
            f"{number(usual.here.ratio, 2)}. To let the data speak for themselves, you raise the "
            "variance to 10,000. What happens to the ratio?",
            right=f"It rises to {number(vague.here.ratio)}",
            why="The posterior has settled, but the prior density at 0 keeps falling, and the "
            "ratio divides by it.",
            wrong={
                "It hardly moves, since the data swamp the prior": "They swamp it in the "
                "posterior. Evidence compares the posterior with the prior, so the prior stays in.",
                f"It falls toward the p-value, {number(usual.curves.p_value, 2)}": "It is the "
                "strength that approaches the p-value. The ratio goes the other way.",
            },
        ),
        Question(
            f"That ratio of {number(vague.here.ratio)} comes with a strength of "
            f"{number(vague.here.strength, 2)}. How should you report it?",
            right="Evidence in favor of 0, but weak",
            why=f"With posterior probability {percent(1 - vague.here.strength)}, the true mean is "
            "one that the data support even better than 0.",
            wrong={
                "Strong evidence in favor of 0, since the ratio is large": "A ratio has no fixed "
                "scale. Under this prior every mean near the data gets a large one.",
                "Strong evidence against 0, since the strength is small": "The ratio gives the "
                "direction. A small strength makes evidence against strong, and in favor weak.",
            },
        ),
        Question(
            "Two studies each get p = 0.05, one with n = 10 and one with n = 100. Both use a prior "
            "variance of 1. Which is evidence against 0?",
            right="Only the smaller one",
            why=f"The ratios are {number(small, 2)} and {number(large, 2)}. In the large study, "
            "z = 1.96 means a sample mean of 0.2, nearer to 0 than the prior expected.",
            wrong={
                "Both, and equally": "A p-value of 0.05 is not always evidence against. The cutoff "
                "that it must beat falls as n grows.",
                "Only the larger one, since it has more data": "With the same z, more data mean "
                "a smaller effect, and a small effect is what 0 predicts.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "The p-value is under 0.05. What is the relative belief ratio at 0?",
            lambda view: view.here.ratio,
            settings={
                "n": range(21, 100),
                "z": between(2, 2.6, 0.02),
                "prior_variance": range(200, 1000, 50),
            },
            why="A vague prior turns a significant result into evidence in favor of 0.",
            mistakes=[
                Mistake(
                    "That is the p-value, which takes no account of the prior.",
                    lambda view: view.curves.p_value,
                ),
                Mistake(
                    "That is prior over posterior. The ratio is the other way up.",
                    lambda view: 1 / view.here.ratio,
                ),
            ],
        ),
        Numeric(
            "The ratio favors 0. What is the strength of that evidence?",
            lambda view: view.here.strength,
            preset="Very vague",
            settings={"n": range(21, 100), "z": between(1.7, 3.1, 0.02)},
            digits=2,
            why="A large ratio with a small strength is weak: many values are better supported.",
            mistakes=[
                Mistake(
                    "That is the ratio. Its size alone does not say how strong the evidence is.",
                    lambda view: view.here.ratio,
                ),
                Mistake(
                    "That is how probable it is that the truth is better supported. The strength "
                    "is the rest.",
                    lambda view: 1 - view.here.strength,
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    presets={
        "Vaguer": {"prior_variance": 100},
        "Very vague": {"prior_variance": 10_000},
        "Why it happens": {"prior_variance": 10_000, "show": "densities"},
        "p = 0.05, n = 10": {"n": 10, "z": 1.96},
        "p = 0.05, n = 100": {"n": 100, "z": 1.96},
    },
    plan=(
        (3, "Turn on “Guess first” and click “Very vague”. Collect guesses, then reveal."),
        (4, "Press Reset, then Play. Ask what has changed about the data. Nothing has."),
        (4, "Click “Why it happens” and drag the prior variance. Only the dashed line moves."),
        (4, "Click the two presets with p = 0.05. Watch the cutoff pass under the p-value."),
        (5, "Do the exercises together, and ask how one ought to choose the variance."),
    ),
)
