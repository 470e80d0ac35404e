"""Whole analyses of a user's data, which draw on both schools."""

__all__: list[str] = []
