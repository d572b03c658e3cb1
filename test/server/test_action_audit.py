"""The record of actions: replay, the hash chain, listings and the provenance graph."""

import itertools

import pytest

from action_support import AUTO, BASE, propose, refused, review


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
