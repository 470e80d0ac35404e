"""The unit of work in a study: draw a few data sets, and bootstrap each as a researcher would."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evteach.evidence import intervals
from evteach.evidence.bootstrap import Inner, Resamples
from evteach.evidence.families.normal import NormalModels
from evteach.evidence.settings import Settings
from evteach.numerics.arrays import Array, blocks
from evteach.simulation.contrasts import Contrast, fewest_rows, shared_models
from evteach.simulation.process import Process
from evteach.simulation.sampling import simulate
from evteach.steps import finish

Findings = dict[str, Array]
"""What the bootstrap found, by name. Each array starts with the axes (data sets, contrasts).

The names of estimates start with what they estimate: "evidence" or "reliability".
"""

_STEP = 1_500_000  # work in a task, in resampled rows: about 10 ms
_FIT = 40  # the work of fitting a contrast to one resample
_WITH_FACTOR = 8  # how many times more work its columns make
_SET_UP = 100_000  # the work of starting a bootstrap
_PLAIN, _DOUBLE, _DATA, _TRUTH = range(4)  # random streams


@dataclass(frozen=True)
class Trials:
    """Some data sets of n rows: what each method found, and their share of the truth's values."""

    n: int
    findings: Mapping[str, Findings]
    truth: Array


@dataclass(frozen=True)
class Plan:
    """All that fixes a study's numbers. Every data set has random streams of its own."""

    process: Process
    sizes: Sequence[int]
    contrasts: Mapping[str, Contrast]
    methods: Mapping[str, Settings]
    n_datasets: int
    n_truth: int
    seed: int

    def contrasts_at(self, n: int) -> dict[str, Contrast]:
        """The contrasts for which n rows are enough."""
        return {name: each for name, each in self.contrasts.items() if n >= fewest_rows(each)}

    def tasks(self) -> list[tuple[int, slice]]:
        """Pairs of a size and some of its data sets, in an order that advances all sizes alike."""
        tasks = [
            (n, datasets)
            for n in self.sizes
            if self.contrasts_at(n)
            for datasets in blocks(self.n_datasets, _STEP // self._work(n))
        ]
        return sorted(tasks, key=lambda task: task[1].start)

    def run(self, task: tuple[int, slice]) -> Trials:
        """Carry out one task."""
        n, datasets = task
        contrasts = list(self.contrasts_at(n).values())
        factor = any(contrast.has_factor for contrast in contrasts)
        models, pairs = shared_models(contrasts)
        used = sorted(set().union(*models))
        models = [tuple(map(used.index, model)) for model in models]

        resamples: dict[int, list[Resamples]] = {stream: [] for stream in self._bootstraps}
        for dataset in range(datasets.start, datasets.stop):
            columns = self.process.draw(1, n, self._rng(n, dataset, _DATA), factor)[0]
            family = NormalModels.over(columns[used], models)
            for stream, settings in self._bootstraps.items():
                rng = self._rng(n, dataset, stream)
                resamples[stream].append(finish(settings.resample(family, pairs, rng)))

        start, stop = (k * self.n_truth // self.n_datasets for k in (datasets.start, datasets.stop))
        truth = simulate(self.process, contrasts, n, stop - start, self._rng(n, start, _TRUTH))
        directions = np.array([self._directions[contrast] for contrast in contrasts])
        found = {
            stream: _findings(resamples[stream], settings, directions)
            for stream, settings in self._bootstraps.items()
        }
        findings = {method: found[_stream(method)] for method in self.methods}
        if centered := self.methods.get("centered"):
            interval = _centered(resamples[_PLAIN], n, centered.confidence_level)
            findings["centered"] = found[_PLAIN] | {"interval": interval}
        return Trials(n, findings, np.hstack([evidence for _, evidence in truth]))

    @cached_property
    def _bootstraps(self) -> dict[int, Settings]:
        """The centered and the percentile interval share one bootstrap."""
        return {_stream(method): settings for method, settings in self.methods.items()}

    @cached_property
    def _directions(self) -> dict[Contrast, int]:
        return {pair: self.process.direction(*pair) for pair in self.contrasts.values()}

    def _rng(self, *key: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=key))

    def _work(self, n: int) -> int:
        """A rough measure of the work of one data set."""
        fit = _FIT * len(self.contrasts)
        work = 15 * _FIT * self.n_truth // self.n_datasets
        for stream, settings in self._bootstraps.items():
            each = settings.n_inner * (n // 4 + fit) if stream == _DOUBLE else n + fit
            work += _SET_UP + settings.n_resamples * each
        factor = any(contrast.has_factor for contrast in self.contrasts_at(n).values())
        return work * _WITH_FACTOR if factor else work


def _stream(method: str) -> int:
    return _DOUBLE if method == "calibrated" else _PLAIN


def _centered(resamples: Sequence[Resamples], n: int, level: float) -> Array:
    observed, bounds = np.array([each.observed for each in resamples]), resamples[0].bounds
    slid = intervals.centered(np.array([each.replicates for each in resamples]), observed, bounds)
    return intervals.centered_interval(slid, observed, bounds, n, level)


def _findings(resamples: Sequence[Resamples], settings: Settings, directions: Array) -> Findings:
    """Reduce each data set's resamples to what the paper's researcher would report."""
    observed = np.array([each.observed for each in resamples])
    replicates = np.array([each.replicates for each in resamples])
    level, inners = settings.confidence_level, [each.inner for each in resamples if each.inner]
    perfect, drawn = np.sum(~np.isfinite(replicates), axis=-1), settings.n_resamples
    found = {}
    if inners:
        inner = Inner(settings.n_inner, np.stack([each.tallies for each in inners], axis=1))
        levels = intervals.calibrated_levels(inner, level)
        edge = intervals.at_edge(levels, drawn, inner.size)
        perfect = perfect + inner.tallies[2:].sum(axis=(0, -1))
        drawn *= 1 + inner.size
        shares, found["bounds"] = intervals.global_reliability(replicates, inner, directions, level)
    else:
        levels = np.broadcast_to(intervals.tails(level), (*observed.shape, 2))
        edge = intervals.at_edge(levels, drawn, drawn)
        shares = {"first level": intervals.reliability(replicates, directions)}
    estimates = {
        "evidence": intervals.expected_evidence(observed, replicates),
        "reliability": shares,
    }
    return {
        "interval": intervals.quantiles(replicates, levels),
        "at edge": edge.any(axis=-1) * 1.0,
        "perfect fits": perfect / drawn,
        **{f"{of} {name}": value for of in estimates for name, value in estimates[of].items()},
        **found,
    }
