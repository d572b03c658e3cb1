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
    plant.define("credit_lot", parameters={"amount": "decimal"}, synonyms=["환불"])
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
        ("hold lot 31 for 30", "hold_lot", [31], {"days": 30}),
        ("put a hold on 31 because it is late by 3", "hold_lot", [31], {"reason": "it is late by 3"}),
        ("mark L-2231 as scrapped because of rust", "ops.scrap-lot", [31], {"reason": "rust"}),
        ("credit L-2231 with $1,200.50", "credit_lot", [31], {"amount": 1200.5}),
        ("issue a credit of 20 for lot 31", "credit_lot", [31], {"amount": 20}),
        ("L-2231에 20,000원을 환불해 줘", "credit_lot", [31], {"amount": 20000}),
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
        "credit 20 to 31",
        "L-2231 보류하지 마",
        "L-2231 보류?",
        "보류된 로트",
    ]:
        assert "candidate" not in json.dumps(ask(requestable.agent, question)["rows"]), question
    assert 'No lot "L-9999" was found' in ask(requestable.agent, "put lot L-9999 on hold")["answer"]
    assert ask(requestable.agent, "credit of lot L-2231")["status"] == "no_answer"
    lacking = ask(requestable.agent, "scrap lot L-2231")
    assert (lacking["status"], '"reason" is required' in lacking["answer"]) == ("clarify", True)


def test_an_action_outlives_the_name_of_its_class(requestable):
    db = requestable.db
    db.execute("BEGIN; SELECT coa.rename_term('Lot', 'Run'), coa.rename_term('status', 'state')")
    try:
        (row,) = ask(db, "put run L-2231 on hold")["rows"]
        assert propose(db, "hold_lot", [31], row["arguments"], candidate=row["candidate"]).decision == "auto"
        assert requestable.held() == [31]
        assert db.value("SELECT status FROM coa.define_action(%s)", [declaration("again")]) == "created"
    finally:
        db.execute("ROLLBACK")


def test_each_choice_between_namesakes_is_a_request(requestable):
    db = requestable.db
    db.execute("BEGIN; UPDATE plant.lots SET lot_number = '31' WHERE id = 5")
    try:
        db.execute("SELECT coa.define_action('object_types: [{name: Charge, class: Lot}]')")
        choices = ask(db, "credit charge 31 with 20")["trace"][-1]["choices"]
        rows = [ask(db, choice)["rows"][0] for choice in choices]
    finally:
        db.execute("ROLLBACK")
    assert [(row["targets"], row["arguments"]) for row in rows] == [
        ([f"{BASE}lots/{lot}"], {"amount": 20}) for lot in (31, 5)
    ]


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
