"""Seeded random queries, against the specification's algebra run on a list of triples."""

import json
import random
from collections import Counter

import pytest

from sparql_support import solutions

BASE = "https://coa.example/r/"
VARIABLES = {"row": ["a", "b", "c"], "number": ["m", "n"], "word": ["s"]}
OBJECTS = {":id": "number", ":size": "number", ":tag": "word", ":box": "row", ":next": "row", "a": "class"}
PATHS = {"^:box": "row", ":next+": "row", "(:box|:next)": "row", "(:box/:size)": "number", "(:size|:id)": "number"}
AGGREGATES = {
    "COUNT(": len,
    "COUNT(DISTINCT": lambda values: len(set(values)),
    "SUM(": lambda values: sum(values) if values else None,
    "MAX(": lambda values: max(values, default=None),
}


def compatible(left, right):
    return all(right.get(name, value) == value for name, value in left.items())


def join(left, right):
    return [x | y for x in left for y in right if compatible(x, y)]


def written(term):
    return f"<{term}>" if str(term).startswith(BASE) else json.dumps(term)


class Generator:
    """Each method makes a piece of a query, and returns its text with its solutions."""

    def __init__(self, seed, triples):
        self.random = random.Random(seed)
        self.triples = triples
        self.bound = 0

    def variable(self, kind=None):
        return self.random.choice(VARIABLES[kind or self.random.choice(["row", "row", "number", "word"])])

    def constant(self, kind):
        pick = self.random.choice
        terms = {"row": f"{BASE}{pick(['boxes', 'toys'])}/{pick('123')}", "number": pick([1, 2, 3]), "word": pick("xy")}
        return terms.get(kind, f"{BASE}schema#{pick(['Box', 'Toy'])}")

    def triple(self):
        predicate, target = self.random.choice(list((PATHS if self.random.random() < 0.15 else OBJECTS).items()))
        places = [
            (None, self.constant(kind))
            if kind == "class" or self.random.random() < 0.12
            else (self.variable(kind), None)
            for kind in ("row", target)
        ]
        found = []
        for terms in self.triples[predicate]:
            solution = {}
            pairs = zip(places, terms, strict=True)
            if all((solution.setdefault(name, term) if name else constant) == term for (name, constant), term in pairs):
                found.append(solution)
        subject, value = (f"?{name}" if name else written(constant) for name, constant in places)
        return f"{subject} {predicate} {value} .", found

    def condition(self, depth=1):
        """Its text, and a function from a solution to true, false or None for an error."""
        choice = self.random.choice(["bound", "equal", "same", "less", "exists"] + ["not", "or"] * 2 * depth)
        kind = "number" if choice == "less" else self.random.choice(list(VARIABLES))
        x, y, constant = self.variable(kind), self.variable(kind), self.constant(kind)
        if choice == "bound":
            return f"BOUND(?{x})", lambda s: x in s
        if choice == "equal":
            return f"(?{x} = {written(constant)})", lambda s: s[x] == constant if x in s else None
        if choice == "same":
            return f"(?{x} != ?{y})", lambda s: s[x] != s[y] if x in s and y in s else None
        if choice == "less":
            return f"(?{x} < {constant})", lambda s: s[x] < constant if x in s else None
        if choice == "exists":
            text, found = self.basic()
            return f"EXISTS {{ {text} }}", lambda s: any(compatible(s, other) for other in found)
        (left, first), (right, second) = self.condition(0), self.condition(0)
        if choice == "not":
            return f"(!{left})", lambda s: None if first(s) is None else not first(s)
        return (
            f"({left} || {right})",
            lambda s: first(s) or second(s) or (None if None in (first(s), second(s)) else False),
        )

    def basic(self):
        text, found = self.triple()
        while self.random.random() < 0.35:
            more, others = self.triple()
            text, found = f"{text} {more}", join(found, others)
        return text, found

    def values(self):
        kinds = self.random.sample(list(VARIABLES), self.random.randint(1, 2))
        names = [self.variable(kind) for kind in kinds]
        rows = [
            {name: self.constant(kind) for name, kind in zip(names, kinds, strict=True) if self.random.random() < 0.85}
            for _ in range(self.random.randint(1, 3))
        ]
        data = " ".join(f"({' '.join(written(row[n]) if n in row else 'UNDEF' for n in names)})" for row in rows)
        return f"VALUES ({' '.join('?' + name for name in names)}) {{ {data} }}", rows

    def fresh(self):
        self.bound += 1
        return f"v{self.bound}"

    def subquery(self, depth):
        text, found = self.group(depth)
        names = sorted({self.variable(), self.variable()})
        listed = " ".join(f"?{name}" for name in names)
        keys = [tuple((name, s[name]) for name in names if name in s) for s in found]
        choice = self.random.choice(["", "DISTINCT", "COUNT"])
        if choice != "COUNT":
            return f"{{ SELECT {choice} {listed} {text} }}", [
                dict(key) for key in (dict.fromkeys(keys) if choice else keys)
            ]
        function, compute = self.random.choice(list(AGGREGATES.items()))
        operand, result = self.variable(None if "COUNT" in function else "number"), self.fresh()
        groups = {key: [] for key in keys}
        for key, solution in zip(keys, found, strict=True):
            groups[key] += [solution[operand]] if operand in solution else []
        text = f"{{ SELECT {listed} ({function} ?{operand}) AS ?{result}) {text} GROUP BY {listed} }}"
        return text, [dict(key) | {result: compute(values)} for key, values in groups.items()]

    def extended(self, left, depth):
        """One more element of a group, and the solutions so far."""
        choice = self.random.choice(["optional"] * 4 + ["union", "minus", "group", "values", "subquery", "bind"])
        if choice == "bind":
            kind, name = self.random.choice(list(VARIABLES)), self.fresh()
            source, default = self.variable(kind), self.constant(kind)
            text = f"BIND(COALESCE(?{source}, {written(default)}) AS ?{name})"
            return text, [s | {name: s.get(source, default)} for s in left]
        if choice in ("values", "subquery"):
            text, right = self.values() if choice == "values" else self.subquery(depth)
            return text, join(left, right)
        text, right = self.group(depth)
        if choice == "optional":
            condition, holds = self.condition() if self.random.random() < 0.3 else ("true", lambda _: True)
            found = [s for x in left for s in [s for s in join([x], right) if holds(s)] or [x]]
            return f"OPTIONAL {{ {text} FILTER({condition}) }}", found
        if choice == "minus":
            return f"MINUS {text}", [
                x for x in left if not any(x.keys() & y.keys() and compatible(x, y) for y in right)
            ]
        if choice == "union":
            more, others = self.group(depth)
            text, right = f"{text} UNION {more}", right + others
        return text, join(left, right)

    def group(self, depth):
        text, found = self.basic()
        for _ in range(self.random.randint(depth // 2, depth)):
            more, found = self.extended(found, depth - 1)
            text += f" {more}"
        if self.random.random() < 0.25:
            condition, holds = self.condition()
            text, found = f"{text} FILTER({condition})", [s for s in found if holds(s)]
        return f"{{ {text} }}", found


def triples_of(database):
    """The pairs of terms that each predicate or path connects."""
    box, toy, note = f"'{BASE}boxes/' || ", f"'{BASE}toys/' || id", "'_:' || ctid"
    tables = [(box + "id", "boxes", "Box"), (toy, "toys", "Toy"), (note, "notes", "Note")]
    queries = {
        "a": [f"SELECT {row}, '{BASE}schema#{name}' FROM {table}" for row, table, name in tables],
        ":id": [f"SELECT {row}, id FROM {table}" for row, table, _ in tables[:2]],
        ":size": [f"SELECT {row}, size FROM {table}" for row, table, _ in tables],
        ":tag": [f"SELECT {row}, tag FROM {table}" for row, table, _ in tables],
        ":box": [f"SELECT {row}, {box} box_id FROM {table}" for row, table, _ in tables[1:]],
        ":next": [f"SELECT {box} id, {box} next_id FROM boxes"],
    }
    pairs = {
        name: [r for r in database.rows(" UNION ".join(parts)) if None not in r] for name, parts in queries.items()
    }
    reached = set(pairs[":next"])
    for _ in pairs[":next"]:
        reached |= set(chain(reached, pairs[":next"]))
    return pairs | {
        "^:box": [(y, x) for x, y in pairs[":box"]],
        ":next+": sorted(reached),
        "(:box|:next)": pairs[":box"] + pairs[":next"],
        "(:box/:size)": chain(pairs[":box"], pairs[":size"]),
        "(:size|:id)": pairs[":size"] + pairs[":id"],
    }


def chain(first, second):
    return [(x, z) for x, y in first for middle, z in second if y == middle]


def bag(found):
    """Blank nodes lose their labels."""
    return Counter(
        frozenset((name, "_:" if str(term).startswith("_:") else term) for name, term in s.items() if term is not None)
        for s in found
    )


@pytest.mark.parametrize(
    ("first_seed", "setting"),
    [(0, "coa.trust_foreign_keys = on"), (10000, "coa.trust_foreign_keys = off"), (20000, "coa.enable_rewrites = off")],
)
def test_random_queries_follow_the_algebra(db, first_seed, setting):
    db.execute(
        """CREATE SCHEMA r;
           SET search_path = r;
           CREATE TABLE boxes (id integer PRIMARY KEY, next_id integer REFERENCES boxes, size integer, tag text UNIQUE);
           CREATE TABLE toys (id integer PRIMARY KEY, box_id integer NOT NULL REFERENCES boxes, size bigint NOT NULL,
                              tag varchar(3));
           CREATE TABLE notes (box_id integer REFERENCES boxes, size smallint, tag text);
           INSERT INTO boxes VALUES (1, 1, 2, 'x'), (2, 1, NULL, NULL), (3, NULL, 2, 'y'), (4, 3, 1, NULL);
           INSERT INTO toys VALUES (1, 1, 1, 'x'), (2, 1, 3, NULL), (3, 2, 3, 'x');
           INSERT INTO notes VALUES (1, 2, 'y'), (1, 2, 'y'), (NULL, 3, NULL);
           SELECT coa.quickstart('r');
           ANALYZE boxes, toys, notes;
           SET jit = off"""
    )
    db.execute(f"SET {setting}")
    triples = triples_of(db)
    answered = 0
    for seed in range(first_seed, first_seed + 500):
        text, expected = Generator(seed, triples).group(2)
        if len(expected) > 5000:
            continue
        assert bag(solutions(db, f"SELECT * {text}")) == bag(expected), text
        answered += bool(expected)
    assert answered > 200
