"""The engine against one least-squares fit at a time, on the same resamples."""

import math
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from threadpoolctl import threadpool_limits

import evteach as ev
from evteach.evidence import bootstrap as module
from evteach.evidence import intervals
from evteach.evidence.families import normal, summed
from evteach.evidence.families.family import Family, Scores
from evteach.evidence.families.least_squares import sic_from_grams
from evteach.evidence.families.normal import NormalModels
from evteach.evidence.resampling import Resampler
from evteach.formulas.codes import code_columns


def columns_of(data):
    return np.array([np.ones(len(data["R"])), *(data[name] for name in "UVWXYQR")])


def slow_sic(columns, model):
    *predictors, response = model
    x, y, n = columns[predictors].T, columns[response], columns.shape[1]
    rss = np.sum((y - x @ np.linalg.lstsq(x, y)[0]) ** 2)
    return -np.inf if rss < 1e-18 else n * np.log(2 * np.pi * rss / n) + n + len(model) * np.log(n)


def slow_evidence(columns, reference, alternative):
    return float(slow_sic(columns, code_columns(alternative))) - float(
        slow_sic(columns, code_columns(reference))
    )


def gather(draws, size, n):
    counts = np.zeros((size, n), dtype=int)
    for rows, tiles in draws:
        for resamples, tile in tiles:
            counts[resamples, rows] = tile
    return counts


@pytest.fixture
def drawn(monkeypatch):
    """Records the counts that the bootstraps draw, and the rows of the outer resamples."""
    record = {"counts": [], "outer": []}
    draw, resample_each = Resampler.draw, NormalModels.resample_each

    def recording_draw(self, size, most_rows):
        draws = [
            (rows, [(some, tile.copy()) for some, tile in tiles])
            for rows, tiles in draw(self, size, most_rows)
        ]
        record["counts"].append(gather(draws, size, self.n))
        return draws

    def recording_rows(self, outer, resampler, size):
        record["outer"].append(outer.T)
        return resample_each(self, outer, resampler, size)

    monkeypatch.setattr(Resampler, "draw", recording_draw)
    monkeypatch.setattr(NormalModels, "resample_each", recording_rows)
    return record


@pytest.mark.parametrize("n", [2, 7, 200, 256, 257, 700])
def test_counts_are_multinomial(n):
    size = 3000
    counts = gather(Resampler(n, np.random.default_rng(n)).draw(size, 256), size, n)
    assert (counts.sum(axis=1) == n).all()
    assert stats.chisquare(counts.sum(axis=0)).pvalue > 0.001
    for k in range(3):
        assert np.mean(counts == k) == pytest.approx(
            stats.binom.pmf(k, n, 1 / n), abs=2 / (n * size) ** 0.5
        )
    half = counts[:, : n // 2].sum(axis=1)  # spans blocks, whose totals must vary too
    assert half.var() == pytest.approx(stats.binom.var(n, n // 2 / n), rel=0.1)


def test_all_submodels_from_shared_grams():
    stack = np.stack([columns_of(ev.Process().columns(30, rng=seed)) for seed in range(4)], axis=-1)
    models = [(*(c for c in range(7) if bits >> c & 1), 7) for bits in range(128)]
    found = sic_from_grams(np.einsum("irb,jrb->ijb", stack, stack), models, 30)
    expected = [[slow_sic(stack[..., b], model) for b in range(4)] for model in models]
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("room", [normal.ROOM, 2000])
@pytest.mark.parametrize("n", [25, 600])
@pytest.mark.parametrize(
    "models", [("__WXYQ", "___XYQ"), ("U_W_Y_", "_V_XYQ"), ("______", "UVWXYQ")]
)
def test_replicates_equal_refits(drawn, monkeypatch, room, n, models):
    monkeypatch.setattr(normal, "ROOM", room)  # little room takes the route of large data
    monkeypatch.setattr(summed, "ROOM", room)
    data = ev.Process().columns(n, rng=n)
    result = ev.compare(data, *models, method="percentile", n_resamples=90, rng=1)
    expected = [
        slow_evidence(columns_of(data).repeat(c, axis=1), *models)
        for c in np.vstack(drawn["counts"])
    ]
    np.testing.assert_allclose(result.replicates, expected, atol=1e-7)
    np.testing.assert_allclose(result.interval, np.quantile(expected, [0.05, 0.95]), atol=1e-7)
    assert result.sd == pytest.approx(np.std(expected))
    assert result.reliability == pytest.approx(
        np.mean(np.sign(expected) == np.sign(result.evidence))
    )


@pytest.mark.parametrize("n, n_resamples", [(600, 2001), (40_000, 130)])
def test_a_long_bootstrap_uses_counts_again_and_is_still_a_bootstrap(n, n_resamples):
    """With the rows sorted, resamples that shared their counts and their order would be alike."""

    class Mean(summed.Summed):
        k, width, units = (0, 0), 2, n

        def terms(self, units):
            return np.column_stack([np.linspace(-1, 1, n), np.ones(n)])[units]

        def score_sums(self, sums):
            return Scores(sums, np.zeros(sums.shape, bool))

        def batch(self):
            return 500

    family = Mean()
    family.n, found = n, []
    for threads in 1, 2:
        with threadpool_limits(threads):
            found.append(module.bootstrap(family, [(0, 1)], n_resamples, np.random.default_rng(1)))
    totals, draws = found[0].scores.sic
    assert family.copies(n_resamples) > 1 and (draws == n).all()
    assert totals.tolist() == found[1].scores.sic[0].tolist()
    assert stats.kstest(totals / (n / 3) ** 0.5, "norm").pvalue > 0.01
    for lag in 1, math.ceil(n_resamples / family.copies(n_resamples)):
        assert abs(np.corrcoef(totals[lag:], totals[:-lag])[0, 1]) < 3 / (n_resamples - lag) ** 0.5


def replay(draws):
    """A generator that draws the given rows, one resample at a time."""
    draws = iter(draws)
    return SimpleNamespace(integers=lambda n, size: next(draws))


def test_the_manuals_plain_loops_give_the_same_intervals(drawn):
    page, plain = (Path(__file__).parents[2] / "docs/bootstrap.md").read_text("utf-8"), {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), plain)
    rows, places = plain["rows"], np.arange(100)
    given = {"x": rows[:, 1], "y": rows[:, 2]}, "y ~ x", "y ~ 1"

    fast = ev.compare(*given, method="percentile", n_resamples=200, rng=1)
    rng = replay(places.repeat(counts) for counts in drawn["counts"].pop())
    assert fast.interval == pytest.approx(plain["percentile_interval"](rows, 200, rng))

    fast = ev.compare(*given, method="calibrated", n_resamples=20, n_inner=30, rng=1)
    inner = [places.repeat(counts) for counts in drawn["counts"].pop()]
    rng = replay(draw for outer in drawn["outer"].pop() for draw in [outer, *inner])
    assert fast.interval == pytest.approx(plain["calibrated_interval"](rows, 20, 30, rng))


def test_a_family_needs_only_to_score_counts():
    columns, models = columns_of(ev.Process().columns(30, rng=1)), [(0, 3, 4, 7), (0, 4, 7)]

    class OneFitAtATime(Family):
        n, units, k = 30, 30, (4, 3)

        def score(self, counts):
            rows = [columns.repeat(each.astype(int), axis=1) for each in counts]
            sic = np.array([[slow_sic(each, model) for each in rows] for model in models])
            return Scores(sic, np.zeros(sic.shape, bool))

    for run, sizes in (module.bootstrap, [40]), (module.double_bootstrap, [6, 9]):
        slow, fast = (
            run(family, [(0, 1)], *sizes, np.random.default_rng(1))
            for family in (OneFitAtATime(), NormalModels.over(columns, models))
        )
        np.testing.assert_allclose(slow.replicates, fast.replicates)
        assert slow.observed == pytest.approx(fast.observed)
    np.testing.assert_array_equal(slow.inner.tallies, fast.inner.tallies)


def two_levels(drawn, columns, models):
    """Steps 1 to 3 of the paper, and the first part of step 4, on the recorded resamples."""
    first, second = [], []
    for batch, counts in zip(drawn["outer"], drawn["counts"], strict=True):
        for rows in batch:
            resample = columns[:, rows]
            first.append(slow_evidence(resample, *models))
            second.append([slow_evidence(resample.repeat(c, axis=1), *models) for c in counts])
    return np.array(first), np.array(second)


@pytest.mark.parametrize("n, models", [(60, ("__WXYQ", "__W_YQ")), (300, ("__WXYQ", "___XYQ"))])
def test_calibrated_interval_follows_the_six_steps(drawn, n, models):
    data = ev.Process().columns(n, rng=3)
    result = ev.compare(
        data, *models, method="calibrated", n_resamples=61, n_inner=50, confidence_level=0.8, rng=2
    )
    observed = slow_evidence(columns_of(data), *models)
    first, second = two_levels(drawn, columns_of(data), models)
    np.testing.assert_allclose(result.replicates, first, atol=1e-7)

    # Steps 4 and 5: the point of the grid whose bounds come closest to missing a tenth of the time.
    grid, ordered = np.arange(1, 51) / 50, np.sort(second)
    lower = grid[np.abs((ordered > observed).mean(axis=0) - 0.1).argmin()]
    upper = grid[np.abs((ordered[:, ::-1] <= observed).mean(axis=0) - 0.1).argmin()]
    assert result.levels == pytest.approx((lower, 1 - upper), abs=1.001 / 50)
    # Without the grid, the same levels are quantiles of these shares. Step 6 then reads them off.
    levels = np.quantile((second <= observed).mean(axis=1), [0.1, 0.9])
    np.testing.assert_allclose(result.levels, levels)
    np.testing.assert_allclose(result.interval, np.quantile(first, levels), atol=1e-7)

    shares = (np.sign(second) == np.sign(observed)).mean(axis=1)
    assert list(result.global_reliability.values()) == pytest.approx(
        [
            np.mean(np.sign(first) == np.sign(observed)),
            shares.mean(),
            *np.quantile(shares, [0.5, 0.1, 0.9]),
        ]
    )
    assert list(result.expected_evidence.values()) == pytest.approx(
        [observed, first.mean(), np.median(first)]
    )


def test_inner_resamples_in_several_parts(drawn, monkeypatch):
    monkeypatch.setattr(normal, "ROOM", 300)
    data, models = ev.Process().columns(40, rng=1), ("__WXYQ", "___XYQ")
    result = ev.compare(data, *models, method="calibrated", n_resamples=3, n_inner=25, rng=1)
    _, parts = zip(
        *(
            two_levels({"outer": [outer], "counts": [counts]}, columns_of(data), models)
            for outer, counts in zip(drawn["outer"], drawn["counts"], strict=True)
        ),
        strict=True,
    )
    assert len(parts) > 3
    second = np.hstack(parts).reshape(3, 25)
    assert result.resamples.inner.tallies[1].tolist() == (second > 0).sum(axis=1).tolist()


@pytest.mark.parametrize("seed", range(6))
def test_saturated_model_on_twenty_rows_counts_perfect_fits(drawn, seed):
    data = ev.Process().columns(20, rng=seed)
    result = ev.compare(data, "UVWXYQ", "UV_XYQ", method="calibrated", n_resamples=100, rng=seed)
    distinct = np.array(
        [
            [len(set(rows[c > 0].tolist())) for c in counts]
            for batch, counts in zip(drawn["outer"], drawn["counts"], strict=True)
            for rows in batch
        ]
    )
    *_, infinite, undefined = result.resamples.inner.tallies
    assert 0.03 < np.mean(distinct <= 7) < 0.1
    assert undefined.sum() == np.sum(distinct <= 6)
    assert infinite.sum() == np.sum(distinct == 7)
    assert f"fits {np.sum(distinct == 7):,} perfectly" in str(result)
    assert np.isfinite(
        [*result.interval, *result.global_reliability.values(), *result.expected_evidence.values()]
    ).all()


def test_perfect_resamples_keep_their_rank_or_are_left_out(drawn):
    result = ev.compare(ev.Process().columns(9, rng=1), "__WXYQ", "___XYQ", rng=1)
    distinct = np.count_nonzero(np.vstack(drawn["counts"]), axis=1)
    assert result.n_infinite == np.sum(distinct == 5) > 0
    assert result.n_undefined == np.sum(distinct < 5) == 2000 - len(result.replicates)
    assert result.interval[1] == np.inf
    assert "nan" not in str(result)


def test_a_column_lost_in_a_resample_is_left_out_and_still_counted(drawn):
    data = ev.Process().columns(40, rng=1)
    data["U"] = np.arange(40) < 2
    result = ev.compare(data, "U__X__", "___X__", n_resamples=300, rng=1)
    absent = np.vstack(drawn["counts"])[:, :2].sum(axis=1) == 0
    assert result.n_reduced == absent.sum() > 0
    np.testing.assert_allclose(result.replicates[absent], -np.log(40))


def test_a_wild_value_does_not_spoil_the_resamples_without_it(drawn):
    data = ev.Process().columns(100, rng=1)
    data["R"][0] = data["W"][1] = 999_999
    result = ev.compare(data, "__WXYQ", "___XYQ", n_resamples=100, rng=1)
    expected = [
        slow_evidence(columns_of(data).repeat(c, axis=1), "__WXYQ", "___XYQ")
        for c in drawn["counts"][0]
    ]
    np.testing.assert_allclose(result.replicates, expected, atol=0.01)


def test_contrasts_share_their_resamples():
    models = [code_columns(code) for code in ("UVWXYQ", "__WXYQ", "___X__")]
    shared = NormalModels.over(columns_of(ev.Process().columns(50, rng=1)), models)
    found = module.bootstrap(shared, [(0, 1), (1, 2), (0, 2)], 50, np.random.default_rng(1))
    np.testing.assert_allclose(found.replicates[0] + found.replicates[1], found.replicates[2])


def test_quantiles_match_numpy_and_survive_infinite_and_undefined_values():
    values, levels = np.random.default_rng(1).normal(size=(3, 41)), [0, 0.05, 0.333, 1]
    values[1, :7] = np.nan
    np.testing.assert_allclose(
        intervals.quantiles(values, levels), np.nanquantile(values, levels, axis=1).T
    )
    odd = np.array([-np.inf, 1, 2, 3, np.inf, np.nan])
    assert intervals.quantiles(odd, [0.1, 0.25, 0.625, 0.75, 0.8]).tolist() == [
        -np.inf,
        1,
        2.5,
        3,
        np.inf,
    ]
    for nothing in np.array([]), np.array([np.nan]):
        assert intervals.percentile_interval(nothing, 0.9).tolist() == [-np.inf, np.inf]
        assert intervals.reliability(nothing, 1) == 0.5


def test_resamples_in_plain_sight_equal_refits_and_extend_one_another():
    data, models = ev.Process().columns(30, rng=1), ("__WXYQ", "___XYQ")
    counts, evidence = ev.resample_rows(data, *models, n_resamples=9, rng=1)
    expected = [slow_evidence(columns_of(data).repeat(c, axis=1), *models) for c in counts]
    np.testing.assert_allclose(evidence, expected)
    assert (ev.resample_rows(data, *models, n_resamples=4, rng=1)[0] == counts[:4]).all()
