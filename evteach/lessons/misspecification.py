"""What if both models are wrong? Three categories of evidence and six, as n grows."""

from functools import lru_cache
from typing import Annotated

from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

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
    Seed,
    Slider,
    between,
)
from evteach.plots.simulation.study import draw_categories
from evteach.steps import Steps
from evteach.words import counted, listed, number, percent

SIZES = (20, 50, 200, 500, 2000, 5000)
ERRORS = {"normal": "Normal", "heavy": "Heavy tails", "unequal": "Unequal variances"}
MODELS = {
    "rivals": "X alone or W alone",
    "rivals-no-y": "X or W; both omit Y, Q",
    "nested": "With W or without",
    "nested-no-y": "With W or not; no Y, Q",
}
FIGURE_SPACE = "\N{FIGURE SPACE}"  # as wide as a digit
CODES = {"rivals": ("___X__", "__W___"), "nested": ("__WX__", "___X__")}


def compute(
    n: Annotated[int, LogSlider("Largest size n", 20, 5000)] = 2000,
    w: Annotated[float, Slider("True effect of W", 0, 0.5, 0.01)] = 0.4,
    correlation: Annotated[float, Slider("Correlation ρ", 0, 0.99, 0.01)] = 0.9,
    errors: Annotated[str, Choice("Errors", ERRORS)] = "normal",
    seed: Annotated[int, Seed(button="New studies")] = 1,
    models: Annotated[str, Choice("Models compared", MODELS, group="model")] = "rivals",
    studies: Annotated[int, LogSlider("Studies at each n", 50, 2000, group="more")] = 100,
) -> Steps[ev.Study]:
    y, q = (0.5, -0.15) if models.endswith("no-y") else (0, 0)
    yield from ev.study.steps(
        ev.Process(x=0.5, w=w, y=y, q=q, correlation=correlation, errors=errors),
        sizes=[*(size for size in SIZES if size < n), n],
        contrasts=[CODES[models.removesuffix("-no-y")]],
        methods=["centered"],
        n_datasets=studies,
        n_truth=50 * studies,
        n_resamples=100,
        rng=seed,
    )


@lru_cache(maxsize=1)  # the picture, the sentence and the guess all ask
def three(study: ev.Study) -> dict[int, dict[str, float]]:
    """The share of each of Royall's categories at each n, among the truth's many data sets."""
    return {case.n: case.truth.categories() for case in study.cases()}


def six(study: ev.Study) -> dict[int, dict[str, float]]:
    """The share of each of the six categories among the bootstrapped studies at each n."""
    return {
        case.n: {kind: case.category_scores[kind].value for kind in ev.SIX_CATEGORIES}
        for case in study.cases()
    }


def peak(study: ev.Study) -> tuple[float, int]:
    """The largest share of misleading evidence, and the n at which it occurs."""
    return max((shares["misleading"], n) for n, shares in three(study).items())


def draw(study: ev.Study, left: Axes, right: Axes) -> None:
    *smaller, n = study.plan.sizes
    sizes = *smaller, n, *SIZES[len(smaller) + 1 :]  # the largest takes the next place
    for ax, shares in (left, three(study)), (right, six(study)):
        draw_categories(shares, ax, sizes=sizes)
        if n not in SIZES:  # written among the data, since a new tick would repaint the axes
            blank = FIGURE_SPACE * len(f"{n:,}")
            ax.set_xticks(range(len(sizes)), [f"{k:,}" if k != n else blank for k in sizes])
            down = ScaledTranslation(0, -7 / 72, ax.figure.dpi_scale_trans)
            below = ax.get_xaxis_transform() + down
            ax.text(len(smaller), 0, f"{n:,}", transform=below, ha="center", va="top", size=10)
    left.set_ylabel("Share of studies")
    left.set_title("By the evidence alone")
    right.set_title("With its interval")


def _names(study: ev.Study) -> tuple[str, str]:
    (models,) = study.plan.contrasts.values()
    return models.names


def explain(study: ev.Study) -> str:
    cases, names, rates = study.cases(), _names(study), three(study)
    direction, first, last = cases[0].truth.direction, cases[0].n, cases[-1].n
    if not direction:
        return (
            f"The models {names[0]} and {names[1]} are equally far from the truth, so "
            "no evidence can mislead. Yet strong evidence for one or the other comes "
            f"{percent(rates[last]['strong'])} of the time with {last:,} rows."
        )
    marks = sorted({first, peak(study)[1], last})
    shares = listed(f"{percent(rates[n]['misleading'])} with {n:,} rows" for n in marks)
    kinds = [kind for case in cases for kind in case.categories.tolist()]
    misled, secure = kinds.count("MI") + kinds.count("MS"), kinds.count("MS")
    count = f"{misled:,} misled, and {secure:,} of those looked secure" if misled else "none misled"
    return (
        f"The model {names[direction < 0]} is the better one. The chance of strong evidence for "
        f"the other is {shares}. Of {counted(len(kinds), 'study', 'studies')} with an interval, "
        f"{count}."
    )


def table(study: ev.Study) -> list[Block]:
    return [{"n": n} | shares | six(study)[n] for n, shares in three(study).items()]


def guess(study: ev.Study) -> Guess:
    (first, second), sizes = _names(study), listed(f"{n:,}" for n in study.plan.sizes)
    return Guess(
        f"The truth is {study.plan.process} Studies of {sizes} rows "
        f"compare the model {first} and the one {second}. At the worst of these sizes, "
        "what share of them find strong evidence for the worse model?",
        peak(study)[0],
        percent=True,
    )


def questions() -> list[Question]:
    process = ev.Process(x=0.5, w=0.4, y=0, q=0, correlation=0.9)
    small, large = (
        ev.sampling_distribution(process, *CODES["rivals"], n=n, n_datasets=20_000, rng=0)
        for n in (20, 200)
    )
    tiny, big = (round(truth.categories()["misleading"], 2) for truth in (small, large))
    return [
        Question(
            "The truth needs both X and W, whose correlation is 0.9, and you compare X alone with "
            f"W alone. With 20 rows, {percent(tiny)} of studies mislead. What about 200 rows?",
            right=f"About {percent(big)}",
            why=f"The evidence has a mean of only {number(large.expected, 1)} but a standard "
            f"deviation of {number(large.sd, 2)}. Its spread reaches −7 long before its mean "
            "pulls it clear.",
            wrong={
                "Under 1%": "More data win in the end, but not at every step on the way. A tiny "
                "study seldom misleads because it seldom says anything strong.",
                f"Still about {percent(tiny)}": "Royall's bound of 1/k is about that for this "
                "threshold, but it holds only if one of the two hypotheses is true.",
            },
        ),
        Question(
            "A huge study gives strong and secure evidence for X alone over W alone. What has it "
            "shown?",
            right="X alone is the closer of the two to the truth",
            why="Evidence is a comparison. It says nothing about how far both are from the "
            "truth, or about a model that you did not try.",
            wrong={
                "X alone is the true model": "The winner need not be true. Here the truth has "
                "both X and W, and would beat either.",
                "W has no effect of its own, once X is allowed for": "W has a slope of 0.4 in the "
                "truth. It lost because X is a slightly better stand-in for the two together.",
            },
        ),
        Question(
            "Your evidence is 9, with an interval from −8 to 25. Which category is it in?",
            right="Insecure, and either right or misleading: you cannot tell which",
            why="You can see that it is strong and insecure. Whether it misleads depends on the "
            "truth. The interval's gift is that most misleading results land here, where "
            "you are warned.",
            wrong={
                "Misleading, since the interval holds negative values": "Insecure is not "
                "misleading. Most strong but insecure results point the right way.",
                "Strong and right, since 9 is over 7": "A misleading result looks just the same "
                "from inside the study. You cannot tell when your own result misleads.",
                "Weak, since the interval holds 0": "Strong or weak depends on the evidence "
                "alone. The interval decides only whether it is secure.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "Both models are wrong. With that many rows, what percentage of studies find strong "
            "evidence for the worse one?",
            lambda study: study.cases()[-1].truth.categories()["misleading"],
            settings={
                "n": range(21, 51),
                "w": between(0.3, 0.45, 0.01),
                "correlation": between(0.5, 0.9, 0.01),
                "studies": [50],
            },
            percent=True,
            why="When both models are wrong, a few more rows can make the risk larger.",
            mistakes=[
                Mistake(
                    "That is the risk with 20 rows. It changes with n.",
                    lambda study: three(study)[20]["misleading"],
                ),
            ],
        ),
        Numeric(
            "Neither model is better. With that many rows, what percentage of studies find strong "
            "evidence all the same?",
            lambda study: study.cases()[-1].truth.categories()["strong"],
            preset="Equally wrong",
            settings={
                "n": range(21, 200),
                "correlation": between(0.5, 0.98, 0.01),
                "studies": [50],
            },
            percent=True,
            why="Strong evidence for a model does not show that it is true, or even the better.",
            mistakes=[
                Mistake("No evidence misleads here, but much of it is strong.", lambda study: 0),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    presets={
        "More data mislead": {"n": 200},
        "One model is true": {"w": 0},
        "No correlation": {"correlation": 0},
        "Equally wrong": {"w": 0.5},
        "Nested models": {"models": "nested-no-y"},
    },
    plan=(
        (4, "Click “One model is true”. Misleading evidence is rare at every n, as in lesson 2."),
        (5, "Turn on “Guess first” and click “More data mislead”. Collect guesses, then reveal."),
        (3, "Drag n to 5,000. The bump does fall, once the mean outruns the spread."),
        (4, "Turn to the right plot: the misleading studies are mostly flagged as insecure."),
        (5, "Click “Equally wrong” and “Nested models”, then do the exercises."),
    ),
    widths=(21, 20),
)
