"""SPARQL's operators, functions and aggregates on terms. None stands for both an error and an unbound value."""

import math
import operator
from fractions import Fraction

from .algebra import NUMBERS, XSD, Term, lexical


class UndeterminedError(Exception):
    """The query has more than one right answer, or is too much work for a naive evaluator."""


COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
# The specification leaves the order between types of literals open. This is coa's.
RANKS = {"blank": 1, "iri": 2, "integer": 3, "decimal": 3, "double": 3, "boolean": 4, "date": 5, "string": 6}
AGGREGATES = ("COUNT", "SUM", "AVG", "MIN", "MAX", "SAMPLE", "GROUP_CONCAT")


def boolean(value):
    return None if value is None else Term("boolean", value)


def truth(term):
    return bool(term.value) if term and term.kind in ("boolean", "string", *NUMBERS) else None


def either(truths):
    return True if True in truths else None if None in truths else False


def negation(value):
    return None if value is None else not value


def sort_key(term):
    return (RANKS[term.kind], term.value) if term else (0, 0)


def equal(left, right):
    return sort_key(left) == sort_key(right) if left and right else None


def number(kinds, value):
    kind = max(kinds, key=NUMBERS.index)
    return Term(kind, {"integer": int, "decimal": Fraction, "double": float}[kind](value))


def arithmetic(symbol, left, right):
    if left.kind not in NUMBERS or right.kind not in NUMBERS:
        return None
    kinds = [left.kind, right.kind, "decimal" if symbol == "/" else "integer"]
    if symbol == "/" and right.value == 0:
        if "double" in kinds:
            raise UndeterminedError("infinity")
        return None
    value = ARITHMETIC[symbol](Fraction(left.value), Fraction(right.value))
    if 1024 % value.denominator or ("double" in kinds and value == 0 and min(left.value, right.value) < 0):
        raise UndeterminedError("rounding, or a negative zero")
    return number(kinds, value)


def string_of(term):
    if term.kind == "double" or (term.kind == "decimal" and 1024 % term.value.denominator):
        raise UndeterminedError("the digits of an inexact number")
    return None if term.kind == "blank" else Term("string", lexical(term))


ON_TERMS = {
    "=": lambda a, b: boolean(equal(a, b)),
    "!=": lambda a, b: boolean(not equal(a, b)),
    "sameTerm": lambda a, b: boolean(a == b),
    "isIRI": lambda a: boolean(a.kind == "iri"),
    "isBlank": lambda a: boolean(a.kind == "blank"),
    "isLiteral": lambda a: boolean(a.kind not in ("iri", "blank")),
    "isNumeric": lambda a: boolean(a.kind in NUMBERS),
    "DATATYPE": lambda a: None if a.kind in ("iri", "blank") else Term("iri", XSD + a.kind),
    "STR": string_of,
    "ABS": lambda a: Term(a.kind, abs(a.value)) if a.kind in NUMBERS else None,
    "FLOOR": lambda a: number([a.kind], math.floor(a.value)) if a.kind in NUMBERS else None,
    "YEAR": lambda a: Term("integer", int(a.value[:4])) if a.kind == "date" else None,
}
ON_STRINGS = {
    "STRLEN": lambda a: Term("integer", len(a)),
    "UCASE": lambda a: Term("string", a.upper()),
    "CONCAT": lambda a, b: Term("string", a + b),
    "CONTAINS": lambda a, b: boolean(b in a),
    "STRSTARTS": lambda a, b: boolean(a.startswith(b)),
}
TOLERATING_ERRORS = {
    "BOUND": lambda a: boolean(a is not None),
    "!": lambda a: boolean(negation(truth(a))),
    "||": lambda a, b: boolean(either([truth(a), truth(b)])),
    "&&": lambda a, b: boolean(negation(either([negation(truth(a)), negation(truth(b))]))),
    "IF": lambda test, a, b: {True: a, False: b, None: None}[truth(test)],
    "COALESCE": lambda a, b: a or b,
    "IN": lambda a, *others: boolean(either([equal(a, b) for b in others])),
    "NOT IN": lambda a, *others: boolean(negation(either([equal(a, b) for b in others]))),
}


def apply(function, terms):
    if function in TOLERATING_ERRORS:
        return TOLERATING_ERRORS[function](*terms)
    if None in terms:
        return None
    if function in ON_TERMS:
        return ON_TERMS[function](*terms)
    if function in ARITHMETIC:
        return arithmetic(function, *terms)
    if function in COMPARISONS:
        (rank, left), (other_rank, right) = map(sort_key, terms)
        return boolean(COMPARISONS[function](left, right)) if rank == other_rank > RANKS["iri"] else None
    return ON_STRINGS[function](*(t.value for t in terms)) if all(t.kind == "string" for t in terms) else None


def only(terms):
    if len(set(terms)) > 1:
        raise UndeterminedError("a choice between terms")
    return terms[0] if terms else None


def extreme(choose, terms):
    best = choose(terms, key=sort_key, default=None)
    return only([t for t in terms if equal(t, best) or t.kind == best.kind == "blank"])


def total(function, terms):
    if not terms or any(term.kind not in NUMBERS for term in terms):
        return None
    kinds, value = [term.kind for term in terms], sum(Fraction(term.value) for term in terms)
    return number(kinds, value) if function == "SUM" else number([*kinds, "decimal"], value / len(terms))


def aggregate(function, values, distinct):
    """As in SQL, and unlike the specification, unbound values are skipped."""
    terms = [term for term in (dict.fromkeys(values) if distinct else values) if term]
    if function == "COUNT" or (function in ("SUM", "AVG") and not values):
        return Term("integer", len(terms))
    if function in ("SUM", "AVG"):
        return total(function, terms)
    if function == "GROUP_CONCAT":
        strings = [string_of(term) for term in terms]
        return None if None in strings else Term("string", " ".join(string.value for string in strings))
    return only(terms) if function == "SAMPLE" else extreme(min if function == "MIN" else max, terms)
