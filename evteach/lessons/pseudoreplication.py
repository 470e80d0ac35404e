"""How many independent observations do I have? The same rows, read by rows and by groups."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from matplotlib.axes import Axes

import evteach as ev
from evteach.data.reading import bundled_columns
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
    between,
    marked,
)
from evteach.numerics.arrays import Array
from evteach.plots import style
from evteach.plots.evidence.readings import draw_readings
from evteach.plots.simulation.groups import draw_arms, draw_rows
from evteach.simulation.groups import READINGS
from evteach.words import number, percent

VIEWS = {"simulated": "Simulated", "maples": "Maple seedlings", "crabs": "Fiddler crabs"}
SIMULATED = {"show": ["simulated"]}
ONE_OF_EACH = (
    "W1 had calcium, but with one watershed of each kind any difference is between places."
)


class FieldStudy(NamedTuple):
    """A field study: three of its columns, and its words for a row, a group and the effect."""

    y: str
    x: str
    group: str
    rows: str
    groups: str
    effect: str


FIELD_STUDIES = {
    "maples": FieldStudy(
        "stem_dry_mass",
        "watershed",
        "transect",
        "seedlings",
        "transects",
        "a difference between the two watersheds",
    ),
    "crabs": FieldStudy("size", "latitude", "site", "crabs", "marshes", "a trend with latitude"),
}


@dataclass(frozen=True)
class Readings:
    """The `columns` of a study, and the evidence for its effect by rows and by groups."""

    study: FieldStudy
    columns: dict[str, Array]
    by_rows: ev.Comparison
    by_groups: ev.Comparison


View = ev.GroupedStudies | Readings


def compute(
    show: Annotated[str, Tabs("Data", VIEWS)] = "simulated",
    groups: Annotated[int, Slider("Groups G", 4, 60, 2, when=SIMULATED)] = 12,
    rows: Annotated[int, LogSlider("Rows in each m", 2, 200, when=SIMULATED)] = 30,
    likeness: Annotated[float, Slider("Likeness in groups ρ", 0, 0.9, 0.01, when=SIMULATED)] = 0.3,
    effect: Annotated[float, Slider("True effect, in SDs", 0, 2, 0.05, when=SIMULATED)] = 0,
    seed: Annotated[int, Seed(button="New study", when=SIMULATED)] = 7,
) -> View:
    if show == "simulated":
        return ev.grouped_studies(
            groups=groups, rows=rows, likeness=likeness, effect=effect, rng=seed
        )
    data, results = columns(show), []
    for group in None, "group":  # without and with (1 | group)
        models = ev.Regression("y", ["x"], group=group), ev.Regression("y", group=group)
        results.append(ev.compare(data, *models, independent=True, rng=1))
    return Readings(FIELD_STUDIES[show], data, *results)


def columns(name: str) -> dict[str, Array]:
    """A study's y, x and group, with any labels numbered: those of x from 0, and groups from 1."""
    y, x, group = (bundled_columns(name)[column] for column in FIELD_STUDIES[name][:3])
    x = x if x.dtype.kind == "f" else np.unique(x, return_inverse=True)[1]
    return {"y": y, "x": x, "group": 1 + np.unique(group, return_inverse=True)[1]}


def draw(view: View, left: Axes, right: Axes) -> None:
    if isinstance(view, ev.GroupedStudies):
        y, treated, group = view.sample.values()
        draw_arms(left, y, group, treated, {"Control": style.SKY, "Treated": style.ORANGE})
        left.set(ylim=(-4, 6), xlabel="Groups, side by side", ylabel="Response", title="One study")
        return style.draw(view, right)
    study, (y, x, group) = view.study, view.columns.values()
    if study.x == "watershed":
        draw_arms(left, y, group, x, {"Reference": style.SKY, "W1": style.ORANGE})
        left.set(ylim=(0, 0.2), ylabel="Dry mass of the stem, g")
        left.set_xlabel("Transects, side by side")
    else:
        draw_rows(left, y, x, style.SKY, 0.3)
        left.set(xlim=(29, 44), ylim=(5, 25), xlabel="Latitude, °N", ylabel="Width, mm")
    left.set_title(f"{study.rows.capitalize()}, and their {study.groups}' means")
    readings = {
        f"By {len(y)} {study.rows}": view.by_rows,
        f"By {group.max()} {study.groups}": view.by_groups,
    }
    draw_readings(readings, right)


def explain(view: View) -> str:
    if isinstance(view, ev.GroupedStudies):
        by_rows, by_groups = map(number, view.in_sample)
        return (
            f"This study's evidence for an effect is {by_rows} by rows, and {by_groups} by groups. "
            f"{view}"
        )
    study, rows, groups = view.study, view.by_rows, view.by_groups
    return (
        f"With the {rows.n} {study.rows} taken as independent, the evidence for {study.effect} "
        f"is {rows.printed[0]}, {rows.verdict}. With a random intercept for each of the "
        f"{groups.sample.n_groups} {study.groups} it is {groups.printed[0]}, {groups.verdict}."
    )


def notes(view: View) -> list[str]:
    if isinstance(view, Readings):
        return [ONE_OF_EACH] if view.study.x == "watershed" else []
    shares = view.at_rows(view.misled)
    wrong = "It is strong for no effect, or for the reverse, in {} by rows and {} by groups."
    return [wrong.format(*map(percent, shares))] if view.effect and shares.any() else []


def table(view: View) -> list[Block]:
    if isinstance(view, Readings):
        results = view.by_rows, view.by_groups
        low, high = np.transpose([each.interval for each in results])
        evidence = [each.evidence for each in results]
        named = dict(zip(view.study[:3], view.columns.values(), strict=True))
        return [
            named,
            marked({"reading": READINGS, "evidence": evidence, "low": low, "high": high}),
        ]
    sizes = np.array(view.sizes)
    curves = [
        {"reading": name, "rows in each": sizes, "found": found, "misled": misled}
        | {"marked": sizes == view.rows}
        for name, found, misled in zip(READINGS, view.found, view.misled, strict=True)
    ]
    return [*curves, view.sample, {"reading": READINGS, "evidence": view.in_sample}]


def guess(view: View) -> Guess:
    if isinstance(view, Readings):
        study, rows = view.study, view.by_rows
        return Guess(
            f"Taking {rows.n} {study.rows} as independent, the evidence for {study.effect} is "
            f"{rows.printed[0]}. They come from {view.by_groups.sample.n_groups} {study.groups}. "
            "What is the evidence once that is allowed for?",
            view.by_groups.evidence,
            plot=1,
            along="x",
        )
    unit = "SD" if view.effect == 1 else "SDs"
    truth = f"adds {number(view.effect)} {unit}" if view.effect else "does nothing"
    return Guess(
        f"Half of {view.groups} groups get a treatment that {truth}. Each group has {view.rows} "
        f"rows, with a correlation of {number(view.likeness)}. If the rows are taken as "
        "independent, what share of studies find strong evidence that it "
        f"{'adds something' if view.effect else 'has an effect'}?",
        view.at_rows(view.found if view.effect else view.misled)[0],
        percent=True,
        plot=1,
    )


def questions() -> list[Question]:
    usual = ev.grouped_studies(rng=1)
    now, more = (round(usual.misled[0, usual.sizes.index(rows)], 2) for rows in (30, 200))
    deep, wide = (
        ev.grouped_studies(groups=groups, rows=rows, effect=1, n_datasets=4000, rng=1)
        for groups, rows in ((12, 100), (40, 10))
    )
    deeper, wider = (percent(round(each.at_rows(each.found)[1], 2)) for each in (deep, wide))
    return [
        Question(
            f"A treatment does nothing. With 12 groups of 30 rows taken as independent, "
            f"{percent(now)} of studies find strong evidence for it. What about 200 rows in each?",
            right=f"About {percent(more)}",
            why="The chance differences between the groups stay as they were. More rows only make "
            "the analysis surer of them.",
            wrong={
                "Under 1%": "Misleading evidence fades as independent observations grow. These "
                "rows bring no new groups.",
                f"Still about {percent(now)}": "The penalty grows as ln n, but the false evidence "
                "grows in step with the rows of a group.",
            },
        ),
        Question(
            "The true effect is 1 SD and the likeness 0.3. Analyzed by groups, which study is "
            "likelier to find it?",
            right="40 groups of 10: 400 rows",
            why=f"It finds the effect in {wider} of studies, against {deeper}. Its rows are worth "
            f"{number(wide.worth, 2)} independent ones, and the other's {number(deep.worth, 2)}.",
            wrong={
                "12 groups of 100: 1,200 rows": "Past the first few, a row adds little to what its "
                "group has already said. Twelve groups are never worth more than 12 / 0.3 rows.",
                "Both alike, once the groups are allowed for": "A random intercept makes the "
                "answer honest. It cannot supply information that was never collected.",
            },
        ),
        Question(
            "Suppose that with a random intercept for transects, the maples still gave strong and "
            "secure evidence for a difference. What would that show?",
            right="That these two watersheds differ",
            why="Calcium went to one whole watershed. Its transects replicate the place, and not "
            "the treatment: slope, soil or history could do the same.",
            wrong={
                "That calcium makes seedlings heavier": "For calcium there is one treated unit and "
                "one control. No model can part the treatment from the place.",
                "That the transects are all alike": "The random intercept allows them to differ. "
                "The watersheds would differ by more than that.",
            },
        ),
        Question(
            "By rows, your evidence is strong, and its bootstrap interval is secure. Does the "
            "bootstrap protect you from groups that the models leave out?",
            right="No: it takes the rows as independent too",
            why="The maples' interval by seedlings is secure, and lies nowhere near the evidence "
            "by transects. Resample the units that were sampled.",
            wrong={
                "Yes: it assumes no model": "It assumes no distribution. It does assume that each "
                "row is a fresh draw.",
                "Yes, given enough resamples": "More resamples give the same wrong interval more "
                "exactly. They are not more groups.",
            },
        ),
    ]


def numeric() -> list[Numeric]:
    return [
        Numeric(
            "The treatment does nothing. What percentage of studies find strong evidence for an "
            "effect, if they take the rows as independent?",
            lambda view: view.at_rows(view.misled)[0],
            settings={
                "groups": range(8, 22, 2),
                "rows": range(10, 101),
                "likeness": between(0.05, 0.4, 0.01),
            },
            percent=True,
            why="Rows of one group repeat each other, so more of them make it worse.",
            mistakes=[
                Mistake(
                    "That is by groups, which allows for the likeness.",
                    lambda view: view.at_rows(view.misled)[1],
                ),
            ],
        ),
        Numeric(
            "What is this study's evidence for the effect, once the groups are allowed for?",
            lambda view: view.in_sample[1],
            preset="A real effect",
            settings={"groups": range(14, 42, 2), "seed": range(10, 1000)},
            why="The groups, and not the rows, are the independent observations.",
            mistakes=[
                Mistake(
                    "That is by rows, which counts each group many times over.",
                    lambda view: view.in_sample[0],
                ),
            ],
        ),
    ]


LESSON = Lesson.of(
    compute,
    presets={
        "More rows mislead": {"rows": 200},
        "Barely alike": {"rows": 200, "likeness": 0.05},
        "A real effect": {"effect": 1},
        "More groups": {"effect": 1, "groups": 40, "rows": 10},
        "Maples": {"show": "maples"},
    },
    plan=(
        (4, "Press “New study” a few times. Ask whether the treatment works. It never does."),
        (4, "Turn on “Guess first” and click “More rows mislead”, then “Barely alike”."),
        (4, "Click “A real effect”, then “More groups”. Ask where the next 100 rows should go."),
        (5, "Click “Maples”, and have the room guess. Ask what was given calcium, and how often."),
        (3, "Open “Fiddler crabs”: a real pattern survives."),
        (4, "Do the exercises together."),
    ),
)
