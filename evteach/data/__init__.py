"""Users' tables and the bundled data sets."""

from evteach.data.bundled import DATASETS, dataset

__all__ = ["DATASETS", "dataset"]
