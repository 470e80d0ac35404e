"""A regression model as plain data. Codes and formulas are both turned into this."""

import re
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, InitVar, dataclass, field
from functools import partial
from typing import Any, cast

from evteach import checks
from evteach.errors import InputError

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Lag:
    """A column's value `by` rows earlier, within the group if a model has one."""

    column: str
    by: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "by", checks.count("A lag", self.by, at_most=10_000))

    def __str__(self) -> str:
        return f"lag({printed(self.column, strict=True)}{f', {self.by}' if self.by > 1 else ''})"


Name = str | Lag


@dataclass(frozen=True)
class Expression:
    """A formula's transformed column, such as log(x), with the columns that its `code` names."""

    code: str
    label: str = field(compare=False)
    columns: tuple[tuple[str, Name], ...] = field(compare=False)  # (in the code, in the table)
    labels_of: str | None = field(default=None, compare=False)  # the column, if this is C(column)

    def __str__(self) -> str:
        return self.label


Factor = str | Lag | Expression
Term = tuple[Factor, ...]


@dataclass(frozen=True)
class Regression:
    """A model given by column names, which are never read as code whatever they contain.

    A term is a column's name, a `Lag`, or a tuple of them to multiply. Text columns are categories.
    Each value of the column `group` gets a random intercept. The column `offset` is a term with a
    slope of 1, and so is the log of `exposure`. With `failures` or `trials`, the response counts
    successes. Of a response that holds labels, `success` is the one to count.

    >>> print(Regression("yield", ["rain", ("rain", "rain"), ("rain", "soil type")]))
    yield ~ rain + rain² + rain:soil type
    >>> print(Regression("eggs", [Lag("eggs")], group="nest", exposure="days"))
    eggs ~ lag(eggs) + offset(log(days)) + (1 | nest)
    """

    response: Factor
    terms: Sequence[Any] = ()
    _: KW_ONLY
    intercept: bool = True
    group: str | Sequence[str] | None = ()
    offset: Factor | Sequence[Factor] | None = ()
    exposure: str | None = None
    failures: Factor | None = None
    trials: InitVar[str | None] = None
    success: str | None = None
    nests: Sequence[tuple[Term, str]] = field(default=(), compare=False, repr=False)
    """For each a/b of a formula, the a that must hold a category, and how to write the ratio."""

    def __post_init__(self, trials: str | None) -> None:
        if not isinstance(self.response, Factor):
            got = reprlib.repr(self.response)
            raise InputError(f"response must be a column's name; got {got}.")
        if isinstance(self.terms, str) or not isinstance(self.terms, Iterable):
            raise InputError(f"terms must be a list; got {reprlib.repr(self.terms)}.")
        distinct: dict[frozenset[tuple[Factor, int]], Term] = {}
        for given in self.terms:
            if not (term := _names("terms", given)):
                raise InputError(f"terms must be column names, or tuples of them; got {given!r}.")
            distinct.setdefault(powers(term), term)
        vars(self).update(terms=(*distinct.values(),), group=_names("group", self.group, str))
        vars(self).update(offset=_names("offset", self.offset))
        _names("exposure", [self.exposure or ""], str)
        _names("failures", [self.failures or ""])
        if sum(given is not None for given in (self.failures, trials, self.success)) > 1:
            raise InputError("Give only one of failures, trials and success.")
        if trials is not None:
            columns = _names("trials and the response", (trials, self.response), str)
            vars(self).update(failures=_worked_out("I({} - {})", "{} - {}", *map(str, columns)))

    def __repr__(self) -> str:
        options = ("intercept", "group", "offset", "exposure", "failures", "success")
        given = {n: value for n in options if (value := getattr(self, n)) != getattr(Regression, n)}
        listed = "".join(f", {name}={value!r}" for name, value in given.items())
        return f"Regression({self.response!r}, {self.terms!r}{listed})"

    def __str__(self) -> str:
        return self.formula(strict=False)

    def formula(self, *, strict: bool = True) -> str:
        """The model as it could be typed. Unless `strict`, a name may lack its backticks."""
        name = partial(printed, strict=strict)
        terms = [
            ":".join(raised(name(factor), term.count(factor)) for factor in dict.fromkeys(term))
            for term in self.terms
        ]
        right = terms if self.intercept else ["0", *terms]
        right += [f"offset({name(offset)})" for offset in self.offsets]
        if self.groups:
            right.append(f"(1 | {':'.join(map(name, self.groups))})")
        return f"{self.left(strict=strict)} ~ {' + '.join(right) or 1}"

    def left(self, *, strict: bool = False) -> str:
        """The left side of the formula."""
        response = printed(self.response, strict=strict)
        if self.failures:
            return f"cbind({response}, {printed(self.failures, strict=strict)})"
        return response if self.success is None else f"I({response} == {self.success!r})"

    @property
    def groups(self) -> tuple[str, ...]:
        """The columns that together make the groups."""
        return cast(tuple[str, ...], self.group)

    @property
    def offsets(self) -> Term:
        """All the terms that have a slope of 1."""
        if (name := self.exposure) is None:
            return cast(Term, self.offset)
        return (*cast(Term, self.offset), _worked_out("log({})", "log({})", name))

    @property
    def lags(self) -> list[Lag]:
        """Those in any term, or within one."""
        return [name for f in self.factors for name in sources(f) if isinstance(name, Lag)]

    @property
    def columns(self) -> list[str]:
        """The table's columns that the `factors` are made from."""
        return [*dict.fromkeys(unlagged(name) for each in self.factors for name in sources(each))]

    @property
    def factors(self) -> list[Factor]:
        """The response, the offsets and everything that the terms multiply, each once."""
        left = [self.response, self.failures] if self.failures else [self.response]
        return [*dict.fromkeys([*left, *(f for term in self.terms for f in term), *self.offsets])]


def _worked_out(label: str, code: str, *columns: str) -> Expression:
    """Arithmetic on columns, whose names do not enter the code."""
    aliases = [f"_{name.encode(errors='surrogatepass').hex()}" for name in columns]
    written = label.format(*(printed(name, strict=True) for name in columns))
    return Expression(code.format(*aliases), written, (*zip(aliases, columns, strict=True),))


def _names(argument: str, given: object, kind: Any = Factor) -> Term:
    names = () if given is None else tuple(given) if isinstance(given, tuple | list) else (given,)
    if not all(isinstance(name, kind) for name in names):
        raise InputError(f"{argument} must be column names; got {reprlib.repr(given)}.")
    return names


def sources(factor: Factor) -> list[Name]:
    """The columns that a factor is made from."""
    return [name for _, name in factor.columns] if isinstance(factor, Expression) else [factor]


def unlagged(name: Name) -> str:
    """The table's own column."""
    return name.column if isinstance(name, Lag) else name


def powers(term: Term) -> frozenset[tuple[Factor, int]]:
    """A term's factors with their powers, in no order: a:b and b:a are one term."""
    return frozenset((factor, term.count(factor)) for factor in term)


def printed(factor: Factor, *, strict: bool = False) -> str:
    """A factor, in backticks if it could be misread, or if `strict` unless it is one word."""
    plain = r"[^\W\d][\w.]*" if strict else r"(?![\d.]+$)(?:[^-+*/:^~|]|(?<=\w)-(?=\w))+"
    is_awkward = isinstance(factor, str) and not re.fullmatch(plain, factor)
    return f"`{factor}`" if is_awkward else str(factor)


def raised(name: object, power: int) -> str:
    """A power as it is printed: x, x², x¹²."""
    return f"{name}{str(power).translate(_RAISED) if power > 1 else ''}"
