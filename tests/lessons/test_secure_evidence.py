"""Lesson 4. The figures in its prose are in figures.toml."""

from collections import Counter

import numpy as np
import pytest

import evteach as ev
from evteach.lessons.secure_evidence import LESSON
from evteach.lessons.secure_evidence.studies import tenths
from evteach.plots.frames.overlays import Ghost


def preset(name, **changes):
    return LESSON.run(**{**LESSON.presets[name], **changes})


@pytest.mark.parametrize("method", ["centered", "percentile", "calibrated"])
def test_the_class_sees_each_seat_as_its_owner_does(method):
    settings = {"n": 50, "method": method, "resamples": 100}
    room = LESSON.run(show="class", seats=5, seat=2, reveal=True, **settings).results
    for seat, theirs in enumerate(room, 1):
        (mine,) = LESSON.run(show="many", seat=seat, **settings).results
        assert (mine.evidence, mine.interval) == (theirs.evidence, theirs.interval)
        assert LESSON.run(show="one", seat=seat, **settings).observed == pytest.approx(
            mine.evidence
        )


def test_a_resample_leaves_out_37_percent():
    counts, _ = ev.resample_rows(
        ev.Process().columns(200, rng=1), "__WXYQ", "___XYQ", n_resamples=500, rng=1
    )
    assert round(100 * np.mean(counts == 0)) == 37


def test_only_the_truth_shows_who_was_misled():
    assert Counter(preset("Misled").categories) == {"WI": 57, "MI": 2, "MS": 1}
    assert Counter(preset("Misled", reveal=False).categories) == {"WI": 57, "SI": 2, "SS": 1}


def test_the_seven_kinds_are_the_papers():
    assert " ".join(preset("The worst case").categories) == "SS SI WI MI MS WI WI"
    assert " ".join(preset("The worst case", reveal=False).categories) == "SS SI WI SI SS WI WI"


def test_the_reference_is_always_the_better_model():
    assert {ev.Process().direction(*contrast) for contrast in ev.CONTRASTS.values()} == {1}


def test_more_resamples_leave_the_interval_as_long():
    few, many = (
        np.ptp(preset("My interval", resamples=k).results[0].interval) for k in (1000, 5000)
    )
    assert many == pytest.approx(few, rel=0.08)


def test_a_seat_outside_the_class_is_shown_apart_and_not_counted():
    inside, outside = (
        LESSON.run(show="class", seats=5, seat=seat, resamples=100) for seat in (3, 45)
    )
    alone = LESSON.run(show="many", seat=45, resamples=100).results[0]
    assert outside.by_seat[45].interval == alone.interval
    assert [*outside.categories] == [*inside.categories]
    assert "of 5 studies" in outside.explain() and "Seat 45, shown apart" in outside.explain()
    stack = LESSON.figure(outside).axes[0]
    assert stack.get_yticklabels()[-1].get_text() == "You"
    assert [alone.evidence, stack.get_yticks()[-1]] in [
        xy for line in stack.lines for xy in line.get_xydata().tolist()
    ]


def test_the_sentence_counts_as_the_tallies_do():
    view = preset("Misled")
    tallies = [text.get_text() for text in LESSON.figure(view).axes[1].texts]
    assert {"Strong and secure: 0", "Strong but insecure: 0"} <= {*tallies}
    assert {"Misleading and insecure: 2", "Misleading and secure: 1"} <= {*tallies}
    assert "right in none of 60 studies. It misleads in 3, and is secure in 1" in view.explain()


def test_a_pin_keeps_the_histogram():
    view = preset("My interval")
    curves = Ghost.of(LESSON.figure(view).axes[0]).curves
    tallest = curves[curves[:, 1] == 1, 0]
    assert len(tallest) and abs(tallest.mean() - view.results[0].evidence) < 6


def test_evidence_is_never_rounded_onto_its_threshold():
    assert [tenths(x, 7) for x in (6.96, -6.996, 7.0, 6.94)] == ["6.96", "-6.996", "7", "6.9"]


def test_the_local_interval_is_far_shorter_and_has_its_own_target():
    view = preset("Only these rows")
    usual, local = view.ends
    assert view.result.interval == preset("Only these rows", show="many").results[0].interval
    assert np.ptp(local) < np.ptp(usual) / 3
    assert local[0] < view.targets[1] < local[1] and usual[0] < view.targets[0] < usual[1]
    assert [*map(tenths, local)] == ["3.8", "10.5"]
    assert preset("Only these rows", reveal=False).targets is None


def test_a_share_that_is_typed_for_a_count_is_of_the_class():
    asked = LESSON.guess(LESSON.run(show="class", seats=6))
    assert [asked.read(text) for text in ("1 in 3", "50%", "1")] == [2, 3, 1]
