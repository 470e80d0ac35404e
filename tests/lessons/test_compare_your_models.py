from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import evteach as ev
from evteach.lessons.compare_your_models import LESSON
from evteach.lessons.kit.links import read_query, write_query
from evteach.lessons.kit.script import script
from evteach.lessons.kit.uploads import Uploads
from evteach.lessons.kit.visit import Visit


def preset(name):
    return LESSON.run(**LESSON.presets[name]).analysis


def test_one_household_carries_engels_curve():
    found, data = preset("One household"), ev.dataset("engel")
    ((row, without),) = found.diagnosis.most_influential(1)
    assert (found.result.n, round(found.result.evidence, 1), round(without, 1)) == (235, 51.9, -4.7)
    assert str(found.result.verdict) == "strong but insecure"
    assert found.result.interval[0] < 0
    assert row - 2 == data["income"].idxmax() == np.abs(found.diagnosis.residuals[1]).argmax()


@pytest.mark.parametrize(
    "texts",
    [
        {"data": "pyproject.toml"},
        {"data": "x,y\n1,2\n3,5\n"},
        {"first": "log(income)"},
        {"first": "income:income:income"},
        {"first": "foodexp"},
        {"response": "I(foodexp)"},
    ],
)
def test_a_link_supplies_no_path_table_or_formula(texts):
    state, _, problems = read_query(LESSON, texts)
    assert (state, len(problems)) == (LESSON.defaults, 1)


def test_an_upload_stays_out_of_links_and_a_corrected_one_keeps_the_models():
    text = "secret a,secret b,y\n1,2,3\n2,1,5\n3,{},4\n4,4,9\n5,0,7\n6,3,8\n"
    state = LESSON.settle({"data": ev.load_table(text.format("oops")), "seed": 5})
    assert state["first"] == (("secret a",), ("secret a", "secret a"))
    state = LESSON.settle({"first": ["secret a", "secret b"]}, state)
    assert write_query(LESSON, state, {}) == "seed=5"
    assert "data=ev.load_table('The table')" in script(LESSON, state)
    with pytest.raises(ev.InputError, match="row 4"):
        LESSON.run(**state)
    corrected = LESSON.settle({"data": ev.load_table(text.format(7))}, state)
    assert LESSON.run(**corrected).analysis.result.reference == "y ~ secret a + secret b"


def test_a_frequency_column_is_no_predictor_and_counts_each_row():
    text = "g,score,count\na,1,9\na,2,5\na,3,2\nb,1,1\nb,2,6\nb,3,8\n"
    state = LESSON.settle({"data": ev.load_table(text)})
    assert (state["response"], state["first"], state["second"]) == ("score", (("g",),), ())
    with pytest.raises(ev.InputError, match="frequency table"):
        LESSON.run(**state)
    state = LESSON.settle({"frequency": "count"}, state)
    assert LESSON.controls["second"].offers((), state) == [("g",)]
    rows = ev.read_table(text)
    people = rows.loc[rows.index.repeat(rows["count"]), ["g", "score"]]
    found, expected = (
        LESSON.run(**state).analysis.result,
        ev.compare(people, "score ~ g", "score ~ 1", rng=1),
    )
    assert (found.n, found.interval, found.method) == (31, expected.interval, "centered")


def test_a_refused_column_is_named_if_there_is_no_other_to_start_from():
    with pytest.raises(ev.InputError, match="“-999” could be a number or a code"):
        LESSON.run(data=ev.load_table("x,y\n1,2\n2,-999\n3,5\n4,4\n5,8\n"))


def test_a_tab_resamples_nothing_but_a_seed_does():
    found = LESSON.run(seed=3).analysis
    other = LESSON.run(seed=3, show="fits")
    assert other.analysis is found
    assert other.show == "fits"
    assert LESSON.run(seed=4).analysis.result.interval != found.result.interval


def test_a_wide_table_offers_products_only_of_the_columns_in_the_model():
    rows = np.random.default_rng(1).normal(size=(5, 200))
    text = "\n".join(",".join(map(str, row)) for row in [[f"c{j}" for j in range(200)], *rows])
    state = LESSON.settle({"data": ev.load_table(text)})
    offers = LESSON.controls["first"].offers(state["first"], state)
    assert [term for term in offers if len(term) == 2] == [("c0", "c0"), ("c1", "c1"), ("c0", "c1")]
    assert len(offers) == 199 + 3


def test_a_large_table_claims_no_verdict_before_its_first_resamples():
    x, y = np.random.default_rng(1).normal(size=(2, 200_000))
    _, first = next(LESSON.steps(LESSON.settle({"data": pd.DataFrame({"x": x, "y": y})})))
    assert "still being resampled" in LESSON.explain(first)
    assert "secure" not in LESSON.explain(first)


def test_yes_or_no_and_hidden_groups():
    sex = preset("Yes or no").result
    assert (round(sex.evidence), sex.parameters[1].printed[0]) == (226, "7.58")
    maples = preset("Hidden groups").result
    assert maples.verdict.withheld
    assert (round(maples.evidence, 1), round(maples.rival.evidence, 1)) == (22.8, -2.7)


@pytest.mark.parametrize(
    ("link", "evidence"),
    [  # the values of R's glm, MASS and lme4
        ("data=creek&family=negative_binomial", -1.05839),
        ("data=creek&response=trout&out_of=failures%3Asalamanders", 135.60444),
        ("data=creek&response=trout&family=poisson&group=year", 59.89545),
        ("data=crabs&group=site&grouped=first&second=latitude", 26.97728),
        ("data=ice&lag=1", 32.52695),
    ],
)
def test_a_link_builds_each_kind_of_model(link, evidence):
    state, _, problems = read_query(LESSON, dict(parse_qsl(link)))
    assert (problems, write_query(LESSON, state, {})) == ([], link)
    _, first = next(LESSON.steps(state))
    assert first.analysis.result.evidence == pytest.approx(evidence, abs=1e-3)


def test_trials_an_exposure_and_one_label_of_several():
    creek = ev.dataset("creek").eval("caught = trout + salamanders").drop(columns="salamanders")
    shared = {"data": creek, "first": ["section"], "second": []}
    for settings, evidence in (
        ({"response": "trout", "out_of": ("trials", "caught")}, 135.60444),
        ({"response": "trout", "family": "poisson", "exposure": "caught"}, 51.51137),
        ({"response": "reach", "success": "M"}, -np.log(162)),
    ):
        _, first = next(LESSON.steps(LESSON.settle(shared | settings)))
        assert first.analysis.result.evidence == pytest.approx(evidence, abs=1e-3)
    with pytest.raises(ev.InputError, match="several trials, use “Out of”"):
        LESSON.run(**shared, response="trout", family="binomial")


def repeated():
    x, noise = np.random.default_rng(3).normal(size=(2, 30))
    once = pd.DataFrame({"id": [f"p{i}" for i in range(30)], "x": x, "y": 0.3 * x + noise})
    return once.loc[once.index.repeat(40)].reset_index(drop=True)


def scattered_successes():
    rng = np.random.default_rng(0)
    x, luck = rng.normal(size=(2, 60))
    successes = rng.binomial(200, 1 / (1 + np.exp(-luck - 0.35 * x)))
    table = pd.DataFrame({"s": successes, "x": x, "f": 200 - successes})
    return {"data": table, "response": "s", "family": "binomial", "out_of": ("failures", "f")}


def test_an_intercept_for_each_row_still_speaks_of_rows():
    found = LESSON.run(**scattered_successes(), first=["x"], second=[], group="each_row").analysis
    ((row, without),) = found.diagnosis.most_influential(1)
    assert found.diagnosis.unit == "row" and "groups" not in str(found.result)
    assert without == pytest.approx(ev.delta_sic(found.table.frame.drop(row), *found.models), 1e-3)


def test_one_uploads_family_and_vouching_do_not_pass_to_an_unrelated_one():
    visit = Visit(LESSON)
    uploads = Uploads(visit, LESSON.controls["data"])
    uploads.take(lambda: ("a.csv", b"x,y\n1,2\n2,5\n3,4\n4,9\n5,7\n"))
    visit.change("family", "poisson")
    visit.change("independent", True)
    uploads.take(lambda: ("b.csv", b"dose,mass\n9,2.5\n7,5.1\n3,4\n2,9\n1,7\n"))
    assert (visit.state["family"], visit.state["independent"]) == (None, None)


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "maples"},
        {"data": "nile", "first": ["year"], "second": []},
        {"data": "creek", "response": "trout", "family": "poisson", "group": "year"},
        {"data": repeated(), "first": ["x"], "second": []},
        {**scattered_successes(), "first": ["x"], "second": []},
    ],
    ids=["groups", "series", "scatter", "repeats", "successes"],
)
def test_one_click_applies_the_rival_and_can_be_undone(settings):
    visit = Visit(LESSON, **settings)
    stated, before = visit.result.analysis.result, visit.state
    assert visit.frame.sentence.startswith("The verdict is withheld")
    visit.apply_remedy()
    assert visit.result.analysis.result.evidence == pytest.approx(stated.rival.evidence, abs=1e-3)
    assert visit.frame.remedy is None and visit.before_preset[0] is before


def test_only_a_slow_analysis_shows_its_evidence_before_any_resample(monkeypatch):
    def first(**settings):
        return next(LESSON.steps(LESSON.settle(settings)))[1]

    assert first(seed=77).analysis.comparison.resampled
    wide = first(kinds=[("income", "categories")])
    monkeypatch.delattr(ev.ModelAnalysis, "diagnosis")  # nothing on the page may wait for it
    assert LESSON.explain(wide).endswith("the rows are still being resampled.")
    assert LESSON.guess(wide).plot is None and not LESSON.figure(wide).axes[1].axison


def test_the_remedy_for_scattered_counts_in_a_series_gives_the_rival_reading():
    rng = np.random.default_rng(5)
    drift = signal.lfilter([0.2], [1, -0.7], rng.normal(size=150))
    data = ev.load_table({"y": rng.poisson(100 * np.exp(drift)), "law": np.arange(150) > 90})
    stated = {"data": data, "response": "y", "family": "poisson", "first": ["law"], "second": []}
    view = LESSON.run(**stated)
    mended = LESSON.run(**stated | LESSON.remedy(view).changes).analysis.comparison
    assert mended.family == ("negative_binomial",) * 2
    assert mended.evidence == pytest.approx(view.analysis.comparison.rival.evidence)
