"""Nothing that a user stated is lost to an upload, a preset or another setting: 14 and 15."""

import io

import numpy as np
import pandas as pd
import pytest

import evteach as ev
from evteach.lessons import compare_your_models, seven_steps
from evteach.lessons.kit.uploads import Uploads
from evteach.lessons.kit.visit import Visit
from evteach.panel.data_fields import ENCODINGS

RNG = np.random.default_rng(1)
TRIAL = pd.DataFrame(RNG.normal(50, 9, (30, 4)).round(2), columns=["rain", "sun", "dose", "gain"])
MODELS = {"first": (("sun",), ("dose",), ("sun", "dose")), "second": (("dose",),)}
STATED = {"prior": (20.0, 80.0), "hypothesis": 48.0, "delta": 2.0}
WRONG = {
    "notes": b"Meeting notes\nbuy more pots\nask Ann about the rain gauge\nwater on Friday\n",
    "page": b"<!DOCTYPE html>\n<html>\n<div>\n<div>\n</div>\n</div>\n</html>\n",
    "script": b"import pandas\nx = 1\nprint(x)\n",
    "json": b'{\n"a": "b"\n}\n',
}


class Page(Visit):
    """A visit that draws nothing, which is most of its time."""

    def __init__(self, module):
        super().__init__(module.LESSON)
        self.uploads = Uploads(self, self.lesson.controls["data"])
        self.picture.bare = lambda *_: None

    def _paint(self, done=1, ready=None):
        self.stale = False
        if not hasattr(self, "frame"):
            super()._paint(done)

    def upload(self, data, name="trial.csv"):
        content = data if isinstance(data, bytes) else data.to_csv(index=False).encode()
        self.uploads.take(lambda: (name, content))

    def set(self, **settings):
        for name, value in settings.items():
            self.change(name, lambda value=value: value)

    def holds(self, settings):
        return {name: self.state[name] for name in settings} == settings


@pytest.fixture
def models():
    page = Page(compare_your_models)
    page.upload(TRIAL)
    page.set(**MODELS)
    return page


@pytest.fixture
def steps():
    page = Page(seven_steps)
    page.upload(TRIAL.round())
    page.set(**STATED)
    return page


def workbook(**sheets):
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return file.getvalue()


def test_a_file_that_is_no_table_changes_nothing(models, steps):
    for page in models, steps:
        before = page.state
        for name, content in WRONG.items():
            page.upload(content, name)
            assert page.state is before and page.problem and not page.stale, name


def test_after_other_tables_the_right_one_brings_the_models_back(models):
    mine = models.state["data"]
    models.upload(ev.dataset("stackloss"), "other.csv")
    assert (models.state["first"], models.remarks) == ((("stack_loss",), ("air_flow",)), [])
    assert models.uploads.tables[1] is mine
    models.set(data=mine)
    assert models.holds(MODELS)
    for name in "nile", "engel", "penguins":
        models.upload(ev.dataset(name), name)
    assert mine not in models.uploads.tables
    models.upload(TRIAL[:20])
    assert models.holds(MODELS) and models.result.analysis.result.n == 20


def test_a_workbook_comes_again_on_its_sheet_and_each_sheet_keeps_its_models(models):
    book = workbook(Pilot=ev.dataset("engel")[:20], Main=TRIAL)
    models.upload(book, "book.xlsx")
    models.uploads.read_again("sheet", "Main")
    assert models.holds(MODELS)
    models.upload(book, "book (1).xlsx")
    assert models.state["data"].sheets[0] == "Main" and models.holds(MODELS)
    for sheet in "Pilot", "Main":
        models.uploads.read_again("sheet", sheet)
    assert models.holds(MODELS)


def test_a_renamed_column_takes_its_place_and_a_missing_one_is_set_aside(models):
    models.upload(TRIAL.rename(columns={"dose": "Dose (mg)"}).assign(late=RNG.random(30)))
    assert models.result.analysis.result.reference == "gain ~ sun + Dose (mg) + sun:Dose (mg)"
    assert models.remarks == ["“Dose (mg)” is taken for the earlier “dose”."]
    models.upload(TRIAL.drop(columns="sun"))
    assert models.state["first"] == (("dose",),) and "“sun”, “sun × dose”" in models.remarks[-1]
    models.upload(TRIAL)
    assert models.holds(MODELS)
    models.upload(TRIAL[5:].rename(columns={"sun": "light"}))
    assert models.state["first"][0] == ("light",)


def test_the_models_outlast_another_response_and_a_preset(models):
    mine = models.state["data"]
    models.set(response="dose")
    assert models.holds({"first": (("sun",),), "second": ()}) and "set aside" in models.remarks[0]
    models.set(response="gain", level=0.95)
    assert models.holds(MODELS) and not models.remarks
    for back in models.undo, lambda: models.set(data=mine):
        for settings in models.lesson.presets.values():
            models.preset(settings)
        assert models.state["data"] == "maples"
        back()
        assert models.holds(MODELS | {"data": mine, "level": 0.95})


@pytest.mark.parametrize("response", ["rain", "sun", "dose"])
def test_the_starting_models_differ_for_any_response_and_come_back(response):
    page = Page(compare_your_models)
    page.upload(TRIAL)
    opening = page.state
    page.set(response=response)
    assert not page.problem and not page.remarks
    page.set(response="gain")
    assert page.state == opening


def test_statements_outlast_a_model_a_column_and_an_upload(steps):
    steps.set(sigma=(3, 30), model="rate")
    assert steps.holds(STATED) and steps.result.analysis.ingredients.model == "rate"
    steps.set(model=None, column="rain")
    assert steps.holds(dict.fromkeys(STATED))
    steps.set(column="gain")
    assert steps.holds(STATED | {"sigma": (3, 30)})
    steps.upload(TRIAL.rename(columns={"gain": "Gain, g"}))
    assert steps.holds(STATED | {"column": "Gain, g"})


def test_what_is_stated_before_the_data_holds_for_them_but_the_examples_does_not():
    page = Page(seven_steps)
    page.set(model="rate")
    assert page.holds({"prior": (0.3, 0.6), "hypothesis": 0.5, "delta": 0.06})
    page.preset({})
    page.upload(pd.DataFrame({"vote": ["Dole", "Clinton", "Clinton"] * 9}))
    assert page.holds({"column": "vote", **dict.fromkeys(STATED)})
    page.preset({})
    page.set(**STATED)
    assert "“Prior range” must be at most 1" in page.problem
    page.upload(TRIAL)
    page.set(column="sun")
    assert page.holds(STATED) and not page.problem


def test_coded_groups_can_be_categories_and_ids_stay_out():
    group = np.tile([1, 2, 3], 40)
    data = pd.DataFrame({"plot": range(120), "tag": [f"T{i}" for i in range(120)], "group": group})
    data["y"], data["id"] = (group == 2) + RNG.normal(size=120), RNG.permutation(10**4)[:120]
    page = Page(compare_your_models)
    page.upload(data)
    assert page.holds({"response": "y", "first": (("group",), ("group", "group"))})
    assert "“Column types”" in page.lesson.notes(page.result)[0]
    page.set(kinds=[("group", "categories")])
    expected = ev.delta_sic(data, "y ~ C(group)", "y ~ 1")
    assert page.result.analysis.result.evidence == pytest.approx(expected)
    page.upload(data[:90])
    assert page.result.analysis.table.frame["group"].dtype == "category"


def test_messages_name_the_controls_that_settle_them():
    page = Page(compare_your_models)
    page.upload(b"x;y\n1;1,234\n2;2,345\n-999;1,111\n4;3,456\n5;2,222\n")
    page.set(response="y", first=["x"], second=[])
    assert "“Decimal mark”" in page.problem and page.uploads.needs("decimal")
    page.uploads.read_again("decimal", ",")
    assert "“Missing values”" in page.problem and "“Column types”" in page.problem
    page.set(kinds=[("x", "numbers")])
    assert page.result.analysis.result.n == 5 and not page.problem
    page.upload(b"x;y\n1;1,234\n2;2,345\n-999;1,111\n4;3,456\n5;2,222\n6;1,000\n")
    assert page.result.analysis.result.n == 6 and not page.problem


@pytest.mark.parametrize(("encoding", "name"), [("windows-1251", "доза"), ("utf-16le", "剂量")])
def test_the_encoding_can_be_chosen_and_holds_for_the_next_version(encoding, name):
    page = Page(compare_your_models)
    text = TRIAL.rename(columns={"rain": name}).to_csv(index=False)
    page.upload(text.encode(encoding))
    assert page.uploads.undecoded or page.uploads.needs("encoding")
    page.uploads.read_again("encoding", encoding)
    assert page.state["first"] == ((name,), ("sun",))
    for again in encoding, "utf-8":
        page.upload(text.encode(again))
        assert page.state["first"] == ((name,), ("sun",)) and not page.problem


def test_the_reader_knows_every_encoding_on_offer():
    for encoding in filter(None, ENCODINGS):
        assert [*ev.load_table("a,b\n1,2\n".encode(encoding), encoding=encoding).frame] == [
            "a",
            "b",
        ]
