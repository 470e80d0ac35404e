import csv
import io

import numpy as np

from evteach.lessons.kit.sheet import to_csv


def rows(*blocks):
    return list(csv.reader(io.StringIO(to_csv(blocks))))


def test_blocks_stack_and_numbers_keep_their_digits():
    first, second = {"n": 5, "x": np.array([0.1, -1 / 3])}, {"n": [6], "y": ['a,"b"']}
    assert rows(first, second) == [
        ["n", "x", "y"],
        ["5", "0.1", ""],
        ["5", repr(-1 / 3), ""],
        ["6", "", 'a,"b"'],
    ]


def test_text_is_never_a_formula():
    names = ["=1+1", "+a", "-b", "@c", "\t=d"]
    assert rows({"=SUM(A1)": names}) == [[f"'{text}"] for text in ["=SUM(A1)", *names]]
