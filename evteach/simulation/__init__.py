"""Evidence where the truth is known: the simulations of Taper, Lele, Ponciano and Dennis."""

from evteach.simulation.case import StudyCase
from evteach.simulation.categories import (
    SIX_CATEGORIES,
    THREE_CATEGORIES,
    six_categories,
    three_categories,
)
from evteach.simulation.contrasts import CONTRASTS, PAPER_CONTRASTS, STUDY_CONTRASTS, Contrast
from evteach.simulation.convergence import Convergence, convergence
from evteach.simulation.counts import CountStudies, count_studies
from evteach.simulation.groups import GroupedStudies, grouped_studies
from evteach.simulation.process import Process
from evteach.simulation.sampling import SamplingDistribution, sampling_distribution
from evteach.simulation.study import Study, study

__all__ = [
    "CONTRASTS",
    "PAPER_CONTRASTS",
    "SIX_CATEGORIES",
    "STUDY_CONTRASTS",
    "THREE_CATEGORIES",
    "Contrast",
    "Convergence",
    "CountStudies",
    "GroupedStudies",
    "Process",
    "SamplingDistribution",
    "Study",
    "StudyCase",
    "convergence",
    "count_studies",
    "grouped_studies",
    "sampling_distribution",
    "six_categories",
    "study",
    "three_categories",
]
