"""The launcher: who gets in, who gets a seat, and what it leaves behind."""

import asyncio
import json
import os
import re
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from evteach.app.forked import MEMORY_LIMIT
from tools.drive import CLASS_HOST, NOT_FORKING, eventually, launcher, status
from tools.student import Student

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the fork server's kernels")

UPGRADE = {
    "Upgrade": "websocket",
    "Sec-WebSocket-Key": "a" * 22 + "==",
    "Sec-WebSocket-Version": "13",
}
LESSON = """
import time
from typing import Annotated

from evteach.lessons.kit import Guess, Lesson, Slider


def compute(n: Annotated[int, Slider("n", 1, 9)] = 1):
    yield 0.1, 0
    with open("worked.log", "a") as log:
        log.write(str(n))
    time.sleep(0.3)
    yield 1, n


LESSON = Lesson(
    compute,
    lambda n, ax: ax.plot([0, 1 / (n % 100 - 3)]),
    lambda n: f"It is <{n}>.",
    table=lambda n: [{"n": n}],
    guess=lambda n: Guess("What is it?", n),
    questions=list,
    presets={"Nine": {"n": 9}},
    widths=(1,),
)
"""


def run(coroutine):
    with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop
        return thread.submit(asyncio.run, coroutine).result()


def fetch(url):
    with urllib.request.urlopen(url) as response:
        return response.read().decode()


def leftovers(family):
    return [each for each in family if each.is_running() and each.status() != "zombie"]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A launcher of a lecturer's own course, with macOS's 256 open files, and its folder."""
    folder = tmp_path_factory.mktemp("course")
    (folder / "mine.py").write_text(LESSON)
    pages = {
        "01-mine": ["from mine import LESSON\nfrom evteach.panel import Panel\nPanel(LESSON)"],
        "02-broken": [
            "print('so <far>')",
            "from IPython.display import HTML\nHTML('<b>good</b>')",
            "1 / 0",
        ],
    }
    for page, code in pages.items():
        cells = [nbformat.v4.new_markdown_cell("# Mine"), *map(nbformat.v4.new_code_cell, code)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / f"{page}.ipynb")
    (folder / "03-empty.ipynb").touch()
    (folder / "04-odd.ipynb").write_text(
        '{"metadata": {"title": "Odd"}, "cells": [{"source": ""}]}'
    )
    code = (
        "import resource as r, sys; sys.path.remove(''); from evteach.app import cli;"
        "r.setrlimit(r.RLIMIT_NOFILE, (256, r.getrlimit(r.RLIMIT_NOFILE)[1])); cli.main()"
    )
    elsewhere = tmp_path_factory.mktemp("launch")
    (elsewhere / "matplotlib.py").write_text("raise SystemExit('No kernel may import this.')")
    with launcher(str(folder), command=[sys.executable, "-c", code], cwd=elsewhere) as server:
        yield server, folder


def test_thirty_open_a_link_and_press_a_preset_and_each_result_is_made_once(own):
    server, folder = own

    async def attend():
        student = await Student().open(server, "01-mine?n=5")
        assert b"It is &lt;5&gt;." in student.html and student.sentence == "It is <5>."
        await student.press("Nine", "It is <9>.")
        await student.slide(6)
        await student.until(lambda: student.sentence == "It is <7>.")
        return student

    async def whole_class():
        students = await asyncio.gather(*(attend() for _ in range(30)))
        assert len({student.kernel for student in students}) == 30
        assert psutil.Process(server.process.pid).num_fds() > 256
        await asyncio.gather(*(student.leave(server) for student in students))

    run(whole_class())
    worked = (folder / "worked.log").read_text()
    assert (worked.count("5"), worked.count("7")) == (1, 1)
    assert worked.count("1") <= 2 and worked.count("9") <= 2  # nobody waits for the preheating


def test_a_page_can_run_no_code(own):
    server, folder = own

    async def attend():
        student = await Student().open(server, "01-mine")
        await student.send("execute_request", {"code": "open('ran', 'w')", "silent": True})
        await student.press("Nine", "It is <9>.")
        limit = server.kernel(student.kernel).rlimit(psutil.RLIMIT_DATA)[0]
        await student.leave(server)
        return limit

    assert run(attend()) == MEMORY_LIMIT
    assert not (folder / "ran").exists()


def test_an_edited_lesson_shows_at_once_even_if_the_spare_kernels_have_died(own):
    server, folder = own
    assert "It is &lt;1&gt;." in fetch(server.page("01-mine"))
    (folder / "mine.py").write_text(LESSON.replace("yield 1, n", "yield 1, 100 + n"))
    eventually(lambda: len(server.kernels()) > 2)
    kernels = server.kernels()
    for kernel in kernels:
        kernel.kill()
    psutil.wait_procs(kernels)
    assert "It is &lt;101&gt;." in fetch(server.page("01-mine"))


def test_a_notebook_shows_its_other_outputs_and_its_errors(own, visit):
    server, _ = own
    page = visit("02-broken", on=server).page
    expect(page.locator("main")).to_contain_text(
        re.compile("so <far>.*good.*02-broken.ipynb, cell 4, line 1: ZeroDivisionError", re.S)
    )
    assert status(server.page("03-empty")) == status(server.page("04-odd")) == 500
    assert "at mine.py, line 18: ZeroDivisionError" in fetch(
        server.page("01-mine?n=3")
    )  # it cannot be drawn


def test_only_the_course_is_served(server):
    assert status(server.page("99-nothing")) == 404
    for path in "voila/api/contents", "voila/files/10-bias.ipynb", "evteach/0/../../README.md":
        assert status(server.url + path) == 404
    assert status(f"{server.url}voila/files/../docs/img/screenshot.png") == 403
    assert status(server.page("10-bias"), Host="elsewhere.example") == 403
    with urllib.request.urlopen(server.url) as start:
        assert start.headers["Content-Security-Policy"] == "frame-ancestors 'self'"


def test_a_kernel_shares_the_launchers_session_so_that_priorities_count(visit, server):
    kernel = server.kernel(visit("10-bias").kernel).pid
    assert (os.getsid(kernel), os.getpgid(kernel)) == (os.getsid(server.process.pid), kernel)


def test_a_class_on_plain_http_on_a_busy_port_with_foreign_kernels_and_a_cap(visit, tmp_path):
    foreign = tmp_path / "kernels" / "python3"
    foreign.mkdir(parents=True)
    spec = {"argv": ["false"], "display_name": "Another Python", "language": "python"}
    (foreign / "kernel.json").write_text(json.dumps(spec))
    environment = {"JUPYTER_PATH": str(tmp_path), "PATH": os.defpath, "HOME": str(tmp_path)}
    with socket.create_server(("127.0.0.1", 0)) as busy, (tmp_path / "errors").open("w") as errors:
        port = busy.getsockname()[1]
        options = ("--ip", "0.0.0.0", "--port", str(port), "--max-kernels", "2")
        with launcher(*options, env=environment, cwd=tmp_path, stderr=errors) as server:
            assert f"Port {port} is busy" in server.banner
            shared, token = re.findall(r"students: (http://\S+)\?token=(\w{24})", server.banner)[0]
            assert status(server.page("10-bias")) == status(server.page("10-bias?token=no")) == 403
            for kernel in "evteach-none", "a-b-c-d-e":
                assert status(f"{server.url}api/kernels/{kernel}/channels", **UPGRADE) in (403, 404)

            lecturer = visit(f"10-bias?n=5&token={token}", on=server)
            lecturer.button("Copy link").click()
            link = f"{shared}voila/render/10-bias.ipynb?n=5"
            expect(lecturer.page.locator(".evteach-code")).to_have_text(link)
            expect(lecturer.page).to_have_url(server.page("10-bias?n=5"))

            # A page that never came alive holds the other seat, until a student wants it.
            fetch(server.page(f"10-bias?token={token}"))
            room = replace(server, url=server.url.replace("localhost", CLASS_HOST))
            tab = visit(f"10-bias?n=6&token={token}", on=room)
            expect(tab.summary).to_contain_text("a study of 6 ")
            tab.faults[:] = [fault for fault in tab.wait().faults if "503" not in fault]
            with pytest.raises(urllib.error.HTTPError, match="503") as refusal:
                fetch(server.page(f"10-bias?token={token}"))
            assert b"the class is full" in refusal.value.read()
            assert not tab.page.evaluate("isSecureContext")
            for _ in range(5):  # each frees its seat, though it is reloaded before it is alive
                assert tab.page.reload(wait_until="commit").status == 200
                tab.page.locator("h1").wait_for()
            tab.wait().button("Copy link").click()
            expect(tab.page.locator(".evteach-code")).to_have_text(room.page("10-bias?n=6"))
            box = tab.control("n").locator("input")
            box.select_text()
            box.press("Control+V")
            expect(box).to_have_value(room.page("10-bias?n=6"))
            tab.page.get_by_role("link", name="All lessons").last.click()  # on the cookie alone
            expect(tab.page.get_by_role("link", name="Study on your own")).to_be_visible()
            lecturer.type("n", 7)
            expect(lecturer.summary).to_contain_text("a study of 7 ")
            for each in tab, lecturer:
                each.close()
            family = server.family()
    assert server.process.returncode == 0
    assert (tmp_path / "errors").read_text() == ""
    assert leftovers(family) == []


def test_it_also_serves_a_courses_own_code_where_kernels_cannot_be_forked(visit, own):
    with launcher(str(own[1]), command=NOT_FORKING) as server:
        tab = visit("01-mine?n=2", on=server)
        expect(tab.summary).to_contain_text("2>.")
        family = server.family()
        assert any("ipykernel.kernelapp" in " ".join(each.cmdline()) for each in family)
        tab.close()
    assert leftovers(family) == []


def test_a_hard_limit_on_open_files_lowers_the_seats_in_words():
    code = "import resource as r; r.setrlimit(r.RLIMIT_NOFILE, (256, 256));"
    command = [sys.executable, "-c", f"{code} from evteach.app import cli; cli.main()"]
    with launcher(command=command) as server:
        assert "leaves room for 6 pages" in server.banner


@pytest.mark.parametrize("words", [["copy", "course"], ["serve", "--help"]])
def test_the_light_commands_load_no_numpy(words, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "evteach", *words]
    loaded = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stderr
    assert "evteach.app.cli" in loaded and "numpy" not in loaded
