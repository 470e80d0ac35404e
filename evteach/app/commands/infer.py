"""``evteach infer``: Evans's seven steps on one column, or on two groups."""

import argparse

import evteach as ev
from evteach.app.commands._analysis import add_file, add_options, analyze

_OWN = ("by", "groups", "model", "success", "prior", "sigma", "hypothesis", "delta")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.epilog = (
        "Example: evteach infer anes96 vote --prior 0.3 0.6 --hypothesis 0.5 --delta 0.03"
    )
    add_file(parser)
    parser.add_argument("column", metavar="COLUMN", help="the name of the column")
    add = parser.add_argument_group(
        "two independent groups",
        "For paired data, leave these out and give a column of the differences.",
    ).add_argument
    add("--by", metavar="COLUMN", help="the column that names the groups")
    add(
        "--groups",
        nargs=2,
        metavar=("FIRST", "SECOND"),
        help="the difference is FIRST minus SECOND (default: the later in the alphabet first)",
    )
    add = parser.add_argument_group(
        "what you state before seeing the data",
        "A prior, σ or δ that you leave out gets a stand-in, and a caution.",
    ).add_argument
    add(
        "--model",
        choices=("normal", "proportion", "rate"),
        help="default: proportion for labels or 0 and 1, and otherwise normal",
    )
    add(
        "--success",
        metavar="VALUE",
        help="the value to count (default: 1, yes, true, or the later of two in the alphabet)",
    )
    add(
        "--prior",
        type=float,
        nargs=2,
        metavar=("LOW", "HIGH"),
        help="a range that you are 99%% sure holds the mean, proportion or rate; with --by, the "
        "difference in means, or each of the two proportions",
    )
    add(
        "--sigma",
        type=float,
        nargs="+",
        metavar="SD",
        help="for normal data, such a range for the standard deviation, or its known value",
    )
    add(
        "--hypothesis",
        type=float,
        metavar="X",
        help="the value to assess (default: 0 with --by, and otherwise only estimate)",
    )
    add(
        "--delta",
        type=float,
        metavar="X",
        help="the smallest difference that matters; values this near the hypothesis count as it",
    )
    add_options(parser)


def run(args: argparse.Namespace) -> None:
    """Take the seven steps."""
    analyze(args, ev.seven_steps.steps, args.column, own=_OWN)
