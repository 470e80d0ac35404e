"""What ``compare`` and ``infer`` share: reading the file, and giving out the result."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from evteach.app import output, stopping
from evteach.errors import InputError
from evteach.steps import Steps, finish

_PICTURES = ("png", "svg", "pdf")
_SHARED = ("frequency", "independent", "n_resamples", "confidence_level", "seed")
_READING = ("sheet", "decimal", "encoding", "labels", "numbers", "missing")


def add_file(parser: argparse.ArgumentParser) -> None:
    """Declare the first argument."""
    purpose = "a CSV, TSV or xlsx file, - for standard input, or a bundled data set such as engel"
    parser.add_argument("file", metavar="FILE", help=purpose)


def add_options(parser: argparse.ArgumentParser) -> None:
    """Declare the options for the rows, resampling, reading and output."""
    rows = parser.add_argument_group("the rows")
    purpose = "vouch for the models: do not look for groups, a series or scattered counts"
    rows.add_argument("--independent", action="store_true", help=purpose)
    add = rows.add_mutually_exclusive_group().add_argument
    add("--frequency", metavar="COLUMN", help="the column that says how many each row stands for")
    purpose = "each row is one individual, though the table looks like one of frequencies"
    add("--no-frequency", dest="frequency", action="store_const", const=False, help=purpose)

    add = parser.add_argument_group("resampling", argument_default=argparse.SUPPRESS).add_argument
    add("--resamples", dest="n_resamples", type=int, metavar="N", help="default: 2000")
    add("--level", dest="confidence_level", type=float, metavar="P", help="default: 0.9")
    add("--seed", type=int, metavar="N", help="default: 1")

    add = parser.add_argument_group("reading the file (seldom needed)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook (default: the first with a table)")
    add("--decimal", choices=".,", metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="if not UTF-8, UTF-16 or Windows-1252, such as cp1251")
    listed: dict[str, Any] = {"action": "append", "default": []}
    add("--labels", **listed, metavar="COLUMN", help="a column to keep as typed; may be repeated")
    add("--numbers", **listed, metavar="COLUMN", help="a column that holds numbers, not codes")
    add("--missing", **listed, metavar="TEXT", help="a further code for missing, such as -999")

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print the figures as JSON, in place of the reading")
    add("--plot", type=Path, metavar="FILE", help="save the picture as .png, .svg or .pdf")
    add("--report", type=Path, metavar="FILE", help="save a self-contained HTML report")
    add("--overwrite", action="store_true", help="replace those files if they exist")


def analyze(
    args: argparse.Namespace, steps: Callable[..., Steps[Any]], *about: str, own: Sequence[str]
) -> None:
    """Check the files to be written, read the table, analyze it, and give out the result.

    `steps` takes the table, the models or the column that it is `about`, and its `own` options.
    """
    kind = args.plot and args.plot.suffix[1:].lower()
    if args.plot and kind not in _PICTURES:
        raise InputError(f"--plot must end in .png, .svg or .pdf; got {args.plot}.")
    _check_targets([path for path in (args.plot, args.report) if path], args)

    from evteach.data import load_table

    source = sys.stdin.buffer if args.file == "-" else args.file
    # Compiled code can read a large workbook for many seconds, in which no handler of ours runs.
    with stopping.handled_by(signal.SIG_DFL):
        table = load_table(source, **{name: getattr(args, name) for name in _READING})
    options = {name: getattr(args, name) for name in (*own, *_SHARED) if name in args}
    analysis = finish(
        steps(table, *about, **options), bar_after=0.5 if sys.stderr.isatty() else None
    )
    if args.json:
        output.say(json.dumps(analysis.to_dict(), indent=2, allow_nan=False))
    else:
        made = analysis.settings()
        output.say(f"{analysis}\n\nSeed {made['seed']}, evteach {made['version']}.")
    files = {}
    if args.plot:
        from evteach.plots.analysis.overview import overview
        from evteach.plots.layout import image

        files[args.plot] = image(overview(analysis), kind)
    if args.report:
        from evteach.report import html_report

        files[args.report] = html_report(analysis).encode(errors="replace")
    output.write(files, overwrite=args.overwrite)
    for path in files:
        print(f"Wrote {path}", file=sys.stderr)


def _check_targets(targets: list[Path], args: argparse.Namespace) -> None:
    paths = [os.path.realpath(path) for path in (args.file, *targets)]
    if len({*paths}) < len(paths):
        raise InputError("The data, --plot and --report must be different files.")
    output.check(targets, overwrite=args.overwrite)
    for path in targets:
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
