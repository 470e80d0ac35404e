"""Likelihood ratios between two simple hypotheses, and how often they mislead (Royall)."""

from evteach.evidence.likelihood.bernoulli import BernoulliPair
from evteach.evidence.likelihood.normal import NormalPair
from evteach.evidence.likelihood.peeking import Peeking, peeking
from evteach.evidence.likelihood.probabilities import (
    EvidenceProbabilities,
    NeymanPearson,
    evidence_probabilities,
    misleading_bump,
    neyman_pearson,
)
from evteach.evidence.likelihood.ratio import LikelihoodRatio, likelihood_ratio

__all__ = [
    "BernoulliPair",
    "EvidenceProbabilities",
    "LikelihoodRatio",
    "NeymanPearson",
    "NormalPair",
    "Peeking",
    "evidence_probabilities",
    "likelihood_ratio",
    "misleading_bump",
    "neyman_pearson",
    "peeking",
]
