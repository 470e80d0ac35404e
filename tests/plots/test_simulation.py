import numpy as np
import pytest
from matplotlib.figure import Figure

import evteach as ev
from evteach.plots.simulation.study import VIEWS


@pytest.fixture(scope="module")
def study():
    options = {"n_datasets": 20, "n_truth": 500, "n_resamples": 100, "n_outer": 20, "n_inner": 20}
    contrasts = ["One spurious term", "Weak effect"]
    return ev.study(ev.Process(), sizes=[9, 200], contrasts=contrasts, **options, rng=1)


def drawn(result, **options):
    ax = result.plot(Figure().add_subplot(), **options)
    ax.figure.draw_without_rendering()
    return ax, dict(zip(*ax.get_legend_handles_labels()[::-1], strict=True))


def test_the_truth_is_a_density_with_its_mean():
    truth = ev.sampling_distribution(
        ev.Process(), "__WXYQ", "___XYQ", n=200, n_datasets=5000, rng=1
    )
    _, lines = drawn(truth)
    assert np.trapezoid(*lines["Over data sets"].get_data()[::-1]) == pytest.approx(1, abs=0.01)
    assert lines["Expected evidence"].get_xdata()[0] == truth.expected


def test_the_ladder_shows_its_limit():
    ladder = ev.convergence(ev.Process(), "__WXYQ", "__WX__", n_datasets=50, rng=1)
    assert drawn(ladder)[1]["Limit"].get_ydata()[0] == ladder.limit


def test_every_case_shows_all_its_studies_and_any_ceiling(study):
    for case in study.cases():
        ax, lines = drawn(case)
        dots = [line.get_xdata() for line in ax.lines if line.get_marker() not in ("", "None")]
        assert sorted(np.concatenate(dots)) == sorted(case.evidence)
        assert ("Ceiling" in lines) == (case.contrast == "One spurious term")


@pytest.mark.parametrize("view", list(VIEWS)[:4])
def test_lines_for_one_contrast_or_all(study, view):
    one, both = (drawn(study, view=view, contrast=name)[1] for name in ("Weak effect", None))
    assert set(one) == set(both) and len(one) == (4 if view == "coverage" else 3)


def test_bars_are_as_tall_as_the_shares(study):
    row = study.table.query("n == 200 and contrast == 'Weak effect'").iloc[0]
    stacks = {"three": "misleading weak strong", "six": "MS MI WI WS SI SS"}
    for view, kinds in stacks.items():
        ax, legend = drawn(study, view=view, contrast="Weak effect")
        assert [*legend] == ["Misleading", "Weak", "Strong", *["Insecure"] * (view == "six")]
        for at, kind in enumerate(kinds.split()):
            corners = np.vstack([path.vertices for path in ax.collections[at].get_paths()])
            heights = corners[5:9, 1]  # of the second bar
            assert np.ptp(heights) == pytest.approx(row[kind])
    with pytest.raises(ev.InputError, match="shows one contrast"):
        drawn(study, view="six")
