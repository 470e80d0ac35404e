"""Do the data contradict my model or prior? Evans's two checks, and the repair of a prior."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

import evteach as ev
from evteach.belief.checks.model_check import LEVEL, tail_text
from evteach.lessons.kit import (
    LOG_RATIO,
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
    Toggle,
    between,
    marked,
)
from evteach.lessons.kit.sheet import ratio_columns
from evteach.plots import marks
from evteach.plots.belief import axes, inference
from evteach.plots.belief.checks import draw_scores
from evteach.plots.style import BLUE, FIRST, GREEN, GREY, INK, RED, SECOND, SKY, THIRD
from evteach.words import number

VIEWS = {"checks": "The two checks", "stakes": "What is at stake"}
ERRORS = {"normal": "Normal, as assumed", "skewed": "Skewed", "wide": "Twice as variable"}
MEANS = np.linspace(-2, 2, 401)
PRIORS = ((FIRST, "Prior"), (THIRD, "Wider prior"))


@dataclass(frozen=True)
class View:
    """Both checks, and the evidence on one value under each prior: elicited, then repaired."""

    fit: ev.ModelCheck
    limits: tuple[float, float]
    checks: list[ev.PriorCheck]
    evidence: list[ev.Assessment]
    factor: int
    errors: str
    show: str

    @property
    def stopped(self) -> bool:
        """Whether the model has failed, so that nothing that assumes it may be shown."""
        return self.fit.probability <= LEVEL


def compute(
    n: Annotated[int, Slider("Sample size n", 8, 200)] = 20,
    mean: Annotated[float, Slider("Sample mean", -1.8, 1.8, 0.05)] = 1,
    errors: Annotated[str, Choice("Scatter", ERRORS)] = "normal",
    seed: Annotated[int, Seed()] = 2,
    reach: Annotated[float, LogSlider("Elicited range: ±", 0.1, 3, group="model")] = 1.5,
    repair: Annotated[bool, Toggle("Repair a conflict", group="model")] = False,
    center: Annotated[float, Slider("Center of the range", -1, 1, 0.05, group="more")] = 0,
    value: Annotated[float, Slider("Hypothesis μ₀", -1.8, 1.8, 0.05, group="more")] = 0.5,
    show: Annotated[str, Tabs("Plots", VIEWS)] = "checks",
) -> View:
    rng = np.random.default_rng(seed)
    noise = rng.exponential(size=n) if errors == "skewed" else rng.normal(size=n)
    data = mean + (noise - noise.mean()) * (2 if errors == "wide" else 1)

    limits = center - reach, center + reach
    model = ev.NormalMean.elicit(*limits, sigma=1, certainty=0.99)
    fit, checks, factor = ev.check_model(model, data), [ev.prior_conflict(model, data)], 1
    if repair and (mended := ev.repair_prior(model, data)).after and mended.factor > 1:
        checks, factor = [mended.before, mended.after], mended.factor
    evidence = [ev.infer(check.model, data).assess(value) for check in checks]
    return View(fit, limits, checks, evidence, factor, errors, show)


def draw(view: View, left: Axes, right: Axes) -> None:
    if view.stopped:
        _draw_model_check(left, view.fit)
        right.text(0.5, 0.5, "Stop here:\nmend the model first.", ha="center", size=15, color=GREY)
        right.set_title(f"{'2. The prior' if view.show == 'checks' else 'The evidence'} must wait")
        right.set_axis_off()
    elif view.show == "checks":
        _draw_model_check(left, view.fit)
        _draw_prior_check(right, view)
    else:
        _draw_beliefs(left, view.evidence)
        _draw_ratios(right, view.evidence)


def _draw_model_check(ax: Axes, fit: ev.ModelCheck) -> None:
    draw_scores(ax, *_residuals(fit), ends=[-3, 3], size=6)
    _stamp(ax, 0, fit.probability)
    ax.set(xlim=(-3, 3), ylim=(-4.5, 4.5), xlabel="Expected residual", ylabel="Observed residual")
    ax.set_title(f"1. The model {'passes' if fit.probability > LEVEL else 'fails'}")


def _draw_prior_check(ax: Axes, view: View) -> None:
    """The shaded tails hold the sample means that are no more probable than the observed one."""
    curves = [check.curve() for check in view.checks]
    peak, last = curves[0].height.max(), curves[-1]
    for row, (curve, (style, label)) in enumerate(zip(curves, PRIORS, strict=False)):
        ax.plot(np.r_[-99, curve.x, 99], np.r_[0, curve.height / peak, 0], **style, label=label)
        _stamp(ax, row, view.checks[row].probability)
    marks.shade(ax, last.x, last.height / peak, RED, where=last.in_tail, alpha=0.45)
    ax.plot([last.observed] * 2, [0, 1], **SECOND, label="Observed")
    ax.plot(view.limits, [-0.06] * 2, color=SKY, linewidth=8, solid_capstyle="butt", label="Range")
    marks.dots(ax, view.limits, -0.06, BLUE, "")
    ax.set(xlim=MEANS[[0, -1]], ylim=(-0.12, 1.45), yticks=[])
    ax.set(xlabel="Sample mean", ylabel="Prior predictive density")
    if view.factor > 1:
        ax.set_title("2. The wider prior passes")
    else:
        ax.set_title(f"2. The prior {'passes' if view.checks[0].probability > LEVEL else 'fails'}")


def _draw_beliefs(ax: Axes, evidence: list[ev.Assessment]) -> None:
    """The last of the priors, its posterior, and the sample mean."""
    belief, (style, label) = evidence[-1].belief, PRIORS[len(evidence) - 1]
    prior, posterior = inference.densities(belief, MEANS).values()
    ax.plot(MEANS, prior / posterior.max(), **style, label=label)
    ax.plot(MEANS, posterior / posterior.max(), color=INK, label="Posterior")
    ax.plot([belief.summary.mean] * 2, [0, 1.05], **SECOND, label="Observed")
    ax.set(xlim=(-2, 2), ylim=(0, 1.05), yticks=[])
    ax.set(xlabel="Mean μ", ylabel="Density", title="Where belief ends up")


def _draw_ratios(ax: Axes, evidence: list[ev.Assessment]) -> None:
    axes.ratio_axis(ax, (0.01, 1e5))
    for found, (style, label) in zip(evidence, PRIORS, strict=False):
        ax.plot(MEANS, axes.ratios(found.belief.log_ratio(MEANS)), **style, label=label)
        inference.mark_ratio(ax, found.value, found.log_ratio, tagged=True, color=style["color"])
    ax.set(xlim=(-2, 2), yticks=[0.01, 1, 100, 10_000], xlabel="Mean μ", title="The evidence on μ₀")


def _residuals(fit: ev.ModelCheck) -> tuple[np.ndarray, np.ndarray]:
    """Those that the model expects, and those observed, in order of size."""
    (expected, seen), mean = fit.normal_scores, fit.observations.mean()
    return expected - mean, seen - mean


def _stamp(ax: Axes, row: int, probability: float) -> None:
    """Write a check's outcome in large type, in the top left corner."""
    look = {"color": GREEN if probability > LEVEL else RED, "size": 16, "weight": "bold"}
    marks.note(ax, _p(probability), (0, 1), (7, -1 - 19 * row), ax.transAxes, **look)


def _p(probability: float) -> str:
    return f"p = {tail_text(probability)}".replace("= under", "under")


def explain(view: View) -> str:
    fit, conflict, value = view.fit, view.checks[0].probability, number(view.evidence[0].value)
    found = [evidence.ratio_text for evidence in view.evidence]
    if view.stopped:
        return (
            f"The {fit.worst_part} of the residuals contradicts the normal model with σ = 1 "
            f"({_p(fit.probability)}). Stop here: the check of the prior and the ratio both "
            "assume that the model is right."
        )
    if conflict > LEVEL:
        return (
            f"The data contradict neither the model with σ = 1 ({_p(fit.probability)}) "
            f"nor the prior ({_p(conflict)}). So go on to the evidence: the ratio at {value} "
            f"is {found[0]}."
        )
    text = f"The model with σ = 1 passes, but prior and data conflict ({_p(conflict)}). "
    if view.factor == 1:
        return (
            f"{text}The prior hardly allowed for such a sample mean, so the ratio of {found[0]} "
            f"at {value} is not to be trusted."
        )
    return (
        f"{text}A prior with {view.factor:,} times the variance passes "
        f"({_p(view.checks[1].probability)}), and the ratio at {value} goes from {found[0]} "
        f"to {found[1]}."
    )


def table(view: View) -> list[Block]:
    expected, seen = _residuals(view.fit)
    blocks: list[Block] = [
        {"expected residual": expected, "observed residual": seen},
        marked({"model check p": view.fit.probability}),
    ]
    if view.stopped:
        return blocks
    for check, evidence, (_, name) in zip(view.checks, view.evidence, PRIORS, strict=False):
        curve, belief = check.curve(), evidence.belief
        columns = inference.densities(belief, MEANS)
        blocks += [
            {"prior": name, "mean": curve.x, "predictive": curve.height, "in tail": curve.in_tail},
            {"prior": name, "mean": MEANS, **columns, LOG_RATIO: belief.log_ratio(MEANS)},
            marked({"prior": name, "mean": curve.observed, "prior check p": check.probability}),
            marked({"prior": name, "mean": evidence.value, **ratio_columns(evidence)}),
        ]
    return blocks


def guess(view: View) -> Guess:
    check, (low, high) = view.checks[0], view.limits
    options = (
        "Yes, they conflict",
        "No, the prior allowed for such data",
        "Too soon to say: the model fails its check",
    )
    scatter = "as assumed" if view.errors == "normal" else ERRORS[view.errors].lower()
    return Guess(
        f"An expert is 99% sure that the mean lies between {number(low)} and {number(high)}. Then "
        f"{check.summary.n} observations have a mean of {number(round(check.summary.mean, 9))}. "
        f"The model says that they are normal with σ = 1, and their source is {scatter}. Do the "
        "data contradict the expert's prior?",
        options[2 if view.stopped else int(check.probability > LEVEL)],
        options=options,
    )


def questions() -> list[Question]:
    sure = compute(reach=0.2576, repair=True)
    before, after = (number(evidence.ratio) for evidence in sure.evidence)
    return [
        Question(
            "A colleague says that a prior is an opinion, and that no data can show an opinion to "
            "be wrong. What do you answer?",
            right="Its predictions about the data can fail",
            why="Model and prior together say which sample means to expect. One far in the tails "
            "counts against the prior, once the model has passed.",
            wrong={
                "True, but the posterior will correct it": "Only slowly. The posterior is a "
                "compromise, which can lie where neither the prior nor the data put the mean.",
                "True, so priors should be as vague as possible": "A vague prior escapes conflict "
                "by predicting nothing, and brings a bias in favor of any hypothesis.",
            },
        ),
        Question(
            "With a prior standard deviation of 0.1 and a mean of 1 from 20 observations, the "
            f"ratio at 0.5 is {before}. Why is it so large?",
            right="The prior predicted the data badly",
            why=f"The ratio compares the two predictions. Under the repaired prior it is {after}.",
            wrong={
                "The mean is very probably near 0.5": "A ratio is not a probability. Here the "
                "prior puts the mean near 0 and the data put it near 1.",
                "A mean of 0.5 fits the data very well": "The sample mean is more than two "
                "standard errors from 0.5. To beat a bad rival is not to be good.",
            },
        ),
        Question(
            "Both checks give tiny probabilities. What do you change first?",
            right="The model",
            why="Its check uses only the residuals, so no prior can be to blame. The check of the "
            "prior assumes the model, and means little until that is mended.",
            wrong={
                "The prior, since it is the subjective part": "The model is a choice too, and no "
                "prior can change the residuals.",
                "Neither: center the prior on the sample mean": "That uses the data twice. The "
                "check could then never fail, and the model would still be wrong.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "What tail probability does the check of the prior give?",
            lambda view: view.checks[0].probability,
            settings={"mean": between(0.9, 1.3, 0.05), "reach": between(0.7, 0.95, 0.01)},
            digits=2,
            why="The prior hardly allowed for such a sample mean, so the data contradict it.",
            mistakes=[
                Mistake(
                    "That is the check of the model, which comes first and ignores the prior.",
                    lambda view: view.fit.probability,
                ),
            ],
        ),
        Numeric(
            "Once the prior is repaired, what is the ratio at 0.5?",
            lambda view: view.evidence[-1].ratio,
            preset="The repair",
            settings={"mean": between(0.7, 1.2, 0.05), "reach": between(0.15, 0.45, 0.01)},
            why="A ratio is worth reading only under a prior that the data do not contradict.",
            mistakes=[
                Mistake(
                    "That is the ratio under the prior that failed its check.",
                    lambda view: view.evidence[0].ratio,
                ),
            ],
        ),
    ]


SURE = {"reach": 0.2576}  # a prior standard deviation of 0.1

LESSON = Lesson.of(
    compute,
    presets={
        "Too sure": SURE,
        "The damage": {**SURE, "show": "stakes"},
        "The repair": {**SURE, "repair": True},
        "After the repair": {**SURE, "repair": True, "show": "stakes"},
        "Wrong model": {"errors": "skewed", "n": 60},
    },
    plan=(
        (4, "Ask the room for a range that they are 99% sure of. Set it, and read both checks."),
        (4, "Turn on “Guess first” and click “Too sure”. Then drag the sample mean toward 0."),
        (4, "Click “The damage”. Ask who believes in 0.5: the expert, the data or neither."),
        (4, "Click “The repair”, “After the repair” and “Wrong model”."),
        (5, "Do the exercises together."),
    ),
)
