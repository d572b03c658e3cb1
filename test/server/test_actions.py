"""Decisions on actions, and the life of a run."""

import itertools
import json

from action_support import AUTO, BASE, declaration, define, mode_of, propose, refused, review, run_of


def test_a_huge_number_is_an_argument_like_any_other(plant):
    made = propose(plant.agent, plant.define(ceiling_by_tier=AUTO), [1], {"n": 10**400})
    assert plant.db.value("SELECT arguments -> 'n' FROM ops.calls") == 10**400
    assert plant.agent.value("SELECT matches FROM coa.replay_action(%s)", [made.run])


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
