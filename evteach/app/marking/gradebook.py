"""Marks added up by student, and mistakes by how many students made them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from evteach.app.marking.answers import Answer, owner
from evteach.app.marking.key import Key, Mark
from evteach.errors import InputError
from evteach.lessons.kit import Block
from evteach.lessons.kit.homework import UNEXPLAINED, student_key

Exercise = tuple[str, int]
"""A page, and the number of an exercise on it."""

MISTAKE_COLUMNS = "students", "of", "lesson", "exercise", "question", "answer", "mistake"


@dataclass
class Student:
    """One student's marks for each exercise, from the first try to the one that counts."""

    name: str
    files: dict[str, None] = field(default_factory=dict)
    marks: dict[Exercise, list[Mark]] = field(default_factory=dict)
    checked: set[Exercise] = field(default_factory=set)
    remarks: dict[str, None] = field(default_factory=dict)

    def take(self, answer: Answer, key: Key) -> None:
        """Mark an answer, which is later than those before it."""
        self.files[answer.file] = None
        if not answer.text:
            return
        try:
            mark = key.mark(answer)
        except InputError as error:
            self.remarks[f"Not marked: {error}"] = None
            return
        tries = [*self.marks.get(exercise := (mark.page, mark.number), ()), mark]
        self.marks[exercise] = [each for each in tries if not each.remark] or tries
        if answer.checked:
            self.checked.add(exercise)
        if mark.remark:
            self.remarks[mark.remark] = None


def by_student(answers: Iterable[Answer]) -> list[list[Answer]]:
    """Each student's answers in the order that they were given, and the students in that of ids."""
    own = defaultdict(list)
    for answer in sorted(answers):
        own[student_key(owner(answer))].append(answer)
    return [own[student] for student in sorted(own)]


def marked(answers: list[Answer], key: Key) -> Student:
    """The student who gave these answers."""
    student = Student(owner(answers[0]))
    for answer in answers:
        student.take(answer, key)
    return student


def row(student: Student, sizes: Mapping[str, int]) -> Block:
    """A student's line of the gradebook, for pages that have so many exercises."""
    marks = {exercise: tries for exercise, tries in student.marks.items() if exercise[0] in sizes}
    right = {exercise: int(tries[-1].verdict.right) for exercise, tries in marks.items()}
    numbers = {page: range(1, size + 1) for page, size in sizes.items()}
    return {
        "student": student.name,
        "student as text": f"[{student.name}]",
        "right": sum(right.values()),
        "out of": sum(sizes.values()),
        "answered": len(marks),
        "right at first try": sum(tries[0].verdict.right for tries in marks.values()),
        "checked": len(student.checked & marks.keys()),
        **{page: sum(right.get((page, n), 0) for n in numbers[page]) for page in sizes},
        **{f"{page} #{n}": right.get((page, n), "") for page in sizes for n in numbers[page]},
        "files": " | ".join(student.files),
        "remarks": " ".join(student.remarks),
    }


def mistakes(students: Iterable[Student], key: Key, pages: Collection[str]) -> list[Block]:
    """Each mistake with how many students made it in any try, the commonest first."""
    makers: dict[tuple[str, int, str, str], int] = defaultdict(int)
    answered: dict[Exercise, int] = defaultdict(int)
    for student in students:
        for exercise, tries in student.marks.items():
            answered[exercise] += 1
            for made in {(m.option, m.verdict.reason) for m in tries if not m.verdict.right}:
                makers[*exercise, *made] += 1
    found: list[Block] = []
    for (page, number, option, reason), count in sorted(makers.items(), key=lambda x: (-x[1], x)):
        if page in pages:
            named = "No mistake that the lesson names." if reason == UNEXPLAINED else reason
            question = key.papers[page].asked[number - 1]
            cells = count, answered[page, number], page, number, question, option, named
            found.append(dict(zip(MISTAKE_COLUMNS, cells, strict=True)))
    return found
