"""``evteach study``: rerun the paper's simulation, and write its table and figures."""

import argparse
import inspect
import sys
from dataclasses import fields
from pathlib import Path

import evteach as ev
from evteach.app import output
from evteach.evidence.settings import METHODS
from evteach.simulation.process import ERRORS
from evteach.steps import finish

_OPTIONS = {
    "--datasets": ("n_datasets", "data sets to bootstrap at each size"),
    "--truth": ("n_truth", "data sets for the true values at each size"),
    "--resamples": ("n_resamples", "resamples for the centered and percentile intervals"),
    "--outer": ("n_outer", "outer resamples for the calibrated interval"),
    "--inner": ("n_inner", "inner resamples of each outer one"),
    "--level": ("confidence_level", "confidence level"),
    "--strong": ("strong", "threshold for strong evidence"),
    "--marginal": ("marginal", "threshold that a secure interval must clear"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options, whose defaults are those of `study` and `Process`."""
    default = {name: p.default for name, p in inspect.signature(ev.study).parameters.items()}
    add = parser.add_argument
    add("folder", metavar="DIR", type=Path, nargs="?", default="study", help="default: study")
    add("--overwrite", action="store_true", help="replace an earlier study's files")
    add("--seed", dest="rng", type=int, default=1, metavar="N", help="default: 1")
    add("--workers", type=int, default=-1, metavar="N", help="processes (default: one a core)")

    add = parser.add_argument_group("the study (by default, the paper's)").add_argument
    add("--sizes", type=int, nargs="+", metavar="N", default=default["sizes"], help="sample sizes")
    add(
        "--contrasts",
        nargs="+",
        metavar="CONTRAST",
        default=default["contrasts"],
        help=f"pairs of codes such as ___X__:__W___, or any of: {'; '.join(ev.STUDY_CONTRASTS)}",
    )
    add("--methods", nargs="+", choices=METHODS, default=METHODS, help="default: all")
    for flag, (name, purpose) in _OPTIONS.items():
        usual, text = default[name], f"{purpose} (default: %(default)s)"
        add(flag, dest=name, type=type(usual), default=usual, metavar="N", help=text)

    add = parser.add_argument_group("the process (by default, the paper's Table 1)").add_argument
    for field in fields(ev.Process):
        if isinstance(field.default, float):
            what = f"slope of {field.name.upper()}" if len(field.name) == 1 else field.name
            what = "standard deviation of the factor's effects" if field.name == "f" else what
            text = f"{what} (default: %(default)s)"
            add(f"--{field.name}", type=float, default=field.default, metavar="N", help=text)
    add("--errors", choices=ERRORS, default="normal", help="heavy is t(5); unequal grows with Y²")
    add("--uniform-y", action="store_true", help="draw Y uniformly from -4 to 4")


def run(args: argparse.Namespace) -> None:
    """Run the study and write its files, unless that would replace one unasked."""
    from evteach.lessons.kit.sheet import to_csv
    from evteach.plots.layout import image
    from evteach.plots.simulation.study import VIEWS, overview

    table, summary = args.folder / "study.csv", args.folder / "study.txt"
    figures = {args.folder / f"{view}.png": view for view in VIEWS}
    output.check([table, summary, *figures], overwrite=args.overwrite)

    process = ev.Process(**{field.name: getattr(args, field.name) for field in fields(ev.Process)})
    options = {name: getattr(args, name) for name, _ in _OPTIONS.values()}
    options |= {"sizes": list(args.sizes), "methods": list(args.methods), "rng": args.rng}
    options["contrasts"] = [tuple(c.split(":")) if ":" in c else c for c in args.contrasts]
    steps = ev.study.steps(process, workers=args.workers, **options)
    result = finish(steps, bar_after=0 if sys.stderr.isatty() else None)
    output.say(result)

    call = ", ".join([repr(process), *(f"{name}={value!r}" for name, value in options.items())])
    text = f"{process}\n{result}\n\nMade by evteach {ev.__version__}:\nstudy({call})\n"
    files = {
        table: to_csv([{name: result.table[name] for name in result.table.columns}]).encode(),
        summary: text.encode(),
    }
    files |= {path: image(overview(result, view), "png") for path, view in figures.items()}
    output.write(files, overwrite=args.overwrite)
    output.say(f"The table and figures are in {args.folder}")
