"""The normal linear model. A fit needs only the Gram matrix: the sums of products of columns."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from evteach.evidence.families.family import Scores
from evteach.evidence.families.least_squares import Columns, Eliminated, eliminate, reach, schwarz
from evteach.evidence.families.summed import DRAW, STEP, Summed
from evteach.numerics.arrays import ROOM, Array, Rows, blocks

_CACHE = 2**16  # sums in a batch that still stay in the processor's cache


class NormalModels(Summed):
    """Models over columns of about unit size, which ``columns(rows)`` makes as (columns, rows).

    `log_units` are as in `schwarz`.
    """

    def __init__(
        self,
        n: int,
        columns: Callable[[Rows], Array],
        models: Sequence[Columns],
        log_units: Array | float = 0.0,
    ) -> None:
        self.n = self.units = n
        self.columns, self.models, self.log_units = columns, models, log_units
        self.k = [len(model) for model in models]
        lengths = [stop - column for column, stop in enumerate(reach(models))]
        # Where each row of the Gram matrix lies among the terms.
        self._spans = [slice(*ends) for ends in pairwise(accumulate(lengths, initial=0))]
        self.width = self._spans[-1].stop
        self._is_small = n * self.width <= ROOM  # so that the terms of all rows can be kept

    @classmethod
    def over(cls, columns: Array, models: Sequence[Columns]) -> "NormalModels":
        """Models over an array (columns, rows)."""
        return cls(columns.shape[1], lambda rows: columns[:, rows], models)

    def within(self, smaller: int, larger: int) -> bool:
        return {*self.models[smaller]} < {*self.models[larger]}

    def terms(self, units: Rows) -> Array:
        if not self._is_small:
            return self._multiply(units)
        return self._kept[units] if isinstance(units, slice) else self._kept.take(units, axis=0)

    @cached_property
    def _kept(self) -> Array:
        return np.ascontiguousarray(self._multiply(slice(0, self.n)))

    def _multiply(self, rows: Rows) -> Array:
        columns = self.columns(rows)
        products = np.empty((self.width, columns.shape[1]))
        for c, span in enumerate(self._spans):
            np.multiply(columns[c], columns[c : c + span.stop - span.start], out=products[span])
        return products.T

    def score_sums(self, sums: Array) -> Scores:
        return self._solve(sums)[0]

    def sic_of_sums(self, sums: Array) -> Array:
        return self._solve(sums)[0].sic

    def _solve(
        self, sums: Array, keep: dict[int, Eliminated] | None = None
    ) -> tuple[Scores, Array]:
        """The scores, and each model's residual sum of squares."""
        rss, reduced = eliminate([sums[span] for span in self._spans], self.models, self.n, keep)
        return Scores(schwarz(rss, self.k, self.n, self.log_units), reduced), rss

    @cached_property
    def fit_to_data(self) -> Scores:
        parts = map(self.columns, blocks(self.n, ROOM // 8 // len(self._spans)))
        gram = sum((part @ part.T for part in parts), np.zeros(1))
        rows = [gram[c, c:stop] for c, stop in enumerate(reach(self.models))]
        return self.score_sums(np.concatenate(rows)[:, None])

    def batch(self) -> int:
        size = min(STEP // self._work(DRAW), _CACHE // self.width)
        # Terms too many to keep are remade for each batch, so then the batches are long.
        return min(max(size, 64 if self._is_small else 512), ROOM // self.width)

    def double_batch(self, n_inner: int) -> tuple[int, int]:
        size = max(20, STEP // (n_inner * self._work(0)))
        outer = min(size, 4 * ROOM // self.n, ROOM // (self.width * n_inner))
        return outer, min(ROOM // self.width, 512 * ROOM // self.n)

    def _work(self, per_row: int) -> int:
        """The work of one resample: its Gram matrix, then the elimination."""
        elimination = sum(5 * k**2 * (k + 12) for k in map(len, self.models))
        return self.n * (self.width + per_row) + elimination
