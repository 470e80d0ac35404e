"""The choice between a proportion and a normal mean, and the control for each one's prior."""

from typing import Annotated

from evteach.lessons.kit import LogSlider

MODELS = {"proportion": "Proportion", "normal": "Normal mean"}
COIN, NORMAL = {"family": ["proportion"]}, {"family": ["normal"]}

PriorWeight = Annotated[float, LogSlider("Prior weight a", 0.5, 100, group="model", when=COIN)]
PriorVariance = Annotated[
    float, LogSlider("Prior variance τ²", 0.01, 100, group="model", when=NORMAL)
]
