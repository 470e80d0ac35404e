"""The ``evteach`` command."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from importlib import import_module

import evteach
from evteach import naming, printing
from evteach.app import stopping
from evteach.errors import InputError

COMMANDS = {
    "serve": "serve the course (what `evteach` alone does), or a folder of your own",
    "copy": "copy the notebooks to a folder of your own",
    "new": "add a small working lesson to a folder of your own",
    "check": "try every lesson in a folder of your own, and list what is wrong",
    "link": "make a Binder link to a lesson",
    "handout": "write the course as static HTML, with instructor notes",
    "mark": "turn a folder of students' answers into a gradebook",
    "compare": "weigh two regression models on your data",
    "infer": "assess a hypothesis about one column by relative belief",
    "study": "rerun the simulation study of Taper et al.",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 2 for bad input, 130 when interrupted."""
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    for stream in sys.stdout, sys.stderr:  # a pipe's encoding may have no Greek letters
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=printing.SPELL)
    try:
        with stopping.handled_by(stopping.stop), printing.verbatim():
            args = _parser(words[0]).parse_args(words)
            with naming.using(args.flags):
                return args.run(args) or 0
    except (InputError, OSError) as error:
        print(f"evteach: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser(chosen: str) -> argparse.ArgumentParser:
    """The parser. Only the chosen command's module is loaded, so that help comes at once."""
    parser = argparse.ArgumentParser(
        prog="evteach",
        description="Measure statistical evidence, and teach it with live panels.",
        epilog="`evteach --port N --no-browser` serves the course and prints its address. "
        "`evteach COMMAND --help` lists a command's options.",
    )
    parser.add_argument("--version", action="version", version=f"evteach {evteach.__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name == chosen:
            module = import_module(f"evteach.app.commands.{name}")
            module.add_arguments(command)
            command._negative_number_matcher = re.compile(r"-\.?\d")  # or -1e-3 is taken for a flag
            command.set_defaults(run=module.run, flags=_flags(command))
    return parser


def _flags(command: argparse.ArgumentParser) -> dict[str, str]:
    """The flag for each option, by the name that the library has for it."""
    return {
        f"{action.dest}=False" if action.const is False else action.dest: action.option_strings[-1]
        for action in command._actions
        if action.option_strings
    }
