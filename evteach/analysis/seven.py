"""What would I report? Evans's seven steps on one column of a table, or on two groups."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from evteach import belief, checks, words
from evteach.analysis.base import Analysis, Section, comparison_figures
from evteach.analysis.ingredients import Ingredients, Range
from evteach.analysis.measures import Measures, measure
from evteach.analysis.observations import Observations, observe
from evteach.analysis.pairs import with_pairs
from evteach.analysis.row_order import check_column
from evteach.analysis.statements import delta_text, elicited_numbers, model_text, prior_text
from evteach.belief.checks.model_check import LEVEL
from evteach.belief.model import HasTest
from evteach.belief.models.two_groups import TwoGroups
from evteach.data import load_table
from evteach.data.cells import quoted
from evteach.data.reading import Data
from evteach.evidence.settings import DEFAULT_METHOD, Settings
from evteach.evidence.verdicts import MARGINAL, STRONG
from evteach.frequencies import Frequency
from evteach.steps import Steps, stepwise

STEPS = (
    "1. Choose a model",
    "2. Elicit a prior",
    "3. Say what difference matters",
    "4. Measure the biases",
    "5. Check the model",
    "6. Check the prior",
    "7. Infer",
)
NO_HYPOTHESIS = "No hypothesis was stated, so none is assessed."
_STATED = {"prior": "the prior range", "sigma": "the range of σ", "delta": "δ"}


@stepwise
def seven_steps(
    data: Data,
    column: str,
    *,
    by: str | None = None,
    groups: tuple[object, object] | None = None,
    model: str | None = None,
    prior: Range | None = None,
    sigma: Range | float | None = None,
    hypothesis: float | None = None,
    delta: float | None = None,
    success: object = None,
    frequency: Frequency = None,
    independent: bool = False,
    n_resamples: int = 2000,
    confidence_level: float = 0.90,
    seed: int = 1,
) -> Steps["SevenSteps"]:
    """Estimate the mean, proportion or rate behind one column, and assess any `hypothesis` on it.

    `model` is "normal", "proportion" (of the value `success`) or "rate". `prior` is a range that
    you are virtually certain holds the parameter, and `sigma` one for the standard deviation of
    normal data, or its known value. `delta` is the smallest difference that matters: with one,
    step 7 assesses all values that near the hypothesis. Those three get a stand-in if you leave
    them out, and the result says so. `frequency` names a column of counts, one for each row.
    SIC's verdict is withheld if it rests on overlooking groups, a series or scattered counts,
    unless you vouch for the model with `independent`.

    With `by`, a column that puts the rows in two independent groups, the parameter is the
    difference of their means or proportions, and the hypothesis is by default 0. `groups` names
    the two, and the second is subtracted from the first: by default the earlier in the alphabet.
    For proportions `prior` is a range for each. Give paired data as one column of differences.

    >>> found = seven_steps("anes96", "vote", prior=(0, 1), hypothesis=0.45, delta=0.03)
    >>> print(found.measures.agreement)
    They disagree: the p-value speaks against it, and SIC and the ratio do not.
    """
    seed = checks.count("seed", seed, at_least=0)
    settings = Settings(
        DEFAULT_METHOD, n_resamples, 1, confidence_level, STRONG, MARGINAL
    ).checked()
    table = load_table(data)
    seen = observe(table, column, model, success, frequency, by, groups)
    stated = Ingredients.of(seen, prior, sigma, hypothesis, delta)  # steps 1 and 3
    elicited, value = stated.elicit(seen), stated.hypothesis  # step 2
    summary: Any = elicited.read(seen.data)
    n = summary.n
    bias = (  # step 4
        belief.estimation_bias(elicited, n=n, delta=stated.delta)
        if value is None
        else belief.hypothesis_bias(elicited, value, n=n, delta=stated.delta)
    )
    model_check = with_pairs(check_column(elicited, table, seen), table, seen)  # step 5
    prior_check = _check_stated_prior(elicited, summary, stated)  # step 6
    inference = belief.infer(elicited, summary)  # step 7
    found = SevenSteps(
        table,
        seed,
        seen,
        stated,
        elicited,
        settings,
        bias,
        model_check,
        prior_check,
        inference,
        independent,
    )

    if value is not None:
        near = inference.assess(value, delta=stated.delta) if stated.stated_delta else None
        exact = inference.assess(value)
        for done, measures in measure(table, seen, exact, settings, seed, independent):
            found = replace(found, measures=replace(measures, near=near))
            yield 0.7 * done, found
    elif not stated.stated_delta:  # nothing to design a study for
        yield 1, found
        return
    # The biases of two proportions take longer the larger the groups are.
    most = max(100_000, 2 * n) if seen.groups and elicited.discrete else 1_000_000
    for done, design in belief.sample_size.steps(elicited, value, delta=stated.delta, max_n=most):
        yield 0.7 + 0.3 * done, replace(found, design=design if done == 1 else None)


def _check_stated_prior(
    model: belief.BeliefModel, summary: Any, stated: Ingredients
) -> belief.PriorCheck | None:
    """The check of the parts that were stated. A stand-in is made to fit, and could not fail."""
    check = belief.prior_conflict(model, summary)
    found = {
        part: probability
        for part, probability in check.probabilities.items()
        if ("sigma" if part == "spread" else "prior") not in stated.stand_ins
    }
    return replace(check, probabilities=found) if found else None


@dataclass(frozen=True, repr=False, eq=False)
class SevenSteps(Analysis):
    """The seven steps, and three `measures` side by side. The `design` is the last part to come.

    With no hypothesis there are no measures, and the `bias` is that of estimation. With no prior
    stated there is no `prior_check`.
    """

    observations: Observations
    ingredients: Ingredients
    model: HasTest | TwoGroups
    resampling: Settings
    bias: belief.HypothesisBias | belief.EstimationBias
    model_check: belief.ModelCheck
    prior_check: belief.PriorCheck | None
    inference: belief.Inference
    independent: bool
    measures: Measures | None = None
    design: belief.SampleSize | None = None

    @property
    def assessment(self) -> belief.Assessment | None:
        """Step 7's evidence on the hypothesis: within δ if that was stated, and otherwise exact."""
        return (self.measures.near or self.measures.exact) if self.measures else None

    @property
    def in_conflict(self) -> bool:
        """Whether the data conflict with the prior that was stated."""
        return self.prior_check is not None and self.prior_check.probability <= LEVEL

    @property
    def title(self) -> str:
        seen = self.observations
        by = f" by {seen.groups.by}" if seen.groups else ""
        return f"Seven steps on {seen.column}{by}: {self.table.name}"

    @property
    def cautions(self) -> list[str]:
        """Reasons not to report the inference as it stands."""
        cautions, check = [], self.model_check
        if missing := [_STATED[name] for name in self.ingredients.stand_ins]:
            cautions.append(
                f"{'Stand-ins were' if missing[1:] else 'A stand-in was'} used for "
                f"{words.listed(missing)}. For a report, state your own."
            )
        if check.probability <= LEVEL and check.worst_part != "pairing":
            cautions.append(
                f"The {check.worst_part} of the data does not suit the model, on which every "
                "figure here rests."
            )
        if check.pairing_advice:
            cautions.append(
                "The groups' values go together as pairs do, though every figure here takes them "
                f"as independent. {check.pairing_advice}"
            )
        if self.measures and (sic := self.measures.comparison).verdict.withheld:
            rival = sic.rivals[0]
            taken = (
                "the counts as Poisson" if rival.kind == "scatter" else "the rows as independent"
            )
            cautions.append(
                f"Every figure here takes {taken}, but {rival.cause}. SIC's "
                f"verdict is withheld: its evidence is {sic.printed[0]} as stated, and "
                f"{words.number(rival.evidence, apart_from=[STRONG, -STRONG])} {rival.how}."
            )
        if self.in_conflict:
            cautions.append("The data conflict with the prior, on which the ratio rests.")
        return cautions

    @property
    def notes(self) -> tuple[str, ...]:
        seen, notes = self.observations, self.cautions
        if self.model_check.remark and not seen.frequency:
            notes.append(self.model_check.remark)
        unit = "individual" if seen.frequency else "row"
        if seen.dropped:
            notes.append(f"Missing values dropped {words.counted(seen.dropped, unit)}.")
        if seen.groups and seen.groups.others:
            others = words.counted(seen.groups.others, unit)
            notes.append(f"Other groups of {quoted(seen.groups.by)}, with {others}, are left out.")
        of_sic = self.measures.comparison.notes if self.measures else ()
        return (*notes, *self.table.notes, *of_sic)

    def sections(self) -> list[Section]:
        repair = belief.repair_prior(self.model, self.inference.summary) if self.in_conflict else ""
        inferred = f"{self.inference_text} {self.assessment or NO_HYPOTHESIS}"
        steps = (
            (model_text(self.model, self.observations), None),
            (prior_text(self.model, self.ingredients), None),
            (delta_text(self.model, self.ingredients), None),
            (self._bias_text, self.design or self.bias),
            (str(self.model_check), self.model_check),
            (f"{self.prior_check_text} {repair}".strip(), self.prior_check),
            (inferred, self.assessment or self.inference),
        )
        sections = [Section(name, *step) for name, step in zip(STEPS, steps, strict=True)]
        if self.measures:
            sections.append(Section("Side by side", str(self.measures), self.measures, True))
        return sections

    def facts(self) -> dict[str, str]:
        facts = self.inference.facts() | {"Plausible region": self.plausible_text}
        return facts | (self.measures.facts() if self.measures else {})

    def choices(self) -> dict[str, Any]:
        seen = self.observations
        chosen: dict[str, Any] = {
            "column": seen.column,
            "success": seen.success,
            "frequency": seen.frequency,
            "independent": self.independent or None,
        }
        if seen.groups:
            chosen |= {"by": seen.groups.by, "groups": seen.groups.names}
        chosen |= asdict(self.ingredients)
        return {name: value for name, value in chosen.items() if value not in (None, ())} | {
            "n_resamples": self.resampling.n_resamples,
            "confidence_level": self.resampling.confidence_level,
        }

    def figures(self) -> dict[str, Any]:
        measures, inference, found = self.measures, self.inference, self.assessment
        figures: dict[str, Any] = {
            "n": len(self.observations.values),
            "dropped": self.observations.dropped,
            "counted": self.observations.success,
            "elicited": elicited_numbers(self.model),
            "bias_against": self.bias.against,
            "bias_in_favor": self.bias.in_favor,
            "sample_size": self.design and self.design.n,
            "model_check": self.model_check.probabilities,
            "prior_check": self.prior_check and self.prior_check.probabilities,
            "estimate": inference.estimate,
            "plausible": inference.plausible,
            "plausible_content": inference.plausible_content,
            "assessment": found and {"hypothesis": found.hypothesis, **_evidence(found)},
        }
        if groups := self.observations.groups:
            each = zip(groups.names, self.observations.data, strict=True)
            figures["parameter"] = self.model.quantity
            figures["groups"] = [{"name": k, "n": len(x), "mean": x.mean()} for k, x in each]
        if not measures:
            return figures
        return figures | {
            **_evidence(measures.exact),
            "within_delta": measures.near and _evidence(measures.near),
            "test": measures.test,
            "p_value": measures.p_value,
            "sic": comparison_figures(measures.comparison),
            "agreement": [measures.agreement, *measures.reasons],
        }

    @property
    def prior_check_text(self) -> str:
        """Step 6 in words."""
        stand_ins = [_STATED[k] for k in ("prior", "sigma") if k in self.ingredients.stand_ins]
        why = "A stand-in is chosen to suit the data, so there is no check of"
        unchecked = f"{why} {' or '.join(stand_ins)}." if stand_ins else ""
        return f"{self.prior_check or ''} {unchecked}".strip()

    @property
    def inference_text(self) -> str:
        """The estimate and the plausible region, with the digits to place the hypothesis."""
        return self.inference.text(beside=self.ingredients.hypothesis)

    @property
    def plausible_text(self) -> str:
        """The plausible region alone, with the same digits."""
        return self.inference.plausible.text(beside=self.ingredients.hypothesis)

    @property
    def _bias_text(self) -> str:
        near = self.measures and self.measures.near
        exact = "Both biases are those of the ratio at the exact value." if near else ""
        return " ".join(str(part) for part in (self.bias, exact, self.design) if part)


def _evidence(found: belief.Assessment) -> dict[str, Any]:
    return {name: getattr(found, name) for name in ("direction", "ratio", "log_ratio", "strength")}
