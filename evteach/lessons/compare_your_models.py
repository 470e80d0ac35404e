"""Which of my models? Evidence, its interval and the rows behind it, on a table of one's own."""

from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

import evteach as ev
from evteach.data.cells import quoted
from evteach.evidence.families.choice import FAMILIES, FamilyChoice
from evteach.formulas.selection import EACH_ROW
from evteach.frequencies import Frequency
from evteach.lessons.kit import (
    Block,
    Choice,
    Guess,
    Lesson,
    Mistake,
    Numeric,
    Question,
    Remedy,
    Seed,
    Slider,
    Tabs,
    between,
    marked,
)
from evteach.lessons.kit.analysis_view import View, page_notes
from evteach.lessons.kit.column_roles import could_be_codes
from evteach.lessons.kit.common_controls import METHODS
from evteach.lessons.kit.data_controls import DataSource, FrequencyPicker, KindPicker, read_as
from evteach.lessons.kit.kept import kept_across
from evteach.lessons.kit.model_controls import (
    FAMILY,
    ExposurePicker,
    GroupingPicker,
    InterceptPicker,
    LabelPicker,
    OptionPicker,
    ResponsePicker,
    TermPicker,
    TrialsPicker,
    one_row_for_each,
)
from evteach.plots import style
from evteach.plots.names import shorten
from evteach.steps import Steps
from evteach.words import listed, number, percent

SETS = ("engel", "stackloss", "penguins", "nile", "maples", "crabs", "creek", "ice")
VIEWS = {
    "influence": "Rows that matter most",
    "effects": "Effects",
    "fits": "Fits",
    "residuals": "Residuals",
}
VERDICTS = ("strong and secure", "strong but insecure", "weak but secure", "weak and insecure")
GROUPED = {None: "Both models", "first": "The first only"}
LAGS = {None: "None", 1: "Previous row", 2: "Previous two"}
RIVALS = {None: "On", True: "Off"}


@kept_across("show")
def compute(
    data: Annotated[str | ev.Table, DataSource("Data set", SETS, columns=2)] = "engel",
    kinds: Annotated[tuple, KindPicker("Column types", group="more")] = (),
    response: Annotated[str, ResponsePicker("Response")] = "foodexp",
    family: Annotated[FamilyChoice, FAMILY] = None,
    success: Annotated[str | None, LabelPicker("Value to count", group="more")] = None,
    out_of: Annotated[tuple | None, TrialsPicker("Out of", group="more")] = None,
    exposure: Annotated[str | None, ExposurePicker("Exposure", group="more")] = None,
    group: Annotated[str | None, InterceptPicker("Groups", group="more")] = None,
    grouped: Annotated[
        str | None, OptionPicker("Groups in", GROUPED, needs="group", group="more")
    ] = None,
    lag: Annotated[int | None, OptionPicker("Lag", LAGS, group="more")] = None,
    one_for: Annotated[str | None, GroupingPicker("One row per", group="more")] = None,
    frequency: Annotated[Frequency, FrequencyPicker("Frequency", "response", group="more")] = None,
    first: Annotated[tuple, TermPicker("First model", size=2, group="model")] = (
        ("income",),
        ("income", "income"),
    ),
    second: Annotated[tuple, TermPicker("Second model", size=1, group="model")] = (("income",),),
    seed: Annotated[int, Seed(button="Redraw", group="view")] = 1,
    independent: Annotated[
        bool | None, OptionPicker("Rival readings", RIVALS, group="more")
    ] = None,
    level: Annotated[
        float, Slider("Confidence level", 0.5, 0.99, 0.01, group="more", personal=True)
    ] = 0.9,
    method: Annotated[str, Choice("Interval", METHODS, group="more", personal=True)] = "centered",
    show: Annotated[str, Tabs("Second plot", VIEWS)] = "influence",
) -> Steps[View[ev.ModelAnalysis]]:
    lags = [ev.Lag(response, by + 1) for by in range(lag or 0)]
    shared = {"success": success, "exposure": exposure, **dict([out_of] if out_of else [])}
    models = (
        ev.Regression(response, [*first, *lags], group=group, **shared),
        ev.Regression(response, [*second, *lags], group=None if grouped else group, **shared),
    )
    table = read_as(data, kinds)
    for done, analysis in ev.compare_models.steps(
        one_row_for_each(table, one_for, *models) if one_for else table,
        *models,
        family=family,
        frequency=frequency,
        independent=bool(independent),
        method=method,
        confidence_level=level,
        seed=seed,
    ):
        if done or starts_slowly(analysis):
            yield done, View(analysis, show)


def starts_slowly(analysis: ev.ModelAnalysis) -> bool:
    """Whether the first resamples take so long that the evidence is worth showing without them."""
    sample = analysis.comparison.sample
    return sample.n_groups > 30 or sum(map(len, sample.estimates.values())) > 60


def draw(view: View[ev.ModelAnalysis], left: Axes, right: Axes) -> None:
    style.draw(view.analysis, left)
    if view.analysis.comparison.resampled:
        style.draw(view.analysis, right, view=view.show)
    else:  # a slow analysis shows its evidence at once, and the rows behind it later
        right.text(0.5, 0.5, "Still working…", ha="center", size=15, color=style.GREY)
        right.set_axis_off()


def explain(view: View[ev.ModelAnalysis]) -> str:
    result = view.analysis.comparison
    first, second = (FAMILIES[family] for family in result.family)
    if result.verdict.withheld:
        return f"{result.rival_reading} The stated models are {listed({first: 0, second: 0})}."
    side = {1: "the first", -1: "the second", 0: "neither"}[np.sign(result.evidence)]
    if first == second:
        side += f" of two {first} models"
    else:
        side += f" model, which is {first if result.evidence > 0 else second}"
    evidence, low, high = result.printed
    favors = f"The evidence favors {side}"
    if not result.resampled:
        return f"{favors}: ΔSIC is {evidence}, and the rows are still being resampled."
    about = view.show == "effects" and result.direction_in("the first model", "the second model")
    return (
        f"{favors}, and is {result.verdict}: ΔSIC is {evidence}, with a "
        f"{number(100 * result.confidence_level, 6)}% interval from {low} to {high}. "
        f"{about or _influence(view.analysis)}"
    )


def _influence(found: ev.ModelAnalysis) -> str:
    result, ((unit, without),) = found.comparison, found.diagnosis.most_influential(1)
    one = f"{'one from' if found.frequency else 'the one in'} spreadsheet row {unit}"
    if groups := result.sample.is_grouped:
        one = f"in {result.sample.n_groups:,} groups, group {shorten(unit, 20)}"
    turn = ", and changes sides" if without * result.evidence < 0 else ""
    return (
        f"Of {result.n:,} observations{' ' if groups else ', '}{one} matters most. Without it the "
        f"evidence is {number(without)}{turn}."
    )


def remedy(view: View[ev.ModelAnalysis]) -> Remedy | None:
    result = view.analysis.comparison
    if not (rival := result.rival):
        return None
    column = shorten(rival.column, 30)
    switch = {"family": rival.families[0]} if rival.families != result.family else {}
    groups = "the scatter between rows" if rival.column == EACH_ROW else f"the groups by {column}"
    return {
        "groups": Remedy(f"Allow for {groups}", {**switch, "group": rival.column, "grouped": None}),
        "series": Remedy("Allow for the previous row", {**switch, "lag": 1}),
        "scatter": Remedy("Use the negative binomial", {**switch, "group": None}),
        "repeats": Remedy(f"Keep one row for each {column}", {"one_for": rival.column}),
    }[rival.kind]


def notes(view: View[ev.ModelAnalysis]) -> list[str]:
    found, result = view.analysis, view.analysis.comparison
    used = {name for model in result.sample.models for term in model.terms for name in term}
    used -= {*found.table.options.get("numbers", ())}
    lines = [
        f"{quoted(name)} is fitted as a number. If its few values are codes for groups, set it to "
        "categories in “Column types”, under More."
        for name in found.table.frame.columns
        if name in used and could_be_codes(found.table, name)
    ]
    if result.sample.success and view.show != "effects":
        lines.insert(0, f"The models are for the odds {result.sample.outcome}.")
    if result.rival and not result.verdict.withheld:
        lines.insert(0, result.rival_reading)
    return page_notes(found, *lines)


def table(view: View[ev.ModelAnalysis]) -> list[Block]:
    result, rows = view.analysis.comparison, view.analysis.diagnosis
    ((unit, without),) = rows.most_influential(1)
    left_out = f"evidence without {rows.unit}"
    fits = {"row": rows.rows, "observed": rows.response}
    fits |= {"fitted by first": rows.fitted[0], "fitted by second": rows.fitted[1]}
    each = {rows.unit: rows.units, left_out: rows.without}
    whole = rows.unit == "row" and len(rows.units) == len(rows.rows)
    rival = result.rival and {f"evidence {result.rival.how}": result.rival.evidence}
    return [
        {
            "first model": result.reference,
            "second model": result.alternative,
            "evidence": result.evidence,
            "low": result.interval[0],
            "high": result.interval[1],
            "verdict": str(result.verdict),
            **(rival or {}),
        },
        *([fits | each] if whole else [fits, each]),
        {"resampled evidence": result.replicates},
        *(
            {"model": e.model, "term": e.name, "estimate": e.estimate, "from": e.low, "to": e.high}
            for e in result.parameters
        ),
        marked({rows.unit: unit, left_out: without}),
    ]


def guess(view: View[ev.ModelAnalysis]) -> Guess:
    result = view.analysis.comparison
    known = f"On all {result.n:,} rows, the evidence for the first model is {result.printed[0]}."
    if view.show != "influence" or result.sample.is_grouped or result.verdict.withheld:
        options = (*VERDICTS, "withheld")
        return Guess(f"{known} What is the verdict?", str(result.verdict), options=options)
    prompt = f"{known} What is it without the one row that matters most?"
    if not result.resampled:  # only the final answer is shown
        return Guess(prompt, result.evidence, plot=None)
    ((_, without),) = view.analysis.diagnosis.most_influential(1)
    return Guess(prompt, without, plot=1)


def questions() -> list[Question]:
    engel = LESSON.run().analysis
    result, ((_, without),) = engel.comparison, engel.diagnosis.most_influential(1)
    absent = (1 - 1 / result.n) ** result.n
    return [
        Question(
            f"Engel's data give evidence of {number(result.evidence)} for a curve over a line, and "
            f"{number(without)} without the richest household. What should you report?",
            right="Both: the evidence is strong but insecure",
            why="The curvature rests on one household. A reader needs to know that, and the "
            "interval shows it even before you look for the row.",
            wrong={
                f"{number(result.evidence)}: evidence that strong will replicate": "Strong is not "
                "secure. Another sample may well hold no household so rich.",
                f"{number(without)}: the household is an outlier, so drop it": "Being influential "
                "is not being wrong. Drop a row for what you know about it, not for its effect.",
            },
        ),
        Question(
            "Many of Engel's resamples pile up just below zero. Why?",
            right=f"About {percent(absent)} of resamples lack the richest household",
            why="Each row is missing from about 1/e of resamples. Without that one, the square "
            "adds almost nothing and still pays its penalty of ln n.",
            wrong={
                "There are too few resamples, and more would smooth it out": "More resamples draw "
                "the same shape more exactly. They are not more data.",
                "That share of them shows the probability that the line is true": "Resamples show "
                "how the evidence would vary. They give no probability to a model.",
            },
        ),
        Question(
            "Your first model beats your second, and the evidence is strong and secure. The "
            "residuals of both fan out. What have you learned?",
            right="The first is closer to the truth, and both can be improved",
            why="Evidence compares two models. Residuals are how you find a third.",
            wrong={
                "The first model is true, since secure evidence rules out chance": "The winner is "
                "only the better of those that you offered. Both may be far off.",
                "Nothing, since evidence needs one of the models to be true": "It does not. The "
                "resampling of whole rows does not assume either model.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    itself = Mistake(
        "That is the evidence itself, which no resampling changes.",
        lambda view: view.analysis.comparison.evidence,
    )
    return [
        Numeric(
            "What is the lower end of the interval for the evidence?",
            lambda view: view.analysis.comparison.interval[0],
            preset="A secure effect",
            settings={"seed": range(2, 1000), "level": between(0.6, 0.99, 0.01)},
            why="The evidence is secure if even this end is past 4.",
            mistakes=[
                itself,
                Mistake(
                    "That is the upper end.", lambda view: view.analysis.comparison.interval[1]
                ),
            ],
        ),
        Numeric(
            "The curve wins on Engel's data. How high does the interval for that evidence reach?",
            lambda view: view.analysis.comparison.interval[1],
            settings={"seed": range(2, 1000), "level": between(0.6, 0.99, 0.01)},
            why="The interval is this long because one household may be drawn often, or never.",
            mistakes=[
                itself,
                Mistake(
                    "That is the lower end.", lambda view: view.analysis.comparison.interval[0]
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    report=lambda view: ev.html_report(view.analysis),
    presets={
        "One household": {"show": "residuals"},
        "A secure effect": {
            "data": "penguins",
            "first": ["flipper_length_mm", "sex"],
            "second": ["flipper_length_mm"],
        },
        "Neither contains the other": {
            "data": "stackloss",
            "first": ["air_flow"],
            "second": ["water_temp"],
            "show": "fits",
        },
        "An interaction": {
            "data": "penguins",
            "first": ["species", "flipper_length_mm", ("species", "flipper_length_mm")],
            "second": ["species", "flipper_length_mm"],
        },
        "Yes or no": {
            "data": "penguins",
            "response": "sex",
            "first": ["bill_depth_mm", "body_mass_g"],
            "second": ["body_mass_g"],
            "show": "effects",
        },
        "Hidden groups": {"data": "maples", "show": "effects"},
    },
    plan=(
        (4, "Turn on “Guess first”. Ask what one household in 235 can do to evidence of 52."),
        (4, "Click “One household”, find it in the residuals, and ask what to report."),
        (6, "Go through the other presets, and have the room call each verdict first."),
        (8, "Have students upload or paste a table, pick two models, and download the report."),
        (3, "Do the exercises together."),
    ),
)
