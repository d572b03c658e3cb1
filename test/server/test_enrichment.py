"""Enrichment and the rigor strategy, with scripted replies."""

import json
import threading

import pytest

from scripted_model import completion, failure, json_reply
from shop import HERE, described, drafted, enrich, error_of, induce, open_shop_with_model, sparql


@pytest.fixture
def db(shop_database, scripted_model):
    return open_shop_with_model(shop_database, scripted_model)


def descriptions(db):
    of_tables = "kind = 'description' AND column_name IS NULL"
    return dict(db.rows(f"SELECT table_name, value FROM coa.suggestions WHERE {HERE} AND {of_tables}"))


def for_table(name, answer):
    """The same answer to the request about one table and to its second try."""
    return lambda request: answer if json.loads(request.body["messages"][1]["content"])["name"] == name else described


def test_words_wait_for_review_and_never_outrank_a_comment(db):
    result = enrich(db)
    assert (result["tables"], result["tokens"], result["failed"]) == (3, 60, [])
    assert db.column(f"SELECT description FROM coa.tables WHERE {HERE}") == [None] * 3
    db.execute("SELECT coa.approve_all(); SELECT coa.accept(coa.induce())")
    assert db.rows(f"SELECT description, synonyms, origin FROM coa.classes WHERE {HERE} AND name = 'Staff'") == [
        ("A row of staff.", ["staff entry"], "model")
    ]
    staff = f"WHERE {HERE} AND table_name = 'staff'"
    assert db.column(f"SELECT description FROM coa.columns {staff} ORDER BY 1") == ["The badge.", "The job title."]
    assert db.rows(f"SELECT term, definition FROM coa.glossary {staff}") == [("staff term", "What it means.")]
    assert db.column(f"SELECT tag FROM coa.tags {staff}") == ["sales"]


def test_a_provider_that_enforces_no_schema_is_told_it(db, scripted_model):
    db.execute("SELECT coa.add_model('scripted', 'anthropic', %s, 'm')", [scripted_model.url("")])
    scripted_model.chat = lambda request: json_reply({"content": [{"text": json.dumps(described(request))}]})
    assert enrich(db, ["staff"], passes=["words"])["tables"] == 1
    assert json.loads(scripted_model.requests[0].body["system"].splitlines()[-1])["required"][-1] == "columns"


def test_requests_run_side_by_side(db, scripted_model):
    all_three = threading.Barrier(3, timeout=30)
    scripted_model.chat = lambda _request: (all_three.wait(), described)[1]
    assert enrich(db, passes=["words"])["tables"] == 3


def test_a_wide_table_goes_in_batches(db, scripted_model):
    enrich(db, ["orders"], passes=["words"], columns_per_request=4)
    assert sorted(len(request.data["columns"]) for request in scripted_model.requests) == [2, 4]
    assert db.value(f"SELECT count(*) FROM coa.suggestions WHERE {HERE} AND kind = 'description'") == 7


def test_values_go_out_only_with_consent_and_personal_data_never(db, scripted_model):
    db.execute("SELECT coa.reject('orders.placed')")

    def sent_by(session):
        scripted_model.requests.clear()
        enrich(session)
        return " ".join(request.text for request in scripted_model.requests)

    assert "held" not in sent_by(db)
    db.execute("SELECT coa.share_values('orders'), coa.share_values('customer')")
    assert "held" not in sent_by(db.connect("rita"))
    sent = sent_by(db.connect("sam"))
    assert ("held" in sent, "t.example" in sent, "placed" in sent) == (True, False, False)
    visible = descriptions(db.connect("rita"))
    assert ("staff" in visible, "orders" in visible) == (True, False)


def test_a_malformed_reply_gets_one_more_try(db, scripted_model):
    def fenced(_request):
        return f"Here it is:\n```json\n{json.dumps(described(scripted_model.requests[0]))}\n```"

    scripted_model.say({"description": "No more than this."}, fenced)
    assert enrich(db, ["staff"], passes=["words"])["failed"] == []
    assert "synonyms" in scripted_model.requests[1].data["error"]


@pytest.mark.parametrize("reply", [completion('{"descri', "length"), completion("I cannot."), failure(500)])
def test_a_table_that_fails_keeps_what_it_had(db, scripted_model, reply):
    enrich(db)
    before = descriptions(db)
    scripted_model.chat = for_table("staff", reply)
    assert [entry["table"] for entry in enrich(db, passes=["words"])["failed"]] == ["shop.staff"]
    assert "failed for some tables" in db.connection.notices[-1]
    assert descriptions(db) == before


def test_a_failed_join_pass_keeps_the_words(db, scripted_model):
    scripted_model.chat = lambda request: failure(429) if "parents" in request.data else described
    assert "429" in enrich(db)["stopped"]
    assert len(descriptions(db)) == 3


@pytest.mark.parametrize(("reply", "code"), [(failure(401), "28000"), (completion("No."), "38000")])
def test_it_is_an_error_when_nothing_worked(db, scripted_model, reply, code):
    scripted_model.chat = reply
    assert error_of(db, "SELECT coa.enrich()").pgcode == code


def test_a_budget_stops_it_and_only_new_does_the_rest(db, scripted_model):
    def costly(request):
        reply = completion(described(request))
        reply.body = reply.body.replace(b'"prompt_tokens": 10', b'"prompt_tokens": 5000')
        return reply

    scripted_model.chat = costly
    result = enrich(db, token_budget=4000)
    assert (result["tables"], "budget" in result["stopped"]) == (1, True)
    assert enrich(db, only_new=True)["tables"] == 2


def test_the_rows_must_bear_out_a_join(db, scripted_model):
    proposed = [
        ("orders", "taken_by", "staff", "badge"),
        ("orders", "buyer", "customer", "id"),  # Declared.
        ("orders", "state", "staff", "badge"),  # No value fits.
        ("orders", "quantity", "customer", "id"),  # These two fit by chance.
        ("customer", "id", "orders", "id"),
        ("orders", "placed", "staff", "badge"),
        ("orders", "made_up", "staff", "badge"),
    ]
    joins = [
        {"from_table": f"shop.{a}", "from_columns": [b], "to_table": f"shop.{c}", "to_columns": [d], "reason": "r"}
        for a, b, c, d in proposed
    ]
    scripted_model.chat = {"joins": joins}
    assert enrich(db.connect("rita"), passes=["joins"])["joins"] == 0
    result = enrich(db, passes=["joins"])
    assert (result["joins"], result["joins_known"], result["joins_refuted"]) == (1, 1, 5)
    assert db.rows(f"SELECT from_columns, status, confidence FROM coa.joins WHERE {HERE} AND origin = 'model'") == [
        (["taken_by"], "pending", 0.79)
    ]


def test_an_owner_overrides_a_prompt(db, scripted_model):
    assert error_of(db.connect("sam"), "SELECT coa.set_prompt('enrich.words', 'Mine.')").pgcode == "42501"
    for prompt in ["Write in Korean.", None]:
        db.execute("SELECT coa.set_prompt('enrich.words', %s)", [prompt])
        enrich(db, ["staff"], passes=["words"])
    assert [request.system[:12] for request in scripted_model.requests] == ["Write in Kor", "You document"]
    assert db.column(f"SELECT prompt_version FROM coa.model_usage WHERE {HERE} ORDER BY called_at") == [1, 2]


def test_bad_arguments_are_refused(db):
    for call, code in [
        ("""enrich('{"tables": "nope"}')""", "42P01"),
        ("""enrich(options => '{"passes": ["word"]}')""", "22023"),
        ("""enrich(options => '{"token_budget": "a"}')""", "22023"),
        ("induce('rigour')", "22023"),
        ("use_model(NULL, 'chat'), coa.enrich()", "55000"),
        ("use_model(NULL, 'chat'), coa.induce('rigor')", "55000"),
    ]:
        assert error_of(db, f"SELECT coa.{call}").pgcode == code, call


def test_rigor_drafts_parents_first_and_keeps_what_the_judge_passes(db, scripted_model):
    db.execute("SELECT coa.share_values('orders.state'), coa.set_join('customer', '{email}', 'staff', '{badge}')")
    scripted_model.chat = drafted
    proposal = induce(db, "rigor")
    asked = [request.data for request in scripted_model.requests]
    assert [data["table"]["name"] for data in asked] == ["staff"] * 2 + ["customer"] * 2 + ["orders"] * 4
    assert (asked[4]["parents"][0]["description"], asked[4]["superclasses"]) == ("Drafted customer.", ["Person"])
    assert asked[6]["problems"] == {"superclass": "no person"}
    assert "no person" in db.value(
        "SELECT notes::text FROM coa.proposals WHERE id = %s AND strategy = 'rigor'", [proposal]
    )
    assert db.column(f"SELECT description FROM coa.tables WHERE {HERE}") == [None] * 3

    version = db.value("SELECT coa.accept(%s)", [proposal])
    assert sparql(db, "SELECT (COUNT(*) AS ?n) { ?x a :Person }") == [(65,)]
    assert sparql(db, "SELECT (COUNT(*) AS ?n) { ?x a :HeldOrder }") == [(60,)]
    assert db.value(f"SELECT count(*) FROM coa.pending WHERE {HERE} AND origin = 'model'") == 0
    assert db.value("SELECT coa.accept(coa.induce())") == version


def test_rigor_says_which_tables_it_could_not_draft(db, scripted_model):
    scripted_model.chat = "Nonsense."
    assert error_of(db, "SELECT coa.induce('rigor')").pgcode == "38000"
    scripted_model.chat = lambda request: failure(400) if request.data["table"]["name"] == "staff" else drafted
    notes = db.value("SELECT notes::text FROM coa.proposals WHERE id = %s", [induce(db, "rigor")])
    assert "could not draft shop.staff" in notes
