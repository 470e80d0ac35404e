"""What the lessons on a user's own table show: a whole analysis, with tabs and notes."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from evteach.analysis import Analysis
from evteach.data import DATASETS

A = TypeVar("A", bound=Analysis)


@dataclass(frozen=True)
class View(Generic[A]):
    """An analysis, and which of its pictures to `show` on the right."""

    analysis: A
    show: str


def page_notes(analysis: Analysis, *first: str) -> list[str]:
    """What stands under a lesson's sentence. The report has all notes on the analysis."""
    fresh = (note for note in analysis.notes if note not in " ".join(first))
    notes = [*first, *fresh, *analysis.table.problems.values()]
    if len(notes) > 8:
        notes[8:] = [f"There are {len(notes) - 8:,} more notes."]
    return [*notes, DATASETS[analysis.table.name].about] if analysis.table.credit else notes
