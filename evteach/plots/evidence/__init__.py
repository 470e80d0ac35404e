"""Pictures of the evidence between two models."""

from evteach.plots.evidence import comparison, diagnosis, likelihood, ranking, simulation  # noqa: F401
