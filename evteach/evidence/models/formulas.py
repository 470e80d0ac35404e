"""Formulas, read by formulaic. Only this module runs text as code: never give it untrusted text."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import lru_cache, partial, reduce
from itertools import chain, product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser, DefaultOperatorResolver
from formulaic.parser.types import Factor as Parsed
from formulaic.parser.types import Operator, OrderedSet
from formulaic.parser.types import Term as ParsedTerm
from formulaic.transforms import TRANSFORMS
from formulaic.utils.stateful_transforms import stateful_eval

from evteach import checks
from evteach.errors import InputError
from evteach.evidence.limits import MAX_COLUMNS, MAX_POWER
from evteach.evidence.models.regression import Expression, Regression, Term

Terms: TypeAlias = OrderedSet[ParsedTerm]

_PIECE = re.compile(
    r"""`(?P<quoted>[^`]*)`|\bQ\((["'])(?P<patsy>.*?)\2\)|"[^"]*"|'[^']*'|(?P<word>[\w.]+)|\^"""
)
_RAW_POLYNOMIAL = re.compile(r"poly\((?P<base>\w+), (degree=)?(?P<degree>\d+), raw=True\)")
_ALIAS = re.compile(r"_column_([0-9a-f]*)_")


@lru_cache(maxsize=64)  # a simulation gives the same formulas again and again
def parse(formula: str, name: str, columns: tuple[str, ...]) -> Regression:
    """The model that `formula`, the argument called `name`, describes."""
    problem = f"{name} must be a formula with one response, like 'y ~ a + b'; got {formula!r}."
    text = _PIECE.sub(lambda piece: _plain(piece, columns), formula)
    context = {"__formulaic_variables_available__": map(_alias, columns)}
    try:
        parsed: Any = _PARSER.get_terms(text, context=context)
        ((response,),) = (term.factors for term in parsed.lhs)
    except InputError:
        raise
    except (FormulaicError, SyntaxError, ValueError, AttributeError, RecursionError) as error:
        if spaced := [c for c in columns if _alias(c) != c and c in _ALIAS.sub("", text)]:
            problem += f" Put a name with spaces or signs in backticks: `{max(spaced, key=len)}`."
        elif isinstance(error, FormulaicError):
            problem += " " + _restore(str(error).splitlines()[0])
        raise InputError(problem) from None
    if response.eval_method is Parsed.EvalMethod.LITERAL:
        raise InputError(problem)
    terms = [
        tuple(chain(*choice))
        for term in parsed.rhs
        for choice in product(*(_expand(factor, columns) for factor in term.factors))
    ]
    (first, *others), *more = _expand(response, columns)
    if others or more:
        first = _expression(_tree(response.expr), columns)
    return Regression(first, filter(None, terms), intercept=() in terms)


def evaluate(expression: Expression, columns: Mapping[str, pd.Series]) -> list[Any]:
    """The one or more columns that `expression` gives."""
    names = {alias: columns[name] for alias, name in expression.columns}
    try:
        with np.errstate(all="ignore"):
            value = stateful_eval(expression.code, {**_FUNCTIONS, **names}, None, None, None)
    except Exception as error:  # the user's code may raise anything
        raise InputError(f"{expression} cannot be worked out: {_restore(str(error))}.") from error
    value = getattr(value, "__wrapped__", value)
    if isinstance(value, dict):
        return list(value.values())
    return list(np.transpose(np.asarray(value))) if np.ndim(value) == 2 else [value]


def _alias(name: str) -> str:
    """A column's name as a Python name."""
    plain = name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
    return name if plain else f"_column_{name.encode(errors='surrogatepass').hex()}_"


def _restore(text: str) -> str:
    return _ALIAS.sub(lambda alias: bytes.fromhex(alias[1]).decode(errors="surrogatepass"), text)


def _plain(piece: re.Match[str], columns: Collection[str]) -> str:
    """A piece of a formula with awkward names replaced, and ^ as a power, not Python's xor."""
    name, word = piece["patsy"] or piece["quoted"], piece["word"]
    if word and not word[0].isdigit() and (word in columns or not word.isascii()):
        name = word
    if name is None:
        return "**" if piece[0] == "^" else piece[0]
    if name not in columns:  # an accent can be stored as one character or as two
        composed = partial(unicodedata.normalize, "NFC")
        name = next((column for column in columns if composed(column) == composed(name)), name)
    return _alias(name)


def _tree(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body


def _expand(factor: Parsed, columns: Collection[str]) -> list[Term]:
    """A factor as products of columns. Powers are kept apart, so that they can be centered."""
    if factor.eval_method is Parsed.EvalMethod.LITERAL:
        return [()]
    if factor.eval_method is Parsed.EvalMethod.LOOKUP:
        return [(_restore(factor.expr),)]
    if raw := _RAW_POLYNOMIAL.fullmatch(factor.expr):
        base = _product(_tree(raw["base"]), columns)
        return [base * power for power in range(1, _power(int(raw["degree"])) + 1)]
    return [_product(_tree(factor.expr), columns)]


def _product(tree: ast.expr, columns: Collection[str]) -> Term:
    match tree:
        case ast.Name(name):
            return (_restore(name),)
        case ast.Call(ast.Name("I"), [inside], []):
            return _product(inside, columns)
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(power))) if power:
            term = _product(base, columns)
            _power(power * len(term))
            return term * power
        case ast.BinOp(left, ast.Mult(), right):
            term = _product(left, columns) + _product(right, columns)
            if all(isinstance(factor, str) for factor in term):
                return term
    return (_expression(tree, columns),)


def _expression(tree: ast.expr, columns: Collection[str]) -> Expression:
    code, nodes = ast.unparse(tree), list(ast.walk(tree))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = dict.fromkeys(n.id for n in nodes if isinstance(n, ast.Name) and n not in called)
    used = [name for name in names if name in columns or name not in _FUNCTIONS]
    plain = re.sub(r"\bnp\.(?=(log|log2|log10|exp|sqrt)\()", "", code)
    return Expression(plain, _restore(code), tuple((name, _restore(name)) for name in used))


def _power(power: object) -> int:
    return checks.count("A power in a formula", power, at_most=MAX_POWER)


def _raise(terms: Terms, exponent: Terms) -> Terms:
    """(a + b)**2 crosses the terms as usual, but x**2 is x squared, where formulaic gives x."""
    (power,) = (ast.literal_eval(str(term)) for term in exponent)
    if len(terms) == 1:
        return _real_power(terms, power)
    return reduce(_cross, [terms] * _power(power))


def _cross(left: Terms, right: Terms) -> Terms:
    """a:b, where x:x too is x squared."""
    if len(left) == 1 and left == right:
        return _real_power(left, 2)
    return _few(OrderedSet(a * b for a, b in product(left, right)))


def _real_power(terms: Terms, power: float) -> Terms:
    (term,) = terms
    code = " * ".join(f"({factor.expr})" for factor in term.factors)
    return Parsed(f"({code}) ** {power}", eval_method="python").to_terms()


def _few(terms: Terms) -> Terms:
    if len(terms) > MAX_COLUMNS:
        raise InputError(
            f"A model can have at most {MAX_COLUMNS} terms; got {len(terms):,} or more."
        )
    return terms


class _Operators(DefaultOperatorResolver):
    """formulaic's operators, with real powers, and stopping once there are too many terms."""

    @property
    def operators(self) -> list[Operator]:
        ours = {"**": _raise, ":": _cross, "*": lambda a, b: _few(a | b | _cross(a, b))}
        return [
            Operator(
                o.symbol,
                arity=2,
                precedence=o.precedence,
                associativity=o.associativity,
                to_terms=ours[o.symbol],
            )
            if o.symbol in ours
            else o
            for o in super().operators
        ]


def _categories(values: Any, contrasts: Any = None) -> pd.Categorical:
    """C(x). How the levels are coded changes no fit."""
    if isinstance(contrasts, dict | list | np.ndarray):
        raise ValueError("give each contrast of your own as a numeric column")
    return pd.Categorical(values)


_PARSER = DefaultFormulaParser(
    _Operators(), feature_flags=DefaultFormulaParser.FeatureFlags.TWOSIDED
)
_FUNCTIONS = {**TRANSFORMS, "C": _categories, "sqrt": np.sqrt, "abs": np.abs}
