"""The syntax tree of a query, its text, and its variants. A variable is a string such as "?a"."""

import json
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import NamedTuple

BASE = "https://coa.example/r/"
VOCABULARY = BASE + "schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"
NUMBERS = ("integer", "decimal", "double")


class Term(NamedTuple):
    kind: str  # "iri", "blank", or the local name of an XSD datatype.
    value: object  # A decimal is a Fraction, and a date is its text.


TYPE = Term("iri", "http://www.w3.org/1999/02/22-rdf-syntax-ns#type")


@dataclass
class Call:
    name: str  # A function, an operator, an aggregate or "EXISTS".
    arguments: tuple
    distinct: bool = False


@dataclass(frozen=True)
class Path:
    operator: str  # One of ^ / | * + ? !
    steps: tuple


@dataclass
class Triple:
    subject: object
    predicate: object
    object: object


@dataclass
class Group:
    elements: list


@dataclass
class Union:
    groups: list


@dataclass
class Clause:
    keyword: str  # OPTIONAL or MINUS with a group, FILTER with an expression.
    operand: object


@dataclass
class Bind:
    expression: object
    variable: str


@dataclass
class Values:
    variables: tuple
    rows: list


@dataclass
class Order:
    expression: object
    descending: bool


@dataclass
class Select:
    projection: list  # Variables and Binds.
    where: Group
    distinct: bool
    keys: list | None  # None unless it aggregates.
    having: list
    order: list
    window: list  # Empty, or one (offset, limit).


def name(local):
    return Term("iri", VOCABULARY + local)


def lexical(term):
    if term.kind == "boolean":
        return str(term.value).lower()
    if term.kind == "double":
        mantissa, exponent = f"{term.value:.14E}".split("E")
        return f"{float(mantissa)}E{int(exponent)}"
    return str(float(term.value)).removesuffix(".0") if term.kind == "decimal" else str(term.value)


def term_text(term):
    if term.kind == "iri":
        return term.value.replace(VOCABULARY, ":") if term.value.startswith(VOCABULARY) else f"<{term.value}>"
    if term.kind in ("decimal", "date"):
        return f'"{lexical(term)}"^^xsd:{term.kind}'
    return json.dumps(term.value, ensure_ascii=False) if term.kind == "string" else lexical(term)


def texts(nodes, separator=" "):
    return separator.join(map(text, nodes))


def call_text(call):
    first, *rest = call.arguments or ["*"]
    if call.name == "EXISTS":
        return f"EXISTS {text(first)}"
    if call.name in ("IN", "NOT IN"):
        return f"({text(first)} {call.name} ({texts(rest, ', ')}))"
    if rest and not call.name[0].isalpha():
        return f"({texts(call.arguments, f' {call.name} ')})"
    return f"{call.name}({'DISTINCT ' * call.distinct}{texts([first, *rest], ', ')})"


def select_text(select):
    columns = [f"({text(c.expression)} AS {c.variable})" if isinstance(c, Bind) else c for c in select.projection]
    parts = ["SELECT", *["DISTINCT"] * select.distinct, *columns, text(select.where)]
    if select.keys:
        parts += ["GROUP BY", *select.keys]
    parts += [f"HAVING ({text(condition)})" for condition in select.having]
    if select.order:
        parts += [
            "ORDER BY",
            *(f"{'DESC' if key.descending else 'ASC'}({text(key.expression)})" for key in select.order),
        ]
    return " ".join(parts + [f"OFFSET {offset} LIMIT {limit}" for offset, limit in select.window])


def text(node):
    match node:
        case str() | None:
            return node or "UNDEF"
        case Term():
            return "a" if node == TYPE else term_text(node)
        case Call():
            return call_text(node)
        case Path("^" | "!" as operator, steps):
            return f"({operator}({texts(steps, '|')}))"
        case Path(operator, steps):
            return f"({texts(steps, operator)}{operator * (len(steps) == 1)})"
        case Triple(subject, predicate, value):
            return f"{texts([subject, predicate, value])} ."
        case Group(elements):
            return f"{{ {texts(elements)} }}"
        case Union(groups):
            return texts(groups, " UNION ")
        case Clause(keyword, operand):
            return f"FILTER({text(operand)})" if keyword == "FILTER" else f"{keyword} {text(operand)}"
        case Bind(expression, variable):
            return f"BIND({text(expression)} AS {variable})"
        case Values(variables, rows):
            return f"VALUES ({texts(variables)}) {{ {' '.join(f'({texts(row)})' for row in rows)} }}"
    return f"{{ {select_text(node)} }}"


def query_text(select):
    return f"PREFIX : <{VOCABULARY}> {select_text(select)}"


def is_word(term):
    return term == TYPE or (term.kind == "iri" and term.value.startswith(VOCABULARY))


def is_filter(node):
    return isinstance(node, Clause) and node.keyword == "FILTER"


def changed(node, applies, change):
    if applies(node):
        return change(node)
    if type(node) in (list, tuple):
        return type(node)(changed(part, applies, change) for part in node)
    if is_dataclass(node):
        return type(node)(*(changed(getattr(node, field.name), applies, change) for field in fields(node)))
    return node


def with_constants(node, change):
    """The same query shape, with each constant but the classes and properties passed through `change`."""
    return changed(node, lambda part: isinstance(part, Term) and not is_word(part), change)


def with_parameters(query):
    """The query with variables for the constants of its triples and filters, and the params that give their values."""
    params = {}

    def parameter(term):
        kind = {"type": "uri"} if term.kind == "iri" else {"type": "literal", "datatype": XSD + term.kind}
        params[f"p{len(params)}"] = kind | {"value": lexical(term)}
        return f"?p{len(params) - 1}"

    query = changed(query, lambda n: isinstance(n, Triple) or is_filter(n), lambda n: with_constants(n, parameter))
    return query, params


def smaller(node):
    """Yields the tree with one part left out, or replaced by something inside it. Not all are valid queries."""
    if isinstance(node, Term):
        return
    if isinstance(node, list | tuple):
        for i, part in enumerate(node):
            if isinstance(node, list):
                yield node[:i] + node[i + 1 :]
            for other in smaller(part):
                yield type(node)([*node[:i], other, *node[i + 1 :]])
    elif is_dataclass(node):
        match node:
            case Call(function, parts) | Path(function, parts) if function != "EXISTS":
                yield from parts
            case Clause("OPTIONAL", group):
                yield group
            case Group([Group() as group]) | Group([Union([group])]) | Group([Select(where=group)]):
                yield group
            case Select(distinct=True):
                yield replace(node, distinct=False)
        for field in fields(node):
            for other in smaller(getattr(node, field.name)):
                yield replace(node, **{field.name: other})
