"""A small clinic with row policies, for the tests of provenance, templates and limits."""

import json

import psycopg2
import pytest

BASE = "https://coa.example/clinic/"
VOCABULARY = BASE + "schema#"

CLINIC = """
CREATE SCHEMA clinic;
CREATE TABLE clinic.wards (id integer PRIMARY KEY, name text NOT NULL, parent_id integer REFERENCES clinic.wards);
CREATE TABLE clinic.visits (
  id integer PRIMARY KEY, ward_id integer REFERENCES clinic.wards, nurse text, day date, fee numeric, cost numeric,
  note text, is_void boolean NOT NULL DEFAULT false);
COMMENT ON COLUMN clinic.visits.fee IS 'What the patient paid';
INSERT INTO clinic.wards VALUES (1, 'Main', NULL), (2, 'East', 1), (3, 'O''Hara "} wing', 2);
INSERT INTO clinic.visits VALUES
  (1, 1, 'ann', '2025-01-10', 100, 60, 'secret one'), (2, 2, 'ann', '2025-02-10', 50, 20, 'secret two'),
  (3, 2, 'bob', '2025-03-10', 30, 10, 'secret three');
ALTER TABLE clinic.visits ENABLE ROW LEVEL SECURITY;
CREATE ROLE chief LOGIN; CREATE ROLE keeper LOGIN BYPASSRLS;
CREATE ROLE ann LOGIN; CREATE ROLE bob LOGIN; CREATE ROLE guest LOGIN;
CREATE POLICY own ON clinic.visits USING (nurse = current_user);
CREATE POLICY east ON clinic.visits TO chief USING (ward_id = 2);
GRANT USAGE ON SCHEMA clinic TO chief, keeper, ann, bob;
GRANT SELECT ON ALL TABLES IN SCHEMA clinic TO chief, keeper, ann, bob;
SELECT coa.quickstart('clinic');
SELECT coa.grant_access('chief', 'owner'), coa.grant_access('keeper', 'steward');
SELECT coa.grant_access(name, 'reader') FROM unnest('{ann,bob,guest}'::text[]) AS name;
SELECT coa.create_metric('income', 'sum(visits.fee)', 'visits.day', 'NOT visits.is_void');
"""


class Clinic:
    """The superuser's session as `db`, and one for each role."""

    def __init__(self, db):
        db.execute(CLINIC)
        self.db = db
        self.chief, self.keeper, self.ann, self.bob, self.guest = map(
            db.connect, ["chief", "keeper", "ann", "bob", "guest"]
        )


def as_json(value):
    return None if value is None else json.dumps(value)


def sparql(session, query, params=None):
    return session.column("SELECT * FROM coa.sparql(%s, %s)", [query, as_json(params)])


def provenance(session, variables, pattern):
    """The set of solutions in the provenance graph, as tuples."""
    query = f"PREFIX coa: <urn:coa:schema#> SELECT {variables} FROM <urn:coa:provenance> {{ {pattern} }}"
    return {tuple(row[name[1:]] for name in variables.split()) for row in sparql(session, query)}


def save(session, name, query, parameters=None, **options):
    return session.value(
        "SELECT coa.create_template(%s, %s, %s, options => %s)", [name, query, as_json(parameters), as_json(options)]
    )


def run_template(session, name, arguments=None, **options):
    return session.column("SELECT * FROM coa.run_template(%s, %s, %s)", [name, as_json(arguments), as_json(options)])


def failure(code, action, *arguments, **keywords):
    """The diagnostics of the error that the action must raise."""
    with pytest.raises(psycopg2.Error) as caught:
        action(*arguments, **keywords)
    assert caught.value.pgcode == code, str(caught.value)
    return caught.value.diag
