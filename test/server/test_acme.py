"""ACME Insurance: its gold SPARQL, over its own R2RML mapping, gives the rows of its gold SQL."""

import datetime
import decimal
import json
import os
from collections import Counter
from pathlib import Path

import pytest

from support import CHECKOUT

QUESTIONS = CHECKOUT / Path(os.environ.get("COA_SHARED") or "../shared") / "questions" / "acme.jsonl"
VENDOR_FUNCTION = "fn:date_diff"


def standard_questions():
    lines = QUESTIONS.read_text(encoding="utf-8").splitlines() if QUESTIONS.exists() else []
    return [question for question in map(json.loads, lines) if VENDOR_FUNCTION not in question["sparql"]]


@pytest.fixture(scope="module")
def acme(shared, new_module_database):
    database = new_module_database()
    database.psql("-f", shared / "databases" / "acme.sql")
    database.execute("SET search_path = acme; SELECT coa.create_namespace('acme')")
    mapping = (shared / "databases" / "acme" / "mapping.r2rml.ttl").read_text(encoding="utf-8")
    database.execute("SELECT coa.import_mapping(%s)", [mapping])
    return database


def comparable(value):
    if isinstance(value, int | float | decimal.Decimal):
        return f"{float(value):.10g}"
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def as_bag(rows):
    """The two gold queries may order their columns differently."""
    return Counter(tuple(sorted(map(comparable, row))) for row in rows)


def test_all_but_one_need_no_vendor_function(acme):
    assert len(standard_questions()) == 43
    assert acme.value("SELECT count(*) FROM coa.mappings") == 62


@pytest.mark.parametrize("question", [pytest.param(each, id=each["id"]) for each in standard_questions()])
def test_gold_sparql_matches_gold_sql(acme, question):
    solutions = acme.column("SELECT coa.sparql(%s)", [question["sparql"]])
    assert as_bag(solution.values() for solution in solutions) == as_bag(acme.rows(question["sql"]))
