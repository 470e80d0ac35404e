"""SIC's interval when events are few. Coverage is exact: every possible count is gone through."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import evteach as ev
from evteach.analysis.measures import measure
from evteach.analysis.observations import observe
from evteach.evidence.settings import Settings
from evteach.steps import finish

SETTINGS = Settings("centered", 400, 1, 0.9, 7, 4)


def sic(model, kind, hypothesis, values, by=None):
    table = ev.load_table({"y": values} | ({"g": by} if by else {}))
    seen = observe(table, "y", kind, None, False, by and "g")
    exact = ev.Assessment(ev.infer(model, seen.data), hypothesis, None, 0, 1)
    found = finish(measure(table, seen, exact, SETTINGS, 1, True)).comparison
    return found.evidence, *found.interval


def trials(successes, n):
    return [1] * successes + [0] * (n - successes)


def coverage(found, chances):
    """For each truth (a row of chances), how often the interval holds the expected evidence."""
    evidence, low, high = np.transpose(found)
    expected = (chances @ evidence)[:, None]
    return (chances * ((low <= expected) & (expected <= high))).sum(axis=1)


@pytest.mark.parametrize(("n", "hypothesis"), [(5, 0.3), (10, 0.5), (20, 0.1), (30, 0.05)])
def test_one_proportion_is_covered_whatever_the_truth(n, hypothesis):
    found = [sic(ev.Proportion(), "proportion", hypothesis, trials(k, n)) for k in range(n + 1)]
    chances = stats.binom.pmf(range(n + 1), n, np.arange(0.01, 1, 0.01)[:, None])
    assert coverage(found, chances).min() > 0.89


def test_one_rate_is_covered_whatever_the_truth():
    counts = np.random.default_rng(1).multinomial(np.arange(35), [1 / 12] * 12)
    found = [sic(ev.Rate(), "rate", 0.25, each) for each in counts]
    chances = stats.poisson.pmf(range(35), np.arange(0.2, 15, 0.2)[:, None])
    assert coverage(found, chances).min() > 0.89


def test_two_proportions_are_covered_whatever_the_truth():
    pairs, by = [*product(range(7), repeat=2)], ["b"] * 6 + ["a"] * 6
    model = ev.TwoProportions(20, 20)
    found = [sic(model, "proportion", 0, trials(k, 6) + trials(j, 6), by) for k, j in pairs]
    truths = [*product(np.arange(0.05, 1, 0.1), repeat=2)]
    chances = np.array([stats.binom.pmf(pairs, 6, truth).prod(axis=1) for truth in truths])
    assert coverage(found, chances).min() > 0.89
