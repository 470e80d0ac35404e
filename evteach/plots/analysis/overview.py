"""A whole analysis at a glance: the seven steps as a list, and the figure that files get."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evteach import checks, words
from evteach.analysis import Analysis, ModelAnalysis, SevenSteps
from evteach.analysis.measures import p_text
from evteach.analysis.observations import MODELS
from evteach.analysis.seven import STEPS
from evteach.belief.checks.model_check import LEVEL
from evteach.belief.models.two_groups import TwoGroups
from evteach.evidence import Ranking
from evteach.plots.evidence import comparison, diagnosis, effects
from evteach.plots.evidence.bands import set_title
from evteach.plots.layout import WIDE, Layout
from evteach.plots.lettering import Lettering, Line
from evteach.plots.names import shorten
from evteach.plots.style import GREEN, GREY, RED, draw

_LONGEST = 45  # characters that a line can hold
_COLORS = {"✓": GREEN, "!": RED, "–": GREY}


@draw.register
def draw_models(analysis: ModelAnalysis, ax: Axes, *, view: str = "evidence") -> None:
    """Any view of the result, or of the diagnosis."""
    if checks.one_of("view", view, [*comparison.VIEWS, *diagnosis.VIEWS]) in comparison.VIEWS:
        draw(analysis.result, ax, view=view)
    else:
        draw(analysis.diagnosis, ax, view=view)
        set_title(ax, ax.get_title("left"), withheld=bool(analysis.warning))


@draw.register
def draw_steps(analysis: SevenSteps, ax: Axes) -> None:
    """Each step with its outcome, and a mark on those that need another look."""
    lines = []
    for y, (step, (mark, *texts)) in enumerate(zip(STEPS, _outcomes(analysis), strict=True)):
        lines.append(Line(0.02, y + 0.24, mark, 15, weight="bold", color=_COLORS[mark], align=0.5))
        lines.append(Line(0.08, y, step, weight="bold"))
        lines += [Line(0.08, y + 0.44 * row, text) for row, text in enumerate(texts, 1)]
    ax.add_artist(Lettering(lines))
    model, title = analysis.model, "The seven steps"
    title = " minus ".join(model.short_names) if isinstance(model, TwoGroups) else title
    ax.set(xlim=(-0.02, 1), ylim=(6.95, -0.35), title=title)
    ax.set_axis_off()


def _outcomes(analysis: SevenSteps) -> list[tuple[str, ...]]:
    """For each step, its mark and a line or two."""
    stated, bias, found = analysis.ingredients, analysis.bias, analysis.assessment
    model, prior = analysis.model_check, analysis.prior_check
    success = analysis.observations.success
    kind = MODELS[stated.model] if success is None else f"Share of “{shorten(success, 20)}”"
    if bias.model.assuming and stated.sigma:
        kind = f"Normal, σ = {words.stated(stated.sigma[0])}"
    parameter, size = bias.model.parameter.title(), f"n = {bias.n:,}"
    if isinstance(two := analysis.model, TwoGroups):
        kind = "Two means" if success is None else f"Two shares of “{shorten(success, 12)}”"
        size = "n = {:,} and {:,}".format(*two.sizes(bias.n))
        parameter = parameter if success is None else "Each share"
    ends = " to ".join(map(words.stated, stated.prior))
    aside = dict.fromkeys(stated.stand_ins, " (stand-in)")
    guessed = aside.get("prior") or (" (σ stand-in)" if "sigma" in aside else "")
    against, in_favor = (
        words.percent(p, apart_from=[LEVEL]) for p in (bias.against, bias.in_favor)
    )
    unbiased = max(bias.against, bias.in_favor) <= LEVEL
    verdict = "No hypothesis stated"
    if found:
        near = "Within δ of" if found.delta else "At"
        reading = f"{found.direction}, ratio {found.ratio_text}"
        verdict = f"{near} {words.stated(found.value)}: {reading}"
        if len(verdict) > _LONGEST:
            verdict = f"{'Within δ' if found.delta else 'Hypothesis'}: {reading}"
    return [
        ("✓", f"{kind}, {size}"),
        (_mark(not guessed), f"{parameter} from {ends}{guessed}"),
        (_mark("delta" not in aside), f"δ = {words.stated(stated.delta)}{aside.get('delta', '')}"),
        (_mark(unbiased), f"{against} against, {in_favor} in favor"),
        _checked(model.probability, "" if "order" in model.probabilities else ", order aside")
        if model.probabilities
        else ("–", "No order to check" if model.remark else "Too few data, or too alike"),
        _checked(prior.probability, " (σ only)" if "prior" in aside else "")
        if prior
        else ("–", "No prior stated to check"),
        ("✓", f"Plausible: {analysis.plausible_text}", verdict),
    ]


def _checked(probability: float, aside: str) -> tuple[str, str]:
    return _mark(probability > LEVEL), f"Tail probability {p_text(probability)}{aside}"


def _mark(sound: bool) -> str:
    return "✓" if sound else "!"


def overview(analysis: Analysis) -> Figure:
    """The main picture of an analysis, with the one that best explains it."""
    if isinstance(analysis, SevenSteps):
        second = analysis.measures or analysis.inference
        return side_by_side(partial(draw, analysis), partial(draw, second))
    ranked = isinstance(analysis, ModelAnalysis) and isinstance(analysis.result, Ranking)
    return views_of(analysis, ["evidence"] if ranked else ["evidence", "influence"])


def views_of(analysis: Analysis, views: Sequence[str]) -> Figure:
    """Some views side by side. The effects get the height that their terms need."""
    layout = WIDE
    if isinstance(analysis, ModelAnalysis) and "effects" in views:
        layout = replace(WIDE, height=effects.height_for(analysis.comparison))
    return side_by_side(*(partial(draw, analysis, view=view) for view in views), layout=layout)


def side_by_side(*pictures: Callable[[Axes], None], layout: Layout = WIDE) -> Figure:
    """A figure as wide as a lesson's, with one plot for each picture."""

    def draw_all(*axes: Axes) -> None:
        for picture, ax in zip(pictures, axes, strict=True):
            picture(ax)

    return layout.figure(draw_all, [1] * len(pictures))
