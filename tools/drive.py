"""Start the launcher and drive its pages in Chromium, for the browser tests and the benchmarks."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import Browser, Locator, Playwright, Route, expect

expect.set_options(timeout=30_000)

CLASS_HOST = "lecturer.test"
FORKING = (sys.executable, "-m", "evteach")
NOT_FORKING = (
    sys.executable,
    "-c",
    "from evteach.app import cli, kernels; kernels.FORKING = False; cli.main()",
)
"""The launcher as it runs on macOS and Windows."""
PICTURED = "document.querySelector('.evteach-figure img')?.naturalWidth"
LIVE = "document.documentElement.dataset.kernel == 'live'"
_EDGES = """() => [...document.querySelectorAll(
  "h1, .evteach-panel, .evteach-panel :is(img, button, input, select, .evteach-text)")]
  .filter((part) => part.offsetWidth)
  .map((part) => part.getBoundingClientRect())
  .flatMap(({ left, top, right, bottom }) => [left, top, right, bottom])"""


@dataclass
class Server:
    """A running server: its address with a closing slash, and what it printed as it started."""

    url: str
    process: subprocess.Popen[str]
    banner: str = ""
    folder: str = ""

    def page(self, where: str) -> str:
        """The address of ``10-bias`` or ``10-bias?n=5``."""
        name, mark, query = where.partition("?")
        return f"{self.url}voila/render/{self.folder}{name}.ipynb{mark}{query}"

    def family(self) -> list[psutil.Process]:
        """The server and every process under it."""
        root = psutil.Process(self.process.pid)
        return [root, *root.children(recursive=True)]

    def kernels(self) -> list[psutil.Process]:
        """The launcher's kernels, preheated or in use: the children of its fork server."""
        return [kernel for child in self.family()[0].children() for kernel in child.children()]

    def kernel(self, identity: str) -> psutil.Process:
        """The process of one kernel, found by the sockets that carry its id."""
        for kernel in self.kernels():
            with suppress(psutil.NoSuchProcess):
                if any(identity in socket.laddr for socket in kernel.net_connections("unix")):
                    return kernel
        raise LookupError(identity)

    def wait_until_quiet(self) -> None:
        """Wait until preheating is over, which shows as a second and a half with little work."""
        before = -1.0
        while (used := self._seconds_used()) - before > 0.15:
            before = used
            time.sleep(1.5)

    def memory(self) -> int:
        """Bytes that the server and all under it hold, with shared pages counted once (PSS)."""
        total = 0
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
        return total

    def _seconds_used(self) -> float:
        total = 0.0
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:2])
        return total


@contextmanager
def launcher(*options: str, command: Sequence[str] = FORKING, **popen: Any) -> Iterator[Server]:
    """Run ``evteach`` on a free port, and stop it with Ctrl-C."""
    arguments = [*command, "--no-browser", "--port", "0", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            banner = ""
            for line in process.stdout or ():
                banner += line
                if "Ctrl-C" in line:
                    break
            yield Server(re.findall(r"http://[^/]+/", banner)[0], process, banner)
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(20)


@contextmanager
def jupyter(programs: Path, repository: Path, home: Path) -> Iterator[Server]:
    """JupyterLab as Binder runs it in a repository: under a base URL, with the token "secret"."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables = {
        "HOME": str(home),
        "PATH": f"{programs}:{os.defpath}",
        "BINDER_REQUEST": "v2/gh/owner/repo/main",
    }
    subprocess.run(["binder/postBuild"], cwd=repository, env=variables, check=True)
    command = ["binder/start", "jupyter-lab", "--no-browser", "--allow-root", f"--port={port}"]
    command += ["--ServerApp.base_url=/user/class/", "--IdentityProvider.token=secret"]
    command += ["--LabApp.news_url=None", "--ServerApp.log_level=ERROR"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen(command, cwd=repository, env=variables, text=True) as process:
        server = Server(f"http://127.0.0.1:{port}/user/class/", process, folder="notebooks/")
        try:
            eventually(lambda: status(f"{server.url}api") == 200)
            yield server
        finally:
            process.terminate()


def status(url: str, **headers: str) -> int | None:
    """The HTTP status of an address, or None if nothing answers."""
    try:
        with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as response:
            response.read()
            return response.status
    except OSError as error:
        return getattr(error, "code", None)


def eventually(condition: Callable[[], object], account: Callable[[], object] = str) -> None:
    """Wait until the condition holds, for a minute and a half, and then fail with an `account`."""
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, account()
        time.sleep(0.1)


def chromium(playwright: Playwright) -> Browser:
    """The system's Chromium, headless. To it `CLASS_HOST` is this machine, but no trusted name."""
    rule = f"--host-resolver-rules=MAP {CLASS_HOST} 127.0.0.1"
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[rule])


class Tab:
    """One visitor's page. Its `faults` are console errors and requests to other hosts."""

    def __init__(
        self, browser: Browser, server: Server, size: Sequence[int] = (1280, 720), **context: Any
    ) -> None:
        self.server = server
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, **context
        )
        self.page = page = self.context.new_page()
        self.faults: list[str] = []
        self.kernel = ""
        self._held: list[Route] = []
        self.picture = page.locator(".evteach-figure img")
        self.summary = page.locator(".evteach-summary")
        self.problem = page.locator(".evteach-problem")
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on(
            "console",
            lambda m: (
                self.faults.append(f"{m.text} {m.location['url']}") if m.type == "error" else None
            ),
        )
        page.on("request", lambda request: self._note(request.url))
        page.on(
            "websocket",
            lambda socket: setattr(
                self, "kernel", socket.url.split("/channels")[0].rpartition("/")[2]
            ),
        )

    def open(self, where: str, *, held: bool = False) -> "Tab":
        """Go to a page, and wait for it. If it is `held`, its scripts wait for `let_in`."""
        if held:
            self.page.route("**/voila*.js", lambda route: self._held.append(route))
        self.page.goto(self.server.page(where), wait_until="domcontentloaded" if held else "load")
        return self if held else self.wait()

    def jump(self) -> float:
        """Let a held page come alive. Return how many pixels any part of its panel moves."""
        before = self.page.evaluate(_EDGES)
        after = self.let_in().page.evaluate(_EDGES)
        return max(abs(a - b) for a, b in zip(before, after, strict=True))

    def let_in(self) -> "Tab":
        """Let a held page have its scripts, and wait until it is alive."""
        while len(self._held) < 2:
            self.page.wait_for_timeout(10)
        while self._held:
            self._held.pop().continue_()
        self.wait().page.unroute_all()
        return self

    def wait(self) -> "Tab":
        """Wait until the page shows and, if it has a kernel, is alive."""
        self.page.locator("h1").wait_for()
        self.page.locator("html:not([data-kernel]), [data-kernel=live]").wait_for(state="attached")
        return self

    def when(self, condition: str) -> float:
        """Seconds from the request for the page until this JavaScript is true."""
        moment = self.page.wait_for_function(f"({condition}) && performance.now()", polling=20)
        return moment.json_value() / 1000

    def settle(self) -> "Tab":
        """Wait until the last action has its final, sharp picture."""
        self.page.wait_for_timeout(300)
        self.page.locator(".evteach-progress.evteach-idle").wait_for(state="attached")
        self.page.wait_for_timeout(600)
        return self

    def button(self, name: str) -> Locator:
        """A button, by its text."""
        return self.page.locator("button").get_by_text(name, exact=True)

    def control(self, name: str) -> Locator:
        """A control, by its name in links."""
        return self.page.locator(f".evteach-control-{name}")

    def type(self, name: str, text: object) -> None:
        """Type a value for a control."""
        box = self.control(name).locator("input[type=text]")
        box.fill(str(text))
        box.press("Enter")

    def download(self, name: str) -> bytes:
        """Press a button, and return the file that it saves."""
        with self.page.expect_download() as saved:
            self.button(name).click()
        return saved.value.path().read_bytes()

    def close(self) -> None:
        """Close the tab as a person does, which lets the page say goodbye."""
        faults = [*self.faults]
        if not self.page.is_closed():
            with self.page.expect_event("close"):
                self.page.close(run_before_unload=True)
        self.context.close()
        self.faults = faults

    def _note(self, url: str) -> None:
        if url.startswith("http") and urlsplit(url).netloc != urlsplit(self.server.url).netloc:
            self.faults.append(f"outside request: {url}")
