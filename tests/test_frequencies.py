"""A frequency table gives what its individuals give, and is not mistaken for them."""

import itertools

import numpy as np
import pandas as pd
import pytest

import evteach as ev
from evteach.frequencies import plain_counts

MODELS = "score ~ group + dose", "score ~ dose"


@pytest.fixture
def table():
    rows = pd.DataFrame(itertools.product("ab", [1, 2, 4], [1, 2, 3, 5]))
    rows.columns = ["group", "dose", "score"]
    return rows.assign(Freq=np.random.default_rng(1).integers(0, 30, len(rows)))


def individuals(table):
    return table.loc[table.index.repeat(table.Freq)].drop(columns="Freq")


def test_every_function_counts_each_individual(table):
    table.loc[3, "dose"] = np.nan
    people, models = individuals(table), (*MODELS, "score ~ bs(dose, df=3)")
    for call in (
        lambda data, **how: ev.sic(data, "score ~ .", **how),
        lambda data, **how: ev.delta_sic(data, *MODELS, **how),
        lambda data, **how: str(ev.compare(data, *MODELS, rng=1, **how)),
        lambda data, **how: str(ev.rank(data, models, rng=1, **how)),
        lambda data, **how: str(ev.compare_models(data, *MODELS, **how).result),
        lambda data, **how: ev.resample_rows(data, *MODELS, rng=1, **how)[1].tolist(),
    ):
        assert call(table, frequency="Freq") == call(people)


def test_a_diagnosis_leaves_out_one_individual_of_each_row(table):
    found = ev.diagnose(table, *MODELS, frequency="Freq")
    assert found.rows.tolist() == table.index[table.Freq > 0].tolist()
    table.loc[found.rows[2], "Freq"] -= 1
    assert found.without[2] == pytest.approx(ev.delta_sic(table, *MODELS, frequency="Freq"))


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t,
        lambda t: t[t.Freq > 8].rename(columns={"Freq": "n"}),
        lambda t: t.rename(columns={"Freq": "w"}),
        lambda t: t.assign(percent=(100 * t.Freq / t.Freq.sum()).round(1)),
        lambda t: t.to_dict("list"),
        lambda t: t.assign(rownames=range(1, 25)),
    ],
)
def test_a_plain_frequency_table_is_refused_until_the_user_decides(table, change):
    with pytest.raises(ev.InputError, match="frequency table"):
        ev.compare(change(table), *MODELS)
    assert ev.compare(change(table), *MODELS, frequency=False).n <= 24


def test_ordinary_tables_with_whole_numbers_pass(table):
    assert np.isfinite(ev.sic(table, "Freq ~ group"))
    rng = np.random.default_rng(1)
    for n in [12, 30, 100, 400] * 10:
        ordinary = {"id": range(n), "y": rng.integers(1, 6, n), "count": rng.poisson(4, n)}
        for more in {}, {"id": rng.integers(20, 60, n), "sex": rng.choice([*"fm"], n)}:
            assert np.isfinite(ev.sic(ordinary | more, "y ~ 1"))


def test_measurements_with_their_counts_are_listed_by_size_or_by_count():
    tally = pd.DataFrame({"mass": [0.5, 1, 2, 3, 4], "n": [12, 30, 19, 7, 9]})
    for order, found in (
        (tally, "n"),
        (tally.sort_values("n"), "n"),
        (tally.loc[[2, 0, 4, 1]], None),
    ):
        assert plain_counts(order, "mass", ["mass"]) == found


def test_a_few_individuals_who_happen_to_differ_are_no_frequency_table():
    nests = {"y": [2, 5, 1, 2, 4, 3], "site": [*"acbcab"], "count": [5, 7, 9, 3, 8, 10]}
    pupils = {"y": [*"ynnyyn"], "school": [*"abacbc"], "age": [9, 14, 11, 12, 10, 8]}
    for rows in nests, pupils:
        assert plain_counts(rows, "y", ["y"]) is None
        assert plain_counts(pd.DataFrame(rows).sort_values([*rows]), "y", ["y"]) == [*rows][-1]


@pytest.mark.parametrize("name", ["n", "COUNT(*)", "Count of id"])
def test_a_tally_of_any_size_is_known_in_any_order(name):
    rng = np.random.default_rng(1)
    for size, keys in itertools.product([20, 50, 1000], [["y"], ["y", "a"], ["a", "y", "b"]]):
        people = {"y": rng.choice(["yes", "no"], size), "a": rng.binomial(3, 0.4, size)}
        people = pd.DataFrame(people | {"b": rng.choice([*"pqr"], size)})
        tally = people.groupby(keys).size().reset_index(name=name)
        for order in tally, tally.sort_values(name), tally.sample(frac=1, random_state=1):
            assert plain_counts(order, "y", ["y"]) == name


def test_columns_that_are_derived_from_others_do_not_hide_a_frequency_table(table):
    derived = table.assign(both=table.dose + table.score, high=table.score > 2)
    assert plain_counts(derived, "score", ["score"]) == "Freq"


def test_columns_of_any_type_can_be_judged():
    days = pd.date_range("2024-01-01", periods=2).repeat(2)
    kinds = {
        "text": ["yes", None, "no", "no"],
        "category": pd.Categorical([*"abab"]),
        "mixed": [1, "a", None, 2.5],
        "flag": [True, False, True, False],
        "gaps": pd.array([1, None, 2, 1], "Int64"),
        "float": [0.5, np.nan, np.inf, 0.5],
        "day": days,
        "zoned": days.tz_localize("UTC"),
        "span": days - days[0],
    }
    for first, second in itertools.product(kinds, repeat=2):
        for name, rows in itertools.product(["Freq", "n", "age"], [0, 1, 2, 4]):
            data = pd.DataFrame({first: kinds[first], second: kinds[second], name: [3, 9, 4, 5]})
            assert plain_counts(data[:rows], first, [first]) in (name, None)


def test_huge_numbers_are_no_counts():
    assert plain_counts({"y": [*"ab"], "n": [1e308, 1e308]}, "y", ["y"]) is None


def test_designs_with_one_row_a_cell_are_not_frequency_tables():
    rng = np.random.default_rng(1)
    trials = pd.DataFrame(
        itertools.product("abcdefgh", ["quiet", "loud"]), columns=["who", "noise"]
    )
    trials = trials.assign(right=rng.choice(["yes", "no"], 16), ms=rng.integers(300, 900, 16))
    women = pd.DataFrame({"height": range(58, 73), "weight": rng.integers(115, 165, 15)})
    four = pd.DataFrame({"id": range(1, 5), "sex": [*"ffmm"], "ill": [*"ynyn"]})
    for data, outcome in (trials, "right"), (women, "height"), (four, "ill"):
        assert plain_counts(data, outcome, [outcome]) is None


@pytest.mark.parametrize(
    "value, message",
    [(-1, "-1 in row 5"), (2.5, "2.5 in row 5"), (np.nan, "nan in row 5"), (10**7, "5,000,000")],
)
def test_bad_frequencies(table, value, message):
    with pytest.raises(ev.InputError, match=message):
        ev.sic(
            table.assign(Freq=table.Freq.mask(table.index == 5, value)), MODELS[0], frequency="Freq"
        )
