"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that evteach cannot use. The message names the argument, the rule and the value."""
