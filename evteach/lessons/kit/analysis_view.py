"""What the lessons on a user's own table show: a whole analysis, with tabs and notes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, TypeVar

from evteach.analysis import Analysis
from evteach.data import DATASETS
from evteach.lessons.kit import State
from evteach.steps import Steps

A = TypeVar("A", bound=Analysis)


@dataclass(frozen=True)
class View(Generic[A]):
    """An analysis, and which of its pictures to `show` on the right."""

    analysis: A
    show: str


def kept_across_tabs(compute: Callable[..., Steps[View[A]]]) -> Callable[..., Steps[View[A]]]:
    """Keep the last finished analysis, so that a change of `show` alone resamples nothing."""
    kept: tuple[State, A] | None = None

    @wraps(compute)
    def steps(*, show: str, **settings: Any) -> Steps[View[A]]:
        nonlocal kept
        if kept and kept[0] == settings:
            yield 1, View(kept[1], show)
            return
        for done, view in compute(show=show, **settings):
            yield done, view
        kept = settings, view.analysis

    return steps


def page_notes(analysis: Analysis, *first: str) -> list[str]:
    """What stands under a lesson's sentence. The report has all notes on the analysis."""
    fresh = (note for note in analysis.notes if note not in " ".join(first))
    notes = [*first, *fresh, *analysis.table.problems.values()]
    if len(notes) > 8:
        notes[8:] = [f"There are {len(notes) - 8:,} more notes."]
    return [*notes, DATASETS[analysis.table.name].about] if analysis.table.credit else notes
