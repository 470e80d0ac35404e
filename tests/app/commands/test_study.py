import pandas as pd
import pytest
from PIL import Image

import evteach as ev
from evteach.app.cli import main

QUICK = [
    "--sizes",
    "20",
    "50",
    "--datasets",
    "4",
    "--truth",
    "100",
    "--outer",
    "20",
    "--workers",
    "1",
]


def test_it_writes_the_table_the_figures_and_the_call_that_remakes_them(tmp_path, capsys):
    options = ["--contrasts", "Curvature", "___X__:__W___", "--correlation", "0.7", "--seed", "5"]
    assert main(["study", str(tmp_path / "new"), *QUICK, *options]) == 0
    assert "A study of 2 contrasts at n = 20 and 50" in capsys.readouterr().out
    call = (tmp_path / "new/study.txt").read_text(encoding="utf-8").splitlines()[-1]
    again = eval(call, {"study": ev.study, "Process": ev.Process})
    assert again.plan.process == ev.Process(correlation=0.7)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "new/study.csv"), again.table)
    figures = [Image.open(path).convert("L") for path in (tmp_path / "new").glob("*.png")]
    assert len(figures) == 6 and all(figure.getextrema()[0] < 50 for figure in figures)


def test_it_overwrites_only_when_asked(tmp_path, capsys):
    (tmp_path / "six.png").write_text("mine")
    command = [
        "study",
        str(tmp_path),
        *QUICK,
        "--contrasts",
        "Curvature",
        "--methods",
        "percentile",
    ]
    assert main(command) == 2
    assert "six.png exists already. Add --overwrite" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert main([*command, "--overwrite"]) == 0
    assert (tmp_path / "six.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("bad", [["--sizes", "0"], ["--contrasts", "a:b"], ["--sigma", "-1"]])
def test_bad_options_leave_nothing_behind(tmp_path, capsys, bad):
    assert main(["study", str(tmp_path / "new"), *bad]) == 2
    assert " must " in capsys.readouterr().err and not (tmp_path / "new").exists()


def test_a_refusal_names_the_option_as_it_was_typed(tmp_path, capsys):
    assert main(["study", str(tmp_path), "--level", "90"]) == 2
    assert "--level must be below 1; got 90" in capsys.readouterr().err
