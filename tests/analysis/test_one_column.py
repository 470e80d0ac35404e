"""Ordinary columns, with little or nothing stated, get a right answer or a refusal."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import signal, stats

import evteach as ev
from evteach.analysis.ingredients import Ingredients
from evteach.analysis.observations import observe
from evteach.analysis.row_order import check_column

RNG = np.random.default_rng(7)
SCORES = RNG.normal(size=120)
SCORES = (SCORES - SCORES.mean()) / SCORES.std(ddof=1)
SERIES = signal.lfilter([1], [1, -0.83], RNG.normal(size=120))
STATED = {"prior": (80, 160), "sigma": 10, "hypothesis": 125}


def steps(values, **options):
    return ev.seven_steps(pd.DataFrame({"v": values}), "v", n_resamples=200, **options)


def step(found, number):
    return found.sections()[number - 1].text


def test_a_stated_delta_decides_step_7():
    found = steps(128.5 + 10 * SCORES, **STATED, delta=5)
    prior = stats.norm(120, 40 / stats.norm.ppf(0.995))
    precision = 1 / prior.var() + 1.2
    posterior = stats.norm((120 / prior.var() + 1.2 * 128.5) / precision, precision**-0.5)
    (within,) = np.diff(posterior.cdf([120, 130])) / np.diff(prior.cdf([120, 130]))
    assert found.measures.exact.ratio < 0.03 and within > 3
    assert (
        f"in favor of a mean within 5 of 125 (assuming σ = 10): the ratio is {within:.2f}"
        in step(found, 7)
    )
    assert "against" not in step(found, 7)
    assert found.sections()[6].result is found.assessment
    assert found.to_dict()["assessment"]["ratio"] == approx(within)
    assert "leave δ aside" in str(found.measures) and "Step 7 differs" in str(found.measures)


def test_a_stand_in_for_delta_decides_nothing():
    found = steps(128.5 + 10 * SCORES, **STATED)
    assert "against a mean of 125" in step(found, 7) and "within" not in str(found)
    assert found.to_dict()["within_delta"] is None


@pytest.mark.parametrize(
    ("values", "options"),
    [(SCORES, {}), (SCORES > 0, {}), ((SCORES**2).round(), {"model": "rate"})],
)
def test_with_nothing_stated_it_estimates_and_neither_assesses_nor_checks_a_prior(values, options):
    found = steps(values, **options)
    assert found.inference.estimate == approx(np.mean(values), abs=1e-3)
    assert found.measures is found.assessment is found.prior_check is None
    assert not re.search("p-value|SIC|ratio is|conflict", str(found))
    assert not {"ratio", "p_value", "sic"} & {*found.to_dict()}
    assert "hypothesis" not in found.settings()
    assert found.bias.against == ev.estimation_bias(found.bias.model, n=120, delta=1).against


def test_the_report_with_nothing_stated_assesses_nothing():
    report = ev.html_report(steps(SCORES))
    assert "none is assessed" in report and not re.search("p-value|ΔSIC|do not conflict", report)


@pytest.mark.parametrize(
    ("stated", "parts"),
    [
        ({"prior": (-2, 2)}, ["mean"]),
        ({"sigma": (0.3, 3)}, ["spread"]),
        ({"prior": (-2, 2), "sigma": (0.3, 3)}, ["spread", "mean"]),
        ({"sigma": 1}, None),
    ],
)
def test_only_the_stated_parts_of_a_prior_are_checked(stated, parts):
    found = steps(SCORES, **stated)
    assert (found.prior_check and [*found.prior_check.probabilities]) == parts
    assert ("no check of" in step(found, 6)) == (len(parts or ()) < 2)


@pytest.mark.parametrize(
    ("cell", "success", "counted"),
    [
        (0, None, "1"),
        (0.0, None, "1"),
        (0, True, "1"),
        (0, "1.0", "1"),
        (False, None, "True"),
        (False, 1, "True"),
        ("no", None, "yes"),
        ("no", "Yes", "yes"),
        ("N", "yes", "Y"),
        ("Absent", None, "Present"),
        ("Rejected", "Admitted", "Admitted"),
    ],
)
def test_a_column_without_events_has_a_share_of_0(cell, success, counted):
    found = steps([cell] * 60, success=success, hypothesis=0.02)
    assert found.inference.estimate == 0
    assert found.measures.comparison.evidence == approx(np.log(60) + 120 * np.log(0.98))
    assert f"“{counted}” in 0 of 60" in step(found, 7)


def test_no_events_do_not_make_the_evidence_secure():
    sic = steps([0] * 60, hypothesis=0.1).measures.comparison
    assert sic.verdict.strong and not sic.verdict.secure
    assert sic.interval[0] <= sic.evidence < sic.interval[1]


@pytest.mark.parametrize("dtype", [object, "str", "category"])
@pytest.mark.parametrize("success", [None, "y", "Y", "yes", True])
def test_spellings_of_one_answer_count_together(dtype, success):
    cells = ["Y"] * 29 + ["y"] * 6 + ["yes "] * 3 + ["N"] * 15 + ["n"] * 7 + [" ", None, "n/a"]
    seen = steps(pd.Series(cells, dtype=dtype), success=success).observations
    assert (seen.values.sum(), len(seen.values), seen.dropped) == (38, 60, 3)


def test_an_unused_category_is_only_the_opposite_of_a_lone_one():
    assert steps(pd.Categorical([*"abbb"], [*"abc"])).observations.success == "b"
    assert steps(pd.Categorical(["dead"] * 4, ["dead", "living"])).inference.estimate == 0


def test_outcomes_that_may_differ_stay_apart():
    assert steps(["AA", "Aa", "aa", "Aa"], success="aa").inference.estimate == 0.25
    with pytest.raises(ev.InputError, match="got “Yse”"):
        steps(["yes"] * 5, success="Yse")
    with pytest.raises(ev.InputError, match="one number or two labels"):
        ev.seven_steps("v\n" + "1.1\n1.10\n1.2\n" * 5, "v", success="1.1")


@pytest.mark.parametrize(("success", "counted"), [(None, "Rejected"), ("admitted", "Admitted")])
def test_every_step_about_the_proportion_says_what_is_counted(success, counted):
    cells = np.where(SCORES > 0.3, "Admitted", "Rejected")
    found = steps(cells, success=success, prior=(0.1, 0.9), hypothesis=0.4, delta=0.1)
    assert found.inference.estimate == np.mean(cells == counted)
    texts = [step(found, number) for number in (1, 2, 3, 4, 6, 7, 8)]
    assert all(f"“{counted}”" in text for text in (*texts, str(found.measures.comparison)))


def test_a_known_sigma_is_named_wherever_it_is_used():
    found = steps(128.5 + 10 * SCORES, **STATED)
    assert all("σ = 10" in step(found, number) for number in (1, 4, 5, 6, 7, 8))


def test_the_hypothesis_is_on_the_printed_side_of_the_plausible_region():
    values = 128.5 + 10 * SCORES
    ((low, _),) = steps(values, **STATED).inference.plausible
    for hypothesis in round(low - 1e-4, 5), round(low + 1e-4, 5):
        text = step(steps(values, **STATED | {"hypothesis": hypothesis}), 7)
        printed = float(re.search(r"in favor of ([\d.]+) to", text)[1])
        assert (printed <= hypothesis) == ("against" not in text) == (low < hypothesis)


@pytest.fixture
def titanic():
    levels = ["1st", "2nd", "3rd", "Crew"], ["Male", "Female"], ["Child", "Adult"], ["No", "Yes"]
    rows = pd.DataFrame(itertools.product(*levels), columns=["Class", "Sex", "Age", "Survived"])
    counts = [0, 5, 118, 57, 0, 1, 4, 140, 0, 11, 154, 14, 0, 13, 13, 80]
    return rows.assign(Freq=[*counts, 35, 13, 387, 75, 17, 14, 89, 76, 0, 0, 670, 192, 0, 0, 3, 20])


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t,
        lambda t: t.to_csv(),
        lambda t: t.assign(Freq=t.Freq.mask(t.Freq == 0)),
        lambda t: t.assign(rownames=range(1, 33)),
        lambda t: t[["Survived", "Freq"]],
        lambda t: t[t.Freq > 0].rename(columns={"Freq": "Anzahl"}),
    ],
)
def test_a_frequency_table_is_not_read_as_individuals(titanic, change):
    with pytest.raises(ev.InputError, match="frequency table"):
        ev.seven_steps(change(titanic), "Survived")
    assert ev.seven_steps(change(titanic), "Survived", frequency=False).bias.n <= 32


def test_a_frequency_table_gives_its_individuals_share(titanic):
    found = ev.seven_steps(titanic, "Survived", frequency="freq")
    assert (found.bias.n, found.inference.estimate) == (2201, 711 / 2201)


@pytest.mark.parametrize("model", ["proportion", "normal", "rate"])
def test_a_frequency_table_gives_what_it_gives_written_out(titanic, model):
    table = titanic.assign(v=[0, 1, 3, np.nan, 0, 2, 1, 1] * 4)
    options = {"model": model, "prior": (0.1, 1), "hypothesis": 0.5, "delta": 0.2}
    column = "Survived" if model == "proportion" else "v"
    people = table.loc[table.index.repeat(table.Freq)].drop(columns="Freq")
    found = ev.seven_steps(table, column, frequency="Freq", **options)
    assert found.figures() == ev.seven_steps(people, column, **options).figures()
    assert "order" not in found.model_check.probabilities


@pytest.mark.parametrize(
    ("frequency", "message"),
    [("Survived", "another column"), ("Sex", "whole numbers"), ("Frq", "Did you"), (3, "name of")],
)
def test_bad_frequency_columns(titanic, frequency, message):
    with pytest.raises(ev.InputError, match=message):
        ev.seven_steps(titanic, "Survived", frequency=frequency)


@pytest.mark.parametrize(
    "beside",
    [
        {},
        {"day": pd.date_range("2024-01-01", periods=120)},
        {"half": np.repeat(["first", "second"], 60)},
        {"week": np.repeat(np.arange(40).astype(str), 3)},
    ],
)
def test_a_series_fails_the_model_check_whatever_stands_beside_it(beside):
    found = ev.seven_steps(pd.DataFrame({"v": SERIES, **beside}), "v")
    assert found.model_check.probability < 0.001
    assert any("The order of the data" in note for note in found.notes)
    assert all(f"“{name}”" in step(found, 5) for name in beside)


def test_a_file_that_is_only_sorted_is_not_taken_for_a_series():
    group = np.random.default_rng(1).choice([*"abc"], 120)
    data = pd.DataFrame({"v": SCORES + 1.5 * (group == "b"), "g": group, "id": range(120)})
    assert ev.check_model(ev.NormalMeanVariance(), data.sort_values("g").v).probability < 0.05
    for keys, remark in (["v"], "are sorted"), (["g"], "by “g”"), (["g", "v"], "by “g”"):
        found = ev.seven_steps(data.sort_values(keys, kind="stable"), "v")
        assert found.model_check.probability > 0.05
        assert remark in step(found, 5) and found.model_check.remark in found.notes


@pytest.mark.parametrize("keys", [["g"], ["g", "h"], ["h", "g"], ["g", "v"]])
@pytest.mark.parametrize("options", [{}, {"by": "arm"}, {"success": "yes"}])
def test_a_file_sorted_by_many_groups_passes_the_order_check(keys, options):
    rng, failed = np.random.default_rng(1), 0
    for _ in range(8):
        g, h, arm = rng.integers([[8], [3], [2]], size=(3, 160))
        v = rng.normal(size=8)[g] + h + rng.normal(size=160)
        v = np.where(v > 1, "yes", "no") if "success" in options else v
        data = pd.DataFrame({"v": v, "g": g, "h": h, "arm": arm}).sort_values(keys, kind="stable")
        table = ev.load_table(data)
        seen = observe(table, "v", None, options.get("success"), False, options.get("by"))
        model = Ingredients.of(seen, None, None, None, None).elicit(seen)
        failed += check_column(model, table, seen).probabilities.get("order", 1) <= 0.05
    assert failed <= 1


def test_a_user_can_vouch_for_independence():
    data = pd.DataFrame({"v": SERIES})
    options = {"hypothesis": SERIES.mean() + 0.4 * SERIES.std()}
    assert ev.seven_steps(data, "v", **options).measures.comparison.verdict.withheld
    vouched = ev.seven_steps(data, "v", **options, independent=True)
    assert vouched.measures.comparison.verdict.strong and vouched.settings()["independent"]
    assert not any("withheld" in note for note in vouched.notes)


@pytest.mark.parametrize("digits", [0, 6])
def test_a_file_sorted_by_a_measurement_passes_unless_it_has_a_clock(digits):
    rng = np.random.default_rng(2)
    x = np.sort(rng.normal(50, 8, 120).round(digits))
    data = pd.DataFrame({"id": range(1, 121), "x": x, "v": x + rng.normal(0, 5, 120)})
    data.loc[118:, "x"] = np.nan  # a spreadsheet sorts blanks last
    assert ev.seven_steps(data, "v").model_check.probabilities["order"] > 0.05
    timed = ev.seven_steps(data.assign(year=range(1900, 2020)), "v").model_check
    assert timed.probabilities["order"] < 0.001 or not digits


def test_groups_that_list_the_same_doses_in_turn_are_not_taken_for_pairs():
    rng, dose = np.random.default_rng(1), np.tile(np.repeat([0.5, 1, 2], 10), 2)
    data = pd.DataFrame({"arm": np.repeat([*"ab"], 30), "dose": dose})
    data["v"] = 4 * dose + rng.normal(size=60)
    assert not ev.seven_steps(data, "v", by="arm").model_check.pairing_advice
    data["v"] += np.tile(rng.normal(0, 2, 30), 2)
    assert ev.seven_steps(data, "v", by="arm").model_check.pairing_advice
