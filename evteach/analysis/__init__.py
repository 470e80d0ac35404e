"""Whole analyses of a user's data, which draw on both schools."""

from evteach.analysis.base import Analysis
from evteach.analysis.measures import Measures
from evteach.analysis.models import ModelAnalysis, compare_models
from evteach.analysis.seven import SevenSteps, seven_steps

__all__ = ["Analysis", "Measures", "ModelAnalysis", "SevenSteps", "compare_models", "seven_steps"]
