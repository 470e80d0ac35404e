"""Every command from a cold start, in a new process each time."""

import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import evteach as ev
from benchmarks.harness import Row, milliseconds
from evteach.app.marking.answers import FORMAT
from evteach.lessons.kit import BUNDLED
from evteach.lessons.kit.homework import tasks
from evteach.lessons.kit.sheet import to_csv
from tools.drive import launcher

COMMANDS = (
    "copy course",
    "link owner/repo 10 n=54",
    "new course 'coins {turn}'",
    "check course coins-0",
    "check course bias",
    "mark answers --overwrite",
    "compare engel 'foodexp ~ income + income^2' 'foodexp ~ income'",
    "compare engel 'foodexp ~ income + income^2' 'foodexp ~ income' --report r.html --overwrite",
    "compare 100000-rows.csv 'R ~ W + X + Y + Q' 'R ~ X + Y + Q'",
    "compare creek 'salamanders ~ section' 'salamanders ~ 1' --family negative_binomial",
    "compare maples 'stem_length ~ watershed + (1 | transect)' 'stem_length ~ (1 | transect)'",
    "infer anes96 vote",
    "infer penguins body_mass_g --by sex",
    "infer nile volume",
    "infer 100000-rows.csv R",
    "study results --overwrite",
    "handout handout --overwrite",
)


def write_answers(folder: Path, students: int = 30) -> None:
    """A class's files, with an answer to both numeric exercises of each of the first 5 lessons."""
    folder.mkdir()
    lessons = [*map(BUNDLED.lesson, BUNDLED.lessons[:5])]
    for student in (f"s{seat}" for seat in range(students)):
        common = {"format": FORMAT, "student": student, "try": 1, "checked": "no", "time": "[0]"}
        rows = (
            common | {"lesson": each.name, "exercise": 1, "question": task.prompt, "answer": "[1]"}
            for each in lessons
            for task in tasks(each, student)
        )
        Path(folder, f"{student}.csv").write_text(to_csv(rows), "utf-8")


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        ev.Process().sample(100_000, rng=1).to_csv(Path(folder, "100000-rows.csv"), index=False)

        write_answers(Path(folder, "answers"))

        def seconds(*words: str) -> float:
            turns = count()

            def job() -> None:
                turn = next(turns)
                command = [sys.executable, *(word.format(turn=turn) for word in words)]
                subprocess.run(command, cwd=folder, check=True, capture_output=True)

            return milliseconds(job, repeats=3, seconds=4) / 1000

        yield Row("import evteach", seconds("-c", "import evteach"), "s", at_most=0.5)
        yield Row("  and use a first name", seconds("-c", "import evteach; evteach.infer"), "s")
        yield Row("evteach --help", seconds("-m", "evteach", "--help"), "s", at_most=0.5)
        for command in COMMANDS:
            yield Row(f"evteach {command}", seconds("-m", "evteach", *shlex.split(command)), "s")

    start = time.perf_counter()
    with launcher() as server:
        took = time.perf_counter() - start
        yield Row("evteach, until it prints its address", took, "s", at_most=1.7)
        server.wait_until_quiet()
        yield Row(
            "evteach, until every opening view and first click is ready",
            time.perf_counter() - start - 1.5,
            "s",
        )
