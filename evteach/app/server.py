"""The launcher's server: a course's pages, and no more of Jupyter than they need."""

import asyncio
import logging
import os
import re
import secrets
import shutil
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.util import get_temp_dir
from pathlib import Path

import psutil
from jupyter_server.auth import AllowAllAuthorizer, PasswordIdentityProvider
from jupyter_server.services.kernels.handlers import KernelHandler
from tornado import httpserver, web

from evteach.app import kernels, stopping
from evteach.app.web import handlers, kernel, room
from evteach.app.web.seats import Seats
from evteach.app.web.site import Site
from evteach.lessons.kit.course import START, Course


def serve(
    course: Course,
    sockets: list[socket.socket],
    *,
    token: str,
    seats: int,
    frame: str,
    ready: Callable[[str], None],
) -> None:
    """Serve the course on listening `sockets`, to at most `seats` pages at once, until a signal.

    Without a `token` it answers only under this machine's own names. Only the site `frame`,
    if any, may show it inside a page. `ready` is given the lecturer's key.
    """
    folder = Path(get_temp_dir())  # private, and Python removes it at an ordinary exit
    # Kernels run no profile of the user's, and import nothing from the folder of the launch.
    os.environ.update(kernel.ENVIRONMENT, IPYTHONDIR=str(folder), PYTHONSAFEPATH="1")
    logging.getLogger("tornado").setLevel(logging.ERROR)
    logging.getLogger("tornado.access").disabled = True  # a full class is no error

    async def run() -> None:
        manager = kernels.manager(folder)
        seating = Seats(manager, folder / "shelf", seats, kernels.spares)
        site = Site(course.folder.resolve(), seating)
        application = _application(course, site, manager, token, frame)
        httpserver.HTTPServer(application).add_sockets(sockets)
        ready(application.settings["room"].key)
        pages = (site.root / f"{page}.ipynb" for page in course.pages)
        await asyncio.gather(seating.tend(), site.prepare(pages))

    def stop(*_: object) -> None:
        with stopping.handled_by(signal.SIG_IGN):  # a second Ctrl-C must not cut this short
            _end_children()
            shutil.rmtree(folder, ignore_errors=True)
            os._exit(0)

    with stopping.handled_by(stop):
        try:  # zmq cannot work in Windows' default loop
            asyncio.SelectorEventLoop().run_until_complete(run())
        finally:
            _end_children()


def _application(
    course: Course, site: Site, manager: object, token: str, frame: str
) -> web.Application:
    to_start = {"url": f"/voila/render/{START}.ipynb", "permanent": False}
    identities = PasswordIdentityProvider(token=token)
    return web.Application(
        [
            *handlers.routes("/"),
            (room.ROUTE, room.Guesses),
            (r"/voila/render/(.*)", handlers.CoursePage),
            (rf"/voila/files/({handlers.PICTURE})", web.StaticFileHandler, {"path": site.root}),
            (rf"/api/kernels/({kernel.ID})", KernelHandler),
            (r"/(?:voila/?|voila/tree/?)?", web.RedirectHandler, to_start),
        ],
        evteach=site,
        course=course,
        room=room.Room(),
        frame=frame,
        headers={"Content-Security-Policy": f"frame-ancestors 'self' {frame}".strip()},
        kernel_manager=manager,
        identity_provider=identities,
        authorizer=AllowAllAuthorizer(identity_provider=identities),
        allow_remote_access=bool(token),
        cookie_secret=secrets.token_bytes(32),
    )


def _end_children() -> None:
    """Kernels hold nothing to save, so they are simply killed. A browser that we opened is not."""
    logging.disable()
    server = psutil.Process()
    children = server.children()
    # Forked kernels go first, while their parent is there to collect them.
    _kill([each for each in server.children(recursive=True) if each not in children])
    _kill(server.children(recursive=True))


def _kill(processes: list[psutil.Process]) -> None:
    killed = []
    for process in processes:
        with suppress(psutil.Error):
            if re.search("multiprocessing|ipykernel", " ".join(process.cmdline())):
                process.kill()
                killed.append(process)
    psutil.wait_procs(killed, timeout=0.5)
