"""The package in clean environments: from a wheel, from a git URL, and as Binder runs it."""

import json
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from evteach.data.limits import MAX_BYTES
from tools.drive import eventually, jupyter, launcher
from tools.line import slow_line

ROOT = Path(__file__).parents[2]


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def uv(*arguments, cwd=None):
    run(sys.executable, "-m", "uv", "-q", *arguments, cwd=cwd)


def environment(folder, *requirements, cwd=None):
    """The ``bin`` folder of a new environment that holds `requirements` and nothing else."""
    uv("venv", "--python", sys.executable, folder / "env")
    uv("pip", "install", "--python", folder / "env", *requirements, cwd=cwd)
    return folder / "env" / "bin"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the work tree as it is now."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org")
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Snapshot"]):
        run(*git, *step, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_serves_from_inside_the_checkout_or_outside(visit, repository, tmp_path, source):
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        uv("build", "--out-dir", tmp_path, cwd=repository)  # the wheel is built from the sdist
        (requirement,) = tmp_path.glob("*.whl")
    programs = environment(tmp_path, requirement)
    folder = repository if source == "git" else tmp_path
    with launcher(command=[programs / "evteach"], cwd=folder) as server:
        tab = visit("10-bias?n=54", on=server)
        expect(tab.summary).to_contain_text("a study of 54")
        tab.open("00-start")
        expect(tab.page.locator("tr", has_text="10. Bias")).to_contain_text("Started")
        tab.close()
    assert "51.9" in run(
        programs / "evteach",
        "compare",
        "engel",
        "foodexp ~ income + I(income**2)",
        "foodexp ~ income",
    )


@pytest.fixture(scope="module")
def binder(repository, tmp_path_factory):
    """JupyterLab under a base URL, with Voila as its extension and the repository as its root."""
    home = tmp_path_factory.mktemp("binder")
    assert (repository / "binder/runtime.txt").read_text().startswith("python-3.")
    programs = environment(home, "-r", "binder/requirements.txt", cwd=repository)
    with jupyter(programs, repository, home) as server:
        yield server


def kernels(server):
    return json.load(urllib.request.urlopen(f"{server.url}api/kernels?token=secret"))


def test_binder_follows_links_and_ends_the_kernels_it_leaves(visit, binder):
    tab = visit("00-start?token=secret", on=binder)
    tab.page.wait_for_function("[...document.images].every((image) => image.naturalWidth > 100)")
    tab.page.locator("td a[href$='10-bias.ipynb']").first.click()
    tab.page.wait_for_url("**/user/class/voila/render/notebooks/10-bias.ipynb")
    expect(tab.page.locator("mjx-container").first).to_be_visible()
    tab.wait().type("n", 54)
    expect(tab.summary).to_contain_text("a study of 54")

    tab.button("Copy link").click()
    link = tab.page.locator(".evteach-code")
    expect(link).to_contain_text("https://mybinder.org/v2/gh/owner/repo/main?urlpath=")
    (path,) = parse_qs(urlsplit(link.inner_text()).query)["urlpath"]
    tab.page.goto(binder.url + path)
    expect(tab.wait().summary).to_contain_text("a study of 54")

    tab.page.locator("a[href*='.ipynb']").last.click()
    expect(tab.page.locator("h1")).to_contain_text("11.")
    tab.wait().close()
    eventually(lambda: len(kernels(binder)) <= 1)  # one is kept spare for a while
    assert tab.kernel not in [kernel["id"] for kernel in kernels(binder)]


def test_on_binder_a_cut_mends_reading_counts_as_use_and_a_timeout_is_reported(visit, binder):
    with slow_line(binder) as line:
        tab = visit("10-bias?token=secret", on=line.server).settle()
        own = f"{binder.url}api/kernels/{tab.kernel}?token=secret"
        before = json.load(urllib.request.urlopen(own))["last_activity"]
        tab.page.evaluate("scrollTo(0, 900)")
        eventually(lambda: json.load(urllib.request.urlopen(own))["last_activity"] > before)
        line.cut(0.2)
        tab.type("n", 54)
        expect(tab.summary).to_contain_text("a study of 54")
        urllib.request.urlopen(urllib.request.Request(own, method="DELETE"))
        expect(tab.problem).to_contain_text("is lost")
        tab.close()
        tab.faults.clear()  # the browser logs each attempt to reconnect


def test_on_binder_other_notebooks_are_left_to_voila_and_pages_need_the_token(binder, repository):
    notebook = json.loads((repository / "notebooks/00-start.ipynb").read_bytes())
    del notebook["metadata"]["voila"]
    notebook["cells"] = notebook["cells"][1:]
    (repository / "notebooks/other.ipynb").write_text(json.dumps(notebook))
    assert b"rendered_cells" in urllib.request.urlopen(binder.page("other?token=secret")).read()
    assert "/login" in urllib.request.urlopen(binder.page("10-bias")).url


def test_the_panel_works_in_jupyterlab(visit, binder):
    tab = visit("00-start?token=secret", on=binder)
    page = tab.page
    page.goto(f"{binder.url}lab/tree/notebooks/03-convergence.ipynb")
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    page.locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Control+Enter")
    expect(tab.summary).to_contain_text("n = 200, ")
    tab.type("n", 20_000)
    expect(page.locator(".evteach-progress")).to_be_visible()
    tab.type("n", 500)
    expect(tab.summary).to_contain_text("n = 500, ")
    expect(tab.summary).to_contain_text("The 20 in blue")
    expect(tab.picture).to_be_visible()
    page.get_by_role("link", name="It converges").click()
    expect(tab.summary).to_contain_text("n = 2,000, the evidence per observation")
    expect(tab.picture).to_be_in_viewport()
    assert "?" not in page.url
    tab.faults.clear()  # JupyterLab logs errors of its own


def test_on_binder_a_large_upload_arrives_and_an_oversize_one_is_refused(visit, binder, tmp_path):
    tab = visit("15-seven-steps?token=secret", on=binder)
    rows = "".join(f"{'a long remark ' * 300},{k % 7}\n" for k in range(3000))
    (large := tmp_path / "large.csv").write_text(f"remark,value\n{rows}")  # over 10 MiB
    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    for path, place, text in (
        (large, tab.control("data"), "3,000 rows"),
        (huge, tab.problem, "100 MB"),
    ):
        with tab.page.expect_file_chooser() as chooser:
            tab.button("Upload a file").click()
        chooser.value.set_files(path)
        expect(place).to_contain_text(text)
