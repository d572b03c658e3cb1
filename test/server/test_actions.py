"""Governed actions: declarations, decisions, the life of a run and the audit."""

import itertools
import json
import unicodedata

import psycopg2
import pytest

from action_support import AUTO, BASE, SMALLEST, declaration, propose, refused, review, run_of


def define(session, document):
    return session.rows("SELECT kind, name, status FROM coa.define_action(%s)", [document])


def mode_of(plant, name):
    return plant.agent.value("SELECT mode FROM coa.actions WHERE name = %s", [name])


def test_the_smallest_declaration_runs_in_shadow_behind_the_default_gate(plant):
    assert define(plant.chief, SMALLEST) == [("action", "hold_lot", "created")]
    made = propose(plant.agent, "hold_lot", [1], {"why": "smoke"})
    assert made[1:] == ("approval", "shadow", ["the ceiling of tier T2 is approval"])
    assert review(plant.boss, made.run) == "shadowed"
    assert plant.calls() == []
    assert plant.steps(made.run) == ["decided", "marked_right"]
    assert plant.agent.rows("SELECT executor, samples, accuracy FROM coa.actions WHERE name = 'hold_lot'") == [
        ("chief", 1, 1)
    ]
    with refused("55000", "0 of 14 days. It has 1 of 30 reviewed samples."):
        plant.boss.execute("SELECT coa.promote_action('hold_lot')")

    saved_otherwise = "\ufeff# A comment\r\n\r\n" + "\r\n".join(reversed(SMALLEST.splitlines()))
    assert define(plant.chief, saved_otherwise) == [("action", "hold_lot", "unchanged")]
    assert define(plant.chief, SMALLEST.replace("10", "9")) == [("action", "hold_lot", "replaced")]
    assert plant.agent.value("SELECT samples FROM coa.actions WHERE name = 'hold_lot'") == 0
    assert plant.agent.value("SELECT count(DISTINCT hash) FROM coa.action_versions WHERE name = 'hold_lot'") == 2
    plant.boss.execute("SELECT coa.drop_action('hold_lot')")
    with refused("42704", 'action "hold_lot" does not exist'):
        propose(plant.agent, "hold_lot", [1])


@pytest.mark.parametrize(
    ("old", "new", "code", "text"),
    [
        ("preconditions", "precondition", "22023", 'precondition (line 4): unknown key "precondition"'),
        (
            "target: Lot",
            "target: Lots",
            "42704",
            'target (line 3): class "Lots" does not exist\nHINT:  Did you mean Lot',
        ),
        (":status", ":state", "42704", "preconditions[0] (line 4)"),
        ("ASK {", "SELECT * {", "22023", "must be an ASK"),
        ('"open" }', '"open"', "42601", "preconditions[0] (line 4)"),
        ("ops.hold_lot", "ops.hold_lots", "42883", "execute.function (line 5)"),
        ("ops.hold_lot", "ops.hold_lot, role: boss", "42501", "execute.role (line 5)"),
        ("function: ops.hold_lot", "endpoint: erp", "42704", 'endpoint "erp" is not listed'),
        ("rollback: {function: ops.release_lot}", "", "22023", "a rollback is required"),
        ("max_targets: 10", "max_targets: ten", "22023", "blast_radius.max_targets (line 7)"),
        ("max_targets: 10", "max_rows: 1, links: [lot]", "42P17", "lot is no link from Lot"),
        ("version: 1", "parameters: {n: {type: integer, default: x}}", "22023", "parameters.n (line 2)"),
        ("version: 1", "approver: nobody_here", "42704", "approver (line 2)"),
        ("version: 1", "stop_conditions: ['ASK { FILTER (?amount > 9) }']", "42P02", "nothing gives ?amount a value"),
        ("10}\n", "10}\npreconditions: []", "42601", 'line 8: key "preconditions" appears twice'),
        ("ops.release_lot", "ops.release_lot, result_as: old", "42804", "ops.hold_lot does not return one value"),
        ("function: ops.release_lot", "change: manual, result_as: old", "22023", "rollback.result_as (line 6)"),
        ("'ASK { ?target :status \"open\" }'", "ASK { ?target a :Lot }", "42601", "needs single quotes"),
        ("{max_targets: 10}", "10", "22023", "Its keys are max_targets, max_rows, links."),
        ("version: 1", "approver: Steward", "42704", "Did you mean steward"),
        ("version: 1", "version: [1", "42601", "invalid YAML at line"),
    ],
)
def test_a_fault_names_its_place(plant, old, new, code, text):
    with refused(code, text):
        define(plant.chief, SMALLEST.replace(old, new))


def test_a_document_loads_whole_or_not_at_all(plant):
    faulty = [declaration("second", target="Nothing"), declaration("third", category="magic")]
    with refused("42704", "There are 2 errors:\nactions[1].target (line 3)"):
        define(plant.chief, "actions:\n" + "".join(f"- {item}\n" for item in [declaration("first"), *faulty]))
    assert plant.db.rows("SELECT FROM coa.actions WHERE name = 'first'") == []
    with refused("42501"):
        define(plant.agent, SMALLEST)
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    with refused("54000"):
        define(plant.chief, "a0: &a0 " + "x" * 1000 + "\n" + levels)


@pytest.mark.parametrize("fault", ["class: Lots", "clas: Lot"])
def test_a_faulty_type_is_reported_once(plant, fault):
    user = declaration("on_batch", target="Batch", preconditions=["ASK { ?target a :Batch }"])
    with pytest.raises(psycopg2.Error, match=r"at object_types\[0\].clas") as caught:
        define(plant.chief, f"object_types: [{{name: Batch, {fault}}}]\nactions: [{user}]")
    assert "actions[0]" not in str(caught.value)


@pytest.mark.parametrize(
    ("stop", "warning"),
    [
        ("?target :secret ?x", "No value of ?target fits both :Lot and :secret"),
        ('?taget :status "gone"', "does not mention ?target"),
        ('?any :status "gone"', None),
        ("?s :lot ?target ; :secret ?x", None),
    ],
)
def test_a_stop_condition_that_misses_its_target_is_pointed_out(plant, stop, warning):
    notices = plant.chief.connection.notices
    notices.clear()
    plant.define(stop_conditions=[f"ASK {{ {stop} }}"])
    assert [warning in notice for notice in notices] == ([True] if warning else [])


def test_a_huge_number_is_an_argument_like_any_other(plant):
    made = propose(plant.agent, plant.define(ceiling_by_tier=AUTO), [1], {"n": 10**400})
    assert plant.db.value("SELECT arguments -> 'n' FROM ops.calls") == 10**400
    assert plant.agent.value("SELECT matches FROM coa.replay_action(%s)", [made.run])


def test_decomposed_letters_make_no_new_version(plant):
    document = SMALLEST.replace("name: hold_lot", "name: 보류") + "description: 'déjà  vu '"
    define(plant.chief, document)
    assert define(plant.chief, unicodedata.normalize("NFD", document)) == [("action", "보류", "unchanged")]


def test_types_bind_to_terms_or_add_them(plant):
    types = """
        object_types: [{name: Batch, class: Lot}, {name: Stock, includes: [Lot], description: 'All "we" hold'}]
        link_types: [{name: sentAs, from: Batch, to: Shipment, cardinality: one_to_many, property: ^lot}]
    """
    with refused("42P17", "link_types[0].cardinality (line 3): the keys do not make the link one_to_one"):
        define(plant.chief, types.replace("one_to_many", "one_to_one"))
    with refused("42P17", "does not lead from Batch to Lot"):
        define(plant.chief, types.replace("to: Shipment", "to: Lot"))
    define(plant.chief, types)
    count = "SELECT coa.sparql('SELECT (COUNT(*) AS ?n) { ?x a :Batch, :Stock ; :sentAs ?y }') -> 'n'"
    assert plant.agent.value(count) == 30

    radius = {"max_targets": 5, "max_rows": 6, "links": ["sentAs"]}
    name = plant.define("on_stock", target="Stock", blast_radius=radius, ceiling_by_tier=AUTO)
    plant.agent.execute("SET coa.enable_reasoning = off")
    assert propose(plant.agent, name, [1, 2, 3]).reasons == [
        "the targets are linked to more rows than the blast radius of 6"
    ]
    plant.agent.execute("RESET coa.enable_reasoning")
    assert propose(plant.agent, name, [1, 2]).decision == "auto"
    assert plant.held() == [1, 2]
    diagram = plant.agent.value("SELECT coa.action_diagram()")
    assert diagram.startswith('flowchart LR\n  c1["Batch"]\n  c2["Shipment"]\n  c3["Stock"]\n')
    assert 'c1 -->|"sentAs (one to many)"| c2' in diagram
    assert '{{"on_stock (enforce)"}} -.-> c3' in diagram

    define(plant.chief, types.replace("All", "What"))
    assert mode_of(plant, name) == "enforce"
    define(plant.chief, types.replace("[Lot]", "[Lot, Shipment]"))
    assert mode_of(plant, name) == "shadow"

    with refused("2BP01", "on_stock"):
        plant.chief.execute("SELECT coa.drop_action_type('Stock')")
    plant.chief.execute("SELECT coa.drop_action('on_stock')")
    for dropped in ("sentAs", "Stock", "Batch"):
        plant.chief.execute("SELECT coa.drop_action_type(%s)", [dropped])
    assert plant.agent.rows("TABLE coa.ontologies") == []


def test_a_whole_life(plant):
    name = plant.define(
        promote=False,
        promotion_gate={"min_shadow_days": 0, "min_samples": 2, "min_accuracy": 0.6},
        expected_outcome=['ASK { ?target :status "held" }'],
    )
    review(plant.boss, propose(plant.agent, name, [1]).run)
    review(plant.boss, propose(plant.agent, name, [2]).run, approve=False)
    with refused("55000", "Its accuracy is 0.5"):
        plant.boss.execute("SELECT coa.promote_action(%s)", [name])
    review(plant.boss, propose(plant.agent, name, [3]).run)
    plant.boss.execute("SELECT coa.promote_action(%s)", [name])

    made = propose(plant.agent, name, [2, 1, 2], {"note": "'); DROP TABLE x; --\\"})
    assert (made.decision, made.mode, plant.held()) == ("approval", "enforce", [])
    assert [run_of(who, made.run)["can_review"] for who in (plant.agent, plant.boss)] == [False, True]
    assert review(plant.boss, made.run) == "succeeded"
    assert plant.db.rows("SELECT target_key, arguments, role FROM ops.calls ORDER BY id") == [
        ({"id": lot}, {"note": "'); DROP TABLE x; --\\"}, "worker") for lot in (2, 1)
    ]
    assert run_of(plant.agent, made.run)["outcome"] == "met"

    with refused("42501"):
        plant.agent.execute("SELECT coa.rollback_action(%s)", [made.run])
    plant.define(name, preconditions=None, rollback=None, irreversible=True, promote=False)
    assert mode_of(plant, name) == "shadow"
    assert plant.boss.value("SELECT coa.rollback_action(%s)", [made.run]) == "rolled_back"
    assert plant.calls()[2:] == [("release", 1), ("release", 2)]
    with refused("55000", "rolled_back"):
        plant.boss.execute("SELECT coa.rollback_action(%s)", [made.run])
    assert plant.steps(made.run) == [
        "decided", "approved", "rechecked", "succeeded", "observed", "rollback_requested", "rolled_back",
    ]  # fmt: skip


def test_a_rollback_gets_what_the_function_returned(plant):
    plant.db.execute("""
        UPDATE plant.lots SET status = 'new' WHERE id = 2;
        CREATE FUNCTION ops.seal(k jsonb, a jsonb) RETURNS text LANGUAGE sql AS $$
          UPDATE plant.lots SET status = 'held' FROM plant.lots AS earlier
          WHERE lots.id = (k ->> 'id')::integer AND earlier.id = lots.id RETURNING earlier.status $$;
        CREATE FUNCTION ops.unseal(k jsonb, a jsonb) RETURNS void LANGUAGE sql AS $$
          UPDATE plant.lots SET status = a ->> 'was' WHERE id = (k ->> 'id')::integer $$""")
    name = plant.define(
        preconditions=None,
        execute={"function": "ops.seal", "role": "worker"},
        rollback={"function": "ops.unseal", "result_as": "was"},
        ceiling_by_tier=AUTO,
    )
    run = propose(plant.agent, name, [2, 1], {"was": "the proposer's own"}).run
    assert plant.held() == [1, 2]
    assert plant.boss.value("SELECT coa.rollback_action(%s)", [run]) == "rolled_back"
    assert plant.db.column("SELECT status FROM plant.lots WHERE id <= 2 ORDER BY id") == ["open", "new"]


def test_a_rollback_waits_for_an_unfinished_run_on_its_target(plant):
    done = propose(plant.agent, plant.define(ceiling_by_tier=AUTO), [1]).run
    by_hand = plant.define(
        preconditions=None, execute={"change": "manual"}, rollback={"change": "manual"}, ceiling_by_tier=AUTO
    )
    unfinished = propose(plant.agent, by_hand, [1]).run
    with refused("55000", "not finished"):
        plant.boss.execute("SELECT coa.rollback_action(%s)", [done])
    assert plant.held() == [1]
    plant.boss.execute("SELECT coa.complete_action(%s, true)", [unfinished])
    assert plant.boss.value("SELECT coa.rollback_action(%s)", [done]) == "rolled_back"


def test_replay_needs_neither_the_data_nor_the_declaration(plant):
    name = plant.define(ceiling_by_tier=AUTO)
    made = [propose(plant.agent, name, lots) for lots in ([1], [1], [999], range(10, 21))]
    assert [decision.decision for decision in made] == ["auto", "deny", "deny", "deny"]
    plant.reset().define(name, ceiling_by_tier={"t2": "deny"})
    for who, decision in itertools.product([plant.agent, plant.boss], made):
        assert who.rows("SELECT * FROM coa.replay_action(%s)", [decision.run]) == [(*decision, True)]


def test_coa_assigns_the_tier(plant):
    name = plant.define(
        trigger={"event": "defect", "when": ['ASK { ?target :site "east" }'], "arguments": {"level": 2}},
        parameters={"level": "integer"},
        ceiling_by_tier={"t1": {"max_autonomy": "auto", "min_role": "reader"}},
    )
    with refused("22023", 'unknown option "tier"'):
        propose(plant.agent, name, [10], {"level": 1}, tier="T0")
    review(plant.boss, propose(plant.agent, name, [10], {"level": 1}).run)
    for who, level, tier, decision in [
        ("agent", 1, "T1", "auto"),
        ("agent", 3, "T2", "approval"),
        ("chief", 1, "T2", "approval"),
    ]:
        made = propose(getattr(plant, who), name, [10 + level + len(plant.held())], {"level": level})
        assert (run_of(plant.db, made.run)["tier"], made.decision) == (tier, decision)

    emit = """
        SELECT run, decision, reasons
        FROM coa.emit_event('defect', '{lots/1,lots/30,shipments/1}', '{"level": 9, "x": 1}')"""
    assert plant.agent.rows(emit)[0][1:] == ("deny", ["tier T0 needs the role steward"])
    ((run, decision, _),) = plant.boss.rows(emit)
    found = run_of(plant.boss, run)
    assert (decision, found["tier"], found["targets"], found["arguments"]) == (
        "auto",
        "T0",
        [f"{BASE}lots/1"],
        {"level": 2},
    )

    assert review(plant.chief, run, approve=False, policy_escape=False) == "succeeded"
    assert mode_of(plant, name) == "shadow"
    assert run_of(plant.db, propose(plant.agent, name, [20], {"level": 1}).run)["tier"] == "T2"
    plant.boss.execute("SELECT coa.drop_action(%s)", [name])


def test_a_trigger_can_emit_and_a_loop_of_rules_ends(plant):
    name = plant.define_with_body(
        "PERFORM coa.emit_event('again', '{lots/1}')",
        trigger={"kind": "rule", "event": "again"},
        ceiling_by_tier={"t0": {"min_role": "reader"}},
    )
    assert propose(plant.agent, name, [1]).reasons == ["only its rule may propose this action"]
    plant.db.execute("""
        BEGIN; SELECT coa.grant_access('worker', 'reader');
        CREATE FUNCTION ops.tell() RETURNS trigger LANGUAGE plpgsql AS
          $$BEGIN PERFORM coa.emit_event('again', ARRAY['lots/' || NEW.id]); RETURN NULL; END$$;
        CREATE TRIGGER tell AFTER UPDATE ON plant.lots FOR EACH ROW EXECUTE FUNCTION ops.tell();
        UPDATE plant.lots SET site = site WHERE id = 1""")
    errors = plant.db.column(
        "SELECT error_code FROM coa.action_runs WHERE action = %s AND source = 'event' ORDER BY run", [name]
    )
    plant.db.execute("ROLLBACK")
    assert errors == [None] * 8 + ["54001"]


def test_an_escape_in_shadow_closes_the_gate_until_a_new_trial(plant):
    name = plant.define(
        promote=False, ceiling_by_tier=AUTO, promotion_gate={"min_shadow_days": 0, "min_samples": 0, "min_accuracy": 0}
    )
    review(plant.boss, propose(plant.agent, name, [1]).run, approve=False)
    with refused("55000", "policy escapes are 1"):
        plant.boss.execute("SELECT coa.promote_action(%s)", [name])
    plant.boss.execute("SELECT coa.demote_action(%s), coa.promote_action(%s)", [name, name])
    assert (mode_of(plant, name), plant.held()) == ("enforce", [])


def test_arguments_are_typed_and_reach_the_conditions(plant):
    name = plant.define(
        parameters={
            "amount": {"type": "decimal", "maximum": 100},
            "site": {"values": ["east", "west"], "default": "east"},
            "until": {"type": "date", "required": False},
        },
        preconditions=["ASK { ?target :site ?site FILTER (?amount > 0.5) }"],
    )
    for arguments in [
        {},
        {"amount": "x"},
        {"amount": 101},
        {"amount": 1, "site": "up"},
        {"amount": 1, "until": "2026-02-30"},
        {"amout": 1},
        [],
    ]:
        with refused("22023"):
            propose(plant.agent, name, [1], arguments)
    for lot, amount, decision in [(1, 0.75, "approval"), (1, 0.5, "deny"), (9, 1, "deny")]:
        assert propose(plant.agent, name, [lot], {"amount": amount}).decision == decision
    for lots, code in [([], "22023"), (["1> ?p ?o"], "22023"), (range(1001), "54000")]:
        with refused(code):
            propose(plant.agent, name, lots, {"amount": 1})
    with refused("22023", "coa.set_key"):
        plant.agent.execute("SELECT coa.propose_action(%s, '{_:t1r1}')", [name])


def test_context_only_lowers_and_holds_when_missing_or_stale(plant):
    needs = {"stage": {"ceilings": {"live": "approval", "test": "auto", "trial": "shadow"}, "otherwise": "deny"}}
    name, manual = plant.define(context=needs, ceiling_by_tier=AUTO), plant.define(context=needs)
    held = propose(plant.agent, name, [1])
    assert (held.decision, held.reasons) == ("hold", ["the context stage is missing"])
    assert review(plant.boss, held.run) == "held"
    for value, decided in [
        ("Live", ("approval", "enforce")),
        ("trial", ("approval", "shadow")),
        ("x", ("deny", "enforce")),
        ("test", ("auto", "enforce")),
    ]:
        plant.boss.execute("SELECT coa.set_action_context('stage', %s)", [value])
        assert propose(plant.agent, name, [2])[1:3] == decided
    assert propose(plant.agent, manual, [3]).decision == "approval"
    assert review(plant.boss, held.run) == "succeeded"
    assert plant.held() == [1, 2]
    assert propose(plant.agent, plant.define(context={"stage": {"max_age_seconds": 0}}), [3]).reasons == [
        "the context stage is stale"
    ]


def test_a_waiting_run_is_checked_again(plant):
    name = plant.define()
    runs = [propose(plant.agent, name, [lot]).run for lot in (1, 2, 3, 4)]
    plant.db.execute("UPDATE plant.lots SET status = 'gone' WHERE id = 1")
    assert review(plant.boss, runs[0]) == "denied"
    assert review(plant.agent, runs[1], approve=False) == "rejected"
    plant.boss.execute("SELECT coa.demote_action(%s)", [name])
    assert review(plant.boss, runs[2]) == "held"
    plant.define(name, version=2)
    assert review(plant.boss, runs[3]) == "denied"
    assert review(plant.boss, propose(plant.agent, plant.define(approval_window_seconds=0), [5]).run) == "held"
    assert plant.calls() == []


def test_an_irreversible_change_is_approved_and_handed_over(plant):
    name = plant.define(
        execute={"change": "pull_request", "instructions": "Edit lots.csv"},
        rollback=None,
        irreversible=True,
        ceiling_by_tier=AUTO,
        expected_outcome=['ASK { ?target :status "held" }'],
    )
    first, second = propose(plant.agent, name, [1]), propose(plant.agent, name, [1])
    assert first[1:] == ("approval", "enforce", ["the action is irreversible"])
    assert [review(plant.boss, made.run) for made in (first, second)] == ["handed_over", "held"]
    change = run_of(plant.agent, first.run)["change"]
    assert change["targets"] == [{"iri": f"{BASE}lots/1", "key": {"id": 1}}]
    assert (change["instructions"], change["approved_by"]) == ("Edit lots.csv", "boss")
    assert plant.boss.value("SELECT coa.complete_action(%s, true)", [first.run]) == "succeeded"
    assert plant.boss.value("SELECT coa.observe_action(%s)", [first.run]) == "unmet"
    plant.db.execute("UPDATE plant.lots SET status = 'held' WHERE id = 1")
    assert plant.boss.value("SELECT coa.observe_action(%s)", [first.run]) == "met"
    with refused("55000", "irreversible"):
        plant.boss.execute("SELECT coa.rollback_action(%s)", [first.run])


def test_a_failure_halfway_undoes_every_target_and_a_streak_pauses(plant):
    name = plant.define(ceiling_by_tier=AUTO, max_error_streak=2)
    made = propose(plant.agent, name, [1, 2, 3], {"fail_at": 2})
    assert made.reasons[-1] == "the run failed with SQLSTATE P0001"
    assert (plant.held(), plant.calls(), plant.steps(made.run)) == ([], [], ["decided", "rechecked", "failed"])
    # Only those with the executor's rights read its errors.
    assert [run_of(who, made.run)["error"] for who in (plant.agent, plant.boss, plant.chief)] == [
        None,
        None,
        "the press is jammed",
    ]
    assert [
        who.value("SELECT count(*) FROM coa.audit WHERE run = %s AND detail::text ~ 'jammed'", [made.run])
        for who in (plant.boss, plant.chief)
    ] == [0, 1]
    propose(plant.agent, name, [1], {"fail_at": 1})
    assert propose(plant.agent, name, [1]).reasons == ["paused: 2 runs in a row went wrong"]
    plant.boss.execute("SELECT coa.resume_actions(%s)", [json.dumps({"action": name})])
    propose(plant.agent, name, [1], {"fail_at": 1})
    assert propose(plant.agent, name, [1]).decision == "auto"


def test_a_time_box_a_stop_condition_and_a_pause_stop_runs(plant):
    slow = plant.define_with_body("PERFORM ops.hold_lot(k, a), pg_sleep(600)", time_box_seconds=0.2)
    found = run_of(plant.agent, propose(plant.agent, slow, [1]).run)
    assert (found["status"], found["error"]) == ("failed", "the run outlasted its time box")

    name = plant.define(ceiling_by_tier=AUTO, stop_conditions=['ASK { ?lot :status "held" }'])
    assert "a stop condition holds" in run_of(plant.agent, propose(plant.agent, name, [1, 2]).run)["error"]
    assert plant.held() == []
    for who, options in [(plant.boss, None), (plant.db, '{"everywhere": true}')]:
        who.execute("SELECT coa.pause_actions('audit week', %s)", [options])
        assert propose(plant.agent, name, [1]).reasons == ["paused: audit week"]
        who.execute("SELECT coa.resume_actions(%s)", [options])
    assert [propose(plant.agent, name, [lot]).decision for lot in (1, 2)] == ["auto", "hold"]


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


def test_keys_of_any_kind_reach_the_function(plant):
    plant.db.execute(r"""
        BEGIN; CREATE SCHEMA "창 고";
        CREATE TABLE "창 고"."Bin's"
          (zone text, "no." numeric, day date, tag bytea, PRIMARY KEY (zone, "no.", day, tag));
        INSERT INTO "창 고"."Bin's" VALUES ('a/b ''007''', 1.5, '2026-01-02', '\xff');
        SELECT coa.quickstart('창 고'); SET LOCAL coa.namespace = '창 고'""")
    try:
        target = plant.db.value("SELECT iri FROM coa.classes WHERE namespace = '창 고'")
        changes = {"target": f"<{target}>", "preconditions": None, "execute": {"function": "release_lot"}}
        define(plant.db, declaration("empty", ceiling_by_tier=AUTO, **changes))
        plant.db.execute("""
            SELECT coa.promote_action('empty');
            SELECT coa.propose_action('empty', ARRAY[t ->> 'x']) FROM coa.sparql('SELECT ?x { ?x a [] }') AS t""")
        keys = plant.db.column("SELECT target_key FROM ops.calls")
    finally:
        plant.db.execute("ROLLBACK")
    assert keys == [{"zone": "a/b '007'", "no.": 1.5, "day": "2026-01-02", "tag": "FF"}]


def test_a_condition_that_no_longer_runs_holds(plant):
    name = plant.define(ceiling_by_tier=AUTO)
    plant.db.execute("ALTER TABLE plant.lots RENAME status TO state")
    try:
        made = propose(plant.agent, name, [1])
    finally:
        plant.db.execute("ALTER TABLE plant.lots RENAME state TO status")
    assert (made.decision, review(plant.boss, made.run)) == ("hold", "succeeded")


def test_a_stored_snapshot_keeps_its_meaning_and_context_only_lowers_it(plant):
    order = ["deny", "hold", "shadow", "approval", "auto"]
    for ceiling, context, irreversible in itertools.product(order, order, [False, True]):
        policy = {
            "target": "Lot",
            "trigger": "request",
            "max_targets": 1,
            "irreversible": irreversible,
            "ceiling_by_tier": {"t2": {"min_role": "reader", "max_autonomy": ceiling}},
            "context": {"stage": {"ceilings": {"live": context}, "otherwise": "auto"}},
        }
        snapshot = {"policy": policy, "mode": "enforce", "source": "sql", "targets": ["urn:x"], "holds": {"t2": True}}
        snapshot["context"] = {"stage": {"value": "live", "age": 1}}
        verdict = plant.db.value("SELECT coa_internal.decide(%s)", [json.dumps(snapshot)])
        least = min(ceiling, context, "approval" if irreversible else "auto", key=order.index)
        assert verdict["decision"] == ("approval" if least == "shadow" else least)
        assert (verdict["mode"] == "shadow") == ("shadow" in (ceiling, context))
