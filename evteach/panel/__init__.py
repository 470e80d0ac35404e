"""Turns any lesson into widgets: ``Panel(LESSON)`` and ``Exercises(LESSON)``."""

from evteach.panel import data_fields  # noqa: F401  (it registers its fields)
from evteach.panel.exercises import Exercises
from evteach.panel.panel import Panel

__all__ = ["Exercises", "Panel"]
