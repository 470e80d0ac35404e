"""Lesson 18. The figures in its prose are in figures.toml."""

import numpy as np
from pytest import approx
from scipy import stats

import evteach as ev
from evteach.lessons.two_groups import LESSON

BIRDS = ev.dataset("penguins").query("species != 'Gentoo'").dropna(subset="body_mass_g")
REAL = [BIRDS.body_mass_g[BIRDS.species == name] for name in ("Chinstrap", "Adelie")]


def preset(name, **changes):
    return LESSON.run(**LESSON.presets[name] | changes)


def test_the_trial_is_evidence_against_what_a_test_would_keep():
    view = LESSON.run()
    assert view.test[1] == approx(stats.fisher_exact([[14, 6], [7, 13]]).pvalue)
    assert (round(view.test[1], 3), round(view.found.ratio, 2)) == (0.056, 0.25)
    assert round(view.found.strength, 3) == 0.017
    assert np.round(view.found.plausible, 2).tolist() == [[0.11, 0.59]]


def test_the_real_penguins_are_evidence_in_favor_of_no_difference():
    view = preset("Penguins")
    assert np.concatenate(view.groups) == approx(np.concatenate([*map(np.sort, REAL)]))
    assert view.found.ratio == approx(6.637716, abs=1e-6)
    assert np.round(view.found.plausible).tolist() == [[-96, 161]]
    assert view.test[1] == approx(stats.ttest_ind(*REAL).pvalue) == approx(0.61, abs=0.005)
    assert "Chinstrap minus Adelie, is 32.4 g" in LESSON.explain(view)
    assert "These are the real birds." in LESSON.notes(view)[0]
    assert "made up" in LESSON.notes(preset("Penguins", extra=10))[-1]
    assert round(stats.gamma(view.model.shape).median() ** -0.5 * view.model.rate**0.5, -1) == 490


def test_a_vague_prior_flatters_no_difference():
    usual, vague = (preset("Penguins", prior_variance=v).found.ratio for v in (1, 100))
    assert round(vague / usual) == 10
    for variance, bias in (1, "37%"), (100, "67%"):
        view = preset("Penguins", prior_variance=variance, grams=150)
        assert f"{bias} in favor" in LESSON.notes(view)[0]


def test_no_cures_favor_no_difference_and_conflict_with_a_firmer_prior():
    view = preset("No one cured")
    assert view.found.ratio == approx(21**2 / 41) and round(view.found.ratio) == 11
    assert np.round(view.found.plausible, 2).tolist() == [[-0.11, 0.11]]
    assert "conflict" not in LESSON.notes(view)[0]
    assert "conflict" in LESSON.notes(preset("No one cured", prior_weight=2))[-1]


def test_what_the_means_hide():
    means = BIRDS.groupby(["species", "sex"], observed=True).body_mass_g.mean()
    assert (means["Chinstrap"] - means["Adelie"]).round().to_dict() == {"female": 158, "male": -105}
    assert ev.check_model(preset("Penguins").model, REAL).probabilities["order"] < 0.001
    sexes = BIRDS.sex.dropna().to_numpy()
    assert round(np.mean(sexes[1:] != sexes[:-1]), 2) == 0.88 and np.mean(sexes == "male") == 0.5


def test_a_ratio_that_is_all_but_1_has_a_direction_and_one_plausible_span():
    view = LESSON.run(n=2000, treated=1, control=1, prior_weight=100, delta=0.3, allocation=10)
    said = LESSON.explain(view)
    assert "evidence in favor of a difference within 0.3 of 0: the ratio is just over 1" in said
    assert len([*view.found.plausible]) == 1
