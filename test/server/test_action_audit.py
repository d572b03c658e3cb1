"""The record of actions: replay, the hash chain, listings and the provenance graph."""

import itertools
from contextlib import contextmanager

import pytest

from action_support import AUTO, BASE, propose, refused, review

HISTORY = """
WITH copies AS (
  INSERT INTO coa_internal.action_runs (namespace_id, revision_id, source, targets, arguments, proposed_by, proposer_id,
    identities, proposed_at, tier, mode, decision, status, reasons, tables, approved, reviewed_at)
  SELECT namespace_id, revision_id, source, targets, arguments, proposed_by, proposer_id, identities, proposed_at, tier,
    mode, decision, 'succeeded', reasons, tables, true, proposed_at
  FROM coa_internal.action_runs, generate_series(1, 3000) WHERE id = %(run)s RETURNING id
), entries AS (
  INSERT INTO coa_internal.audit_entries (namespace_id, action, run_id, step, role_name, session_role, login_role,
    detail)
  SELECT namespace_id, action, copies.id, step, role_name, session_role, login_role, detail
  FROM coa_internal.audit_entries, copies WHERE run_id = %(run)s RETURNING id, namespace_id
)
INSERT INTO coa_internal.audit_links SELECT namespace_id, 1000 + id, id, sha256('') FROM entries;
ANALYZE coa_internal.action_runs, coa_internal.audit_entries, coa_internal.audit_links"""
ROWS_READ = """SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_all_tables
               WHERE relname IN ('action_runs', 'audit_entries', 'audit_links')"""


@contextmanager
def reading_few_rows(session):
    before = session.value(ROWS_READ)
    yield
    assert session.value(ROWS_READ) - before < 300


def test_a_long_history_is_not_read_for_the_latest_runs_or_a_decision(plant):
    name, db = plant.define(), plant.db
    run = propose(plant.agent, name, [1]).run
    db.execute("BEGIN; SET LOCAL work_mem = '64kB'")  # So that sorting these rows costs what sorting many would.
    try:
        db.execute(HISTORY, {"run": run})
        db.execute("SELECT coa.demote_action(%s), coa.promote_action(%s)", [name, name])
        latest = db.column("SELECT id FROM coa_internal.action_runs ORDER BY id DESC LIMIT 5")
        for role, query in itertools.product(
            ["agent", "boss"],
            [
                "SELECT run, snapshot FROM coa.action_runs ORDER BY run DESC",
                f"SELECT run FROM coa.action_runs WHERE action = '{name}' ORDER BY run DESC, tier",
                "SELECT run, * FROM coa.audit WHERE namespace = 'plant' AND step = 'decided' ORDER BY id DESC",
            ],
        ):
            db.execute(f"SET LOCAL ROLE {role}")
            with reading_few_rows(db):
                assert [row[0] for row in db.rows(f"{query} LIMIT 5")] == latest
        with reading_few_rows(db):
            assert len(db.rows("SELECT FROM coa.audit WHERE position = 3000")) == 1
        db.execute("SET LOCAL ROLE agent")
        with reading_few_rows(db):
            assert {propose(db, name, [1]).reasons[0] for _ in range(7)} == {"the ceiling of tier T2 is approval"}
    finally:
        db.execute("ROLLBACK")


def test_replay_needs_neither_the_data_nor_the_declaration(plant):
    name = plant.define(ceiling_by_tier=AUTO)
    made = [propose(plant.agent, name, lots) for lots in ([1], [1], [999], range(10, 21))]
    assert [decision.decision for decision in made] == ["auto", "deny", "deny", "deny"]
    plant.reset().define(name, ceiling_by_tier={"t2": "deny"})
    for who, decision in itertools.product([plant.agent, plant.boss], made):
        assert who.rows("SELECT * FROM coa.replay_action(%s)", [decision.run]) == [(*decision, True)]


@pytest.mark.parametrize(
    ("tampering", "problem"),
    [
        ("UPDATE coa_internal.audit_entries SET role_name = 'boss' WHERE run_id = {run}", "was changed"),
        ("DELETE FROM coa_internal.audit_entries WHERE run_id = {run}", "its entry is missing"),
        ("DELETE FROM coa_internal.audit_links WHERE position = 1", "the link before it is missing"),
        ("DELETE FROM coa_internal.audit_links WHERE encode(hash, 'hex') = '{head}'", "is not in the chain"),
        ("UPDATE coa_internal.action_runs SET targets = '{{x}}' WHERE id = {run}", "is not as the audit has it"),
    ],
)
def test_tampering_is_refused_or_found(plant, tampering, problem):
    run = propose(plant.agent, plant.define(), [1]).run
    statement = tampering.format(run=run, head=plant.boss.value("SELECT head FROM coa.verify_audit()"))
    for who in (plant.boss, plant.db) if "audit" in statement else (plant.boss,):
        with refused("42501"):
            who.execute(statement)
    plant.db.execute(
        """
        BEGIN; ALTER TABLE coa_internal.audit_entries DISABLE TRIGGER keep_rows;
        ALTER TABLE coa_internal.audit_links DISABLE TRIGGER keep_rows;"""
        + statement
    )
    found = plant.db.value("SELECT problem FROM coa.verify_audit()")
    plant.db.execute("ROLLBACK")
    assert problem in found


def test_the_audit_follows_its_transaction(plant):
    name = plant.define(ceiling_by_tier=AUTO)
    head = plant.boss.value("SELECT head FROM coa.verify_audit()")
    plant.boss.execute("BEGIN; SAVEPOINT s")
    undone = propose(plant.boss, name, [1]).run
    plant.boss.execute("ROLLBACK TO s")
    kept = propose(plant.boss, name, [2]).run
    assert plant.boss.value("SELECT valid FROM coa.verify_audit()")
    plant.boss.execute("COMMIT")
    assert (plant.steps(undone), plant.steps(kept), plant.held()) == ([], ["decided", "rechecked", "succeeded"], [2])
    anchored = "SELECT valid FROM coa.verify_audit(jsonb_build_object('head', %s))"
    assert [plant.boss.value(anchored, [given]) for given in (head, "00")] == [True, False]


def test_a_restored_audit_verifies_and_grows(plant, new_database):
    waiting = propose(plant.agent, plant.define(), [1], {"x": 1.50, "y": "줄\n\t\\"}).run
    copy = new_database(extension=False)
    copy.psql(stdin=plant.db.dump())
    copy.execute("SET timezone = 'Asia/Seoul'; SET datestyle = 'German'")
    assert copy.rows("SELECT * FROM coa.verify_audit()") == plant.db.rows("SELECT * FROM coa.verify_audit()")
    assert review(copy.connect("boss"), waiting) == "succeeded"
    assert copy.value("SELECT valid FROM coa.verify_audit()")
    copy.execute("SELECT coa.grant_access('boss', 'owner')")
    with refused("42501", "only a superuser"):
        copy.connect("boss").execute("SELECT coa.drop_namespace('plant')")
    copy.execute("SELECT coa.drop_namespace('plant')")
    for table in copy.column(
        "SELECT tablename FROM pg_tables WHERE schemaname = 'coa_internal' AND tablename ~ '^a(ction|udit)'"
    ):
        assert copy.rows(f"TABLE coa_internal.{table}") == []


def test_runs_are_in_the_provenance_graph_of_those_who_see_them(plant):
    name = plant.define()
    run = propose(plant.agent, name, [7]).run
    review(plant.boss, run)
    query = f"""
        PREFIX coa: <urn:coa:schema#>
        SELECT ?run ?by ?status FROM <urn:coa:provenance> {{
          <{BASE}lots/7> prov:wasInfluencedBy ?run .
          ?run a prov:Activity ; prov:used [ a prov:Plan ; rdfs:label "{name}" ] ; coa:reviewedBy/rdfs:label ?by ;
            coa:status ?status }}"""
    found = [who.column("SELECT coa.sparql(%s)", [query]) for who in (plant.agent, plant.east)]
    assert found == [[{"run": f"urn:coa:action-run:{run}", "by": "boss", "status": "succeeded"}], []]
