"""The two groups that one column of a table puts its rows in."""

import reprlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from evteach import naming
from evteach.analysis.outcomes import MOST_OUTCOMES, is_code, matching, spelled
from evteach.data.cells import quoted
from evteach.data.table import some
from evteach.errors import InputError
from evteach.numerics.arrays import Flags

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class GroupSplit:
    """The two `names` in the column `by`, and for each observation whether it is in the first."""

    by: str
    names: tuple[str, str]
    in_first: Flags
    others: int
    """The individuals in other groups, who are left out."""

    @property
    def labels(self) -> list[str]:
        """The names in a sentence. Codes such as 0 and 1, or no and yes, need their column's."""
        coded = all(map(is_code, self.names))
        return [quoted(f"{self.by} = {name}" if coded else name) for name in self.names]


def group_labels(column: "pd.Series") -> tuple[dict[object, str], list[str]]:
    """Each value's group, and the groups in order of size or of the alphabet. None if too many."""
    labels = {value: label for value, label in spelled(column.infer_objects()).items() if label}
    names = sorted({*labels.values()}, key=lambda text: (text.casefold(), text))
    if column.dtype.kind in "iuf":
        names.sort(key=float)
    return (labels, names) if len(names) <= MOST_OUTCOMES else ({}, [])


def chosen_groups(column: "pd.Series", known: list[str], groups: Any) -> tuple[str, str]:
    """The two that `groups` names. Of just two, by default the later and then the earlier."""
    where, option = f"Column {quoted(column.name)}", naming.called("groups")
    if not known and column.nunique() > MOST_OUTCOMES:
        raise InputError(f"{where} must name two groups; it has {column.nunique():,} values.")
    if len(known) < 2:
        raise InputError(
            f"{where} must name two groups; it has {'only ' * len(known)}{some(known)}."
        )
    if groups is None and len(known) == 2:
        return known[1], known[0]
    if groups is None:
        raise InputError(
            f"{where} has {len(known)} groups, {some(known)}, where two are needed. Name two in "
            f"{option}: the second is subtracted from the first."
        )
    if not isinstance(groups, tuple | list) or len(groups) != 2:
        raise InputError(f"{option} must name two of {some(known)}; got {reprlib.repr(groups)}.")
    found = []
    for wanted in groups:
        if (name := matching(known, wanted)) is None:
            raise InputError(f"{where} has no rows in {quoted(wanted)}. It holds {some(known)}.")
        found.append(name)
    if found[0] == found[1]:
        raise InputError(f"{option} must name two groups; got {quoted(found[0])} twice.")
    return found[0], found[1]
