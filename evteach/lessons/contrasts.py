"""The control by which several lessons pick one of the paper's pairs of models."""

import evteach as ev
from evteach.lessons.kit import Choice

_NAMES = {"-".join(name.lower().replace(",", "").split()): name for name in ev.CONTRASTS}

CONTRAST = Choice("Model contrast", _NAMES, group="model")
CONTRASTS = {value: ev.CONTRASTS[name] for value, name in _NAMES.items()}
"""The reference and alternative models, by the control's value."""
