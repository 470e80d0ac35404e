"""The room's guesses, which the launcher keeps in memory. ``panel/room.js`` is the other side.

A browser is known by a random cookie and nothing else, and a guess is a bare number.
"""

import math
import re
import secrets
from collections import OrderedDict
from typing import Any
from urllib.parse import urlencode

from jupyter_server.base.handlers import APIHandler
from tornado import web

QUESTIONS = 200
"""How many questions' guesses to keep. The one that was used longest ago makes way."""
GUESSES = 1000
"""How many to take for one question."""

LECTURER = "lecturer"
ROUTE = r"/voila/api/guesses/([^/]{1,200}/[0-9a-f]{16})"


class Room:
    """Each question's guesses, by browser. Whoever has the `key` is the lecturer."""

    def __init__(self) -> None:
        self.key = secrets.token_hex(12)
        self._questions: OrderedDict[str, dict[bytes, float]] = OrderedDict()

    def cast(self, question: str, browser: bytes, guess: float) -> None:
        """Take a browser's first guess. By the time of a second, it has seen the answer."""
        self._questions.setdefault(question, {})
        if len(self.guesses(question)) < GUESSES:
            self._questions[question].setdefault(browser, guess)
        if len(self._questions) > QUESTIONS:
            self._questions.popitem(last=False)

    def guesses(self, question: str) -> list[float]:
        """The guesses, in an order that says nothing of who came first."""
        if question in self._questions:
            self._questions.move_to_end(question)
        return sorted(self._questions.get(question, {}).values())

    def clear(self, question: str) -> None:
        """Forget the guesses, so that everyone can guess again."""
        self._questions.pop(question, None)

    def admit(self, handler: web.RequestHandler) -> bool:
        """If the request's link has the right key, make it the lecturer's, and hide the key."""
        if not secrets.compare_digest(handler.get_argument(LECTURER).encode(), self.key.encode()):
            return False
        _remember(handler, LECTURER)
        rest = {k: given for k, given in handler.request.arguments.items() if k != LECTURER}
        handler.redirect(f"{handler.request.path}?{urlencode(rest, doseq=True)}".removesuffix("?"))
        return True

    def role(self, handler: web.RequestHandler) -> str:
        """Whether a page is the "lecturer"'s or a "student"'s. A new browser gets its cookie."""
        if not _known_as(handler, "student"):
            _remember(handler, "student")
        return LECTURER if _known_as(handler, LECTURER) else "student"


class Guesses(APIHandler):
    """One question's guesses. Anyone in the class may add one, and only the lecturer do more."""

    @web.authenticated
    def put(self, question: str) -> None:
        if not (browser := _known_as(self, "student")):
            raise web.HTTPError(403, reason="Open a lesson first")
        try:
            guess = float(self.request.body)
        except ValueError:
            guess = math.nan
        if not math.isfinite(guess):
            raise web.HTTPError(400, reason="A guess is a number")
        self.settings["room"].cast(question, browser, guess)
        self.set_status(204)

    @web.authenticated
    def get(self, question: str) -> None:
        guesses = self._lecturers_room().guesses(question)
        told: dict[str, Any] = {"count": len(guesses)}
        self.set_header("Cache-Control", "no-store")
        self.finish(told | {"guesses": guesses} if "reveal" in self.request.arguments else told)

    @web.authenticated
    def delete(self, question: str) -> None:
        self._lecturers_room().clear(question)
        self.set_status(204)

    def _lecturers_room(self) -> Room:
        if not _known_as(self, LECTURER):
            raise web.HTTPError(403, reason="Only the lecturer's link can do this")
        return self.settings["room"]


def _remember(handler: web.RequestHandler, role: str) -> None:
    name = _cookie(handler, role)
    handler.set_signed_cookie(name, secrets.token_hex(8), None, httponly=True, samesite="Lax")


def _known_as(handler: web.RequestHandler, role: str) -> bytes | None:
    return handler.get_signed_cookie(_cookie(handler, role))


def _cookie(handler: web.RequestHandler, role: str) -> str:
    """It names the port, since two launchers on one machine get each other's cookies."""
    return re.sub(r"\W+", "-", f"evteach {role} {handler.request.host}")
