"""Relative belief: inference, bias, design, checks and prediction."""

__all__: list[str] = []
