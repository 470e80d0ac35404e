"""A finite model whose values and outcomes have names."""

import itertools

import numpy as np
from matplotlib.figure import Figure
from pytest import approx

import evteach as ev

PRIOR, TABLE = (
    np.array([0.7, 0.2, 0.1]),
    np.array([[0.8, 0.2, 0], [0.3, 0.6, 0.1], [0.1, 0.4, 0.5]]),
)
VALUES, OUTCOMES = ["well", "cold", "flu"], ["fine", "cough", "fever"]
MODEL = ev.FiniteModel(PRIOR, TABLE, values=VALUES, outcomes=OUTCOMES)


def test_inference_speaks_in_names():
    belief = ev.infer(MODEL, ["cough"])
    ratios = TABLE[:, 1] / (PRIOR @ TABLE[:, 1])
    assert belief.ratio(VALUES) == approx(ratios)
    assert (belief.estimate, belief.most_probable) == ("cold", "well")
    assert [name in belief.plausible for name in VALUES] == list(ratios > 1)
    assert (str(belief.plausible), str(belief.implausible)) == ("“cold” and “flu”", "“well”")
    assert "evidence against “well”" in str(belief.assess("well"))
    ill = belief.event("cold", "flu")
    assert (ill.name, ill.posterior) == ("“cold” or “flu”", approx(PRIOR[1:] @ ratios[1:]))


def test_biases_agree_with_listing_every_sequence():
    sequences = np.array(list(itertools.product(range(3), repeat=5)))
    likelihoods = TABLE[:, sequences].prod(axis=-1)
    favored = likelihoods[1] > PRIOR @ likelihoods
    bias = ev.hypothesis_bias(MODEL, "cold", n=5)
    assert bias.against == approx(likelihoods[1] @ ~favored)
    assert bias.in_favor == approx(likelihoods[2] @ favored) and bias.worst_truth == "flu"
    assert bias.in_favor > likelihoods[0] @ favored
    assert "If “cold” is true" in str(bias) and "If it is false" in str(bias)


def test_names_change_no_design():
    numbered = ev.FiniteModel(PRIOR, TABLE)
    assert ev.sample_size(MODEL, "flu").n == ev.sample_size(numbered, 2, delta=1).n
    named, plain = ev.estimation_bias(MODEL, n=4), ev.estimation_bias(numbered, n=4, delta=1)
    assert named.facts() == plain.facts() and named.worst_value == VALUES[int(plain.worst_value)]


def test_pictures_and_wider_priors_keep_the_names():
    belief = ev.infer(MODEL.widened(2), ["fever"])
    biases = ev.hypothesis_bias(MODEL, "flu", n=3), ev.estimation_bias(MODEL, n=3)
    for result in (belief, belief.assess("flu"), *biases):
        ax = result.plot(Figure().subplots())
        assert [label.get_text() for label in ax.get_xticklabels()] == VALUES
