import json

import numpy as np
import pytest
import statsmodels.formula.api as smf

import evteach as ev

CURVE, LINE = "foodexp ~ income + I(income**2)", "foodexp ~ income"


def test_engel_agrees_with_statsmodels_and_names_the_spreadsheet_row():
    data = ev.dataset("engel")
    found = ev.compare_models("engel", CURVE, LINE)
    richest = data["income"].idxmax()
    for rows, evidence in (
        (data, found.result.evidence),
        (data.drop(richest), found.diagnosis.most_influential(1)[0][1]),
    ):
        assert evidence == pytest.approx(
            smf.ols(LINE, rows).fit().bic - smf.ols(CURVE, rows).fit().bic
        )
    assert found.to_dict()["influential_rows"][0]["row"] == richest + 2


def test_a_file_a_frame_and_the_core_give_the_same_interval():
    data = ev.dataset("engel")
    core = ev.compare(data, CURVE, LINE, rng=7, n_resamples=300)
    for source in (data, data.to_csv(index=False, sep=";", decimal=",")):
        found = ev.compare_models(source, CURVE, LINE, seed=7, n_resamples=300)
        assert found.result.interval == pytest.approx(core.interval)
        assert found.settings()["seed"] == 7


def test_more_than_two_models_are_ranked():
    models = ["stack_loss ~ .", "stack_loss ~ air_flow", "stack_loss ~ air_flow + water_temp"]
    found = ev.compare_models("stackloss", *models)
    figures = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert figures["best"] == models[2]
    behind = [each["evidence"] for each in figures["comparisons"]]
    assert behind == pytest.approx([119.798203 - 117.892471, 125.870670 - 117.892471], abs=1e-5)
    assert "stack_loss ~ air_flow: behind by 7.98" in str(found)


def test_formulas_find_columns_whatever_their_case_and_spacing():
    text = ev.dataset("engel").set_axis(["INCOME ", "Food Exp"], axis=1).to_csv(index=False)
    found = ev.compare_models(text, "food_exp ~ log(income)", "`Food Exp` ~ Income", n_resamples=20)
    expected = ev.delta_sic(ev.dataset("engel"), "foodexp ~ log(income)", LINE)
    assert found.result.evidence == pytest.approx(expected)


def test_a_stray_word_stops_only_the_models_that_use_its_column():
    x, y = np.random.default_rng(1).normal(size=(2, 20))
    text = "x,y,z\n" + "".join(f"{x[i]},{y[i]},{'oops' if i == 4 else i % 3}\n" for i in range(20))
    with pytest.warns(UserWarning, match="row 6"):
        frame = ev.read_table(text)
    assert ev.compare_models(text, "y ~ x", "y ~ 1").result.n == 20
    for model in ("y ~ z", "y ~ Z", "y ~ .", ev.Regression("y", ["z"])):
        with pytest.raises(ev.InputError, match="“z”, row 6: “oops”"):
            ev.compare_models(text, model, "y ~ 1")
    with pytest.raises(ev.InputError, match="row 6"):
        ev.compare(frame, "y ~ z", "y ~ 1")


def test_infinite_figures_are_null_in_json():
    found = ev.compare_models("x,y\n1,2\n2,4\n3,6\n4,9\n", "y ~ x", "y ~ 1")
    assert found.result.interval[1] == np.inf
    assert found.to_dict()["interval"][1] is None


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        ([LINE], {}, "at least two"),
        ([LINE, CURVE], {"rng": 1}, "seed"),
        ([LINE, CURVE], {"seed": -1}, "seed must be at least 0"),
    ],
)
def test_bad_arguments(models, options, message):
    with pytest.raises(ev.InputError, match=message):
        ev.compare_models("engel", *models, **options)
