"""``evteach copy DIR``: give a student notebooks of their own."""

import argparse
import shutil
from pathlib import Path

from evteach import lessons, words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("folder", metavar="DIR", type=Path, help="files already there are kept")


def run(args: argparse.Namespace) -> None:
    """Copy each notebook and thumbnail that the folder lacks."""
    notebooks = [f"{page}.ipynb" for page in lessons.PAGES]
    thumbnails = [f"thumbnails/{page}.png" for page in lessons.COURSE]
    (args.folder / "thumbnails").mkdir(parents=True, exist_ok=True)
    missing = [n for n in notebooks + thumbnails if not (args.folder / n).exists()]
    for name in missing:
        shutil.copyfile(lessons.NOTEBOOKS / name, args.folder / name)
    copied = len(set(missing) & set(notebooks))
    print(f"Copied {words.counted(copied, 'notebook')} to {args.folder}.")
    if kept := len(notebooks) - copied:
        print(f"Left alone {words.counted(kept, 'notebook')} that you already had.")
    print(f"Open {lessons.START}.ipynb in JupyterLab, from the environment that has evteach.")
