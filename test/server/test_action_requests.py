"""coa.ask turns a request into a candidate, and never acts."""

import json

import pytest

from action_support import AUTO, BASE, declaration, propose, refused, review, run_of
from loopback import serving
from scripted_model import ScriptedModel
from support import CHECKOUT


def ask(session, question, **options):
    return session.value("SELECT to_jsonb(a) FROM coa.ask(%s, %s) AS a", [question, json.dumps(options)])


@pytest.fixture
def requestable(plant):
    parameters = {
        "reason": {"required": False},
        "days": {"type": "integer", "default": 7},
        "level": {"values": ["urgent", "normal"], "required": False},
    }
    plant.define("hold_lot", parameters=parameters, ceiling_by_tier=AUTO)
    plant.define("ops.scrap-lot", parameters={"reason": "string"}, synonyms=["write off", "폐기"])
    plant.db.execute("SELECT coa.annotate('lots', synonyms => '{batch,로트}')")
    return plant


@pytest.mark.parametrize(
    ("question", "action", "lots", "arguments"),
    [
        ("put lot L-2231 on hold", "hold_lot", [31], {}),
        ("Could you please hold batches l-2201, L-2202 and 3?", "hold_lot", [1, 2, 3], {}),
        (
            "Hold L-2231 as urgent with days = 30 because the motor's hot, again.",
            "hold_lot",
            [31],
            {"level": "urgent", "days": 30, "reason": "the motor's hot, again"},
        ),
        ('write lot L-2231 off with reason "on hold"', "ops.scrap-lot", [31], {"reason": "on hold"}),
        ("put this lot on hold", "hold_lot", [9], {}),
        ("로트 L-2231을 보류해 줘", "hold_lot", [31], {}),
        ("L-2201과 L-2202 로트를 보류 처리해주세요.", "hold_lot", [1, 2], {}),
        ("L-2231 폐기해줘, 사유: 모터 과열", "ops.scrap-lot", [31], {"reason": "모터 과열"}),
    ],
)
def test_a_request_becomes_a_candidate(requestable, question, action, lots, arguments):
    requestable.agent.execute("BEGIN READ ONLY")
    try:
        answer = ask(requestable.agent, question, selection=[f"{BASE}lots/9"])
    finally:
        requestable.agent.execute("ROLLBACK")
    assert answer["status"] == "answered", answer["answer"]
    (row,) = answer["rows"]
    defaults = {"days": 7} if action == "hold_lot" else {}
    assert (row["action"], row["targets"], row["arguments"]) == (
        action,
        [f"{BASE}lots/{n}" for n in lots],
        defaults | arguments,
    )
    assert row["catalog_version"] == answer["version"]


def test_other_sentences_give_no_candidate(requestable):
    for question in [
        "is lot L-2231 on hold?",
        "do not hold lot L-2231",
        "hold lot L-2231 unless it has shipped",
        "how many lots are there",
        "L-2231 보류하지 마",
        "L-2231 보류?",
        "보류된 로트",
    ]:
        assert "candidate" not in json.dumps(ask(requestable.agent, question)["rows"]), question
    assert 'No lot "L-9999" was found' in ask(requestable.agent, "put lot L-9999 on hold")["answer"]
    lacking = ask(requestable.agent, "scrap lot L-2231")
    assert (lacking["status"], '"reason" is required' in lacking["answer"]) == ("clarify", True)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("UPDATE plant.lots SET site = site || '.' WHERE id = 31", "the entity or the request changed"),
        ("SELECT coa.annotate('lots', 'Made in one run')", "the catalog changed"),
        (f"SELECT coa.define_action($${declaration('hold_lot', version=9)}$$)", "the action changed"),
        ("UPDATE plant.lots SET site = site || '.' WHERE id = 32", "all checks pass"),
    ],
)
def test_a_candidate_is_refused_once_it_is_stale(requestable, change, reason):
    (row,) = ask(requestable.agent, "put lot L-2231 on hold")["rows"]
    assert requestable.held() == []
    requestable.db.execute(change)
    made = propose(requestable.agent, row["action"], [31], row["arguments"], candidate=row["candidate"])
    assert reason in made.reasons[0]
    assert requestable.held() == ([31] if made.decision == "auto" else [])
    assert run_of(requestable.agent, made.run)["source"] == "question"


def test_nothing_that_a_model_writes_acts(requestable):
    proposal = "SELECT * FROM coa.propose_action('hold_lot', '{lots/1}')"
    steps = [{"tool": "query", "input": "put lot L-2201 on hold"}, {"tool": "sql", "input": proposal}]
    db = requestable.db
    runs = db.value("SELECT count(*) FROM coa.action_runs")
    with serving(ScriptedModel) as model:
        db.execute("BEGIN")
        try:
            model.register(db, "chat")
            model.say(
                {"thought": "", "calls": steps[:1], "answer": ""}, {"thought": "", "calls": [], "answer": "Done."}
            )
            ask(db, "Sort out whatever is wrong.", mode="agentic")
            assert "hold_lot(L-2201)" in model.requests[-1].text
            assert ask(db, "put lot L-2201 on hold", mode="agentic")["rows"][0]["action"] == "hold_lot"
            assert (db.value("SELECT count(*) FROM coa.action_runs"), requestable.held()) == (runs, [])

            db.execute("SELECT coa.allow_function('coa.propose_action'::regproc)")
            with refused("25006"):
                db.execute("SELECT coa.run_sql(%s)", [proposal])
        finally:
            db.execute("ROLLBACK")


def test_the_example_holds_and_recalls_a_lot(new_database):
    example = new_database()
    scripts = [f"--file={CHECKOUT}/examples/manufacturer/{name}.sql" for name in ("load", "semantics", "actions")]
    example.psql("-v", "claims=300", *scripts)
    request = """
        SET SESSION AUTHORIZATION demo_headquarters;
        SELECT p.run, p.decision, p.mode FROM coa.ask(%s) AS a,
          jsonb_to_recordset(a.rows) AS c (action text, targets text[], arguments jsonb, candidate jsonb),
          coa.propose_action(c.action, c.targets, c.arguments, jsonb_build_object('candidate', c.candidate)) AS p"""
    example.execute("UPDATE manufacturer.lots SET status = 'N' WHERE lot_number = 'L-2231'")
    for question, mode, status in [
        ("put lot L-2231 on hold", "shadow", "shadowed"),
        ("로트 L-2231을 보류해 줘", "enforce", "succeeded"),
        ("recall lot L-2231 because the motors overheat", "shadow", "shadowed"),
    ]:
        ((run, *decided),) = example.rows(request, [question])
        example.execute("SET SESSION AUTHORIZATION demo_quality_manager")
        assert (decided, review(example, run)) == (["approval", mode], status)
        example.execute("RESET SESSION AUTHORIZATION; SELECT coa.promote_action('hold_lot')")

    lot = example.value("SELECT 'lots/' || min(id) FROM manufacturer.lots WHERE status = 'N'")
    for role, decision in [("demo_headquarters", "deny"), ("demo_inspection", "auto")]:
        example.execute(f"SET SESSION AUTHORIZATION {role}")
        assert example.value("SELECT decision FROM coa.emit_event('defect_reported', %s)", [[lot]]) == decision
