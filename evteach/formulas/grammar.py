"""The right side of a formula as a tree, with R's precedence. Nothing here has a meaning yet."""

import re
from typing import NamedTuple

STRING = r""""[^"]*"|'[^']*'"""

_TOKEN = re.compile(
    rf"{STRING}|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?!\w)|[\w.]+|\*\*|\|\||%in%|\S"
)
_BINDING = {"|": 1, "||": 1, "+": 2, "-": 2, "*": 3, "/": 3, "%in%": 4, ":": 5, "**": 7}
_SIGN = 6
_OPEN, _CLOSE = ("(", "[", "{"), (")", "]", "}")


class Node(NamedTuple):
    """An `operator` with its `parts`, and the `text` that they span.

    The operator is "()" for brackets, and "" for a number, a name or a function's call.
    """

    text: str
    operator: str = ""
    parts: tuple["Node", ...] = ()


def sides(formula: str) -> tuple[str, str]:
    """What stands before and after the first ~ outside all brackets."""
    depth = 0
    for token in _TOKEN.finditer(formula):
        depth += (token[0] in _OPEN) - (token[0] in _CLOSE)
        if token[0] == "~" and not depth:
            return formula[: token.start()], formula[token.end() :]
    raise SyntaxError("")


def tree(text: str) -> Node:
    """The tree of `text`, or a `SyntaxError` whose message is what could not be placed."""
    reader = _Parser(text)
    node = reader.read(0)
    if reader.next:
        raise SyntaxError(reader.next)
    return node


class _Parser:
    """Reads by precedence climbing."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.place = text, [*_TOKEN.finditer(text)], 0

    @property
    def next(self) -> str:
        return self.tokens[self.place][0] if self.place < len(self.tokens) else ""

    def take(self) -> str:
        if not (token := self.next):
            raise SyntaxError("")
        self.place += 1
        return token

    def since(self, start: int) -> str:
        return self.text[self.tokens[start].start() : self.tokens[self.place - 1].end()]

    def read(self, binding: int) -> Node:
        """As much as is joined by operators that bind more tightly than `binding`."""
        start, left = self.place, self.operand()
        while (own := _BINDING.get(self.next, 0)) > binding:
            operator = self.take()
            right = self.read(own - 1 if operator == "**" else own)
            left = Node(self.since(start), operator, (left, right))
        return left

    def operand(self) -> Node:
        start, token = self.place, self.take()
        if token in ("+", "-"):
            part = self.read(_SIGN)
            return Node(self.since(start), token, (part,))
        if token == "(":
            part = self.read(0)
            if (end := self.take()) != ")":
                raise SyntaxError(end)
            return Node(self.since(start), "()", (part,))
        if token != "{" and not re.match(r"[\w.]", token):
            raise SyntaxError(token)
        depth = int(token == "{")
        while depth or self.next in ("(", "[") or re.match(r"\.\w", self.next):
            token = self.take()
            depth += (token in _OPEN) - (token in _CLOSE)
        return Node(self.since(start))
