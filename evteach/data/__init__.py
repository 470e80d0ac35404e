"""Users' tables and the bundled data sets."""

from evteach.data.bundled import DATASETS, dataset
from evteach.data.reading import load_table, read_table
from evteach.data.table import Table

__all__ = ["DATASETS", "Table", "dataset", "load_table", "read_table"]
