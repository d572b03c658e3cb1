"""A small plant with lots, people and an executor, on which each test defines actions of its own."""

import itertools
import json
import time
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg2
import pytest

SETUP = """
CREATE SCHEMA plant; CREATE SCHEMA ops;
CREATE TABLE plant.lots (id integer PRIMARY KEY, lot_number text NOT NULL UNIQUE, status text NOT NULL, site text);
CREATE TABLE plant.shipments (id integer PRIMARY KEY, lot_id integer NOT NULL REFERENCES plant.lots, secret text);
INSERT INTO plant.lots SELECT n, 'L-' || 2200 + n, 'open', CASE WHEN n <= 5 THEN 'east' ELSE 'west' END
  FROM generate_series(1, 60) AS n;
INSERT INTO plant.shipments SELECT n, 1 + n % 10, 'secret ' || n FROM generate_series(1, 30) AS n;
CREATE TABLE ops.calls (id serial, verb text, target_key jsonb, arguments jsonb, role name DEFAULT current_user);

CREATE ROLE agent LOGIN; CREATE ROLE boss LOGIN; CREATE ROLE chief LOGIN; CREATE ROLE east LOGIN; CREATE ROLE worker;
GRANT worker TO chief;
GRANT USAGE ON SCHEMA plant TO PUBLIC;
GRANT SELECT ON ALL TABLES IN SCHEMA plant TO agent, boss, chief;
GRANT SELECT ON plant.lots TO east;
GRANT USAGE ON SCHEMA ops TO worker;
GRANT SELECT, UPDATE ON plant.lots TO worker;
GRANT ALL ON ops.calls, ops.calls_id_seq TO worker;

CREATE FUNCTION ops.hold_lot(target_key jsonb, arguments jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO ops.calls (verb, target_key, arguments) VALUES ('hold', target_key, arguments);
  UPDATE plant.lots SET status = 'held' WHERE id = (target_key ->> 'id')::integer;
  IF arguments -> 'fail_at' = target_key -> 'id' THEN
    RAISE 'the press is jammed';
  END IF;
END $$;
CREATE FUNCTION ops.release_lot(target_key jsonb, arguments jsonb) RETURNS void LANGUAGE sql AS $$
  INSERT INTO ops.calls (verb, target_key, arguments) VALUES ('release', target_key, arguments);
  UPDATE plant.lots SET status = 'open' WHERE id = (target_key ->> 'id')::integer $$;

SELECT coa.quickstart('plant');
SELECT coa.grant_access('agent', 'reader'), coa.grant_access('east', 'reader'), coa.grant_access('boss', 'steward'),
  coa.grant_access('chief', 'steward');
"""

SMALLEST = """\
name: hold_lot
version: 1
target: Lot
preconditions: ['ASK { ?target :status "open" }']
execute: {function: ops.hold_lot}
rollback: {function: ops.release_lot}
blast_radius: {max_targets: 10}
"""
AUTO = {"t2": {"max_autonomy": "auto", "min_role": "reader"}}
BASE = "https://coa.example/plant/"

Decision = namedtuple("Decision", "run decision mode reasons")
action_numbers = itertools.count(1)


@contextmanager
def refused(code, text=""):
    with pytest.raises(psycopg2.Error) as caught:
        yield
    assert (caught.value.pgcode, text) == (code, text if text in str(caught.value) else str(caught.value))


def eventually(check):
    deadline = time.monotonic() + 60
    while not (result := check()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def declaration(name, **changes):
    """JSON is YAML. A change to None leaves the key out."""
    usual = {
        "name": name,
        "target": "Lot",
        "preconditions": ['ASK { ?target :status "open" }'],
        "execute": {"function": "ops.hold_lot", "role": "worker"},
        "rollback": {"function": "ops.release_lot"},
        "blast_radius": {"max_targets": 10},
        "promotion_gate": {"min_shadow_days": 0, "min_samples": 0},
    }
    return json.dumps({key: value for key, value in (usual | changes).items() if value is not None})


def define(session, document):
    return session.rows("SELECT kind, name, status FROM coa.define_action(%s)", [document])


def mode_of(plant, name):
    return plant.agent.value("SELECT mode FROM coa.actions WHERE name = %s", [name])


def propose(session, name, lots, arguments=None, **options):
    (row,) = session.rows(
        "SELECT * FROM coa.propose_action(%s, %s, %s, %s)",
        [name, [f"{BASE}lots/{lot}" for lot in lots], json.dumps(arguments), json.dumps(options) if options else None],
    )
    return Decision(*row)


def review(session, run, approve=True, **options):
    return session.value("SELECT coa.review_action(%s, %s, %s)", [run, approve, json.dumps(options)])


def run_of(session, run):
    return session.value("SELECT (SELECT to_jsonb(r) FROM coa.action_runs AS r WHERE run = %s)", [run])


class Plant:
    """`agent` and `east` are readers, and `boss` and `chief` stewards. `chief` is a member of the executor `worker`."""

    def __init__(self, db):
        db.execute(SETUP)
        self.db = db
        self.agent, self.boss, self.chief, self.east = map(db.connect, ["agent", "boss", "chief", "east"])

    def reset(self):
        self.db.execute("UPDATE plant.lots SET status = 'open'; DELETE FROM ops.calls")
        return self

    def define(self, name=None, *, promote=True, **changes):
        name = name or f"action_{next(action_numbers)}"
        self.chief.execute("SELECT coa.define_action(%s)", [declaration(name, **changes)])
        if promote:
            self.chief.execute("SELECT coa.promote_action(%s)", [name])
        return name

    def define_with_body(self, body, **changes):
        name = f"action_{next(action_numbers)}"
        self.db.execute(
            f"CREATE FUNCTION ops.{name}(k jsonb, a jsonb) RETURNS void LANGUAGE plpgsql AS $f$BEGIN {body}; END$f$"
        )
        execute = {"function": f"ops.{name}", "role": "worker"}
        return self.define(name, **{"execute": execute, "ceiling_by_tier": AUTO} | changes)

    def held(self):
        return self.db.column("SELECT id FROM plant.lots WHERE status = 'held' ORDER BY id")

    def calls(self):
        return self.db.rows("SELECT verb, (target_key -> 'id')::integer FROM ops.calls ORDER BY id")

    def steps(self, run):
        return self.db.column("SELECT step FROM coa.audit WHERE run = %s ORDER BY position", [run])

    def audit_is_valid(self):
        return self.db.rows("SELECT valid, problem FROM coa.verify_audit()") == [(True, None)]

    @contextmanager
    def blocked(self, session, work):
        """Starts `work` on the session, and yields its future once it waits for a lock."""
        pid = session.connection.get_backend_pid()
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            eventually(lambda: future.done() or self.db.value("SELECT pg_blocking_pids(%s)", [pid]))
            assert not future.done(), future.result()
            yield future
