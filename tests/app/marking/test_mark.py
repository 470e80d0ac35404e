"""`evteach mark`, on files as pages write them and as spreadsheets give them back."""

import csv
import io
import json
import pickle
import random
import re
import shutil
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from urllib.parse import quote

import openpyxl
import pytest

from evteach.app.cli import main
from evteach.app.commands import mark as command
from evteach.app.marking.answers import RELEASED, read
from evteach.app.marking.key import Key
from evteach.lessons.kit import BUNDLED
from evteach.lessons.kit.homework import tasks

RELEASE = Path(__file__).parent / "released"
"""What evteach 0.1.0 downloaded for each lesson, after every option had been checked in turn."""
HEADING = "format", "student", "lesson", "exercise", "question", "try", "answer", "checked", "time"
BIAS = BUNDLED.lesson("10-bias")
FIRST, SECOND, THIRD = BIAS.questions()
key_of = cache(Key)


@pytest.fixture
def mark(tmp_path, monkeypatch, capsys):
    """``mark({name: bytes})`` gives the gradebook by student, and keeps what was printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "Key", key_of)

    def run(files, *options):
        shutil.rmtree("in", ignore_errors=True)
        for name, content in files.items():
            Path("in", name).parent.mkdir(parents=True, exist_ok=True)
            Path("in", name).write_bytes(content)
        assert main(["mark", "in", "--out", "marks.csv", "--overwrite", *options]) == 0
        run.out, run.err = capsys.readouterr()
        return {row["student"]: row for row in table(Path("marks.csv"))}

    return run


def table(path):
    return [*csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))]


def figure(task, of=None):
    return task.exercise.printed((of or task.exercise.figure)(task.lesson.run(**task.state)))


def rows(student, time="2027-03-01T10:00:00.000Z", **answers):
    """Right answers to 1, 3, 4 and 5 and a wrong one to 2, unless such as ``e2="..."`` says."""
    own = tasks(BIAS, student)
    usual = FIRST.right, next(iter(SECOND.wrong)), THIRD.right, *map(figure, own)
    found = [[*HEADING]]
    for n, (exercise, text) in enumerate(zip((FIRST, SECOND, THIRD, *own), usual, strict=True), 1):
        if text := answers.get(f"e{n}", text):
            who, what = (f"[{quote(each, safe=' =+,/%')}]" for each in (student, text))
            cells = "bias", n, exercise.prompt, 1, what, "no", f"[{time}]"
            found.append(["evteach answers 1", who, *map(str, cells)])
    return found


def saved(rows, encoding="utf-8-sig", **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(rows)
    return file.getvalue().encode(encoding, "replace")


def retyped(cell):
    """What a spreadsheet takes a cell for."""
    if re.fullmatch(r"-?[\d.]+(e\d+)?%?", cell := cell.removeprefix("'"), re.IGNORECASE):
        return float(cell.rstrip("%")) / (100 if "%" in cell else 1)
    return cell


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([*map(retyped, row)])
    book.save(file := io.BytesIO())
    return file.getvalue()


def german(rows):
    def cell(value):
        return f"{value:g}".replace(".", ",") if isinstance(value, float) else value

    return saved([[cell(retyped(c)) for c in row] for row in rows], "cp1252", delimiter=";")


def shuffled(rows):
    body = [*rows[1:], [""] * len(rows[0]), []]
    return saved([rows[0], *random.Random(1).sample(body, len(body))])


RESAVED = {
    "as it was": saved,
    "xlsx": workbook,
    "semicolons, decimal commas and Windows": german,
    "tabs and UTF-16": lambda rows: saved(rows, "utf-16", delimiter="\t"),
    "all quoted, no BOM": lambda rows: saved(rows, "utf-8", quoting=csv.QUOTE_ALL),
    "UTF-8 taken for Windows": lambda rows: (
        saved(rows, "utf-8").decode("cp1252", "replace").encode()
    ),
    "rows moved and left empty": shuffled,
    "columns moved and added": lambda rows: saved([["my notes", *row[::-1]] for row in rows]),
}


def scores(row, page="10-bias"):
    return "".join(value or "-" for name, value in row.items() if name.startswith(f"{page} #"))


@pytest.mark.parametrize("way", RESAVED)
def test_a_file_that_was_saved_again_gets_the_same_marks(mark, way):
    ids = "007", "7", "1E5", "12345678901234567890", "Łukasz; Ö", "NA"
    book = mark({f"{k}.csv": RESAVED[way](rows(each)) for k, each in enumerate(ids)})
    assert {name: scores(row) for name, row in book.items()} == dict.fromkeys(ids, "10111")
    assert {(row["right"], row["out of"], row["remarks"]) for row in book.values()} == {
        ("4", "5", "")
    }
    assert book["007"]["student as text"] == "[007]" and mark.err == ""


@pytest.mark.parametrize("way", RESAVED)
def test_every_option_of_the_release_is_marked_as_the_release_marked_it(tmp_path, way):
    key, count = key_of(BUNDLED), 0
    everything = [[*row.values()] for path in sorted(RELEASE.iterdir()) for row in table(path)]
    heading = ["exercise", "question", "try", "answer", "right", "feedback"]
    unique = [[*row[:2], str(k), *row[3:]] for k, row in enumerate(everything)]
    (path := tmp_path / "old.csv").write_bytes(RESAVED[way]([heading, *unique]))
    for answer in read(path, path.name):
        number, *_, right, _ = everything[answer.attempt]
        found, count = key.mark(answer), count + 1
        assert (found.number, found.verdict.right) == (int(number), right == "yes"), answer
    assert count == len(everything) == sum(len(o) for q in RELEASED.values() for o in q.values())


@pytest.mark.parametrize("path", sorted(RELEASE.iterdir()), ids=lambda path: path.stem)
def test_a_released_option_is_matched_with_what_it_has_become(path):
    """A lesson may reword its questions and options, but not reorder them."""
    key = key_of(BUNDLED)
    for answer, row in zip(read(path, path.name), table(path), strict=True):
        found = key.mark(answer)
        paper = key.papers[found.page]
        question = paper.questions[found.number - 1]
        assert f"{paper.lesson.name}-answers" == path.stem
        then = f"{row['answer']} {row['feedback']}".split()
        likeness = {
            option: SequenceMatcher(
                None, then, f"{option} {question.feedback(option)}".split()
            ).ratio()
            for option in question.options
        }
        assert max(likeness, key=likeness.get) == found.option


def test_released_files_go_by_their_names_and_are_not_believed(mark):
    heading, *tries = csv.reader(io.StringIO((RELEASE / "bias-answers.csv").read_text("utf-8-sig")))
    right = saved([heading, *(row for row in tries if row[4] == "yes")])
    forged = saved([heading, *([*row[:4], "yes", "Right."] for row in tries if row[4] == "no")])
    blank = saved([heading, ["1", tries[0][1], "", "", "", ""]])
    other = (RELEASE / "bias-in-estimation-answers.csv").read_bytes()
    files = {"ann/bias-answers.csv": right, "ann/bias-in-estimation-answers.csv": other}
    files |= {"late/bo-bias-answers.csv": forged, "late/cy_bias-answers.csv": blank}
    book = mark(files | {"bias-answers (1).csv": right, "bias-answers.csv": forged})
    assert {name: scores(row) for name, row in book.items()} == {
        "ann": "111--",
        "bias-answers (1).csv": "111--",
        "bias-answers.csv": "000--",
        "late/bo": "000--",
        "late/cy": "-----",
    }
    assert (book["ann"]["answered"], book["ann"]["checked"]) == ("6", "6")


def test_a_neighbors_numbers_are_wrong_and_remarked_on(mark):
    copied = [[row[0], "[bo]" if k else row[1], *row[2:]] for k, row in enumerate(rows("ann"))]
    book = mark({"bo.csv": saved(copied)})
    assert scores(book["bo"]) == "10100"
    assert "exercise 4, is not the one that the course sets for this id" in book["bo"]["remarks"]


def test_an_answer_to_an_exercise_that_was_replaced_does_not_displace_a_proper_one(mark):
    stale = rows("ann", "2028-01-01T00:00:00.000Z", e4="1")[4]
    (ann,) = mark({"a.csv": saved([*rows("ann"), [*stale[:4], "Gone?", *stale[5:]]])}).values()
    assert scores(ann) == "10111"


def test_two_files_of_one_student_are_joined_and_the_later_answer_counts(mark):
    early = rows("Ann Lee", e1=next(iter(FIRST.wrong)), e5="")
    late = rows(" annlee", "2027-03-02T09:00:00.000Z", e3="", e4="3")
    (ann,) = mark({"z.csv": saved(early), "a.csv": saved(late)}).values()
    assert (scores(ann), ann["right at first try"], ann["files"]) == ("10101", "3", "z.csv | a.csv")
    assert "Ann Lee has 2 files" in mark.out


def test_each_file_that_cannot_be_read_is_reported_and_the_rest_are_marked(mark):
    good = rows("ann")
    bad = {
        "empty.csv": (b"", "empty"),
        "essay.pdf": (b"%PDF-1.4", "PDF"),
        "photo.png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "readable"),
        "cut.xlsx": (workbook(good)[:500], "damaged"),
        "numbers.csv": (b"x,y\n1,2\n3,4\n", "no column “exercise”"),
        "newer.csv": (saved(good).replace(b"answers 1", b"answers 2"), "“evteach answers 2”"),
        "no-format.csv": (saved([row[1:] for row in good]), "“format” is missing"),
        "two.csv": (saved(good + rows("bo")[1:]), "the ids “ann” and “bo”"),
    }
    hidden = {".DS_Store": b"\0", "~$ann.xlsx": b"\0"}
    book = mark({"ann.csv": saved(good)} | hidden | {name: both[0] for name, both in bad.items()})
    assert [*book] == ["ann"] and "8 files could not be read" in mark.out
    for line, name in zip(mark.err.splitlines(), sorted(bad), strict=True):
        assert line.startswith(f"evteach: {name} was not read.") and bad[name][1] in line


def test_a_worker_that_is_not_forked_gets_the_key():
    assert [*pickle.loads(pickle.dumps(key_of(BUNDLED))).papers] == BUNDLED.lessons


def test_mistakes_are_counted_by_student_and_named(mark):
    def muddled(student):
        task = tasks(BIAS, student)[0]
        return saved(
            rows(student, e2=SECOND.right, e4=figure(task, task.exercise.mistakes[0].figure))
        )

    files = {"a.csv": muddled("a"), "again.csv": muddled("a"), "b.csv": muddled("b")}
    mark(files | {"c.csv": saved(rows("c"))}, "--mistakes", "mistakes.csv")
    reason, (option, why) = BIAS.numeric()[0].mistakes[0].reason, next(iter(SECOND.wrong.items()))
    found = [[*row.values()] for row in table(Path("mistakes.csv"))]
    assert found == [
        ["2", "3", "10-bias", "4", BIAS.numeric()[0].prompt, "", reason],
        ["1", "3", "10-bias", "2", SECOND.prompt, option, why],
    ]
    assert "2 of 3 in 10-bias #4" in mark.out and reason in mark.out


def test_text_stays_text_and_odd_answers_are_only_wrong(mark):
    odd = rows("=cmd|x", e1="=1+1", e4="1e999", e5="__import__('os')")
    book = mark(
        {"@a;=b.csv": saved(odd), "none.csv": saved([HEADING, odd[1][:1] + ["[-1]"] + [""] * 7])}
    )
    assert (scores(book["'=cmd|x"]), book["'=cmd|x"]["files"]) == ("-0100", "'@a;'=b.csv")
    assert "“=1+1” is no option of 10-bias, exercise 1" in mark.err
    assert book["'-1"]["answered"] == "0"


def test_lessons_can_be_chosen(mark):
    (ann,) = mark({"a.csv": saved(rows("ann"))}, "--lessons", "9", "10").values()
    assert (ann["out of"], ann["09-vague-priors"], ann["10-bias"]) == ("10", "0", "4")
    (ann,) = mark({"a.csv": saved(rows("ann"))}, "--lessons", "9").values()
    assert (ann["right"], ann["out of"], scores(ann)) == ("0", "5", "")


def test_a_teachers_course_is_marked_despite_a_broken_lesson_and_moved_exercises(mark):
    def notebook(name, code):
        cell = {"cell_type": "code", "metadata": {}, "source": code}
        Path("mine", name).write_text(json.dumps({"cells": [cell]}))

    Path("mine").mkdir()
    notebook("01-broken.ipynb", "1 / 0\nPanel(None)")
    more = "[*LESSON.numeric(), replace(LESSON.numeric()[0], preset='No such')]"
    edited = f"LESSON.edited(questions=lambda: LESSON.questions()[:0:-1], numeric=lambda: {more})"
    imports = "from dataclasses import replace\nfrom evteach.lessons.bias import LESSON"
    notebook("02-mine.ipynb", f"{imports}\nPanel({edited})")
    (ann,) = mark({"a.csv": saved(rows("ann"))}, "--course", "mine").values()
    assert scores(ann, "02-mine") == "1011-" and "01-broken.ipynb" in mark.err
    assert ann["remarks"].startswith("Not marked")


def test_nothing_is_replaced_unasked_and_no_answers_ever(mark, capsys):
    files = {"a.csv": saved(rows("ann"))}
    mark(files)
    before = Path("marks.csv").read_bytes()
    for words, said in [
        (["in"], "exists already"),
        (["in", "--out", "in/a.csv", "--overwrite"], "holds a student's answers"),
        (["in/a.csv", "--overwrite"], "is not a folder"),
        (["in", "--overwrite", "--mistakes", "marks.csv"], "two files"),
        (["in", "--overwrite", "--lessons", "0"], "no exercises to mark"),
    ]:
        assert main(["mark", *words]) == 2 and said in capsys.readouterr().err
    assert (Path("marks.csv").read_bytes(), Path("in/a.csv").read_bytes()) == (
        before,
        files["a.csv"],
    )
    for _ in range(2):
        assert main(["mark", "in", "--out", "in/marks.csv", "--overwrite"]) == 0
    assert capsys.readouterr().err == ""
