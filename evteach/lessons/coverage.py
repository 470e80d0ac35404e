"""Do the intervals keep their promise? Figure 2 of Taper et al., live."""

import math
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
    Seed,
    Slider,
    between,
    marked,
)
from evteach.lessons.kit.common_controls import CONTRAST, CONTRASTS, METHODS
from evteach.lessons.kit.kept import kept_across
from evteach.plots import marks
from evteach.plots.simulation.case import MOST_SHOWN, draw_outcomes
from evteach.plots.simulation.study import METHOD_LINES
from evteach.plots.style import GUIDE, percent_axis
from evteach.simulation.contrasts import fewest_rows
from evteach.steps import Steps
from evteach.words import counted, listed, number, percent

FACTORS = {"spurious-factor": "Spurious 20-level factor", "real-factor": "Real 20-level factor"}
NAMES = {**CONTRAST.options, **FACTORS}
MODELS = CONTRASTS | {
    "spurious-factor": ev.Contrast("__WXYQ", "__WXYQF"),
    "real-factor": ev.Contrast("__WXYQF", "__WXYQ"),
}
LONGEST = 1.5  # on the right plot, in mean lengths of the percentile interval
SIZES = {"centered": 10, "percentile": 13, "calibrated": 9}  # of markers, which often coincide


@dataclass(frozen=True)
class View:
    """The studies so far, each with an interval by each method, and what was asked for."""

    study: ev.Study
    method: str
    contrast: str
    n: int

    @property
    def shown(self) -> ev.StudyCase:
        return self.study.case(method=self.method)


@kept_across("method", unless=lambda settings: settings["contrast"] in FACTORS)
def compute(
    n: Annotated[int, LogSlider("Sample size n", 20, 1000)] = 200,
    seed: Annotated[int, Seed(button="New studies")] = 1,
    contrast: Annotated[str, replace(CONTRAST, options=NAMES)] = "weak-effect",
    method: Annotated[str, Choice("Intervals shown", METHODS, group="view")] = "centered",
    level: Annotated[float, Slider("Confidence level", 0.5, 0.98, 0.01, group="view")] = 0.9,
    studies: Annotated[int, LogSlider("Studies", 20, 2000, group="more")] = 100,
) -> Steps[View]:
    models = MODELS[contrast]
    brief = models.has_factor and method != "calibrated"  # calibrating a factor is slow
    for share, study in ev.study.steps(
        ev.Process(f=0.8 if contrast == "real-factor" else 0),
        sizes=[max(n, fewest_rows(models))],
        contrasts=[models],
        methods=["centered", "percentile"] if brief else METHODS,
        n_datasets=studies,
        n_truth=(50 if models.has_factor else 200) * studies,
        n_resamples=500,
        confidence_level=level,
        rng=seed,
    ):
        yield share, View(study, method, NAMES[contrast], n)


def draw(view: View, left: Axes, right: Axes) -> None:
    draw_outcomes(view.shown, left, rows=view.study.plan.n_datasets)

    usual = view.study.case(method="percentile").interval_scores["length"].value
    for case in view.study.cases():
        (coverage, error), look = case.interval_scores["coverage"], METHOD_LINES[case.method]
        mean = case.interval_scores["length"].value
        length, says = (mean / usual, "") if mean < math.inf else (mean, "Endless")
        bar = np.clip([coverage - 2 * error, coverage + 2 * error], 0, 1)
        right.plot([length] * 2, bar, color=look["color"])
        dot: dict[str, Any] = look | {"ms": SIZES[case.method], "mec": look["color"], "mew": 2}
        marks.dot(right, length, coverage, **dot, says=says, label=METHODS[case.method])
    right.axhline(
        view.shown.settings.confidence_level, **GUIDE | {"linewidth": 2.4}, label="Promised"
    )
    right.set(xlim=(0, LONGEST), xticks=[0, 0.5, 1, 1.5], xlabel="Relative length")
    right.set(ylim=(0, 1.04), ylabel="Coverage")
    percent_axis(right)
    right.set_title("The methods compared")


def explain(view: View) -> str:
    shown = view.shown
    hits, high, low = (int(np.sum(shown.outcomes == kind)) for kind in ("hit", "high", "low"))
    shares = {c.method: percent(c.interval_scores["coverage"].value) for c in view.study.cases()}
    own = shares.pop(view.method)
    others = listed(f"{method} ones cover {share}" for method, share in shares.items())
    drawn = f" (the first {MOST_SHOWN} are drawn)" if len(shown.outcomes) > MOST_SHOWN else ""
    sentence = (
        f"Of {counted(len(shown.outcomes), f'{shown.method} interval')}{drawn}, {hits:,} cover the "
        f"expected evidence of {number(shown.truth.expected, 2)} ({own}, against a promise of "
        f"{percent(shown.settings.confidence_level)}); {high:,} miss high and {low:,} low. "
        f"{others.capitalize()}."
    )
    if shown.truth.ceiling < math.inf:
        return f"{sentence} At this n no data can give more than {number(shown.truth.ceiling, 2)}."
    return sentence


def notes(view: View) -> list[str]:
    found = []
    if view.shown.n > view.n:
        found.append(f"The factor needs two rows a level, so each study has {view.shown.n} rows.")
    if "calibrated" not in view.study.plan.methods:
        found.append("Calibration is slow for a factor, so it runs only when you show it.")
    return found


def table(view: View) -> list[Block]:
    scores = [
        marked(
            {"method": case.method}
            | {k: case.interval_scores[k].value for k in ("coverage", "length")}
        )
        for case in view.study.cases()
    ]
    studies: list[Block] = [
        {
            "method": case.method,
            "study": 1 + np.arange(len(case.evidence)),
            "evidence": case.evidence,
            "low": case.intervals[:, 0],
            "high": case.intervals[:, 1],
            "expected evidence": case.truth.expected,
            "outcome": case.outcomes,
        }
        for case in view.study.cases()
    ]
    return [*studies, *scores]


def guess(view: View) -> Guess:
    case = view.shown
    return Guess(
        f"Each of many studies has {case.n:,} rows and gives a "
        f"{percent(case.settings.confidence_level)} {case.method} interval on the evidence for "
        f"{case.truth.contrast.in_words}, in the case “{view.contrast}”. What share of them "
        "will cover the expected evidence?",
        case.interval_scores["coverage"].value,
        percent=True,
        plot=1,
    )


def questions() -> list[Question]:
    spurious = ev.sampling_distribution(
        ev.Process(), *CONTRASTS["one-spurious-term"], n=200, n_datasets=10_000, rng=0
    )
    return [
        Question(
            "A 90% interval for the evidence runs from 2 to 21. What does the 90% promise?",
            right="90% of such intervals hold the mean evidence for this n",
            why="The target is one fixed number, the expected evidence. The promise is about the "
            "method over many studies, and only a simulation can show whether it is kept.",
            wrong={
                "The favored model has a 90% chance of being true": "Evidence compares two "
                "models, and both may be false. The interval gives no probability to either.",
                "A repeat will give evidence from 2 to 21 in 90% of cases": "A repeat has noise "
                "of its own on top of yours, so it lands inside your interval less often.",
                "With more data the evidence will stay from 2 to 21": "The target belongs to "
                "this n. For a real effect, evidence grows in proportion to the number of rows.",
            },
        ),
        Question(
            "With 200 rows you test a term that truly has no effect. What is the most evidence "
            "that you could get against it?",
            right=f"{spurious.ceiling:.1f}",
            why="The larger model never fits worse, so only its penalty, ln n, counts against it. "
            f"That first reaches 7 at n = {math.ceil(math.exp(7)):,}.",
            wrong={
                f"{spurious.expected:.1f}": "That is the average. Most studies land a little "
                "above it, close under the ceiling, and a few far below.",
                "There is no limit": "That holds for evidence in favor of a term, which gains "
                "from a better fit. Evidence against one comes from the penalty alone.",
            },
        ),
        Question(
            "For a spurious term, the calibrated interval is much shorter than the percentile "
            "one. What follows?",
            right="Nothing, until you know its coverage",
            why="Here the short one misses about half the time, mostly on the high side. Length "
            "is a tiebreaker among intervals that keep their promise.",
            wrong={
                "It is the better one, since it is more precise": "An interval of length zero is "
                "the most precise of all, and is always wrong.",
                "It would cover with more resamples": "More resamples are not more data. They "
                "find the same misplaced interval more exactly.",
            },
        ),
        Question(
            "You have one real data set and its interval. How can you tell if it is a miss?",
            right="You cannot",
            why="The colors in the picture need the dashed line, which only a simulation has. "
            "That is why a method is tested on known truths before it is trusted.",
            wrong={
                "See whether the observed evidence lies inside it": "A centered interval always "
                "holds it, in hits and misses alike: it is built around the data.",
                "Bootstrap again with another seed": "New resamples come from the same rows, and "
                "give nearly the same interval.",
            },
        ),
        Question(
            "You test a factor of 20 levels that has no effect, on 200 rows. About a quarter of "
            "the 90% percentile intervals cover. Why so few?",
            right="Each resample overfits the factor once more",
            why="Its 19 parameters fit the noise of your data, and then that of the resample too. "
            "So the resampled evidence sits about 20 too low, until centering slides it back.",
            wrong={
                "The intervals are too short": "The centered ones are just as short, and nearly "
                "all cover. The trouble is where the intervals sit.",
                "200 rows are too few": "With 1,000 rows the coverage is much the same. The shift "
                "comes from the number of extra parameters, which more rows do not change.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "What is the expected evidence, which each interval sets out to cover?",
            lambda view: view.shown.truth.expected,
            settings={"n": range(40, 300, 2), "seed": range(2, 100), "studies": [20]},
            digits=2,
            why="The target is one fixed number for this n. It is the intervals that vary.",
            mistakes=[
                Mistake(
                    "That is how many intervals cover, not what they aim at.",
                    lambda view: np.sum(view.shown.outcomes == "hit"),
                ),
            ],
        ),
        Numeric(
            "What percentage of the centered intervals cover the expected evidence?",
            lambda view: view.shown.interval_scores["coverage"].value,
            settings={
                "n": range(40, 81),
                "seed": range(2, 100),
                "level": between(0.5, 0.85, 0.01),
                "studies": range(31, 50),
            },
            percent=True,
            why="With so few studies, the share found can be some way from the share promised.",
            mistakes=[
                Mistake(
                    "That is what was promised. Only counting shows what was kept.",
                    lambda view: view.shown.settings.confidence_level,
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    presets={
        "A ceiling": {"contrast": "one-spurious-term"},
        "Calibration fails": {"contrast": "one-spurious-term", "method": "calibrated"},
        "Many levels": {"contrast": "spurious-factor", "method": "percentile"},
        "Tiny study": {"n": 20, "method": "calibrated"},
        "Both keep it": {"n": 500, "contrast": "strong-effect", "method": "calibrated"},
    },
    plan=(
        (3, "Recall lesson 4: one study, one interval. Ask what its 90% is a promise about."),
        (3, "Count the misses together. Press “New studies”, and note how much the count varies."),
        (4, "Click “A ceiling”. Ask why no interval passes the pink line, and derive ln n."),
        (4, "Turn on “Guess first”, click “Calibration fails”, collect guesses, then reveal."),
        (6, "Click “Many levels”. Ask why the bars miss their own dots, then show “Centered”."),
        (4, "Click “Tiny study” and “Both keep it”, then do the exercises."),
    ),
    widths=(3, 2),
)
