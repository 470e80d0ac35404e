"""Pictures of relative belief."""

from evteach.plots.belief import bias, checks, examples, inference  # noqa: F401
