"""Would a repeat give the same evidence? Figure 1 of Taper et al., live."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

import evteach as ev
from evteach.lessons.kit import (
    Block,
    Guess,
    Lesson,
    LogSlider,
    Mistake,
    Numeric,
    Question,
    Seed,
    Slider,
    Tabs,
    marked,
)
from evteach.lessons.kit.common_controls import CONTRAST, CONTRASTS
from evteach.lessons.kit.kept import kept_across
from evteach.plots import marks
from evteach.plots.style import BLUE, GUIDE, TRUTH, log_axis, snap
from evteach.steps import Steps
from evteach.words import counted, number, percent

TABS = {"total": "Total evidence", "each": "Per observation"}
SCALES = {"total": "total evidence", "each": "evidence per observation"}
SIZES = (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000)


@dataclass(frozen=True)
class View:
    """The truth at this n and at a ladder of others, and the studies so far with their curves."""

    truth: ev.SamplingDistribution
    ladder: ev.Convergence
    studies: list[ev.Comparison]
    densities: list[np.ndarray]
    scale: str

    def unit(self, n: np.ndarray | int) -> np.ndarray | int:
        """What evidence from n rows is divided by, on the scale that is shown."""
        return n if self.scale == "each" else 1


@kept_across("scale")
def compute(
    n: Annotated[int, LogSlider("Sample size n", 20, 20_000, play=SIZES)] = 200,
    seed: Annotated[int, Seed(button="New studies")] = 1,
    contrast: Annotated[str, CONTRAST] = "y-and-its-curvature",
    scale: Annotated[str, Tabs("Scale", TABS)] = "total",
    studies: Annotated[int, Slider("Studies", 1, 40, group="more")] = 20,
    resamples: Annotated[int, LogSlider("Resamples a study", 100, 5000, group="more")] = 1000,
) -> Steps[View]:
    process, models, rng = ev.Process(), CONTRASTS[contrast], np.random.default_rng(seed)
    truth = ev.sampling_distribution(process, *models, n=n, n_datasets=1000, rng=0)  # a first look
    ladder = true_ladder(models)
    done: list[ev.Comparison] = []
    densities: list[np.ndarray] = []
    for study in range(studies):
        data = process.columns(n, rng=rng)
        # The percentile method leaves the resampled evidence as it is, as the paper's figure does.
        for share, comparison in ev.compare.steps(
            data, *models, independent=True, method="percentile", n_resamples=resamples, rng=rng
        ):
            if share == 1:
                done, densities = [*done, comparison], [*densities, density(comparison.replicates)]
            yield 0.9 * (study + share) / studies, View(truth, ladder, done, densities, scale)
    for share, truth in ev.sampling_distribution.steps(
        process, *models, n=n, n_datasets=20_000, rng=0
    ):
        yield 0.9 + share / 10, View(truth, ladder, done, densities, scale)


@cache
def true_ladder(contrast: ev.Contrast) -> ev.Convergence:
    """The truth at the four sizes of the paper's figure, which no slider changes."""
    return ev.convergence(ev.Process(), *contrast, sizes=SIZES[::3], n_datasets=1000, rng=0)


def draw(view: View, left: Axes, right: Axes) -> None:
    n, sizes, total = view.truth.n, view.ladder, view.scale == "total"
    label = "Total evidence ΔSIC" if total else "Evidence per observation ΔSIC / n"

    truth, *studies = curves(view)
    peak = truth[:, 1].max()
    blue = LineCollection([curve / (1, peak) for curve in studies], colors=BLUE, lw=1.3, alpha=0.6)
    left.add_collection(blue, autolim=False).set_label("Each study's bootstrap")
    left.plot(truth[:, 0], truth[:, 1] / peak, **TRUTH, linewidth=3.4, label="Truth")
    left.axvline(0, **GUIDE)
    marks.dots(left, [study.evidence / view.unit(n) for study in view.studies], 0.5, BLUE, "")
    left.set(xlim=_window(view), ylim=(0, 1.8), yticks=[], xlabel=label, ylabel="Density")
    left.set_title("What a repeat would give")

    spreads = sizes.sd / view.unit(sizes.n)
    right.plot(sizes.n, spreads, **TRUTH, label="Truth")
    found = [study.sd / view.unit(n) for study in view.studies]
    marks.dots(right, n, found, BLUE, alpha=0.4, label="Studies")
    marks.dot(right, n, view.truth.sd / view.unit(n), marker="D", ms=8)
    log_axis(right, "y")
    marks.size_axis(right, xlim=(15, 27_000), title="Its spread as n grows")
    ticks, ends = ([1, 10, 100], (0.5, 500)) if total else ([1e-4, 0.01, 1], (3e-5, 1))
    right.set(yticks=ticks, ylim=ends, ylabel="Standard deviation")


def density(values: np.ndarray) -> np.ndarray:
    """A smooth curve over nearly all the values, as rows of evidence and height."""
    finite = np.sort(values[np.isfinite(values)])
    low, high = finite[len(finite) // 1000], finite[-1 - len(finite) // 1000]
    grid = low + (high - low) * np.linspace(-0.1, 1.1, 100)
    return np.column_stack([grid, ev.density(finite, grid)])


def curves(view: View) -> list[np.ndarray]:
    """The true density and then each study's, on the scale that is shown."""
    unit = view.unit(view.truth.n)
    return [curve * (1 / unit, unit) for curve in (density(view.truth.values), *view.densities)]


def _window(view: View) -> tuple[float, float]:
    """Limits that always hold zero. Per observation they stay as they are at the smallest n."""
    sizes = view.ladder
    n = view.truth.n if view.scale == "total" else SIZES[0]
    points = np.quantile([each.values for each in sizes.distributions], [0.003, 0.5, 0.99], axis=1)
    low, middle, high = (np.interp(n, sizes.n, y) / view.unit(n) for y in points)
    steps, high = (1, 1.5, 2, 3, 5, 7), 1.8 * high - 0.7 * middle  # room for the studies' curves
    top = snap(high, steps)
    return -max(snap(-1.2 * low, steps) if low < 0 else 0, top / 12), top


def explain(view: View) -> str:
    truth, unit = view.truth, view.unit(view.truth.n)
    mean, sd = (number(x / unit, 2) for x in (truth.expected, truth.sd))
    seen = [number(x / unit, 2) for x in sorted(study.evidence for study in view.studies)]
    sentence = (
        f"In {len(truth.values):,} repeats with n = {truth.n:,}, the {SCALES[view.scale]} "
        f"for {truth.contrast.in_words} averages {mean} with a standard deviation of {sd}, and "
        f"{percent(truth.reliability)} point to the better model."
    )
    if len(seen) > 1:
        return f"{sentence} The {len(seen)} in blue found {seen[0]} to {seen[-1]}."
    return f"{sentence} The one in blue found {seen[0]}." if seen else sentence


def table(view: View) -> list[Block]:
    names = ["truth", *(f"study {k}" for k in range(1, len(view.studies) + 1))]
    sizes, n = view.ladder, view.truth.n
    densities = [
        {"series": name, "n": n, SCALES[view.scale]: curve[:, 0], "density": curve[:, 1]}
        for name, curve in zip(names, curves(view), strict=True)
    ]
    unit = view.unit(n)
    evidence, spreads = [each.evidence for each in view.studies], [each.sd for each in view.studies]
    return [
        *densities,
        {"series": "truth", "n": sizes.n, "standard deviation": sizes.sd / view.unit(sizes.n)},
        marked(
            {
                "series": names,
                "n": n,
                SCALES[view.scale]: np.divide([view.truth.expected, *evidence], unit),
                "standard deviation": np.divide([view.truth.sd, *spreads], unit),
            }
        ),
    ]


def guess(view: View) -> Guess:
    truth, unit = view.truth, view.unit(view.truth.n)
    return Guess(
        f"With {counted(truth.n, 'row')}, the {SCALES[view.scale]} for "
        f"{truth.contrast.in_words} averages {number(truth.expected / unit, 2)}. If the study is "
        "repeated many times, what will its standard deviation be?",
        truth.sd / unit,
        plot=1,
        above=0,
    )


def questions() -> list[Question]:
    models = CONTRASTS["y-and-its-curvature"]
    small, large = (
        ev.sampling_distribution(ev.Process(), *models, n=n, n_datasets=10_000, rng=0)
        for n in (200, 2000)
    )
    weak = ev.sampling_distribution(
        ev.Process(), *CONTRASTS["weak-effect"], n=200, n_datasets=10_000, rng=0
    )
    return [
        Question(
            f"At n = 200 the total evidence has a standard deviation of {small.sd:.0f}. "
            "What is it at n = 2,000?",
            right=f"About {large.sd:.0f}",
            why="Evidence is a sum over rows, so its spread grows as the square root of n. Its "
            "mean grows as n itself, which is why the conclusion still becomes surer.",
            wrong={
                f"About {small.sd / 10**0.5:.0f}": "That is how the spread of an average shrinks. "
                "Total evidence is a sum; it is the evidence per observation that settles down.",
                f"Still about {small.sd:.0f}": "Each new row adds noise of its own to the sum.",
                f"About {small.sd * 10:.0f}": "The mean grows about tenfold. The rows' errors "
                "partly cancel, so the spread grows only as the square root of n.",
            },
        ),
        Question(
            "A study's bootstrap curve is too wide for your liking. What would narrow it, on the "
            "per-observation scale?",
            right="Collecting more rows",
            why="The width reflects how much the data could have differed, and that depends on n.",
            wrong={
                "Drawing more resamples": "More resamples are not more data. They trace the same "
                "curve more smoothly: try it under More.",
                "Trying another seed": "A new seed gives another study of the same size, whose "
                "curve is shifted but about as wide.",
            },
        ),
        Question(
            "For the weak effect at n = 200, a study finds strong evidence (7 or more). How often "
            "would an independent repeat find strong evidence too?",
            right=f"About {percent(round(weak.categories()['strong'], 1))} of the time",
            why=f"The evidence averages {weak.expected:.0f} with a standard deviation of "
            f"{weak.sd:.0f}, so the threshold cuts through the middle of its distribution.",
            wrong={
                "Over 99% of the time": "Strong does not mean replicable. One value says nothing "
                "of the spread around it, and the repeat is a fresh draw.",
                f"About {percent(round(weak.reliability, 1))} of the time": "That is how often the "
                "evidence merely points the right way, which is easier than reaching 7.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "What is the standard deviation of the total evidence over repeats of the study?",
            lambda view: view.truth.sd,
            settings={"n": range(60, 1500, 10), "studies": [3]},
            digits=2,
            why="It grows as the square root of n, while the mean grows as n.",
            mistakes=[
                Mistake(
                    "That is the mean of the evidence, not its spread.",
                    lambda view: view.truth.expected,
                ),
                Mistake(
                    "That is the spread per observation, which shrinks. The total's grows.",
                    lambda view: view.truth.sd / view.truth.n,
                ),
            ],
        ),
        Numeric(
            "What is the largest total evidence that any of the studies in blue found?",
            lambda view: max(study.evidence for study in view.studies),
            preset="Weak effect",
            settings={"n": range(100, 800, 10), "seed": range(2, 100), "studies": [5]},
            digits=2,
            why="A researcher who drew that study alone would overrate what a repeat will find.",
            mistakes=[
                Mistake(
                    "That is the average over all repeats, which no one study has to match.",
                    lambda view: view.truth.expected,
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    presets={
        "Tiny study": {"n": 20},
        "Wider, yet surer": {"n": 2000},
        "It converges": {"n": 2000, "scale": "each"},
        "Weak effect": {"contrast": "weak-effect"},
        "A ceiling": {"contrast": "one-spurious-term"},
    },
    plan=(
        (3, "Turn on “Guess first”. Collect guesses at the spread of a repeat, then reveal."),
        (4, "Press “New studies” a few times. Each blue curve is all that one researcher sees."),
        (5, "Ask whether more data will narrow the curves. Press Play, and watch the axis."),
        (4, "Click “It converges” and press Play again: per observation, the curves close in."),
        (4, "Click “Weak effect” and “A ceiling”, then do the exercises together."),
    ),
    widths=(4, 3),
)
