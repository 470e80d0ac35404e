"""Relative belief: inference, bias, design, checks and prediction."""

from evteach.belief.bias import HypothesisBias, bias_against, bias_in_favor, hypothesis_bias
from evteach.belief.conjugate import Conjugate
from evteach.belief.design import SampleSize, sample_size
from evteach.belief.estimation import EstimationBias, estimation_bias
from evteach.belief.events import EventEvidence
from evteach.belief.hypothesis import Assessment
from evteach.belief.inference import Inference, infer
from evteach.belief.model import BeliefModel, Summary
from evteach.belief.models.normal_mean import NormalMean
from evteach.belief.regions import Region

__all__ = [
    "Assessment",
    "BeliefModel",
    "Conjugate",
    "EstimationBias",
    "EventEvidence",
    "HypothesisBias",
    "Inference",
    "NormalMean",
    "Region",
    "SampleSize",
    "Summary",
    "bias_against",
    "bias_in_favor",
    "estimation_bias",
    "hypothesis_bias",
    "infer",
    "sample_size",
]
