"""Seeded metric queries on random schemas give what a naive evaluation, row by row, gives."""

import calendar
import os
import random
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

import pytest

FIRST, LAST = (int(seed) for seed in os.environ.get("COA_RANDOM_SEEDS", "0-3").split("-"))
QUERIES = 60
START = date(2023, 12, 20)
DAY = timedelta(days=1)

AGGREGATES = {
    "count({t}.*)": len,
    "count({t}.n)": lambda values: len(known(values)),
    "sum({t}.n)": lambda values: sum(known(values)) if known(values) else None,
    "avg({t}.n)": lambda values: statistics.mean(known(values)) if known(values) else None,
    "max({t}.n)": lambda values: max(known(values), default=None),
    "count(DISTINCT {t}.n)": lambda values: len(set(known(values))),
    "median({t}.n)": lambda values: statistics.median(known(values)) if known(values) else None,
}


def known(values):
    return [value for value in values if value is not None]


@dataclass(eq=False)
class Table:
    name: str
    key: list
    hides: bool
    parents: list = field(default_factory=list)
    rows: list = field(default_factory=list)

    def link(self, parent):
        return [f"{parent.name}_{column}" for column in parent.key]

    def visible(self):
        return [row for row in self.rows if not (self.hides and row["gone"])]


def random_schema(rng):
    """The joins form a tree, so one path leads to each table. A table with two parents links them many to many."""
    tables = [Table(f"t{i}", rng.choice([["id"], ["id", "part"]]), rng.random() < 0.25) for i in range(5)]
    for i, table in enumerate(tables[1:], 1):
        child, parent = rng.sample([table, rng.choice(tables[:i])], 2)
        child.parents.append(parent)
    for table in tables:
        for i in range(rng.randint(4, 14)):
            table.rows.append(
                {
                    "id": i // 2 if len(table.key) == 2 else i,
                    "part": i % 2,
                    "g": rng.choice(["a", "b", "c", None]),
                    "n": rng.choice([0, 1, 2, 2, 5, 9, None]),
                    "d": None if rng.random() < 0.1 else START + rng.randint(0, 110) * DAY,
                    "gone": rng.random() < 0.3,
                }
            )
    for table in tables:
        for parent in table.parents:
            for row in table.rows:
                target = rng.choice([*parent.rows[:5], None])
                row.update(zip(table.link(parent), (target and target[column] for column in parent.key), strict=True))
        if not any(table in other.parents for other in tables) and rng.random() < 0.5:
            table.key = []
            table.rows.append(dict(table.rows[0]))
    return tables


def publish(db, schema, tables):
    statements = [f"CREATE SCHEMA {schema}; SET search_path = {schema}; SET coa.namespace = {schema}"]
    links = []
    for table in tables:
        types = dict.fromkeys(table.rows[0], "int") | {"g": "text", "d": "date", "gone": "boolean"}
        columns = [f"{name} {kind}" for name, kind in types.items()]
        columns += [f"PRIMARY KEY ({', '.join(table.key)})"] if table.key else []
        statements.append(f"CREATE TABLE {table.name} ({', '.join(columns)})")
        statements.append(f"INSERT INTO {table.name} VALUES {', '.join(['%s'] * len(table.rows))}")
        for parent in table.parents:
            links.append(
                f"ALTER TABLE {table.name} ADD FOREIGN KEY ({', '.join(table.link(parent))}) REFERENCES {parent.name}"
            )
    db.execute(";".join(statements + links), [tuple(row.values()) for table in tables for row in table.rows])
    db.execute("""ANALYZE t0, t1, t2, t3, t4; SELECT coa.quickstart(%s, options => '{"profile": false}')""", [schema])
    for table in tables:
        if table.hides:
            db.execute("SELECT coa.set_filter(%s, 'NOT gone')", [table.name])


def joined(tables, table, row, came_from=None):
    """All the rows of the left join of every table to one row, as {table name: row or None}."""
    results = [{table.name: row}]
    for other in tables:
        if other is came_from or not (other in table.parents or table in other.parents):
            continue
        here, there = (table.link(other), other.key) if other in table.parents else (table.key, other.link(table))
        wanted = row and [row[column] for column in here]
        matches = [match for match in other.visible() if [match[column] for column in there] == wanted] or [None]
        branches = [branch for match in matches for branch in joined(tables, other, match, table)]
        results = [result | branch for result in results for branch in branches]
    return results


def cell(rows, table, column):
    return rows[table.name] and rows[table.name][column]


def random_condition(rng, tables, depth=0):
    """SQL, and whether it is true of a joined row."""
    if depth < 2 and rng.random() < 0.35:
        (left, first), (right, second) = (random_condition(rng, tables, depth + 1) for _ in range(2))
        word, both = rng.choice([("AND", all), ("OR", any)])
        return f"({left} {word} {right})", lambda rows: both([first(rows), second(rows)])
    table = rng.choice(tables)
    text, column, test = rng.choice(
        [
            ("{t}.n > 1", "n", lambda n: n is not None and n > 1),
            ("{t}.g IN ('a', 'b')", "g", lambda g: g in ("a", "b")),
            ("NOT {t}.g = 'a'", "g", lambda g: g in ("b", "c")),
            ("{t}.g IS NULL", "g", lambda g: g is None),
            ("coalesce({t}.n, 0) < 2", "n", lambda n: (n or 0) < 2),
        ]
    )
    return text.format(t=table.name), lambda rows: test(cell(rows, table, column))


def random_dimension(rng, tables):
    table, other = rng.choices(tables, k=2)
    return rng.choice(
        [
            (f"{table.name}.g", lambda rows: cell(rows, table, "g")),
            (f"{table.name}.n", lambda rows: cell(rows, table, "n")),
            (f"coalesce({table.name}.g, 'a')", lambda rows: cell(rows, table, "g") or "a"),
            (
                f"coalesce({table.name}.g, {other.name}.g)",
                lambda rows: cell(rows, table, "g") or cell(rows, other, "g"),
            ),
        ]
    )


def start_of(day, grain):
    return {"day": day, "week": day - day.weekday() * DAY, "month": day.replace(day=1)}[grain]


def month_before(day):
    year, month = divmod(day.year * 12 + day.month - 2, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def days_month_before(first, last):
    is_whole = first.day == 1 and (last + DAY).day == 1
    return month_before(first), month_before(last + DAY) - DAY if is_whole else month_before(last)


# From the first and last day of a period to those that count in it.
WINDOWS = {
    "cumulative({m})": lambda first, last: (date.min, last),
    "rolling({m}, '10 days')": lambda first, last: (last - 9 * DAY, last),
    "rolling({m}, '2 weeks', 'first')": lambda first, last: (first - 13 * DAY, first),
    "period_to_date({m}, 'month')": lambda first, last: (last.replace(day=1), last),
    "previous({m}, '1 week')": lambda first, last: (first - 7 * DAY, last - 7 * DAY),
    "previous({m}, '1 month')": days_month_before,
    "previous(cumulative({m}), '3 days')": lambda first, last: (date.min, last - 3 * DAY),
}


class Case:
    """One random query. A timed one has a range of days, and may have a grain."""

    def __init__(self, rng, tables, joins):
        self.joins = joins
        self.dimensions = [random_dimension(rng, tables) for _ in range(rng.choice([0, 1, 1, 2]))]
        self.filter = random_condition(rng, tables) if rng.random() < 0.5 else ("true", lambda rows: True)
        self.is_timed = rng.random() < 0.5
        self.grain = rng.choice(["day", "week", "month", None]) if self.is_timed else None
        first = rng.choice([date(2024, 2, 1), START + rng.randint(0, 60) * DAY])
        self.days = first, rng.choice([date(2024, 3, 31), first + rng.randint(0, 60) * DAY])
        self.metrics = []
        for table in rng.choices(rng.sample(tables, 2), k=rng.randint(1, 3)):
            condition = random_condition(rng, tables) if rng.random() < 0.3 else None
            shape = rng.choice([*WINDOWS, "{m}", "{m}", "{m}"] if self.is_timed else ["{m}", "{m}", "total({m})"])
            self.metrics.append((table, rng.choice(list(AGGREGATES)), condition, shape))

    def arguments(self):
        metrics = []
        for i, (table, aggregate, condition, shape) in enumerate(self.metrics):
            text = aggregate.format(t=table.name)
            metrics.append(shape.format(m=f"filtered({text}, {condition[0]})" if condition else text) + f" AS m{i}")
        dimensions = [f"{text} AS k{i}" for i, (text, _) in enumerate(self.dimensions)]
        dimensions += [f"metric_time:{self.grain}"] if self.grain else []
        days = " AND metric_time BETWEEN '{}' AND '{}'".format(*self.days) if self.is_timed else ""
        return [metrics, dimensions, self.filter[0] + days]

    def periods(self):
        days = defaultdict(list)
        for i in range((self.days[1] - self.days[0]).days + 1):
            day = self.days[0] + i * DAY
            days[(start_of(day, self.grain).isoformat(),) if self.grain else ()].append(day)
        return {key: (within[0], within[-1]) for key, within in days.items()}

    def values_by_group(self, table, condition, shape):
        groups = defaultdict(list)
        everything = []
        window = WINDOWS.get(shape, lambda *days: days)
        ranges = {key: window(*days) for key, days in self.periods().items()}
        for row, joins in self.joins[table.name]:
            if condition and not any(map(condition[1], joins)):
                continue
            keys = {tuple(value(rows) for _, value in self.dimensions) for rows in joins if self.filter[1](rows)}
            everything += [row["n"]] if keys else []
            periods = [key for key, (first, last) in ranges.items() if row["d"] and first <= row["d"] <= last]
            for key in keys:
                for period in periods if self.is_timed else [()]:
                    groups[key + period].append(row["n"])
        return groups, everything

    def expected(self):
        found = [self.values_by_group(table, condition, shape) for table, _, condition, shape in self.metrics]
        keys = {key for groups, _ in found for key in groups} if self.dimensions or self.grain else {()}
        return {
            key: [
                AGGREGATES[aggregate](everything if shape == "total({m})" else groups[key])
                for (_, aggregate, _, shape), (groups, everything) in zip(self.metrics, found, strict=True)
            ]
            for key in keys
        }


@pytest.fixture(scope="module")
def database(new_module_database):
    created = new_module_database()
    created.execute("SET jit = off")
    return created


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_random_metric_queries(database, seed):
    rng = random.Random(seed)
    tables = random_schema(rng)
    publish(database, f"random{seed}", tables)
    joins = {table.name: [(row, joined(tables, table, row)) for row in table.visible()] for table in tables}
    groups = 0
    for _ in range(QUERIES):
        case = Case(rng, tables, joins)
        rows = database.column("SELECT coa.query_metrics(%s, %s::text[], %s)", case.arguments())
        names = [f"k{i}" for i in range(len(case.dimensions))] + (["metric_time"] if case.grain else [])
        actual = {tuple(row[name] for name in names): [row[f"m{i}"] for i in range(len(case.metrics))] for row in rows}
        assert len(actual) == len(rows), case.arguments()
        assert actual == {key: pytest.approx(values) for key, values in case.expected().items()}, case.arguments()
        groups += len(rows)
    assert groups > QUERIES
