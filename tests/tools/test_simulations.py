"""The scripts behind docs/findings.md run from end to end, at a small size."""

import subprocess
import sys
from functools import partial
from pathlib import Path

TOOLS = Path(__file__).parents[2] / "tools"


def run(script, *options):
    command = [sys.executable, "-W", "error::RuntimeWarning", TOOLS / script, *options]
    return subprocess.check_output([*command, "--datasets", "3"], text=True)


def test_study_findings(tmp_path):
    assert "Type I error" in run("study_findings.py", "--picture", tmp_path / "study.png")
    assert (tmp_path / "study.png").stat().st_size > 10_000


def test_interval_remedies():
    assert "Accelerated (BCa)" in run("interval_remedies.py")


def test_interval_coverage():
    assert "20 models" in run("interval_coverage.py")


def test_family_coverage():
    from tools import family_coverage as tool

    draw = partial(tool.groups, "poisson", 12, True, 0.6)
    assert tool.coverage(draw, "poisson", 0.6, 3)["evidence"] > 0.5
    assert tool.withheld("binomial", 3)["by y"] == 0
