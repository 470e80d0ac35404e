"""A whole analysis at a glance: the seven steps as a list, and the figure that files get."""

from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evteach.analysis import Analysis, ModelAnalysis, SevenSteps
from evteach.analysis.measures import p_text
from evteach.analysis.observations import MODELS
from evteach.analysis.seven import STEPS
from evteach.belief.model_check import LEVEL
from evteach.evidence import Ranking
from evteach.plots.analysis.lettering import Line, write
from evteach.plots.layout import WIDE
from evteach.plots.style import GREEN, RED, draw
from evteach.words import number, percent


@draw.register
def draw_models(analysis: ModelAnalysis, ax: Axes) -> None:
    draw(analysis.result, ax)


@draw.register
def draw_steps(analysis: SevenSteps, ax: Axes) -> None:
    """Each step with its outcome, and a mark on those that need another look."""
    stated, bias, inference = analysis.ingredients, analysis.bias, analysis.inference
    low, high = (number(end, 6) for end in stated.prior)
    model, prior = analysis.model_check, analysis.prior_check
    success = analysis.observations.success
    kind = MODELS[stated.model] if success is None else f"Share of “{success[:20]}”"
    guessed = {*stated.stand_ins}
    outcomes = (
        (f"{kind}, n = {bias.n:,}", False),
        (f"{bias.model.parameter.title()} from {low} to {high}", guessed & {"prior", "sigma"}),
        (f"δ = {number(stated.delta, 6)}", "delta" in guessed),
        (
            f"{percent(bias.against)} against, {percent(bias.in_favor)} in favor",
            max(bias.against, bias.in_favor) > LEVEL,
        ),
        (
            f"Tail probability {p_text(model.probability)}"
            if model.probabilities
            else "Too few data",
            model.probability <= LEVEL,
        ),
        (f"Tail probability {p_text(prior.probability)}", prior.probability <= LEVEL),
        (f"Plausible: {inference.plausible}", False),
    )
    lines = []
    for y, (step, (outcome, doubtful)) in enumerate(zip(STEPS, outcomes, strict=True)):
        which = " for σ" * (doubtful == {"sigma"})
        text = outcome + f" (stand-in{which})" * bool(doubtful and y < 3)
        mark, color = ("!", RED) if doubtful else ("✓", GREEN)
        lines.append(Line(0.02, y + 0.24, mark, 15, bold=True, color=color, align=0.5))
        lines += [Line(0.08, y, step, bold=True), Line(0.08, y + 0.44, text)]
    write(ax, lines, room=220)
    ax.set(xlim=(-0.02, 1), ylim=(6.5, -0.35), title="The seven steps")
    ax.set_axis_off()


def overview(analysis: Analysis) -> Figure:
    """The main picture of an analysis, with the one that best explains it."""
    results: list[object] = [analysis]
    if isinstance(analysis, SevenSteps):
        results.append(analysis.measures)
    elif isinstance(analysis, ModelAnalysis) and not isinstance(analysis.result, Ranking):
        results.append(analysis.diagnosis)
    return side_by_side(*(partial(draw, result) for result in results))


def side_by_side(*pictures: Callable[[Axes], None]) -> Figure:
    """A figure as wide as a lesson's, with one plot for each picture."""

    def draw_all(*axes: Axes) -> None:
        for picture, ax in zip(pictures, axes, strict=True):
            picture(ax)

    return WIDE.figure(draw_all, [1] * len(pictures))
