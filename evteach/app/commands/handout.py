"""``evteach handout DIR``: the course as static pages, for when the network fails."""

import argparse
from pathlib import Path

from evteach.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("folder", metavar="DIR", type=Path, help="where to write the pages")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier handout")


def run(args: argparse.Namespace) -> None:
    """Write the pages, unless that would replace a file unasked."""
    from tqdm import tqdm

    from evteach.app import handout

    taken = [name for name in handout.FILES if (args.folder / name).exists()]
    if taken and not args.overwrite:
        raise InputError(f"{args.folder / taken[0]} exists already. Add --overwrite to replace it.")
    (args.folder / "notes").mkdir(parents=True, exist_ok=True)
    pages = tqdm(handout.pages(), total=len(handout.FILES), leave=False, disable=None, unit="page")
    for name, html in pages:
        (args.folder / name).write_text(html, encoding="utf-8")
    print(f"The course is at {args.folder / 'index.html'}")
    print(f"The instructor's notes are at {args.folder / 'notes' / 'index.html'}")
