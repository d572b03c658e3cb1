"""A small schema for the tests of models and jobs, with a namespace for each test."""

import itertools
import json

import psycopg2
import pytest

SCHEMA = """
CREATE SCHEMA shop;
CREATE TABLE shop.orders (id int PRIMARY KEY, taken_by text, buyer int, quantity int, state text, placed date);
CREATE TABLE shop.customer (id int PRIMARY KEY, first_name text, last_name text, email text, birth_date date);
CREATE TABLE shop.staff (badge text PRIMARY KEY, title text);
COMMENT ON COLUMN shop.staff.title IS 'The job title.';
INSERT INTO shop.customer
SELECT n, 'Ann', 'Lee', 'ann' || n || '@t.example', date '1980-01-01' + n FROM generate_series(1, 60) AS n;
INSERT INTO shop.staff SELECT 'B' || n, 'clerk' FROM generate_series(1, 5) AS n;
INSERT INTO shop.orders
SELECT n, 'B' || n % 5 + 1, n % 60 + 1, n % 3 + 1, (ARRAY['held', 'sent'])[n % 2 + 1], date '2024-01-01' + n
FROM generate_series(1, 120) AS n;
ALTER TABLE shop.orders ADD FOREIGN KEY (buyer) REFERENCES shop.customer;
CREATE ROLE sam LOGIN;
CREATE ROLE rita LOGIN;
GRANT USAGE ON SCHEMA shop TO sam;
GRANT SELECT ON ALL TABLES IN SCHEMA shop TO sam;
"""

HERE = "namespace = current_setting('coa.namespace')"

numbers = itertools.count(1)


def open_shop(db):
    """Makes a namespace the database's default: scanned, with what is declared approved and nothing else found."""
    name = f"shop{next(numbers)}"
    db.execute(f"""
        SELECT coa.create_namespace('{name}', 'http://t.example/');
        SET coa.namespace = {name};
        ALTER DATABASE {db.name} SET coa.namespace = {name};
        SELECT coa.grant_access('sam', 'steward'), coa.grant_access('rita', 'steward'), coa.add_source('shop');
        SELECT coa.scan();
        SELECT coa.approve(target) FROM unnest('{{orders,customer,staff}}'::text[]) AS target;
        DELETE FROM coa_internal.joins WHERE origin = 'profiled';
        DELETE FROM coa_internal.suggestions;
    """)
    return name


def open_shop_with_model(db, model, **options):
    """The same, with a scripted chat model that describes every table."""
    open_shop(db)
    model.register(db, "chat", **options)
    model.chat = described
    return db


def error_of(session, statement, parameters=None):
    with pytest.raises(psycopg2.Error) as caught:
        session.execute(statement, parameters)
    return caught.value


def enrich(session, tables=None, **options):
    return session.value("SELECT coa.enrich(%s)", [json.dumps(options | ({"tables": tables} if tables else {}))])


def induce(session, strategy=None, ground_in=None, **options):
    return session.value("SELECT coa.induce(%s, %s, %s)", [strategy, ground_in, json.dumps(options)])


def sparql(session, query):
    return sorted(tuple(row.values()) for row in session.column("SELECT coa.sparql(%s)", [query]))


def class_matches(db):
    rows = db.rows(f"""SELECT table_name, regexp_replace(iri, '.*[/#]', ''), relation FROM coa.matches
                       WHERE {HERE} AND column_name IS NULL AND status <> 'rejected'""")
    return {table: (name, relation) for table, name, relation in rows}


def described(request):
    """A scripted reply to either pass of enrichment."""
    table = request.data
    if "parents" in table:
        return {"joins": []}
    return {
        "description": f"A row of {table['name']}.",
        "synonyms": [f"{table['name']}_entry", table["name"].upper(), table["columns"][0]["name"], " "],
        "tags": ["Sales"],
        "glossary": [{"term": f"{table['name']} term", "definition": "What it means."}],
        "columns": {c["name"]: {"description": f"The {c['name']}.", "synonyms": []} for c in table["columns"]},
    }


def drafted(request):
    """The generator's draft, in which the judge faults the superclass of orders."""
    table = request.data["table"]
    if request.system.startswith("You review"):
        return {"problems": [{"part": "superclass", "reason": "no person"}] if table["name"] == "orders" else []}
    subclasses = [
        {"name": "held order", "column": "state", "value": "held"},
        {"name": "x", "column": "state", "value": "?"},
    ]
    return {
        "label": table["name"],
        "description": f"Drafted {table['name']}.",
        "synonyms": [],
        "superclass": "person",
        "columns": {column["name"]: {"label": "", "description": "A column."} for column in table["columns"]},
        "subclasses": subclasses if table["name"] == "orders" else [],
    }
