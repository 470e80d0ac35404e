import io
import json

import pytest

import evteach as ev
from evteach.app.cli import main

MODELS = ["foodexp ~ income + income^2", "foodexp ~ income"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ev.dataset("engel").to_csv("data.csv", index=False, sep=";", decimal=",")
    return tmp_path


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_compare_reads_plainly_and_reports_its_seed(capsys):
    assert main(["compare", "data.csv", *MODELS]) == 0
    out = capsys.readouterr().out
    assert all(text in out for text in ("ΔSIC is 51.9", "Row 139", "Seed 1"))


def test_compare_gives_what_python_gives(capsys):
    options = ["--method", "calibrated", "--resamples", "50", "--inner", "20", "--level", "0.8"]
    main(["compare", "engel", *MODELS, *options, "--strong", "60", "--seed", "3", "--json"])
    expected = ev.compare_models(
        "engel",
        *MODELS,
        method="calibrated",
        n_resamples=50,
        n_inner=20,
        confidence_level=0.8,
        strong=60,
        seed=3,
    )
    assert strict(capsys.readouterr().out) == expected.to_dict()


def test_infer_gives_what_python_gives(capsys):
    options = ["--prior", "-6e2", "1200", "--sigma", "170", "--hypothesis", "880", "--delta", "50"]
    main(["infer", "nile", "volume", *options, "--independent", "--json"])
    expected = ev.seven_steps(
        "nile", "volume", prior=(-600, 1200), sigma=170, hypothesis=880, delta=50, independent=True
    )
    assert strict(capsys.readouterr().out) == expected.to_dict()


@pytest.mark.parametrize(
    "command", [["infer", "t.csv", "score"], ["compare", "t.csv", "score ~ g", "score ~ 1"]]
)
def test_a_frequency_table_is_counted_or_refused(command, folder, capsys):
    (folder / "t.csv").write_text("g,score,count\na,1,9\na,2,5\na,3,2\nb,1,1\nb,2,6\nb,3,8\n")
    assert main(command) == 2
    assert "frequency table" in capsys.readouterr().err
    for option, n in (["--frequency", "count"], 31), (["--no-frequency"], 6):
        assert main([*command, *option, "--json"]) == 0
        assert strict(capsys.readouterr().out)["n"] == n


def test_the_interval_is_centered_unless_another_is_asked_for(capsys):
    for option in [], ["--method", "centered"]:
        main(["compare", "engel", *MODELS, *option])
        assert "90% centered interval" in capsys.readouterr().out


def test_standard_input_and_reading_options(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"v\n1.234\n2.345\n3.456\n")))
    main(["infer", "-", "v", "--sigma", "1000", "--decimal", ",", "--json"])
    figures = strict(capsys.readouterr().out)
    assert (figures["estimate"], figures["settings"]["decimal"]) == (2345, ",")


@pytest.mark.parametrize("command", [["compare", "data.csv", *MODELS], ["infer", "anes96", "vote"]])
def test_files_are_written_and_json_stays_alone(command, folder, capsys):
    (folder / "r.html").write_text("mine")
    assert main([*command, "--json", "--plot", "p.svg", "--report", "r.html", "--overwrite"]) == 0
    assert strict(capsys.readouterr().out)["settings"]["seed"] == 1
    assert "<svg" in (folder / "p.svg").read_text("utf-8")
    assert (folder / "r.html").read_text("utf-8").startswith("<!DOCTYPE html>")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--report", "old.html"], "old.html exists already"),
        (["--plot", "new.png", "--report", "old.html"], "old.html exists already"),
        (["--report", "data.csv", "--overwrite"], "must be different files"),
        (["--plot", "a.png", "--report", "./a.png"], "must be different files"),
        (["--report", "nowhere/r.html"], "Cannot write"),
        (["--plot", "p.gif"], "must end in .png"),
    ],
)
def test_files_are_checked_before_the_work(options, message, folder, capsys):
    (folder / "old.html").write_text("mine")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(["compare", "data.csv", "not ~ reached", "not ~ 1", *options]) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_missing_file_is_named_with_the_bundled_sets(capsys):
    assert main(["infer", "engle", "income"]) == 2
    assert "Cannot read 'engle'" in (err := capsys.readouterr().err)
    assert "engel, stackloss" in err


def test_families_and_advice_by_their_flags(capsys):
    counts = ["compare", "creek", "--resamples", "20", "salamanders ~ section"]
    main([*counts, "salamanders ~ 1", "--family", "poisson"])
    out = capsys.readouterr().out
    assert "Use --family negative_binomial instead" in out and "use --independent" in out
    main([*counts, "salamanders ~ 1", "--family", "poisson", "--independent", "--json"])
    assert not strict(capsys.readouterr().out)["verdict"]["withheld"]
    main([*counts, "--family", "poisson,negative_binomial", "--json"])
    assert strict(capsys.readouterr().out)["verdict"]["favored"].endswith("(negative binomial)")
