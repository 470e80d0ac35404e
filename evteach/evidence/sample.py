"""What was fitted to which rows, and what had to be done about the data."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from evteach import words
from evteach.evidence.families.choice import COUNTS, FAMILIES
from evteach.evidence.families.custom import Custom
from evteach.evidence.families.family import Family
from evteach.evidence.fitting import Fitted, as_formulas
from evteach.evidence.rivals import Rival, rival_readings, screens
from evteach.formulas.coefficients import Parameter
from evteach.formulas.regression import Regression
from evteach.formulas.selection import EACH_ROW
from evteach.naming import choice


class Estimate(NamedTuple):
    """A parameter's value for the data, and its `row` in the estimates of the resamples."""

    of: Parameter
    value: float
    row: int

    @property
    def is_known(self) -> bool:
        """Whether the data determine it: not if it rests on rows with no trials, for one."""
        return self.of.identified and not math.isnan(self.value)

    @property
    def is_endless(self) -> bool:
        """Whether it is infinite because some rows are fitted perfectly."""
        return math.isinf(self.value) and self.of.kind != "theta"


@dataclass(frozen=True)
class Sample:
    """`fitted` has each model as it was given, and with all of its terms written out.

    A binomial `response` counts its `success`. With a `group`, its `n_groups` are resampled whole.
    Residuals were `screened` for some signs, and then rivals `tried`, whether or not they count.
    """

    fitted: Mapping[str, str]
    n: int
    dropped: int
    notes: tuple[str, ...]
    missing: Mapping[str, int] = field(default_factory=dict)
    rare: Mapping[str, int] = field(default_factory=dict)
    families: Mapping[str, str] = field(default_factory=dict)
    estimates: Mapping[str, Sequence[Estimate]] = field(default_factory=dict)
    response: str = ""
    success: str | None = None
    group: str = ""
    n_groups: int = 0
    models: Sequence[Regression] = ()
    screened: Sequence[str] = ()
    tried: tuple[Rival, ...] = ()

    @classmethod
    def of(cls, fitted: Fitted | Custom, strong: float | None = None) -> "Sample":
        """Rival readings are sought for evidence that is `strong`, unless that is None."""
        if isinstance(fitted, Custom):
            return cls._of_custom(fitted, strong)
        design, labels = fitted.family.design, [each.label for each in fitted.stated]
        rows, estimates = design.variables, _estimates(labels, fitted.family)
        notes = *design.notes, *_unidentified_notes(fitted, estimates), *_limit_notes(estimates)
        return cls(
            fitted={label: str(model) for label, model, _ in fitted.stated},
            n=rows.n,
            dropped=rows.dropped,
            notes=(*notes, *_count_note(fitted)),
            missing=rows.missing,
            rare=rows.rare,
            families=dict(zip(labels, fitted.families, strict=True)),
            estimates=estimates,
            response=design.response.name,
            success=design.response.success if fitted.families[0] == "binomial" else None,
            group=":".join(rows.group),
            n_groups=len(rows.group_names),
            models=[each.model for each in fitted.stated],
            screened=() if strong is None else [*screens(fitted).values()],
            tried=() if strong is None else rival_readings(fitted, strong),
        )

    @classmethod
    def _of_custom(cls, custom: Custom, strong: float | None) -> "Sample":
        names, groups = {label: label for label in custom.labels}, len(custom.group_names)
        sample = cls(names, custom.n, 0, (), estimates=_estimates(custom.labels, custom))
        if groups:
            sample = replace(sample, group=str(custom.group), n_groups=groups)
        if strong is None or np.ptp(custom.observed) < strong:
            return sample
        if same := as_formulas(custom):
            tried = (replace(rival, stated_families=()) for rival in rival_readings(same, strong))
            return replace(sample, tried=(*tried,))
        units = "groups" if groups else "rows"
        note = f"This takes the {units} as independent: these likelihoods get no rival readings."
        return replace(sample, notes=(note,))

    @property
    def is_grouped(self) -> bool:
        """Whether it has groups other than the rows themselves."""
        return self.group not in ("", EACH_ROW)

    @property
    def size(self) -> str:
        """The rows in words, with their groups."""
        groups = f" in {self.n_groups:,} groups" if self.is_grouped else ""
        return words.counted(self.n, "row") + groups

    @property
    def outcome(self) -> str:
        """What a binomial model gives the odds of."""
        if self.success is None:
            return f"of {self.response}"
        condition = re.fullmatch(r"I\(([^()]*[<=>][^()]*)\)", self.response)
        if condition and self.success == "1":
            return f"that {condition[1]}"
        return f"that {self.response} is {self.success}"

    def about(self, models: Sequence[str]) -> list[str]:
        """Sentences on some models: their family, and any terms that were not written out."""
        kinds = [*dict.fromkeys(FAMILIES[self.families[m]] for m in models if self.families)]
        odds = f", for the odds {self.outcome}" if kinds == ["binomial"] else ""
        subject = "Both models are" if len(models) == 2 and len(kinds) == 1 else "The models are"
        return [
            *([f"{subject} {words.listed(kinds)}{odds}."] if kinds else []),
            *self._as_fitted(models),
        ]

    def _as_fitted(self, models: Iterable[str]) -> list[str]:
        return [
            f"{given} is fitted as {self.fitted[given]}."
            for given in models
            if "~" in given and _bare(self.fitted[given]) != _bare(given)
        ]


def _estimates(labels: Sequence[str], family: Family) -> dict[str, list[Estimate]]:
    values = enumerate(np.ravel(np.asarray(family.fit_to_data.estimates)).tolist())
    return {
        label: [Estimate(of, value, row) for of, (row, value) in zip(own, values, strict=False)]
        for label, own in zip(labels, family.parameters, strict=True)
    }


def _unidentified_notes(
    fitted: Fitted, estimates: Mapping[str, Sequence[Estimate]]
) -> Iterator[str]:
    """A sentence for each model that leaves more coefficients open than its redundant ones."""
    for model in fitted.family.design.models:
        lost = [each.of.name for each in estimates[model.label] if not each.is_known]
        if len(lost) > len(model.basis.redundant):
            lost[5:] = [f"{len(lost) - 5:,} more"] if len(lost) > 6 else lost[5:]
            yield f"In {model.label}, the data cannot determine the effect of {words.listed(lost)}."


def _limit_notes(estimates: Mapping[str, Sequence[Estimate]]) -> list[str]:
    """Sentences on fits that lie at the end of what a model allows."""
    notes = []
    for label, every in estimates.items():
        own = [each for each in every if each.is_known]
        at = {(each.of.kind, each.value) for each in own}
        endless = [each.of.name for each in own if each.is_endless]
        if ("sd", math.inf) in at:
            notes.append(
                f"In {label}, no answer within a group is left to chance, so the groups' variance"
                " and the coefficients are infinite, and the likelihood is a limit."
            )
        elif endless:
            notes.append(
                f"{label} fits some rows perfectly (separation), so its likelihood is a limit, with"
                f" infinite coefficients for {words.listed(endless[:5])}."
            )
        if ("sd", 0) in at:
            notes.append(f"In {label}, the groups' variance is estimated as 0.")
        if ("theta", math.inf) in at:
            notes.append(f"In {label}, the counts scatter no more than Poisson's: θ is infinite.")
    return notes


def _count_note(fitted: Fitted) -> list[str]:
    y = fitted.family.design.response.variable
    if fitted.chosen or fitted.families[0] != "normal" or y.low < 0 or y.center % 1 or y.day != 1:
        return []
    kinds = ["poisson"] if fitted.family.design.variables.group else COUNTS
    options = " or ".join(choice("family", kind) for kind in kinds)
    note = f"The response {y.name} holds whole numbers. If they are counts, use {options}."
    return [] if (fitted.family.design.y % 1).any() else [note]


def _bare(formula: str) -> str:
    """A formula without what is only spelling, such as spaces, quotes and the style of a power."""
    plain = re.sub(r"[\s`'\"_^]|\*\*", "", unicodedata.normalize("NFKC", formula).casefold())
    plain = re.sub(r"(?<=[(,])i\(([^()]*)\)", r"\1", plain)
    return re.sub(r"\((poisson|negativebinomial)\)$", "", plain.replace("~1+", "~"))
