"""Self-contained reports of an analysis."""

__all__: list[str] = []
