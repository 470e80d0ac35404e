"""Users' tables and the bundled data sets."""

__all__: list[str] = []
