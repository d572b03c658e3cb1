"""Whether an answer is the expected one."""

import re
from collections import Counter
from decimal import Decimal, InvalidOperation

from w3c_sparql.terms import XSD, Term

NUMBER_TYPES = {XSD + name for name in ("integer", "decimal", "float", "double")}
BLANK = Term("bnode", "")


class Query:
    """What the comparison needs to know of a query's text."""

    def __init__(self, text):
        bare = re.sub(r"""<[^<>\s]*>|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*""", " ", text)
        self.computed = set(re.findall(r"(?i)\bAS\s*[?$](\w+)", bare))
        while (outer := re.sub(r"\{[^{}]*\}", " ", bare)) != bare:
            bare = outer
        self.gives_graph = bool(re.search(r"(?i)(?<![\w:?$])(CONSTRUCT|DESCRIBE)(?![\w:])", bare))
        order = re.search(r"(?is)\bORDER\s+BY\b(.*)", bare)
        self.order = set(re.findall(r"[?$](\w+)", order[1])) if order and not self.gives_graph else None


def by_value(term):
    if term.datatype not in NUMBER_TYPES:
        return term
    try:
        value = Decimal(term.value)
    except InvalidOperation:
        return term
    return term._replace(value=f"{(value + 0).normalize():f}")


def without_labels(row):
    return frozenset((name, BLANK if term.kind == "bnode" else term) for name, term in row)


def isomorphic(expected, actual, renaming):
    """Whether some extension of the one-to-one renaming of blank nodes makes the rows the same."""
    if not expected:
        return True
    for candidate in set(actual):
        if without_labels(candidate) != without_labels(expected[0]):
            continue
        pairs = renaming | {(term, dict(candidate)[name]) for name, term in expected[0] if term.kind == "bnode"}
        if len(pairs) == len({old for old, _ in pairs}) == len({new for _, new in pairs}):
            rest = list(actual)
            rest.remove(candidate)
            if isomorphic(expected[1:], rest, pairs):
                return True
    return False


def sort_keys(rows, order, variables):
    """Rows that tie may come in any order, where the result shows that they tie."""
    shown = order if order <= variables else variables
    return [without_labels((name, by_value(term)) for name, term in row if name in shown) for row in rows]


def difference(query, expected, actual, *, lax_cardinality=False):
    """In words, or None where the answers agree."""
    if isinstance(expected, bool) or isinstance(actual, bool):
        return None if expected is actual else f"expected {expected}, got {actual}"
    if expected.variables != actual.variables:
        return f"expected the variables {sorted(expected.variables)}, got {sorted(actual.variables)}"

    def comparable(solutions):
        rows = [frozenset((n, by_value(t) if n in query.computed else t) for n, t in r.items()) for r in solutions.rows]
        return list(dict.fromkeys(rows)) if lax_cardinality else rows

    wanted, got = comparable(expected), comparable(actual)
    wanted_counts, got_counts = (Counter(map(without_labels, rows)) for rows in (wanted, got))
    if wanted_counts != got_counts:
        missing, extra = (
            [sorted(row) for row in rows] for rows in (wanted_counts - got_counts, got_counts - wanted_counts)
        )
        return f"missing {missing[:4]}, unexpected {extra[:4]}"
    if not isomorphic(*([row for row in rows if without_labels(row) != row] for rows in (wanted, got)), set()):
        return "the blank nodes differ"
    if query.order and sort_keys(wanted, query.order, actual.variables) != sort_keys(
        got, query.order, actual.variables
    ):
        return f"wrong order: {[sorted(row) for row in got]}"
    return None
