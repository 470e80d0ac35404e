"""Importing this module loads all that kernels have in common, ready to be forked."""

import gc
from importlib import import_module

from evteach import lessons

for name in ("ipykernel.kernelapp", "ipykernel.debugger", "evteach.panel", "PIL.WebPImagePlugin"):
    import_module(name)
for name in lessons.COURSE:
    lessons.load(name)

# The collector would otherwise write to these objects, and each kernel would get its own copy.
gc.freeze()
