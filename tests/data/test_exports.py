"""What R, pandas and survey tools write."""

import csv

import pandas as pd
import pytest

import evteach as ev

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

FRAME = pd.DataFrame({"y": [1.1, 2.3, 2.9], "g": ["a", "b c", "a"]})
ROWS = '"1" 1.1 "a"\n"2" 2.3 "b_c"\n"3" 2.9 "a"\n'
TABLE = '"y" "g"\n' + ROWS
WITH_ROW_NUMBERS = {
    "write.table": TABLE,
    "write.table with tabs": TABLE.replace(" ", "\t"),
    "write.table with commas": TABLE.replace(" ", ","),
    "write.table with decimal commas": TABLE.replace(" ", "\t").replace(".", ","),
    "write.table without quotes": TABLE.replace(" ", "\t").replace('"', ""),
    "write.table of a subset": TABLE.replace('"2"', '"17"'),
    "write.csv": f'"" {TABLE}'.replace(" ", ","),
    "write.csv2": f'"" {TABLE}'.replace(" ", ";").replace(".", ","),
    "readr after write.csv": FRAME.to_csv(index_label="...1"),
    "pandas": FRAME.to_csv(),
    "pandas after concat": FRAME.set_axis([0, 1, 0]).to_csv(),
    "pandas twice": FRAME.reset_index(names="Unnamed: 0").to_csv(),
}


@pytest.mark.parametrize("text", WITH_ROW_NUMBERS.values(), ids=WITH_ROW_NUMBERS)
def test_row_numbers_are_left_out(text):
    pd.testing.assert_frame_equal(ev.read_table(text.replace("_", " ")), FRAME)


@pytest.mark.parametrize(
    "text",
    [",mpg\nFiat 128,32.4\nValiant,18.1\n", '"mpg"\n"Fiat 128" 32.4\n"Valiant" 18.1\n'],
)
def test_row_names_become_the_index(text):
    assert ev.read_table(text).to_dict() == {"mpg": {"Fiat 128": 32.4, "Valiant": 18.1}}


@pytest.mark.parametrize("names", [["vote"], ["site", "vote"]])
@pytest.mark.parametrize("corner", ['"",', ""])
def test_row_numbers_may_be_the_only_numbers(names, corner):
    frame = pd.DataFrame({"site": ["a", "b", "a"], "vote": ["yes", "no", "no"]})[names]
    text = frame.rename(index=str).to_csv(quoting=csv.QUOTE_ALL).replace('"",', corner, 1)
    pd.testing.assert_frame_equal(ev.read_table(text), frame)


def test_a_row_name_and_a_whole_number_are_not_a_decimal_comma():
    assert ev.read_table('"n"\n"1",4\n"2",5\n')["n"].tolist() == [4, 5]


def test_an_unnamed_first_column_of_groups_is_kept():
    assert list(ev.read_table(",y\na,1\na,3\nb,4\n")) == ["Column 1", "y"]


ANSWERS = "38,Yes,21\n52,No,34\n47,Yes,29\n61,Yes,45\n40,No,23\n55,Yes,38\n"
IDS = ",".join(f'"{{""ImportId"":""{name}""}}"' for name in ("duration", "QID1", "QID2"))
HEADINGS = {
    "Qualtrics": f"Duration,Q1,Q2\nDuration (in seconds),Do you cycle?,Your age\n{IDS}\n",
    "Qualtrics, older": "Duration,Q1,Q2\nDuration (in seconds),Do you cycle?,Your age\n",
    "SurveyMonkey": "Respondent ID,Q1,Q2\n,Response,Open-Ended Response\n",
    "variable labels": "id,Q1,Q2\nRespondent,Cycles,Age\n",
    "labels and units": "id,Q1,Q2\nRespondent,Cycles,Age\n,,(years)\n",
}


@pytest.mark.parametrize("heading", HEADINGS.values(), ids=HEADINGS)
def test_further_rows_of_headings_are_not_answers(heading):
    table = ev.load_table(heading + ANSWERS)
    assert table.column("Q1").value_counts().to_dict() == {"Yes": 4, "No": 2}
    assert table.column("Q2").sum() == 190


@pytest.mark.parametrize("title", ["", "Our survey\n\n"])
def test_qualtrics_headings_above_free_text(title):
    heading = f"{title}Q1,Q2,Q3\nName,Town,Job\n{IDS}\n"
    assert ev.read_table(heading + "Ann,Ely,cook\nBo,Rye,vet\n")["Q1"].tolist() == ["Ann", "Bo"]
    with pytest.raises(ev.InputError, match="no rows of data"):
        ev.read_table(heading)


@pytest.mark.parametrize("row", ["Do you cycle?,Why?", "I like cycling,I like walking"])
def test_questions_above_columns_of_words(row):
    assert len(ev.read_table(f"Q1,Q2\n{row}\n" + "Yes,No\nNo,No\n" * 2)) == 4


@pytest.mark.parametrize("row", ["Bo,<5,<2", "Bo,n.d.,lost", "Bo,absent,absent", "Is it Bo?,,"])
def test_a_first_row_without_numbers_may_still_be_data(row):
    assert len(ev.read_table(f"name,x,y\n{row}\nAnn,7,3\nCy,8,4\n")) == 3


def test_a_part_of_a_question_names_a_column_that_has_no_name():
    text = "Respondent ID,Which?,,Age\n,Bus,Train,Open-Ended Response\n101,Bus,,21\n102,,Train,34\n"
    frame = ev.read_table(text)
    assert (list(frame), len(frame)) == (["Respondent ID", "Which?", "Train", "Age"], 2)


def test_ticked_boxes_neither_become_decimals_nor_settle_other_columns():
    table = ev.load_table('boxes,pay\n"1,2","1,200"\n"2,4","2,500"\n')
    assert "a decimal number or a list" in table.problems["boxes"]
    assert "1.2 or 1200" in table.problems["pay"]


@pytest.mark.parametrize(
    "pasted", ["Yes No Yes", "No Yes Yes", "Y N N", "TRUE FALSE", "Heads Tails Heads", "1A 2A 3A"]
)
def test_pasted_answers_without_a_name_all_count(pasted):
    assert len(ev.read_table(pasted.replace(" ", "\n"))) == len(pasted.split())


@pytest.mark.parametrize("above", ["Our survey\n\n", "# Exported: 2024\n", "```csv\n", "sep=,\n"])
def test_a_title_above_one_column_is_skipped(above):
    assert ev.read_table(f"{above}vote\nyes\nno\n").to_dict("list") == {"vote": ["yes", "no"]}
    assert ev.read_table(f"{above}mass\n1.5\n2\n").to_dict("list") == {"mass": [1.5, 2]}


@pytest.mark.parametrize("name", ["y", "Smoker", "Q1"])
def test_a_name_above_answers_is_a_name(name):
    assert list(ev.read_table(f"{name}\nsmoker\nYes\nNo\n")) == [name]


@pytest.mark.parametrize(
    "text",
    [
        "| g | y |\n|---|:--:|\n| a | yes |\n| b | no |\n| a | no |\n",
        " g | y\n---+-----\n a | yes\n b | no\n a | no\n(3 rows)\n",
    ],
)
def test_a_rule_below_the_names_is_no_row(text):
    assert ev.read_table(text).to_dict("list") == {"g": [*"aba"], "y": ["yes", "no", "no"]}


@pytest.mark.parametrize("text", ["x y\n1 2.5\n2 3.5\n", '"x,y"\n"1,2"\n"2,5"\n'])
def test_cells_that_ran_together_are_named_as_the_cause(text):
    with pytest.raises(ev.InputError, match="one only: put a comma"):
        ev.load_table(text).column("y")
