"""Pictures of whole analyses."""

from evteach.plots.analysis import measures, overview  # noqa: F401  (they register their pictures)
