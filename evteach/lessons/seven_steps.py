"""What would I report? Evans's seven steps on one column or two groups, and the other school."""

from typing import Annotated

from matplotlib.axes import Axes

import evteach as ev
from evteach.analysis.measures import p_text
from evteach.analysis.seven import NO_HYPOTHESIS
from evteach.frequencies import Frequency
from evteach.lessons.kit import (
    Block,
    Guess,
    Lesson,
    Mistake,
    Numeric,
    Question,
    Seed,
    Tabs,
    between,
)
from evteach.lessons.kit.analysis_view import View, page_notes
from evteach.lessons.kit.data_controls import (
    ColumnPicker,
    DataSource,
    FrequencyPicker,
    KindPicker,
    read_as,
)
from evteach.lessons.kit.group_controls import ByPicker, GroupPicker, groupings
from evteach.lessons.kit.kept import kept_across
from evteach.lessons.kit.stated_controls import (
    ModelPicker,
    StatedNumber,
    StatedRange,
    SuccessPicker,
)
from evteach.plots import style
from evteach.steps import Steps
from evteach.words import number, percent

SETS = ("anes96", "nile", "penguins", "stackloss", "engel")
VIEWS = {
    "measures": "Side by side",
    "bias": "4. Biases",
    "model": "5. Model check",
    "prior": "6. Prior check",
    "inference": "7. Inference",
}
GROUPING = "Two groups by"
OWN = ("data", "column", "by", "model")
"""A link that names one of these drops the example's statements."""


@kept_across("show")
def compute(
    data: Annotated[str | ev.Table, DataSource("Data set", SETS)] = "anes96",
    kinds: Annotated[tuple, KindPicker("Column types", group="more")] = (),
    column: Annotated[str, ColumnPicker("Column")] = "vote",
    frequency: Annotated[Frequency, FrequencyPicker("Frequency", "column")] = None,
    by: Annotated[str | None, ByPicker(GROUPING, group="more")] = None,
    first: Annotated[str | None, GroupPicker("First group", group="more")] = None,
    second: Annotated[str | None, GroupPicker("Minus group", second=True, group="more")] = None,
    model: Annotated[str | None, ModelPicker("Model", group="more", clears_with=["column"])] = None,
    success: Annotated[str | None, SuccessPicker("Value to count", group="more")] = "Dole",
    prior: Annotated[
        tuple | None, StatedRange("Prior range", "prior", group="model", clears_with=OWN)
    ] = (0.3, 0.6),
    sigma: Annotated[
        tuple | None, StatedRange("Range of σ", "sigma", group="more", clears_with=OWN)
    ] = None,
    hypothesis: Annotated[
        float | None, StatedNumber("Hypothesis", part="hypothesis", group="model", clears_with=OWN)
    ] = 0.5,
    delta: Annotated[
        float | None, StatedNumber("Difference δ", 0, part="delta", group="model", clears_with=OWN)
    ] = 0.06,
    seed: Annotated[int, Seed(button="Redraw", group="view")] = 1,
    show: Annotated[str, Tabs("Second plot", VIEWS)] = "measures",
) -> Steps[View[ev.SevenSteps]]:
    for done, analysis in ev.seven_steps.steps(
        read_as(data, kinds),
        column,
        by=by,
        groups=(first, second) if by else None,
        model=model,
        success=success,
        frequency=frequency,
        prior=prior,
        sigma=sigma,
        hypothesis=hypothesis,
        delta=delta,
        seed=seed,
    ):
        yield done, View(analysis, show)


def draw(view: View[ev.SevenSteps], left: Axes, right: Axes) -> None:
    found = view.analysis
    shown = {
        "measures": found.measures,
        "bias": found.bias,
        "model": found.model_check,
        "prior": found.prior_check,
        "inference": found.assessment,
    }[view.show]
    style.draw(found, left)
    right.set_title(VIEWS[view.show if shown else "inference"], loc="left")
    style.draw(shown or found.inference, right)


def explain(view: View[ev.SevenSteps]) -> str:
    if not (measures := view.analysis.measures):
        return f"{view.analysis.inference} {NO_HYPOTHESIS}"
    exact, near, sic = measures.exact, measures.near, measures.comparison
    assuming, verdict = exact.belief.model.assuming, sic.verdict if sic.resampled else "resampling"
    three = f"the p-value is {p_text(measures.p_value)}, the SIC evidence is {sic.printed[0]}"
    if near:
        return (
            f"The data are {near.phrase} {near.hypothesis}{assuming}: the ratio is "
            f"{near.ratio_text}, with strength {p_text(near.strength)}. For exactly "
            f"{number(exact.value, 15)}, {three} ({verdict}), and the ratio is {exact.ratio_text}."
        )
    return (
        f"For {exact.hypothesis}{assuming}, {three} ({verdict}), and the ratio is "
        f"{exact.ratio_text} with strength {p_text(exact.strength)}. {measures.agreement}"
    )


def notes(view: View[ev.SevenSteps]) -> list[str]:
    found, seen = view.analysis, view.analysis.observations
    lines = page_notes(found, *_details(found, view.show))
    if not seen.groups and groupings(found.table).keys() - {seen.column, seen.frequency}:
        lines.append(f"To compare two groups, choose “{GROUPING}” under More.")
    return lines


def _details(found: ev.SevenSteps, show: str) -> list[str]:
    """What there is to say of the second plot."""
    if show == "bias":
        return [str(found.design or found.bias)]
    if show in ("model", "prior"):
        return [str(found.model_check) if show == "model" else found.prior_check_text]
    if show == "inference":
        return [found.inference_text] if found.measures else []
    if not (measures := found.measures):
        return ["State a hypothesis to see three measures of it side by side."]
    if measures.near:
        return [" ".join(["Three measures leave δ aside.", measures.agreement, *measures.reasons])]
    return measures.reasons


def table(view: View[ev.SevenSteps]) -> list[Block]:
    found, stated = view.analysis, view.analysis.ingredients
    figures = {
        "n": len(found.observations.values),
        "hypothesis": stated.hypothesis,
        "delta": stated.delta,
        "known sigma": found.model.known_sigma,
        "bias against": found.bias.against,
        "bias in favor": found.bias.in_favor,
        "model check": found.model_check.probability,
        "prior check": found.prior_check and found.prior_check.probability,
        "estimate": found.inference.estimate,
    }
    if groups := found.observations.groups:
        for name, values in zip(groups.names, found.observations.data, strict=True):
            figures |= {f"n in {name}": len(values), f"mean in {name}": values.mean()}
    if measures := found.measures:
        figures |= {
            "ratio within delta": measures.near and measures.near.ratio,
            "strength within delta": measures.near and measures.near.strength,
            "ratio": measures.exact.ratio,
            "strength": measures.exact.strength,
            "p-value": measures.p_value,
            "SIC evidence": measures.comparison.evidence,
            "SIC evidence, low": measures.comparison.interval[0],
            "SIC evidence, high": measures.comparison.interval[1],
        }
    known = {name: value for name, value in figures.items() if value is not None}
    about = {"column": found.observations.column, "parameter": found.bias.model.quantity}
    return [{**about, "figure": [*known], "value": [*known.values()]}]


def guess(view: View[ev.SevenSteps]) -> Guess:
    inference, measures = view.analysis.inference, view.analysis.measures
    data = f"The data are {inference.model.describe(inference.summary)}."
    if not measures:
        question = "What percentage of the posterior belief lies in the plausible region?"
        return Guess(f"{data} {question}", inference.plausible_content, percent=True, plot=None)
    options = ("None of them", "One", "Two", "All three")
    return Guess(
        f"{data} Of the p-value, SIC and the relative belief ratio, how many speak against "
        f"{measures.exact.hypothesis}, exactly?",
        options[sum(measures.against.values())],
        options=options,
    )


def questions() -> list[Question]:
    vague = LESSON.run(**LESSON.presets["Vague prior"]).analysis
    measures = vague.measures
    assert measures
    ratio, p = number(measures.exact.ratio, 2), p_text(measures.p_value)
    return [
        Question(
            f"With a uniform prior, a vote share of exactly 0.45 has p = {p} and a ratio of "
            f"{ratio}. Which is wrong?",
            right="Neither: they answer different questions",
            why="The p-value says that the data are unusual under 0.45. The ratio says that they "
            "are more unusual under a prior that takes 0.05 and 0.95 as seriously as 0.45.",
            wrong={
                "The ratio, since p < 0.05 is always evidence against": "A p-value looks at one "
                "hypothesis alone. Against enough worse rivals, the same data can favor it.",
                f"The p-value, since 0.45 is {ratio} times as probable as not": "A ratio is a "
                "change in belief, not a probability or odds.",
            },
        ),
        Question(
            f"That ratio of {ratio} has a strength of {number(measures.exact.strength, 2)}. What "
            "do you report?",
            right="Weak evidence in favor: other values are better supported",
            why="For evidence in favor, a large strength is strong and a small one weak. Report "
            f"the bias in favor too: here it is {percent(vague.bias.in_favor)}.",
            wrong={
                "Strong evidence in favor, since the strength is under 0.05": "A small strength is "
                "strong only when the evidence is against.",
                "Nothing yet: first choose a δ that makes the result clear": "δ comes from the "
                "subject, at step 3. Chosen after the data, it can give any answer.",
            },
        ),
        Question(
            "Step 6 finds that your data conflict with your prior. What now?",
            right="Widen the prior by a rule fixed beforehand, and say that you did",
            why="A weakly informative prior lets the data say only how far to retreat.",
            wrong={
                "Go on: a prior is an opinion and cannot be checked": "A prior predicts data, so "
                "data can contradict it, just as they can a model.",
                "Center a new prior on the sample mean, which is sure to end the conflict": "That "
                "uses the data twice, and no check could ever fail again.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "What is the relative belief ratio of the hypothesis, give or take δ?",
            lambda view: view.analysis.measures.near.ratio,
            settings={"hypothesis": between(0.4, 0.47, 0.002), "delta": between(0.02, 0.04, 0.002)},
            why="This is the ratio to report, since a difference under δ would not matter.",
            mistakes=[
                Mistake(
                    "That is the ratio of the exact value, which leaves δ aside.",
                    lambda view: view.analysis.measures.exact.ratio,
                ),
                Mistake("That is the p-value.", lambda view: view.analysis.measures.p_value),
            ],
        ),
        Numeric(
            "Under this prior, what is the relative belief ratio of exactly that share?",
            lambda view: view.analysis.measures.exact.ratio,
            preset="Vague prior",
            settings={"hypothesis": between(0.37, 0.469, 0.001)},
            why="The ratio depends on the prior, and the other two measures do not.",
            mistakes=[
                Mistake(
                    "That is the SIC evidence, which is on a scale of its own.",
                    lambda view: view.analysis.measures.comparison.evidence,
                ),
                Mistake("That is the p-value.", lambda view: view.analysis.measures.p_value),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    report=lambda view: ev.html_report(view.analysis),
    widths=(5, 7),
    presets={
        "A close call": {"hypothesis": 0.45},
        "Vague prior": {"hypothesis": 0.45, "prior": (0, 1)},
        "Prior in conflict": {"prior": (0.5, 0.7), "hypothesis": 0.55, "show": "prior"},
        "Wrong model": {
            "data": "penguins",
            "column": "flipper_length_mm",
            "prior": (150, 250),
            "sigma": (3, 40),
            "hypothesis": 200,
            "delta": 5,
            "show": "model",
        },
        "Two groups": {
            "data": "penguins",
            "column": "body_mass_g",
            "by": "species",
            "first": "Chinstrap",
            "second": "Adelie",
            "prior": (-1500, 1500),
            "sigma": (200, 900),
            "hypothesis": 0,
            "delta": 150,
        },
    },
    plan=(
        (5, "Go down the seven steps for a tied race. Ask which came before the data."),
        (5, "Turn on “Guess first” and click “A close call”, then “Vague prior”. Ask what moved."),
        (4, "Click “Prior in conflict” and “Wrong model”. Ask what each failed check spoils."),
        (2, "Click “Two groups”. Ask which of the three measures can favor no difference."),
        (6, "Have students state a prior and δ for a column of their own, then upload it."),
        (3, "Do the exercises together."),
    ),
)
