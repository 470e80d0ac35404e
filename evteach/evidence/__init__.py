"""Evidence between two models, and how far to trust it."""

__all__: list[str] = []
