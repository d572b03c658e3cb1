"""A random schema with its rows, and the triples that docs/modelling.md promises for it."""

import random
from dataclasses import dataclass, field
from fractions import Fraction
from urllib.parse import quote

from .algebra import BASE, TYPE, Term, lexical, name

INTEGERS = [Term("integer", n) for n in (0, 1, 2, 3, 10, -1)]
DECIMALS = [Term("decimal", Fraction(n)) for n in ("0.5", "1", "2", "2.25")]
DOUBLES = [Term("double", n) for n in (0.5, 2.0, 10.0)]
STRINGS = [Term("string", s) for s in ("a", "B", "1", "a/b c", "it's", "한")]
BOOLEANS = [Term("boolean", b) for b in (False, True)]
DATES = [Term("date", d) for d in ("1999-12-31", "2024-02-29", "2024-03-01")]
EMPTY_STRING = Term("string", "")
LITERALS = [*INTEGERS, *DECIMALS, *DOUBLES, *STRINGS, EMPTY_STRING, *BOOLEANS, *DATES]

INTEGER_TYPES = [(sql, INTEGERS) for sql in ("integer", "bigint", "smallint")]
STRING_TYPES = [("text", STRINGS), ("varchar(9)", STRINGS)]
# Tables pick from these, so that one property has several tables and types.
PLAIN_COLUMNS = {
    "size": [*INTEGER_TYPES, ("numeric(5, 2)", DECIMALS)],
    "price": [("numeric", DECIMALS), ("double precision", DOUBLES), ("integer", INTEGERS)],
    "tag": [*STRING_TYPES, ("text", [EMPTY_STRING, *STRINGS[:2]]), ("grade", STRINGS[:3]), ("integer", INTEGERS)],
    "sold": [("boolean", BOOLEANS)],
    "made": [("date", DATES)],
}
CLASSES = {"boxes": "Box", "toys": "Toy", "shops": "Shop", "pairs": "Pair", "gifts": "Gift"}


@dataclass
class Link:
    name: str
    columns: list
    parent: "Table"
    parent_columns: list


@dataclass
class Table:
    name: str
    rows: list
    key: list = field(default_factory=list)
    types: dict = field(default_factory=dict)
    constraints: list = field(default_factory=list)
    required: set = field(default_factory=set)
    links: list = field(default_factory=list)
    hidden: tuple = ()  # A column, and the value of the rows that the policy hides.

    def add(self, column, sql_type, values):
        self.types[column] = sql_type
        for row, value in zip(self.rows, values, strict=True):
            row[column] = value

    def drop_repeated_keys(self):
        self.rows = list({tuple(row[column] for column in self.key): row for row in self.rows}.values())

    def node(self, row):
        if not self.key:
            return Term("blank", f"{self.name}{[other is row for other in self.rows].index(True)}")
        table = self.links[0].parent if self.name == "gifts" else self
        segments = [lexical(row[column]) for column in self.key]
        encoded = ("".join(quote(c, safe="") if c.isascii() else c for c in segment) for segment in segments)
        return Term("iri", f"{BASE}{table.name}/{'/'.join(encoded)}")

    def visible(self, restricted):
        return [row for row in self.rows if not (restricted and self.hidden and row[self.hidden[0]] == self.hidden[1])]


def sql_value(term):
    return "'" + lexical(term).replace("'", "''") + "'" if term else "NULL"


def property_of(column):
    first, *others = column.split("_")
    return name(first + "".join(map(str.capitalize, others)))


class Schema:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.tables = [self.entity(table) for table in ["boxes", "toys", "shops"][: self.random.randint(2, 3)]]
        for table in self.tables:
            self.add_links(table)
        simple = [table for table in self.tables if len(table.key) == 1]
        if simple and self.chance(0.6):
            self.tables.append(self.junction(simple))
        if simple and self.chance(0.4):
            self.tables.append(self.subclass(self.random.choice(simple)))
        for table in self.tables:
            if not table.key:
                table.rows.append(table.rows[0] | ({"serial": None} if "serial" in table.types else {}))
            column = self.random.choice(list(table.types))
            table.hidden = (column, self.random.choice(table.rows)[column]) if self.chance(0.6) else ()
        for link in self.tables[-1].links if self.tables[-1].name == "gifts" else []:
            # Whether a gift is still a member of its hidden parent's class is for the tests of inference.
            shown = [row[link.parent.key[0]] for row in link.parent.visible(restricted=True)]
            if any(row["base_id"] not in shown for row in self.tables[-1].rows):
                link.parent.hidden = ()

    def chance(self, probability):
        return self.random.random() < probability

    def add_column(self, table, column, choices, required):
        sql_type, values = self.random.choice(choices)
        values = self.random.sample(values, min(len(values), 5 if column in table.key else 3))
        table.add(column, sql_type, self.random.choices(values + [None] * (not required), k=len(table.rows)))
        table.required |= {column} if required else set()

    def entity(self, table_name):
        keys = [["id"]] * 3 + [["code"], ["id", "code"]] + [[]] * (table_name != "boxes") * 2
        table = Table(table_name, [], self.random.choice(keys))
        table.rows = [{} for _ in range(7 if table.key == ["id"] else 4)]
        for column in table.key:
            self.add_column(table, column, INTEGER_TYPES if column == "id" else STRING_TYPES, required=True)
        if table.key:
            table.drop_repeated_keys()
        for column in self.random.sample(list(PLAIN_COLUMNS), self.random.randint(2, 3)):
            self.add_column(table, column, PLAIN_COLUMNS[column], required=self.chance(0.35))
        if self.chance(0.35):
            table.add("serial", "integer", self.random.sample([*INTEGERS[:4], None, None], len(table.rows)))
            table.constraints.append("UNIQUE (serial)")
        return table

    def add_link(self, table, link, required):
        targets = [[row[column] for column in link.parent_columns] for row in link.parent.rows]
        nowhere = [None, *targets[0][1:]]
        targets = [target for target in targets if None not in target]
        if not targets or set(link.columns) & table.types.keys():
            return
        chosen = self.random.choices(targets + [nowhere] * (not required), k=len(table.rows))
        for i, column in enumerate(link.columns):
            table.add(column, link.parent.types[link.parent_columns[i]], [target[i] for target in chosen])
        table.required |= set(link.columns) if required else set()
        table.links.append(link)

    def add_links(self, table):
        for role in self.random.sample(["owner", "next", "part"], self.random.randint(1, 2)):
            parent = table if role == "next" else self.random.choice(self.tables)
            if "serial" in parent.types and self.chance(0.6):
                link = Link(role, [f"{role}_key"], parent, ["serial"])
            elif len(parent.key) == 2:
                named = CLASSES[parent.name].lower()
                link = Link(named, [f"{named}_{column}" for column in parent.key], parent, parent.key)
            elif parent.key:
                link = Link(role, [f"{role}_id"], parent, parent.key)
            else:
                continue
            self.add_link(table, link, required=self.chance(0.45))

    def junction(self, parents):
        table = Table("pairs", [{} for _ in range(5)], ["left_id", "right_id"] if self.chance(0.7) else [])
        for side in ("left", "right"):
            parent = self.random.choice(parents)
            self.add_link(table, Link(side, [f"{side}_id"], parent, parent.key), required=True)
        if table.key:
            table.drop_repeated_keys()
        return table

    def subclass(self, parent):
        table = Table("gifts", [{} for _ in range(3)], ["base_id"])
        self.add_link(table, Link("base", table.key, parent, parent.key), required=True)
        table.drop_repeated_keys()
        self.add_column(table, "wrap", STRING_TYPES, required=False)
        return table

    def sql(self):
        """Creates the schema r. Its policies apply to every role but a superuser."""
        lines = ["CREATE SCHEMA r", "SET search_path = r", "CREATE TYPE grade AS ENUM ('a', 'B', '1')"]
        for table in self.tables:
            columns = [f"{c} {sql_type}{' NOT NULL' * (c in table.required)}" for c, sql_type in table.types.items()]
            key = [f"PRIMARY KEY ({', '.join(table.key)})"] if table.key else []
            rows = [f"({', '.join(sql_value(row[column]) for column in table.types)})" for row in table.rows]
            lines.append(f"CREATE TABLE {table.name} ({', '.join(columns + key + table.constraints)})")
            lines.append(f"INSERT INTO {table.name} VALUES {', '.join(rows)}")
        for table in self.tables:
            for link in table.links:
                parent = f"{link.parent.name} ({', '.join(link.parent_columns)})"
                lines.append(
                    f"ALTER TABLE {table.name} ADD FOREIGN KEY ({', '.join(link.columns)}) REFERENCES {parent}"
                )
            if table.hidden:
                column, value = table.hidden
                lines.append(f"ALTER TABLE {table.name} ENABLE ROW LEVEL SECURITY")
                lines.append(f"CREATE POLICY p ON {table.name} USING ({column} IS DISTINCT FROM {sql_value(value)})")
        return ";\n".join(lines) + ";"

    def triples(self, *, restricted):
        found = [
            t for table in self.tables for row in table.visible(restricted) for t in row_triples(table, row, restricted)
        ]
        return list(dict.fromkeys(found))


def row_triples(table, row, restricted):
    node = table.node(row)
    yield node, TYPE, name(CLASSES[table.name])
    yield from ((node, property_of(column), value) for column, value in row.items() if value)
    parents = {
        link.name: link.parent.node(parent)
        for link in table.links
        for parent in link.parent.visible(restricted)
        if all(row[c] and row[c] == parent[p] for c, p in zip(link.columns, link.parent_columns, strict=True))
    }
    yield from ((node, name(link), parent) for link, parent in parents.items())
    if table.name == "pairs" and len(parents) == 2:
        yield parents["left"], name("pairRight"), parents["right"]
        yield parents["right"], name("pairLeft"), parents["left"]
    if table.name == "gifts":
        yield node, TYPE, name(CLASSES[table.links[0].parent.name])
