"""Seeded random queries on random schemas give the naive evaluator's answers, by every route.

COA_RANDOM_SEEDS=100-199 tries those schemas in place of the usual ones. A failure shows its query cut down.
"""

import json
import os
import re
from collections import Counter
from dataclasses import dataclass

import psycopg2
import pytest

from randomized.algebra import NUMBERS, XSD, Term, lexical, query_text, smaller, with_constants, with_parameters
from randomized.evaluator import Evaluator
from randomized.functions import UndeterminedError
from randomized.queries import Generator, variables_in
from randomized.schemas import Schema

FIRST_SEED, LAST_SEED = map(int, os.environ.get("COA_RANDOM_SEEDS", "0-7").split("-"))
QUERIES_PER_SCHEMA = 40


def exact(term):
    """A term for comparison. Blank node labels, the last digits of a quotient and the type of an empty sum are free."""
    if term is None or term.kind == "blank":
        return term and "blank"
    if term.kind in NUMBERS:
        return float(term.value) and (term.kind, round(float(term.value), 9))
    return term.kind, lexical(term)


def loose(value):
    """The same for a value from JSON or SQL, which has lost its datatype and may have become text."""
    if isinstance(value, Term):
        value = "_:" if value.kind == "blank" else lexical(value)
    if value is None:
        return None
    shown = str(value).lower() if isinstance(value, bool) else str(value)
    if re.fullmatch(r"-?[\d.]+([eE][-+]?\d+)?", shown):
        return round(float(shown), 9)
    return "_:" if shown.startswith("_:") else shown


def term_of(binding):
    kinds = {"uri": "iri", "bnode": "blank", "literal": binding.get("datatype", "string").removeprefix(XSD)}
    return Term(kinds[binding["type"]], binding["value"])


@dataclass
class Route:
    """One way to ask, on a connection of its own so that its plans stay cached."""

    name: str
    session: object
    evaluator: Evaluator
    function: str

    def rows(self, query, variables):
        query, params = with_parameters(query) if self.name == "parameters" else (query, {})
        text = query_text(query)
        if self.function == "sparql_to_sql":
            return self.session.rows(self.session.value("SELECT coa.sparql_to_sql(%s)", [text]))
        if self.function == "sparql":
            found = self.session.column("SELECT coa.sparql(%s, %s)", [text, json.dumps(params)])
            return [[row[v[1:]] for v in variables] for row in found]
        found = json.loads(self.session.value("SELECT coa.sparql_text(%s, 'json')", [text]))["results"]["bindings"]
        return [[term_of(row[v[1:]]) if v[1:] in row else None for v in variables] for row in found]

    def fault(self, query, solutions):
        """None, or an SQLSTATE ("wrong" for a wrong answer) and what to show."""
        variables = variables_in(query)
        shown = exact if self.function == "sparql_text" else loose
        expected = [tuple(shown(solution.get(v)) for v in variables) for solution in solutions]
        try:
            got = [tuple(map(shown, row)) for row in self.rows(query, variables)]
        except psycopg2.Error as error:
            return error.pgcode, str(error)
        missing, extra = Counter(expected) - Counter(got), Counter(got) - Counter(expected)
        if missing or extra:
            return "wrong", f"missing: {missing.most_common(5)}\nextra: {extra.most_common(5)}"
        return ("wrong", f"expected order: {expected}\ngot: {got}") if query.order and got != expected else None

    def cut_down(self, query, fault):
        for candidate in smaller(query):
            try:
                other = self.fault(candidate, self.evaluator.answer(candidate))
            except UndeterminedError:
                continue
            if other and other[0] == fault[0]:
                return self.cut_down(candidate, other)
        return f"{self.name}: {query_text(query)}\n{fault[1]}"


def routes_to(db, schema):
    db.execute(schema.sql())
    db.execute(
        """SELECT coa.quickstart('r');
           CREATE ROLE reader LOGIN;
           GRANT USAGE ON SCHEMA r TO reader;
           GRANT SELECT ON ALL TABLES IN SCHEMA r TO reader;
           SELECT coa.grant_access('reader', 'reader');
           SELECT coa.create_namespace('stored');
           SELECT coa.load_graph(string_agg(line, E'\\n'), 'nquads', namespace => 'stored')
           FROM coa.export_graph(namespace => 'r') AS line"""
    )
    db.execute(f"ANALYZE {', '.join(table.name for table in schema.tables)}")
    # Some rewrites are only for tables that are thought to be large.
    large = schema.random.choice(schema.tables).name
    db.execute("UPDATE pg_class SET reltuples = 20000 WHERE oid = %s::regclass", [large])
    evaluators = {role: Evaluator(schema.triples(restricted=bool(role))) for role in (None, "reader")}

    def route(name, function, setting="", role=None):
        session = db.connect(role)
        session.execute(f"SET jit = off; SET statement_timeout = '60s'; SET coa.namespace = r; {setting}")
        return Route(name, session, evaluators[role], function)

    return [
        route("mapped", "sparql_text"),
        route("restricted", "sparql_text", role="reader"),
        route("parameters", "sparql"),
        route("no rewrites", "sparql_text", "SET coa.enable_rewrites = off"),
        route("no foreign keys", "sparql", "SET coa.trust_foreign_keys = off"),
        route("stored", "sparql_text", "SET coa.namespace = stored"),
        route("SQL text", "sparql_to_sql"),
    ]


def first_fault(routes, query, tally):
    answers = {}
    for route in routes:
        try:
            if route.evaluator not in answers:
                answers[route.evaluator] = route.evaluator.answer(query)
        except UndeterminedError:
            tally["undetermined"] += 1
            return None
        tally["answered" if answers[route.evaluator] else "empty"] += 1
        if fault := route.fault(query, answers[route.evaluator]):
            return route.cut_down(query, fault)
    return None


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_random_queries_follow_the_algebra(db, seed):
    schema = Schema(seed)
    routes = routes_to(db, schema)
    tally = Counter()
    faults = []
    for number in range(QUERIES_PER_SCHEMA):
        generator = Generator(f"{seed}/{number}", routes[0].evaluator.triples)
        query = generator.query()
        # A query of the same shape is offered the plan that the first one left in the cache.
        twin = with_constants(query, lambda term, g=generator: g.alike(term) if g.chance(0.6) else term)
        fault = first_fault(routes, query, tally) or (twin != query and first_fault(routes[:3], twin, tally))
        faults += [f"query {number}, {fault}"] if fault else []
    if faults:
        pytest.fail("\n\n".join([*faults, schema.sql()]), pytrace=False)
    assert tally["answered"] > tally["empty"] / 2 + tally["undetermined"], tally
