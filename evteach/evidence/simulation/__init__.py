"""Evidence where the truth is known: the simulations of Taper, Lele, Ponciano and Dennis."""

from evteach.evidence.simulation.categories import (
    SIX_CATEGORIES,
    THREE_CATEGORIES,
    six_categories,
    three_categories,
)
from evteach.evidence.simulation.contrasts import CONTRASTS, PAPER_CONTRASTS, Contrast
from evteach.evidence.simulation.process import Process
from evteach.evidence.simulation.sampling import (
    Convergence,
    SamplingDistribution,
    convergence,
    sampling_distribution,
)

__all__ = [
    "CONTRASTS",
    "PAPER_CONTRASTS",
    "SIX_CATEGORIES",
    "THREE_CATEGORIES",
    "Contrast",
    "Convergence",
    "Process",
    "SamplingDistribution",
    "convergence",
    "sampling_distribution",
    "six_categories",
    "three_categories",
]
