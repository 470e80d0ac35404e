"""The seven steps for two groups, against scipy, statsmodels and `compare`."""

import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import optimize, special, stats
from statsmodels.stats.proportion import score_test_proportions_2indep

import evteach as ev
from evteach.app.cli import main

BIRDS = ev.dataset("penguins")
PAIR = {"by": "species", "groups": ("Chinstrap", "Adelie")}
TRIAL = {"arm": ["old", "old", "new", "new"], "cured": ["yes", "no"] * 2, "count": [7, 13, 14, 16]}


def steps(data, column, **options):
    """As far as the three measures, without the sample size."""
    return next(
        found
        for _, found in ev.seven_steps.steps(data, column, **options)
        if found.measures.comparison.resampled
    )


def trial(counts=TRIAL["count"], **options):
    return steps(TRIAL | {"count": counts}, "cured", by="arm", frequency="count", **options)


@pytest.mark.parametrize("hypothesis", [None, -150])
def test_two_means_agree_with_welchs_test_and_a_likelihood_with_two_variances(hypothesis):
    stated = {"prior": (-900, 900), "sigma": (200, 900), "hypothesis": hypothesis}
    found = steps(BIRDS, "body_mass_g", **PAIR, **stated)
    two = BIRDS[BIRDS.species != "Gentoo"].dropna(subset="body_mass_g")
    first = two.species == "Chinstrap"
    two["y"] = two.body_mass_g - (hypothesis or 0) * first
    x, y = two.y[first], two.y[~first]
    assert found.measures.p_value == approx(stats.ttest_ind(x, y, equal_var=False).pvalue)
    fixed = optimize.minimize_scalar(
        lambda mean: sum(len(g) * np.log(((g - mean) ** 2).mean() / g.var(ddof=0)) for g in (x, y)),
        bounds=sorted([x.mean(), y.mean()]),
    )
    assert found.measures.comparison.evidence == approx(np.log(219) - fixed.fun)
    assert found.inference.summary.df == approx(found.model.layout(68)[1])
    assert "Missing values dropped 1 row." in found.notes
    assert "Other groups of “species”, with 124 rows, are left out." in found.notes


def test_a_frequency_table_agrees_with_fisher_and_with_a_logistic_model():
    found = trial()
    rows = pd.DataFrame(TRIAL).loc[np.repeat(range(4), TRIAL["count"]), ["arm", "cured"]]
    assert found.measures.p_value == approx(stats.fisher_exact([[14, 16], [7, 13]]).pvalue)
    sic, theirs = found.measures.comparison, ev.compare(rows, "cured ~ 1", "cured ~ arm", rng=1)
    assert [sic.evidence, *sic.replicates] == approx(
        [theirs.evidence, *theirs.replicates], abs=1e-4
    )
    assert sic.interval[0] <= theirs.interval[0] < theirs.interval[1] <= sic.interval[1] + 1e-5
    assert found.model.quantity == "difference in proportions of “yes” (“old” minus “new”)"
    written_out = steps(rows, "cured", by="arm", groups=("NEW", "old"))
    assert written_out.inference.estimate == approx(-found.inference.estimate, abs=1e-6)
    assert written_out.bias.in_favor == approx(found.bias.in_favor)
    with pytest.raises(ev.InputError, match="frequency table"):
        ev.seven_steps(TRIAL, "cured", by="arm")


@pytest.mark.parametrize("counts", [[7, 13, 14, 16], [0, 20, 5, 25], [20, 0, 0, 30], [0, 9, 0, 4]])
@pytest.mark.parametrize("hypothesis", [0.1, -0.97])
def test_any_difference_of_proportions_is_fitted_by_maximum_likelihood(counts, hypothesis):
    measures = trial(counts, hypothesis=hypothesis).measures
    k, n = np.array(counts[::2]), np.add(counts[::2], counts[1::2])
    fixed = optimize.minimize_scalar(
        lambda p: -2 * stats.binom.logpmf(k, n, [p + hypothesis, p]).sum(),
        bounds=(max(0, -hypothesis), min(1, 1 - hypothesis)),
        options={"xatol": 1e-12},
    )
    deviance = fixed.fun + 2 * stats.binom.logpmf(k, n, k / n).sum()
    assert measures.comparison.evidence == approx(np.log(n.sum()) - deviance, abs=1e-4)
    assert np.ptp(measures.comparison.interval) > 0.1
    fitted = np.array([fixed.x + hypothesis, fixed.x])
    error = np.sqrt((fitted * (1 - fitted) / n).sum() * n.sum() / (n.sum() - 1))
    z = (k[0] / n[0] - k[1] / n[1] - hypothesis) / error
    assert measures.p_value == approx(2 * stats.norm.sf(abs(z)), rel=1e-3)


def test_the_score_test_near_no_difference_is_that_of_statsmodels():
    theirs = score_test_proportions_2indep(7, 20, 14, 30, compare="diff").pvalue
    assert trial(hypothesis=1e-9).measures.p_value == approx(theirs)


def test_rows_in_clusters_withhold_the_verdict():
    found = steps("maples", "stem_dry_mass", by="watershed")
    sic = found.measures.comparison
    assert (sic.evidence, sic.rivals[0].evidence) == approx((-22.7204, 2.2534), abs=1e-4)
    assert sic.verdict.secure is None and "12 groups by transect" in " ".join(found.cautions)


def clustered():
    """Twelve sites, each in one arm, with their rows in no order."""
    rng = np.random.default_rng(3)
    site = rng.permutation(np.repeat(range(12), 40))
    level = rng.normal(0, 1.5, 12)[site]
    return pd.DataFrame({"site": np.array([*"abcdefghijkl"])[site], "self": site % 2}), level, rng


@pytest.mark.parametrize("options", [{"hypothesis": 0.35}, {"by": "self", "hypothesis": 0.15}])
def test_clusters_withhold_the_verdict_on_any_proportion(options):
    data, level, rng = clustered()
    y = rng.random(480) < special.expit(level)
    found, shuffled = (steps(data.assign(y=y), "y", **options) for y in (y, rng.permutation(y)))
    assert found.measures.comparison.verdict.withheld and "groups by site" in found.cautions[-1]
    assert not shuffled.measures.comparison.rivals


def test_one_column_has_the_rivals_of_compare():
    crabs = ev.dataset("crabs").sample(frac=1, random_state=1)
    sic = steps(crabs, "size", hypothesis=14).measures.comparison
    theirs = ev.compare(crabs.assign(size=crabs["size"] - 14), "size ~ 0", "size ~ 1", rng=1)
    assert sic.verdict.withheld and sic.rival.evidence == approx(theirs.rival.evidence)
    counts = np.random.default_rng(1).negative_binomial(0.5, 0.05, 60)
    found = steps({"y": counts}, "y", model="rate", hypothesis=counts.mean() + 2)
    assert "counts as Poisson, but the counts scatter" in found.cautions[-1]


@pytest.mark.parametrize("binary", [False, True])
def test_a_column_that_pairs_the_rows_is_found_in_any_order(binary):
    rng = np.random.default_rng(1)
    y = rng.normal(0, 3, 30) + rng.normal([[0], [1]], 1, (2, 30))
    y = (y > 0) * 1.0 if binary else y
    data = {"id": np.tile(range(30), 2), "when": np.repeat(["pre", "post"], 30), "y": y.ravel()}
    data = pd.DataFrame(data).drop(0).sample(frac=1, random_state=1)
    found, (pre, post) = steps(data, "y", by="when"), y[:, 1:]
    test = stats.fisher_exact(pd.crosstab(pre, post)) if binary else stats.pearsonr(pre, post)
    assert found.model_check.probabilities["pairing"] == approx(test.pvalue, rel=1e-6, abs=0)
    assert "halves of pairs, by “id”" in found.cautions[-1]
    assert found.model_check.plot(Figure().subplots()).has_data()
    assert not steps(data.assign(y=rng.permutation(data.y)), "y", by="when").cautions[1:]


def test_coded_groups_are_named_with_their_column():
    found = steps({"y": [1, 0, 1, 0, 0, 1], "in treatment": [1, 0] * 3}, "y", by="in treatment")
    assert found.model.subtraction == "“in treatment = 1” minus “in treatment = 0”"
    assert found.model.short_names == ("in tre…t = 1", "in tre…t = 0")


def test_pairs_are_a_caution():
    x, y = np.random.default_rng(1).normal(size=(2, 30))
    found = steps({"y": np.r_[x, x + y / 3], "dose": np.repeat([10, 5], 30)}, "y", by="dose")
    assert "as pairs do" in found.cautions[-1] and found.observations.groups.names == ("10", "5")


def test_a_small_noisy_group_beside_a_large_quiet_one_is_no_finding():
    x, y = (stats.zscore(np.random.default_rng(n).normal(size=n), ddof=1) for n in (30, 300))
    x = 8 * x + 1.5  # one standard error from the other mean
    found = steps({"y": np.r_[x, y], "g": np.repeat([1, 0], [30, 300])}, "y", by="g")
    assert stats.ttest_ind(x, y).pvalue < 0.005
    assert not any(found.measures.against.values()) and not found.cautions[1:]
    assert found.ingredients.sigma == (3, 20)


def test_clusters_in_a_large_noisy_group_withhold_the_verdict():
    rng = np.random.default_rng(1)
    site = rng.permutation(np.r_[np.repeat(range(8), 40), 8:20])
    level = np.r_[6 * stats.zscore(rng.normal(size=8)) + 2, np.zeros(12)]
    data = {"y": level[site] + rng.normal(size=332) / 2, "g": site < 8, "site": site.astype(str)}
    assert abs(ev.delta_sic(data, "y ~ 1", "y ~ g")) < 7  # so one σ would try no rivals
    sic = steps(data, "y", by="g").measures.comparison
    assert sic.evidence < -7 and sic.verdict.withheld


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": "species"}, "has 3 groups.*where two are needed"),
        ({"by": "species", "groups": ("Adelie", "Emperor")}, "no rows in “Emperor”"),
        ({"by": "species", "groups": ("Adelie", "adelie")}, "“Adelie” twice"),
        ({"by": "species", "groups": "Adelie"}, "must name two of"),
        ({"groups": ("Adelie", "Gentoo")}, "needs by"),
        ({"by": "body_mass_g"}, "another column"),
        ({"by": "bill_length_mm"}, "it has 164 values"),
        ({"by": "one"}, "only “bird”"),
        ({"by": "weighed"}, "“False” has none"),
        ({"by": "sex", "model": "rate"}, "two rates"),
        ({"by": "sex", "sigma": 400}, "must be a range"),
        ({"by": "sex", "column": "step"}, "every value in “female” is 3"),
        ({**PAIR, "column": "sex", "prior": (-0.2, 0.2)}, "each group's proportion"),
        ({**PAIR, "column": "sex", "hypothesis": -1}, "above -1"),
    ],
)
def test_refusals_name_the_cause(options, cause):
    step = np.where(BIRDS.sex == "female", 3, BIRDS.year)
    data = BIRDS.assign(one="bird", weighed=BIRDS.body_mass_g.notna(), step=step)
    with pytest.raises(ev.InputError, match=cause):
        ev.seven_steps(data, **{"column": "body_mass_g"} | options)


def test_the_command_gives_the_figures_the_picture_and_the_report(tmp_path, capsys):
    pd.DataFrame(TRIAL).to_csv(path := tmp_path / "trial.csv", index=False)
    files = ["--report", str(tmp_path / "r.html"), "--plot", str(tmp_path / "p.png")]
    options = "cured --by arm --groups new old --frequency count --prior 0.1 0.9 --delta 0.3 --json"
    assert main(["infer", str(path), *options.split(), *files]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["groups"][0] == {"name": "new", "n": 30, "mean": approx(14 / 30)}
    assert figures["settings"]["groups"] == ["new", "old"] and figures["estimate"] > 0
    model = ev.TwoProportions.elicit(0.1, 0.9, allocation=2 / 3)
    assert figures["sample_size"] == ev.sample_size(model, 0, delta=0.3).n
    report = (tmp_path / "r.html").read_text("utf-8")
    assert "(“new” minus “old”)" in report and "Fisher" in report
