"""What would I report? Evans's seven steps on one column of a user's table."""

from dataclasses import asdict, dataclass
from typing import Any

from evteach import belief, checks, words
from evteach.analysis.base import Analysis, Section, comparison_figures
from evteach.analysis.classical import p_value, sic_evidence
from evteach.analysis.ingredients import Ingredients, Range
from evteach.analysis.measures import Measures
from evteach.analysis.observations import Observations, observe
from evteach.belief.elicit import CERTAINTY
from evteach.belief.model_check import LEVEL
from evteach.data import load_table
from evteach.data.cells import quoted
from evteach.data.reading import Data
from evteach.evidence.settings import Settings
from evteach.evidence.verdicts import MARGINAL, STRONG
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
_FAMILIES = {
    belief.NormalMean: "normal",
    belief.NormalMeanVariance: "normal-gamma",
    belief.Proportion: "beta",
    belief.Rate: "gamma",
}
_STATED = {
    "prior": "the prior range",
    "sigma": "the range of σ",
    "hypothesis": "the hypothesis",
    "delta": "δ",
}


@stepwise
def seven_steps(
    data: Data,
    column: str,
    *,
    model: str | None = None,
    prior: Range | None = None,
    sigma: Range | float | None = None,
    hypothesis: float | None = None,
    delta: float | None = None,
    success: object = None,
    n_resamples: int = 2000,
    confidence_level: float = 0.90,
    seed: int = 1,
) -> Steps["SevenSteps"]:
    """Assess a `hypothesis` about the mean, proportion or rate behind one column.

    `model` is "normal", "proportion" (of the value `success`) or "rate". `prior` is a range that
    you are virtually certain holds the parameter, and `sigma` one for the standard deviation of
    normal data, or its known value. `delta` is the smallest difference that matters. What you leave
    out gets a stand-in, and the result says so.

    >>> found = seven_steps("anes96", "vote", prior=(0, 1), hypothesis=0.45, delta=0.03)
    >>> print(found.measures.agreement)
    They disagree: the p-value speaks against it, and SIC and the ratio do not.
    """
    seed = checks.count("seed", seed, at_least=0)
    settings = Settings("percentile", n_resamples, 1, confidence_level, STRONG, MARGINAL).checked()
    table = load_table(data)
    seen = observe(table, column, model, success)
    stated = Ingredients.of(seen, prior, sigma, hypothesis, delta)  # steps 1 and 3
    elicited, value, delta = stated.elicit(), stated.hypothesis, stated.delta  # step 2
    bias = belief.hypothesis_bias(elicited, value, n=len(seen.values), delta=delta)  # step 4
    model_check = belief.check_model(elicited, seen.values)  # step 5
    prior_check = belief.prior_conflict(elicited, seen.values)  # step 6
    inference = belief.infer(elicited, seen.values)  # step 7
    assessments = inference.assess(value), inference.assess(value, delta=delta)
    test = p_value(elicited, seen.values, value)

    found = table, seed, seen, stated, bias, model_check, prior_check
    for done, comparison in sic_evidence(elicited, seen, value, settings, seed):
        measures = Measures(*test, comparison, *assessments)
        yield 0.7 * done, SevenSteps(*found, measures, None)
    for done, design in belief.sample_size.steps(elicited, value, delta=delta):
        yield 0.7 + 0.3 * done, SevenSteps(*found, measures, design if done == 1 else None)


@dataclass(frozen=True, repr=False, eq=False)
class SevenSteps(Analysis):
    """The seven steps, and three `measures` side by side. The `design` is the last part to come."""

    observations: Observations
    ingredients: Ingredients
    bias: belief.HypothesisBias
    model_check: belief.ModelCheck
    prior_check: belief.PriorCheck
    measures: Measures
    design: belief.SampleSize | None

    @property
    def inference(self) -> belief.Inference:
        """The estimate, the plausible region, and the ratio of any other value."""
        return self.measures.exact.belief

    @property
    def title(self) -> str:
        return f"Seven steps on {self.observations.column}: {self.table.name}"

    @property
    def cautions(self) -> list[str]:
        """Reasons not to report the inference as it stands."""
        cautions = []
        if missing := [_STATED[name] for name in self.ingredients.stand_ins]:
            cautions.append(
                f"Stand-ins were used for {words.listed(missing)}. For a report, state your own."
            )
        if self.model_check.probability <= LEVEL:
            parts = [part for part, p in self.model_check.probabilities.items() if p <= LEVEL]
            cautions.append(
                f"The {parts[0]} of the data does not suit the model, on which all three measures "
                f"rest.{' Were the rows sorted?' * (parts == ['order'])}"
            )
        if self.prior_check.probability <= LEVEL:
            cautions.append("The data conflict with the prior, on which the ratio rests.")
        return cautions

    @property
    def notes(self) -> tuple[str, ...]:
        dropped = self.observations.dropped
        missing = [f"Missing values dropped {words.counted(dropped, 'row')}."] if dropped else []
        return (*self.cautions, *missing, *self.table.notes, *self.measures.comparison.notes)

    def sections(self) -> list[Section]:
        stated, inference, parameter = self.ingredients, self.inference, self.bias.model.parameter
        repair = ""
        if self.prior_check.probability <= LEVEL:
            repair = f" {belief.repair_prior(self.bias.model, self.observations.values)}"
        steps = (
            (self._model_text, None),
            (self._prior_text, None),
            (f"Values of the {parameter} within δ = {stated.delta:,.6g} count as the same.", None),
            (f"{self.bias} {self.design or ''}".strip(), self.design),
            (str(self.model_check), self.model_check),
            (f"{self.prior_check}{repair}", self.prior_check),
            (f"{inference} {self.measures.exact}", self.measures.exact),
        )
        return [
            *(Section(name, *step) for name, step in zip(STEPS, steps, strict=True)),
            Section("Side by side", str(self.measures), self.measures, with_facts=True),
        ]

    def facts(self) -> dict[str, str]:
        return self.inference.facts() | self.measures.facts()

    def choices(self) -> dict[str, Any]:
        seen, settings = self.observations, self.measures.comparison.settings
        chosen = {"column": seen.column, "success": seen.success, **asdict(self.ingredients)}
        return {name: value for name, value in chosen.items() if value not in (None, ())} | {
            "n_resamples": settings.n_resamples,
            "confidence_level": settings.confidence_level,
        }

    def figures(self) -> dict[str, Any]:
        measures, inference = self.measures, self.inference
        exact, near = (
            {"ratio": each.ratio, "log_ratio": each.log_ratio, "strength": each.strength}
            for each in (measures.exact, measures.near)
        )
        return {
            "n": len(self.observations.values),
            "dropped": self.observations.dropped,
            "elicited": vars(self.bias.model),
            "bias_against": self.bias.against,
            "bias_in_favor": self.bias.in_favor,
            "sample_size": self.design and self.design.n,
            "model_check": self.model_check.probabilities,
            "prior_check": self.prior_check.probabilities,
            "estimate": inference.estimate,
            "plausible": inference.plausible,
            "plausible_content": inference.plausible_content,
            **exact,
            "within_delta": near,
            "test": measures.test,
            "p_value": measures.p_value,
            "sic": comparison_figures(measures.comparison),
            "agreement": [measures.agreement, *measures.reasons],
        }

    @property
    def _model_text(self) -> str:
        seen = self.observations
        kind = {
            "normal": "measurements from one normal distribution",
            "proportion": f"trials, each with the same chance of {quoted(seen.success)}",
            "rate": "Poisson counts with one rate",
        }[seen.model]
        return (
            f"The {len(seen.values):,} values of {quoted(seen.column)} are taken as independent "
            f"{kind}."
        )

    @property
    def _prior_text(self) -> str:
        stated, model = self.ingredients, self.bias.model
        sure = f"The {model.parameter} is taken to be {_between(stated.prior)}"
        if stated.sigma:
            sure += f", and the standard deviation {_between(stated.sigma)}"
        numbers = (f"{name} = {words.number(value, 4)}" for name, value in vars(model).items())
        return (
            f"{sure}, with probability {words.percent(CERTAINTY)}. That gives a "
            f"{_FAMILIES[type(model)]} prior, with {words.listed(numbers)}."
        )


def _between(ends: Range) -> str:
    low, high = ends
    return f"{low:,.15g}" if low == high else f"between {low:,.15g} and {high:,.15g}"
