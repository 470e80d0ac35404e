"""One coefficient of a normal linear model."""

import reprlib
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from evteach import checks, words
from evteach.belief.model import LOCATION, SCALE, VARIANCE, Examined
from evteach.belief.models.normal_gamma import NormalFit, NormalGamma
from evteach.errors import InputError
from evteach.frequencies import Frequency, checked_frequency
from evteach.numerics.arrays import Numbers

if TYPE_CHECKING:
    from evteach.belief.models.linear import LeastSquares


@dataclass(frozen=True)
class CoefficientFit(NormalFit):
    """The fit of a coefficient, with its full `name`, to the rows that were not `dropped`."""

    name: str
    dropped: int = 0


@dataclass(frozen=True)
class _Term:
    formula: Any
    term: str


@dataclass(frozen=True)
class Coefficient(NormalGamma, _Term):
    """The coefficient of one `term` in a `formula` or `Regression`, whose data are a table.

    Given σ it is N(prior_mean, prior_variance σ²), 1/σ² is gamma(shape, rate), and the other
    coefficients have flat priors. A level such as "site[north]" is that minus the first level.

    Biases depend on the predictors. `like(table)` takes them to be as in that table, at any n. Or
    give the number of `coefficients`, and the `information` in a row: the variance of the term's
    column that the other columns leave unexplained.

    >>> import evteach as ev
    >>> formula = "stack_loss ~ air_flow + water_temp + acid_conc"
    >>> model = ev.Coefficient(formula, "acid_conc", prior_variance=0.1, shape=2, rate=20)
    >>> round(ev.infer(model, "stackloss").ratio(0), 2)
    4.24
    >>> ev.sample_size(model.like("stackloss"), 0, delta=0.25).n
    209
    """

    _: KW_ONLY
    information: float | None = None
    coefficients: int | None = None
    frequency: Frequency = None
    name: str = field(default="", repr=False)
    """What sentences call the term, where the data have said more about it."""

    parameter: ClassVar[str] = "coefficient"
    estimate_name: ClassVar[str] = "Least-squares estimate"
    summary_type: ClassVar[type[NormalFit]] = CoefficientFit

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.term, str):
            raise InputError(f"term must be a coefficient's name; got {reprlib.repr(self.term)}.")
        checked_frequency(self.frequency)
        if self.information is not None or self.coefficients is not None:
            information = checks.number("information", self.information, **VARIANCE)
            coefficients = checks.count("coefficients", self.coefficients)
            vars(self).update(information=information, coefficients=coefficients)

    @classmethod
    def elicit(  # type: ignore[override]
        cls,
        formula: Any,
        term: str,
        low: float,
        high: float,
        *,
        sigma_low: float,
        sigma_high: float,
        **others: Any,
    ) -> Self:
        """The prior that is sure of one range for the coefficient and one for σ."""
        others |= {"formula": formula, "term": term}
        return super().elicit(low, high, sigma_low=sigma_low, sigma_high=sigma_high, **others)

    def summary(
        self, *, n: int, coefficients: int, estimate: float, standard_error: float, sigma: float
    ) -> CoefficientFit:
        """The summary of a reported regression, whose residual standard deviation is `sigma`."""
        count = checks.count("coefficients", coefficients)
        n, sigma = checks.count("n", n, at_least=count + 1), checks.number("sigma", sigma, **SCALE)
        information = (sigma / checks.number("standard_error", standard_error, **SCALE)) ** 2
        estimate, df = checks.number("estimate", estimate, **LOCATION), n - count
        return CoefficientFit(n, estimate, df * sigma**2, information, df, self.term)

    def read(self, data: Any) -> NormalFit:
        if isinstance(data, NormalFit):
            return super().read(data)
        found = self._fit(data)
        rows, (model,) = found.design.variables, found.design.models
        information, df = 1 / (found.loadings @ found.loadings), rows.n - model.basis.rank
        checks.number("The coefficient's estimate", found.estimate, **LOCATION)
        checks.number("The residual variance", found.sum_of_squares / df, **VARIANCE)
        checks.number("The information in a row", information / rows.n, **VARIANCE)
        figures = found.estimate, found.sum_of_squares, information, df
        return CoefficientFit(rows.n, *figures, found.name, rows.dropped)

    def examine(self, data: Any) -> Examined:
        return self._fit(data).examine(in_order=not self.frequency)

    def like(self, data: Any) -> Self:
        fit = self.read(data)
        design = {"information": fit.information / fit.n, "coefficients": fit.n - fit.df}
        return replace(self, **design, name=getattr(fit, "name", self.name))

    def layout(self, n: Numbers) -> tuple[Numbers, Numbers]:
        information, coefficients = self._design
        return n * information, n - coefficients

    @property
    def smallest_n(self) -> int:
        return self._design[1] + 1

    @property
    def quantity(self) -> str:
        return f"coefficient of {self.name or self.term}"

    def hypothesis(self, value: float) -> str:
        return f"a {self.quantity} equal to {words.stated(value)}"

    def describe(self, summary: Any) -> str:
        lost = f" (after {summary.dropped:,} with missing values)" if summary.dropped else ""
        return f"{words.counted(summary.n, 'row')}{lost} fitted by {self.formula}"

    @property
    def _design(self) -> tuple[float, int]:
        if self.information is None or self.coefficients is None:
            raise InputError(
                "The biases of a coefficient depend on the predictors. Use model.like(table) with "
                "a table like the one planned, or give the model information and coefficients."
            )
        return self.information, self.coefficients

    def _fit(self, data: Any) -> "LeastSquares":
        from evteach.belief.models.linear import LeastSquares  # which loads the formulas

        if isinstance(data, NormalFit):
            raise InputError(f"observations must be the table, not a summary; got {data}.")
        return LeastSquares.of(data, self.formula, self.term, self.frequency)
