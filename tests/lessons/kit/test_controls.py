import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evteach as ev
from evteach.lessons.kit import LogSlider, Slider, Toggle
from evteach.lessons.kit.controls import parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [("0,5", 0.5), ("0,125", 0.125), ("20,000", 20000), ("1,234.5", 1234.5), (" −1e3 ", -1000)],
)
def test_numbers_as_people_type_them(text, value):
    assert parse_number("n", text) == value


@pytest.mark.parametrize(
    "text", ["", "ten", "1+1", "__import__('os')", "nan", "inf", "1e999", "2.5", "0"]
)
def test_a_bad_count_names_its_control(text):
    slider = Slider("Tosses", 1, 10, kind=int)
    with pytest.raises(ev.InputError, match="Tosses must be"):
        slider.check(slider.parse(text), {})


def test_stops_are_round_and_reach_both_ends():
    assert Slider("x", -0.1, 0.25, 0.1, kind=float).values({}) == [-0.1, 0, 0.1, 0.2, 0.25]
    assert LogSlider("n", 7, 21, kind=int).values({}) == [*range(7, 17), 18, 20, 21]


def test_a_slider_follows_the_one_that_bounds_it():
    heads = Slider("Heads", 0, 100, at_most="n", kind=int)
    assert heads.values({"n": 3}) == [0, 1, 2, 3]
    assert heads.follow(19, {"n": 10}) == 10
    with pytest.raises(ev.InputError, match="at most 10; got 19"):
        heads.check(19, {"n": 10})


@settings(derandomize=True)
@given(st.floats(1e-9, 1e9))
def test_any_value_survives_its_text(value):
    slider = LogSlider("x", 1e-9, 1e9, kind=float)
    assert slider.check(slider.parse(slider.text(value)), {}) == value


def test_a_toggle_takes_only_on_and_off():
    toggle = Toggle("Peek")
    assert [toggle.check(toggle.parse(text), {}) for text in ("1", "False")] == [True, False]
    with pytest.raises(ev.InputError, match="Peek"):
        toggle.check(toggle.parse("maybe"), {})
