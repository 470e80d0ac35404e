"""``evteach compare``: the evidence between two regression models, or a ranking of more."""

import argparse

import evteach as ev
from evteach.app.commands._analysis import add_file, add_options, analyze

_OWN = ("family", "method", "n_inner", "strong", "marginal")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.epilog = (
        'Example: evteach compare engel "foodexp ~ income + income^2" "foodexp ~ income". '
        "A formula is run as code, so use only formulas that you trust."
    )
    add_file(parser)
    parser.add_argument(
        "models",
        nargs="+",
        metavar="MODEL",
        help='formulas such as "y ~ a + b". With two, positive evidence favors the first; more are '
        "ranked. A formula may hold (1 | group), lag(y), offset(log(hours)) and, on the left, "
        "cbind(successes, failures). Put a name with spaces in backticks, and the formula in "
        "single quotes.",
    )
    add = parser.add_argument_group("the models", argument_default=argparse.SUPPRESS).add_argument
    add(
        "--family",
        type=_families,
        metavar="NAME[,NAME]",
        help="normal, binomial, poisson or negative_binomial (default: binomial for a response "
        "with two values, else normal). poisson,negative_binomial gives each model its own, or "
        "sets one model against itself.",
    )

    add = parser.add_argument_group("the verdict", argument_default=argparse.SUPPRESS).add_argument
    add("--method", choices=("centered", "percentile", "calibrated"), help="default: centered")
    add("--inner", dest="n_inner", type=int, metavar="N", help="to calibrate with (default: 100)")
    add("--strong", type=float, metavar="X", help="threshold for strong evidence (default: 7)")
    add("--marginal", type=float, metavar="X", help="what a secure interval clears (default: 4)")
    add_options(parser)


def _families(text: str) -> str | list[str]:
    return [name.strip() for name in text.split(",")] if "," in text else text


def run(args: argparse.Namespace) -> None:
    """Compare the models."""
    analyze(args, ev.compare_models.steps, *args.models, own=_OWN)
