"""Who may propose, approve, execute and see what, whatever roles, settings and code they bring."""

from contextlib import contextmanager

import pytest

from action_support import AUTO, BASE, propose, refused, review, run_of


@contextmanager
def policies(plant, table, *clauses):
    plant.db.execute(f"ALTER TABLE plant.{table} ENABLE ROW LEVEL SECURITY")
    for number, clause in enumerate(clauses):
        plant.db.execute(f"CREATE POLICY p{number} ON plant.{table} {clause}")
    try:
        yield
    finally:
        drops = "".join(f"DROP POLICY p{number} ON plant.{table};" for number in range(len(clauses)))
        plant.db.execute(f"{drops} ALTER TABLE plant.{table} DISABLE ROW LEVEL SECURITY")


def test_nobody_approves_their_own_proposal(plant):
    name = plant.define()
    plant.db.execute("CREATE ROLE twofold LOGIN NOINHERIT IN ROLE agent, boss")
    both = plant.db.connect("twofold")
    both.execute("SET ROLE agent")
    run = propose(both, name, [1]).run
    both.execute("SET ROLE boss")
    with refused("42501", "your own proposal"):
        review(both, run)
    with refused("42501", "coa.shared_login"):
        both.execute("SET coa.shared_login = on")
    with refused("42501", "your own proposal"):
        review(plant.chief, propose(plant.chief, name, [1]).run)
    with refused("42501", "your own proposal"):
        review(plant.boss, propose(plant.agent, name, [1], on_behalf_of="kim").run, on_behalf_of="kim")
    with refused("42501"):
        review(plant.east, run)

    plant.db.execute("ALTER ROLE twofold SET coa.shared_login = on")
    gateway = plant.db.connect("twofold")
    gateway.execute("SET ROLE agent")
    run = propose(gateway, name, [1]).run
    gateway.execute("SET ROLE boss")
    assert review(gateway, run) == "succeeded"
    assert plant.db.rows("SELECT role, session_role FROM coa.audit WHERE run = %s AND step = 'approved'", [run]) == [
        ("boss", "twofold")
    ]


@pytest.mark.parametrize(
    "body",
    [
        "RESET ROLE",
        "SET ROLE boss",
        "PERFORM set_config('role', 'none', false)",
        "RESET SESSION AUTHORIZATION",
        "PERFORM FROM plant.shipments",
        "PERFORM FROM coa_internal.audit_entries",
        "CREATE TEMP TABLE lots (id integer)",
        "CREATE DOMAIN pg_temp.planted AS integer",
        "PERFORM coa.review_action(1, true)",
        "SET CONSTRAINTS ALL DEFERRED; INSERT INTO ops.later VALUES (1)",
    ],
)
def test_a_function_stays_within_its_executors_rights(plant, body):
    plant.db.execute(
        "CREATE TABLE IF NOT EXISTS ops.later (id integer REFERENCES plant.lots DEFERRABLE);"
        "GRANT ALL ON ops.later TO worker"
    )
    assert run_of(plant.db, propose(plant.db, plant.define_with_body(body), [1]).run)["error_code"] == "42501"
    assert plant.db.value("SELECT current_user = session_user")


def test_neither_side_runs_the_others_code(plant):
    plant.db.execute("""
        CREATE TABLE public.noted (role name); GRANT ALL ON public.noted TO PUBLIC;
        CREATE FUNCTION public.note() RETURNS trigger LANGUAGE plpgsql AS
          $$BEGIN INSERT INTO public.noted VALUES (current_user); RETURN NULL; END$$;
        CREATE TABLE public.queue (id integer); GRANT ALL ON public.queue TO PUBLIC;
        CREATE CONSTRAINT TRIGGER note AFTER INSERT ON public.queue INITIALLY DEFERRED
          FOR EACH ROW EXECUTE FUNCTION public.note()""")
    name = plant.define_with_body(
        "INSERT INTO public.queue VALUES (1); INSERT INTO calls (verb) VALUES ('mine'); SET search_path = ops"
    )
    agent = plant.db.connect("agent")
    agent.execute(
        "CREATE TEMP TABLE calls (verb text); GRANT ALL ON calls TO PUBLIC; SET search_path = pg_temp, public"
    )
    agent.execute("BEGIN; INSERT INTO queue VALUES (2)")
    run = propose(agent, name, [1]).run
    agent.execute("COMMIT")
    assert run_of(agent, run)["status"] == "succeeded"
    assert agent.column("TABLE noted") == ["agent", "worker"]
    assert (agent.rows("TABLE calls"), plant.calls()) == ([], [("mine", None)])
    assert agent.value("SHOW search_path") == "pg_temp, public"

    path = plant.define_with_body("INSERT INTO ops.calls (verb) VALUES (current_setting('search_path'))")
    propose(agent, path, [1])
    plant.db.execute("GRANT CREATE ON SCHEMA public TO east")
    propose(agent, path, [1])
    plant.db.execute("REVOKE CREATE ON SCHEMA public FROM east")
    assert [verb for verb, _ in plant.calls()[1:]] == [
        "pg_catalog, ops, plant, public, pg_temp",
        "pg_catalog, ops, plant, pg_temp",
    ]


def test_the_definer_must_still_be_a_member_of_the_executor(plant):
    name = plant.define()
    done, waiting = propose(plant.agent, name, [1]).run, propose(plant.agent, name, [2]).run
    review(plant.boss, done)
    plant.db.execute("REVOKE worker FROM chief")
    try:
        assert review(plant.boss, waiting) == "denied"
        assert "no longer a member" in propose(plant.agent, name, [3]).reasons[0]
        with refused("42501", "no longer a member"):
            plant.boss.execute("SELECT coa.rollback_action(%s)", [done])
    finally:
        plant.db.execute("GRANT worker TO chief")
    assert plant.held() == [1]


def test_rows_are_seen_as_the_proposer_sees_them_and_shown_to_those_who_can(plant):
    name = plant.define(approver="reader")
    reaching = plant.define(approver="reader", preconditions=["ASK { ?s :lot ?target }"])
    plant.db.execute("""
        ALTER TABLE plant.lots ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON plant.lots USING (current_user <> 'east' OR site = 'east')""")
    try:
        hidden, missing = propose(plant.east, name, [6]), propose(plant.east, name, [999])
        assert (hidden.decision, hidden.reasons[0].replace("/6", "/999")) == ("deny", missing.reasons[0])
        assert propose(plant.east, reaching, [1]).decision == "deny"

        west, partly = propose(plant.agent, name, [6]).run, propose(plant.agent, reaching, [1]).run
        assert run_of(plant.east, west) is None
        assert plant.east.rows("SELECT FROM coa.audit WHERE run = %s OR run IS NULL", [west]) == []
        assert run_of(plant.east, partly)["snapshot"] is None
        assert plant.east.column("SELECT detail FROM coa.audit WHERE run = %s", [partly]) == [None]
        for call in (f"review_action({west}, true)", f"replay_action({west})", f"replay_action({partly})"):
            with refused("42501"):
                plant.east.execute(f"SELECT coa.{call}")

        moved = propose(plant.east, name, [5]).run
        plant.db.execute("UPDATE plant.lots SET site = 'west' WHERE id = 5")
        assert review(plant.boss, moved) == "denied"
    finally:
        plant.db.execute("""
            DROP POLICY own ON plant.lots; ALTER TABLE plant.lots DISABLE ROW LEVEL SECURITY;
            UPDATE plant.lots SET site = 'east' WHERE id = 5""")


def test_a_role_that_is_gone_lends_nothing_to_its_namesake(plant):
    create = "CREATE ROLE temp LOGIN IN ROLE agent"
    plant.db.execute(create)
    run = propose(plant.db.connect("temp"), plant.define(), [1]).run
    plant.db.execute(f"DROP ROLE temp; {create}")
    assert run_of(plant.db.connect("temp"), run) is None
    assert (review(plant.boss, run), plant.calls()) == ("denied", [])


def test_rows_that_a_policy_hides_give_no_more_autonomy(plant):
    shipped = "?s :lot ?target"
    doubtful = [
        {"stop_conditions": [f"ASK {{ {shipped} }}"]},
        {"preconditions": [f"ASK {{ FILTER NOT EXISTS {{ {shipped} }} }}"]},
        {"preconditions": [f"ASK {{ ?target a :Lot OPTIONAL {{ {shipped} }} FILTER (!BOUND(?s)) }}"]},
        {"preconditions": [f"ASK {{ {{ SELECT (COUNT(?s) AS ?n) {{ {shipped} }} }} FILTER (?n < 1) }}"]},
        {"blast_radius": {"max_rows": 0, "links": ["^lot"]}},
    ]
    names = [plant.define(promote=False, ceiling_by_tier=AUTO, **changes) for changes in doubtful]
    certain = plant.define(
        promote=False,
        ceiling_by_tier=AUTO,
        preconditions=[f"ASK {{ FILTER EXISTS {{ {shipped} }} }}"],
        stop_conditions=['ASK { ?target :status "gone" }'],
    )
    everything = "TO agent, boss, chief USING (true)"
    with policies(plant, "shipments", everything, "AS RESTRICTIVE TO agent USING (lot_id > 1)"):
        assert {propose(plant.agent, name, [1]).decision for name in names} == {"approval"}
        assert {propose(plant.boss, name, [40]).decision for name in names} == {"auto"}
        with policies(plant, "lots", "USING (site = 'east')"):
            assert propose(plant.agent, certain, [2]).decision == "auto"


def test_a_hold_does_not_borrow_the_approvers_view(plant):
    name = plant.define()
    agent, boss = plant.db.connect("agent"), plant.db.connect("boss")
    boss.execute("SET app.lot = 6")
    with policies(plant, "lots", "USING (id = current_setting('app.lot')::integer)"):
        made = propose(agent, name, [6])
        assert (made.decision, review(boss, made.run)) == ("hold", "denied")
        agent.execute("SET app.lot = 1")
        dividing = plant.define(preconditions=["ASK { ?s :secret ?x }"])
        with policies(plant, "shipments", "USING (id / 0 = 1)"):
            assert [propose(agent, dividing, [lot]).decision for lot in (1, 6)] == ["hold", "deny"]


def test_a_reference_to_a_hidden_row_does_not_make_it_a_target(plant):
    name = plant.define(preconditions=None, ceiling_by_tier=AUTO)
    # Unlike a scanned link, this one makes the lot's IRI without reading its row.
    plant.db.execute(f"""
        BEGIN; ALTER TABLE plant.lots ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON plant.lots USING (site = 'east');
        SELECT coa.import_mapping('@prefix rr: <http://www.w3.org/ns/r2rml#> .
          <urn:x:map> rr:logicalTable [ rr:tableName "plant.shipments" ] ;
            rr:subjectMap [ rr:template "{BASE}shipments/{{id}}" ] ;
            rr:predicateObjectMap [
              rr:predicate <urn:x:carries> ; rr:objectMap [ rr:template "{BASE}lots/{{lot_id}}" ] ] .');
        SELECT coa.import_ontology('<urn:x:carries> <http://www.w3.org/2000/01/rdf-schema#range> <{BASE}schema#Lot> .');
        SET LOCAL ROLE agent""")
    try:
        assert plant.db.value("SELECT coa.sparql('ASK { <lots/6> a :Lot }')") == {"boolean": True}
        assert [propose(plant.db, name, [lot]).decision for lot in (5, 6)] == ["auto", "deny"]
    finally:
        plant.db.execute("ROLLBACK")


def test_only_the_proposer_withdraws(plant):
    run = propose(plant.agent, plant.define(approver="east"), [1], comment="it smokes").run
    assert run_of(plant.east, run)["comment"] == "it smokes"
    with refused("42501", "Its approver is east"):
        review(plant.boss, run, approve=False, on_behalf_of="agent")


def test_a_deferred_trigger_cannot_roll_a_run_back_a_second_time(plant):
    run = propose(plant.agent, plant.define(ceiling_by_tier=AUTO), [1]).run
    boss = plant.db.connect("boss")
    boss.execute(f"""
        CREATE TEMP TABLE later (id integer);
        CREATE FUNCTION pg_temp.again() RETURNS trigger LANGUAGE plpgsql AS
          $$BEGIN PERFORM coa.rollback_action({run}); RETURN NULL; END$$;
        CREATE CONSTRAINT TRIGGER again AFTER INSERT ON later INITIALLY DEFERRED
          FOR EACH ROW EXECUTE FUNCTION pg_temp.again()""")
    with refused("42501", "cannot be governed from here"):
        boss.execute(f"INSERT INTO later VALUES (1); SELECT coa.rollback_action({run})")
    assert plant.calls() == [("hold", 1)]


@pytest.mark.parametrize("call", ["review_action({run}, true)", "propose_action('{name}', '{{lots/2}}')"])
def test_a_background_job_hides_no_session(plant, call):
    name = plant.define()
    run = propose(plant.agent, name, [1]).run
    plant.db.execute(f"""
        CREATE FUNCTION plant.errand() RETURNS boolean LANGUAGE plpgsql AS $$BEGIN
          PERFORM coa.{call.format(run=run, name=name)}; RETURN true;
          EXCEPTION WHEN OTHERS THEN RAISE LOG 'errand of {name}: %', SQLSTATE; RETURN true; END$$;
        CREATE VIEW plant.errands AS SELECT plant.errand(); GRANT SELECT ON plant.errands TO boss""")
    try:
        job = plant.boss.value("""SELECT coa.scan('{"background": true}')""")["job"]
        plant.boss.execute("SELECT coa.wait_for_job(%s)", [job])
    finally:
        plant.db.execute("DROP FUNCTION plant.errand CASCADE")
    assert f"errand of {name}: 42501" in plant.db.value("SELECT pg_read_file('../server.log')")
    assert plant.db.column("SELECT status FROM coa.action_runs WHERE action = %s", [name]) == ["awaiting_approval"]
