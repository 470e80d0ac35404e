"""A verdict that rests on a doubtful reading of the rows is withheld, and only such a one."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import evteach as ev

QUICK = {"n_resamples": 100, "rng": 1}


@pytest.mark.parametrize(
    "data, y, x, family, kind, rival",
    [
        ("maples", "stem_dry_mass", "watershed", None, "groups", -2.73721),
        ("creek", "salamanders", "section", "poisson", "scatter", -1.05839),
        ("nile", "volume", "year", None, "series", 4.23),
    ],
)
def test_field_data_whose_verdict_is_overturned(data, y, x, family, kind, rival):
    given = data, f"{y} ~ {x}", f"{y} ~ 1"
    result = ev.compare(*given, family=family, **QUICK)
    vouched = ev.compare(*given, family=family, independent=True, **QUICK)
    assert result.verdict.secure is None and vouched.verdict.secure is not None
    assert (result.evidence, result.interval) == (vouched.evidence, vouched.interval)
    first = result.rivals[0]
    assert (first.kind, first.evidence) == (kind, pytest.approx(rival, abs=0.005))
    assert str(result).startswith(f"The verdict is withheld, since {first.cause}")
    for models in first.written, first.models:
        assert ev.delta_sic(data, *models, family=first.families) == pytest.approx(
            first.evidence, abs=1e-4
        )
    ranking = ev.rank(data, given[1:], family=family, **QUICK)
    assert len(ranking.in_the_running) == 2 and "withheld" in str(ranking)


def test_a_rival_that_leaves_it_strong_gives_its_figure():
    result = ev.compare("crabs", "size ~ latitude", "size ~ 1", **QUICK)
    assert result.verdict.secure and "162 as stated, and 13.4 with (1 | site)" in str(result)
    assert not any("temp" in rival.how for rival in result.rivals)


@pytest.mark.parametrize("family", ["normal", "binomial"])
def test_rows_that_only_repeat_an_observation(family):
    rng = np.random.default_rng(3)
    x = rng.normal(size=30)
    y = 0.3 * x + rng.normal(size=30)
    once = pd.DataFrame(
        {"id": [f"p{i}" for i in range(30)], "x": x, "y": y if family == "normal" else y > 0}
    )
    result = ev.compare(once.loc[once.index.repeat(40)], "y ~ x", "y ~ 1", **QUICK)
    assert result.verdict.withheld and "one row for each id" in str(result)
    assert result.rivals[0].evidence == pytest.approx(ev.delta_sic(once, "y ~ x", "y ~ 1"))


def test_two_series_that_only_both_rise():
    rng = np.random.default_rng(1)
    x, y = rng.exponential(size=(2, 80)).cumsum(axis=1)
    assert ev.compare(
        {"year": range(1940, 2020), "x": x, "y": y}, "y ~ x", "y ~ 1", **QUICK
    ).verdict.withheld


@pytest.mark.parametrize(
    "order", [[], ["y"], ["arm"], ["town"], ["town", "y"], ["arm", "town", "y"]]
)
def test_independent_rows_keep_their_verdict_however_they_are_sorted(order):
    rng = np.random.default_rng(1)
    for _ in range(12):
        table = pd.DataFrame(
            {
                "x": rng.normal(size=150),
                "arm": rng.choice([*"ab"], 150),
                "town": rng.choice([*"pqrstuvw"], 150),
            }
        )
        table["y"] = 0.4 * table.x + (table.arm == "a") + rng.normal(size=150)
        table = table.assign(
            grade=pd.qcut(table.y, 6).astype(str), copy=table.y.round(1)
        ).sort_values(order)
        assert not ev.compare(
            table.assign(id=range(1, 151)), "y ~ x", "y ~ 1", n_resamples=1
        ).rivals


def test_advice_mentions_a_random_intercept_only_if_there_is_one():
    plain, grouped = (
        ev.compare("creek", f"trout ~ section{g}", f"trout ~ 1{g}", family="poisson", **QUICK)
        for g in ("", " + (1 | year)")
    )
    assert 'Use family="negative_binomial" instead. ' in str(plain)
    assert "intercept" not in str(plain) and "instead, without (1 | year)" in str(grouped)


def test_a_measurement_makes_no_groups_but_a_number_for_each_site_does():
    birds = (
        ev.dataset("penguins").drop(columns=["species", "island"]).sample(frac=1, random_state=1)
    )
    for y, x in ("body_mass_g", "bill_depth_mm"), ("bill_length_mm", "bill_depth_mm"):
        assert not ev.compare(birds, f"{y} ~ {x}", f"{y} ~ 1", **QUICK).rivals
    rng = np.random.default_rng(1)
    for _ in range(20):
        site = rng.choice(24, 400, p=rng.dirichlet(np.full(24, 4)))
        y = rng.normal(size=24)[site] + 2 * (site % 2) + rng.normal(size=400)
        table = {"site": 101 + site, "x": site % 2, "y": y}
        assert ev.compare(table, "y ~ x", "y ~ 1", **QUICK).rivals[0].column == "site"


@pytest.mark.parametrize("group", ["", " + (1 | batch)"])
def test_successes_that_scatter_too_much_get_an_intercept_for_each_row(group):
    rng = np.random.default_rng(0)
    x, luck = rng.normal(size=(2, 60))
    table = pd.DataFrame({"x": x, "id": range(60), "batch": np.arange(60) // 5})

    def compared(link, term=group):
        successes = np.random.default_rng(1).binomial(200, 1 / (1 + np.exp(-link)))
        models = (f"cbind(s, 200 - s) ~ {right}{term}" for right in "x1")
        return ev.compare(table.assign(s=successes), *models, n_resamples=20, rng=1)

    link = luck + 0.35 * x
    result = compared(link)
    assert result.verdict.withheld and "~ x + (1 | each_row) and" in result.advice
    assert result.rival.evidence == pytest.approx(compared(link, " + (1 | id)").evidence)
    assert result.rival.evidence == pytest.approx(compared(link, " + (1 | each_row)").evidence)
    assert compared(x).verdict.secure and not compared(x).rivals


@pytest.mark.parametrize("stated", ["plot", "day"])
def test_the_wrong_grouping_does_not_hide_the_right_one(stated):
    """Plots lie within the sites that were treated, and days run across them."""
    rng, row = np.random.default_rng(3), np.arange(960)
    site = row // 120
    y = np.array([1, 2.5, -1, 0, 0.3, 1.2, 0, -0.2])[site] + rng.normal(size=960)
    table = {"y": y, "treated": site % 2, "site": site, "plot": row // 6, "day": row % 12}
    wrong, right = (
        ev.compare(table, f"y ~ treated + (1 | {g})", f"y ~ (1 | {g})", **QUICK)
        for g in (stated, "site")
    )
    assert wrong.verdict.withheld and wrong.rival.evidence == pytest.approx(right.evidence)
    assert ev.delta_sic(table, *wrong.rival.written) == pytest.approx(right.evidence)


def test_a_lagged_predictor_does_not_vouch_for_a_series():
    x, y = np.random.default_rng(1).normal(size=(2, 200)).cumsum(axis=1) + np.arange(200) / 5
    result = ev.compare({"x": x, "y": y}, "y ~ lag(x)", "y ~ 1", **QUICK)
    assert result.verdict.withheld and "y ~ lag(x) + lag(y)" in result.advice


def test_counts_in_a_series_that_either_change_alone_leaves_strong():
    rng = np.random.default_rng(5)
    drift = signal.lfilter([0.2], [1, -0.7], rng.normal(size=150))
    table = {"y": rng.poisson(100 * np.exp(drift)), "law": np.arange(150) > 90}
    result = ev.compare(table, "y ~ law", "y ~ 1", family="poisson", **QUICK)
    both, *alone = result.rivals
    assert len(alone) == 2 and all(rival.evidence > 7 for rival in alone)
    assert result.verdict.withheld and 'lag(y) instead, with family="negative_b' in result.advice
    followed = ev.delta_sic(table, *both.written, family="negative_binomial")
    assert both.evidence == pytest.approx(followed)


def test_runs_that_nearly_all_rise_are_a_series_only_beside_a_clock():
    rng, cell = np.random.default_rng(1), np.arange(200) // 10
    y = np.sort(rng.normal(size=(20, 10))).ravel() + cell % 2
    y[[3, 4, 56, 57]] = y[[4, 3, 57, 56]]
    table = {"y": y, "x": cell % 2, "dose": cell // 2 % 4, "row": np.arange(200)}
    for clock, kinds in ({}, []), ({"week": np.arange(200) % 10}, ["series"]):
        rivals = ev.compare(table | clock, "y ~ x", "y ~ 1", **QUICK).rivals
        assert [rival.kind for rival in rivals if rival.kind != "groups"] == kinds


@pytest.mark.parametrize("growth, withheld", [(1, False), (0, True)])
def test_a_trend_that_independent_series_share_is_no_random_walk(growth, withheld):
    steps = np.random.default_rng(1).normal(growth, 1, (15, 30))
    table = {"y": steps.cumsum(axis=1).ravel(), "day": np.arange(450) % 30}
    table["chick"] = np.arange(450) // 30
    result = ev.compare(table, "y ~ day + (1 | chick)", "y ~ (1 | chick)", **QUICK)
    assert result.evidence > 7 and result.verdict.withheld == withheld


def test_a_measurement_that_the_file_is_sorted_by_makes_no_groups():
    rng = np.random.default_rng(1)
    male = np.arange(150) % 2
    weight = (male + rng.normal(3, 0.5, 150)).round(1)
    table = pd.DataFrame({"male": male, "weight": weight, "y": 4 * weight + rng.normal(size=150)})
    result = ev.compare(table.sort_values("weight"), "y ~ male", "y ~ 1", **QUICK)
    assert result.verdict.secure and not any(rival.column for rival in result.rivals)
