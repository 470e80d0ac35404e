"""``evteach mark ANSWERS_DIR --out marks.csv``: a gradebook, and the common mistakes."""

import argparse
import sys
from functools import partial
from pathlib import Path

from tqdm import tqdm

from evteach import words
from evteach.app import output
from evteach.app.commands._course import course_option
from evteach.app.marking import answers, gradebook
from evteach.app.marking.key import Key
from evteach.data.cells import quoted, tidy
from evteach.errors import InputError
from evteach.lessons.kit import Block
from evteach.lessons.kit.sheet import csv_cells, to_csv
from evteach.workers import spread

MOST_PRINTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add("folder", metavar="ANSWERS_DIR", type=Path, help="the files that students handed in")
    add("--out", type=Path, default=Path("marks.csv"), help="the gradebook (default %(default)s)")
    add("--mistakes", metavar="FILE", type=Path, help="write every mistake here, as CSV")
    add("--lessons", nargs="+", metavar="N", help="those that count (default: any with an answer)")
    add("--overwrite", action="store_true", help="replace an earlier gradebook")
    course_option(parser)


def run(args: argparse.Namespace) -> None:
    """Mark every file that can be read, and report each one that cannot."""
    targets = [path for path in (args.out, args.mistakes) if path]
    if len({path.resolve() for path in targets}) < len(targets):
        raise InputError("--out and --mistakes must be two files.")
    output.check(targets, overwrite=args.overwrite)
    chosen = [*map(args.course.find, args.lessons or ())]
    given, unread = _read(args.folder, targets)
    key = Key(args.course)
    _report(*key.problems)
    for page in (page for page in chosen if page not in key.papers):
        raise InputError(f"{page} has no exercises to mark.")
    marking = spread(partial(gradebook.marked, key=key), given, -1)
    students = [*tqdm(marking, total=len(given), leave=False, disable=None, unit="student")]
    pages = chosen or {page for student in students for page, _ in student.marks}
    sizes = {page: len(paper.asked) for page, paper in key.papers.items() if page in pages}
    mistakes = gradebook.mistakes(students, key, sizes)

    texts = {args.out: to_csv(gradebook.row(student, sizes) for student in students)}
    if args.mistakes:
        rows = gradebook.MISTAKE_COLUMNS, *(each.values() for each in mistakes)
        texts[args.mistakes] = "".join(f"{csv_cells(row)}\r\n" for row in rows)
    contents = {path: text.encode("utf-8-sig", "replace") for path, text in texts.items()}
    output.write(contents, overwrite=args.overwrite)

    for student in students:
        _report(*(f"{student.name}: {remark}" for remark in student.remarks))
    output.say(
        f"Marked {words.counted(len(students), 'student')} on "
        f"{words.counted(sum(sizes.values()), 'exercise')}. The gradebook is {args.out}.",
        *([f"{words.counted(unread, 'file')} could not be read."] if unread else []),
        *(
            f"{student.name} has {len(student.files)} files. The later of two answers counts."
            for student in students
            if len(student.files) > 1
        ),
        *_summary(mistakes),
    )


def _read(folder: Path, targets: list[Path]) -> tuple[list[list[answers.Answer]], int]:
    """Each student's answers, and how many files could not be read."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Put the students' files in one.")
    given, unread = [], 0
    for path in answers.files_in(folder):
        name = tidy(path.relative_to(folder).as_posix())
        ours = path.resolve() in map(Path.resolve, targets)  # from an earlier marking
        try:
            given += answers.read(path, name)
        except InputError as error:
            if not ours:
                unread += 1
                _report(f"{name} was not read. {error}")
        else:
            if ours:
                raise InputError(f"{path} holds a student's answers, so it is not replaced.")
    if not given:
        raise InputError(f"{folder} has no file of answers that can be read.")
    return gradebook.by_student(given), unread


def _summary(mistakes: list[Block]) -> list[str]:
    lines = ["", "Common mistakes:" if mistakes else "Nobody made a mistake."]
    for each in mistakes[:MOST_PRINTED]:
        picked = f"{quoted(each['answer'])}: " if each["answer"] else ""
        lines += [
            f"{each['students']} of {each['of']} in {each['lesson']} #{each['exercise']}. "
            f"{each['question']}",
            f"    {picked}{each['mistake']}",
        ]
    if mistakes[MOST_PRINTED:]:
        lines.append(f"There are {len(mistakes)} in all, which --mistakes FILE lists.")
    return lines


def _report(*problems: str) -> None:
    for problem in problems:
        print(f"evteach: {problem}", file=sys.stderr)
