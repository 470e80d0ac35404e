"""``evteach copy DIR``: give a student notebooks of their own."""

import argparse
import os
import shlex
from pathlib import Path

from evteach import words
from evteach.app import output
from evteach.lessons.kit import BUNDLED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("folder", metavar="DIR", type=Path, help="files already there are kept")


def run(args: argparse.Namespace) -> None:
    """Copy each notebook and thumbnail that the folder lacks."""
    notebooks = [BUNDLED.notebook(page) for page in BUNDLED.pages]
    sources = [*notebooks, *BUNDLED.folder.glob("thumbnails/*.png")]
    copies = {path: args.folder / path.relative_to(BUNDLED.folder) for path in sources}
    files = {copy: path.read_bytes() for path, copy in copies.items() if not os.path.lexists(copy)}
    output.write(files, overwrite=False)
    copied = sum(copies[path] in files for path in notebooks)
    output.say(f"Copied {words.counted(copied, 'notebook')} to {args.folder}.")
    if kept := len(notebooks) - copied:
        output.say(f"Left alone {words.counted(kept, 'notebook')} that you already had.")
    output.say(f"`evteach serve {shlex.quote(str(args.folder))}` serves them.")
    output.say(f"Open {BUNDLED.start}.ipynb in JupyterLab, from the environment that has evteach.")
